// Runs lifecycles on a hub's batch stream for a time, and prints their rate and latencies as JSON.
package main

import (
	"crypto/ed25519"
	"crypto/rand"
	"encoding/json"
	"errors"
	"log"
	"os"
	"slices"
	"sync"
	"time"

	"soma-protocol/signing"
	somav1 "soma-protocol/soma/v1"
)

// workload is the one argument, in JSON.
type workload struct {
	Address, Goal, Task, Sender, Worker, Result string

	Callers int
	Seconds float64
	Local   bool
	// The sender signs and the hub verifies. Otherwise the hub signs and the worker verifies.
	Signs bool
}

func main() {
	var work workload
	check(json.Unmarshal([]byte(os.Args[1]), &work))
	_, key, err := ed25519.GenerateKey(nil)
	check(err)
	hub := newClient(open(work.Address, work.Local))
	hub.call(&somav1.Operation{Request: &somav1.Operation_Health{Health: &somav1.HealthRequest{}}})

	var callers sync.WaitGroup
	each := make([][]float64, work.Callers)
	start := time.Now()
	for caller := range each {
		callers.Go(func() {
			for time.Since(start).Seconds() < work.Seconds {
				before := time.Now()
				lifecycle(hub, &work, key)
				each[caller] = append(each[caller], time.Since(before).Seconds())
			}
		})
	}
	callers.Wait()
	latencies := slices.Concat(each...)
	rate := float64(len(latencies)) / time.Since(start).Seconds()
	check(json.NewEncoder(os.Stdout).Encode(map[string]any{"rate": rate, "latencies": latencies}))
}

func lifecycle(hub *client, work *workload, key ed25519.PrivateKey) {
	// Like the Python client, it chooses the id and the lease token, which make a repeat safe.
	envelope := &somav1.Envelope{
		Goal: work.Goal, Task: work.Task, Sender: &work.Sender, To: &work.Worker,
		Id: new(rand.Text()[:16]), CreatedAt: new(float64(time.Now().UnixMicro()) / 1e6),
	}
	if work.Signs {
		check(signing.Sign(envelope, key))
	}
	send := &somav1.SendRequest{Envelope: envelope}
	hub.call(&somav1.Operation{Request: &somav1.Operation_Send{Send: send}})

	claim := &somav1.ClaimRequest{Agent: work.Worker, LeaseToken: rand.Text()}
	claimed := hub.call(&somav1.Operation{Request: &somav1.Operation_Claim{Claim: claim}}).GetClaim()
	if !work.Signs && !signing.Verify(claimed.Envelope) {
		check(errors.New("a signature failed"))
	}

	complete := &somav1.CompleteRequest{
		Id: claimed.Envelope.GetId(), Result: &work.Result, Agent: work.Worker, LeaseToken: claim.LeaseToken,
	}
	hub.call(&somav1.Operation{Request: &somav1.Operation_Complete{Complete: complete}})
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
