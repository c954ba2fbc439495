// Waits for one envelope, verifies it, and passes its work on under a signature of its own.
package main

import (
	"context"
	"crypto/ed25519"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"soma-protocol/signing"
	somav1 "soma-protocol/soma/v1"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 4 {
		log.Fatal("usage: agent HOST:PORT NAME NEXT")
	}
	if err := relay(context.Background(), os.Args[1], os.Args[2], os.Args[3]); err != nil {
		log.Fatal(err)
	}
}

func relay(ctx context.Context, address, agent, next string) error {
	connection, err := grpc.NewClient(address, grpc.WithTransportCredentials(insecure.NewCredentials()))
	if err != nil {
		return err
	}
	defer connection.Close()
	hub := somav1.NewHubServiceClient(connection)

	inbox, err := hub.Inbox(ctx, &somav1.InboxRequest{Agent: agent})
	var news *somav1.InboxResponse
	for err == nil && len(news.GetItems()) == 0 {
		news, err = inbox.Recv()
	}
	if err != nil {
		return err
	}

	claim, err := hub.Claim(ctx, &somav1.ClaimRequest{Agent: agent, Id: news.Items[0].Envelope.Id})
	if err != nil {
		return err
	}
	received := claim.Envelope
	if !signing.Verify(received) {
		return errors.New("the signature does not verify")
	}

	_, key, err := ed25519.GenerateKey(nil)
	if err != nil {
		return err
	}
	envelope := &somav1.Envelope{
		Goal: received.Goal, Task: received.Task, Input: received.Input,
		TokenBudget: received.TokenBudget, Sender: &agent, To: &next,
	}
	if err := signing.Sign(envelope, key); err != nil {
		return err
	}
	sent, err := hub.Send(ctx, &somav1.SendRequest{Envelope: envelope})
	if err != nil {
		return err
	}

	result, _ := json.Marshal(map[string]string{"verified": received.Signature.PublicKey, "sent": sent.Id})
	_, err = hub.Complete(ctx, &somav1.CompleteRequest{
		Id: received.GetId(), Result: new(string(result)), LeaseToken: claim.Lease.Token,
	})
	if err == nil {
		fmt.Println(string(result))
	}
	return err
}
