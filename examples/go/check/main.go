// For each line of input, an Envelope in base64, prints whether it verifies and its canonical form.
package main

import (
	"encoding/base64"
	"fmt"
	"io"
	"log"
	"os"
	"strings"

	"google.golang.org/protobuf/proto"

	"soma-protocol/signing"
	somav1 "soma-protocol/soma/v1"
)

func main() {
	for line := range strings.FieldsSeq(string(must(io.ReadAll(os.Stdin)))) {
		envelope := &somav1.Envelope{}
		if err := proto.Unmarshal(must(base64.StdEncoding.DecodeString(line)), envelope); err != nil {
			log.Fatal(err)
		}
		fmt.Println(signing.Verify(envelope), string(must(signing.Canonical(envelope))))
	}
}

func must(data []byte, err error) []byte {
	if err != nil {
		log.Fatal(err)
	}
	return data
}
