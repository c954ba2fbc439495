// Checks a hub's checkpoints and proofs, given on standard input, with Go's checksum database
// packages.
package main

import (
	"encoding/json"
	"log"
	"os"
	"strconv"
	"strings"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func open(signed string, verifier note.Verifier) (int64, tlog.Hash) {
	lines := strings.Split(must(note.Open([]byte(signed), note.VerifierList(verifier))).Text, "\n")
	return must(strconv.ParseInt(lines[1], 10, 64)), must(tlog.ParseHash(lines[2]))
}

func main() {
	var given struct {
		Key, Old, New string
		Consistency   tlog.TreeProof
		Index         int64
		Record        []byte
		Path          tlog.RecordProof
	}
	check(json.NewDecoder(os.Stdin).Decode(&given))
	verifier := must(note.NewVerifier(given.Key))
	oldSize, oldRoot := open(given.Old, verifier)
	size, root := open(given.New, verifier)
	check(tlog.CheckTree(given.Consistency, size, root, oldSize, oldRoot))
	check(tlog.CheckRecord(given.Path, size, root, given.Index, tlog.RecordHash(given.Record)))
}
