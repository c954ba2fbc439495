// Package signing signs and verifies envelopes.
package signing

import (
	"cmp"
	"crypto/ed25519"
	"crypto/rand"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"strings"
	"time"

	"github.com/gowebpki/jcs"
	"google.golang.org/protobuf/proto"

	somav1 "soma-protocol/soma/v1"
)

type members struct {
	Goal         string          `json:"goal"`
	Task         string          `json:"task"`
	To           string          `json:"to"`
	Sender       string          `json:"sender"`
	Capability   []string        `json:"capability"`
	TokenBudget  int64           `json:"token_budget"`
	ContextQuery string          `json:"context_query"`
	ColdRefs     []string        `json:"cold_refs"`
	TTL          float64         `json:"ttl_s"`
	Visibility   string          `json:"visibility"`
	ID           *string         `json:"id,omitempty"`
	CreatedAt    *float64        `json:"created_at,omitempty"`
	Mandate      *somav1.Mandate `json:"mandate,omitempty"` // its own tags leave out what is unset
	Price        *float64        `json:"price_usdc,omitempty"`
	Cost         *float64        `json:"cost_usdc,omitempty"`
	ParentID     *string         `json:"parent_id,omitempty"`
	ContextSpace *string         `json:"context_space,omitempty"`
	Input        json.RawMessage `json:"input,omitempty"`
	MaxAttempts  *int32          `json:"max_attempts,omitempty"`
	Priority     *int32          `json:"priority,omitempty"`
	NotBefore    *float64        `json:"not_before,omitempty"`
	OrderKey     *string         `json:"order_key,omitempty"`
}

// Canonical returns the bytes that a signature covers.
func Canonical(envelope *somav1.Envelope) ([]byte, error) {
	visibility := cmp.Or(envelope.Visibility, somav1.Visibility_VISIBILITY_PRIVATE.Enum())
	signed := members{
		Goal:         envelope.Goal,
		Task:         envelope.Task,
		To:           *cmp.Or(envelope.To, new("*")),
		Sender:       *cmp.Or(envelope.Sender, new("anonymous")),
		Capability:   append([]string{}, envelope.Capability...),
		TokenBudget:  *cmp.Or(envelope.TokenBudget, new(int64(2000))),
		ContextQuery: envelope.ContextQuery,
		ColdRefs:     append([]string{}, envelope.ColdRefs...),
		TTL:          *cmp.Or(envelope.TtlS, new(3600.0)),
		Visibility:   strings.ToLower(strings.TrimPrefix(visibility.String(), "VISIBILITY_")),
		ID:           envelope.Id,
		CreatedAt:    envelope.CreatedAt,
		Price:        envelope.PriceUsdc,
		Cost:         envelope.CostUsdc,
		ParentID:     envelope.ParentId,
		ContextSpace: envelope.ContextSpace,
		MaxAttempts:  envelope.MaxAttempts,
		Priority:     envelope.Priority,
		NotBefore:    envelope.NotBefore,
		OrderKey:     envelope.OrderKey,
	}
	if proto.Size(envelope.Mandate) > 0 {
		signed.Mandate = envelope.Mandate
	}
	if input := strings.TrimSpace(envelope.GetInput()); input != "null" {
		signed.Input = json.RawMessage(input)
	}
	text, err := json.Marshal(signed)
	if err != nil {
		return nil, err
	}
	return jcs.Transform(text)
}

// Sign signs in place. It first sets the id and the time, which the hub could not add afterwards.
func Sign(envelope *somav1.Envelope, key ed25519.PrivateKey) error {
	if envelope.Id == nil {
		id := make([]byte, 8)
		rand.Read(id)
		envelope.Id = new(hex.EncodeToString(id))
	}
	envelope.CreatedAt = cmp.Or(envelope.CreatedAt, new(float64(time.Now().UnixMicro())/1e6))
	data, err := Canonical(envelope)
	if err != nil {
		return err
	}
	envelope.Signature = &somav1.Signature{
		Algorithm: "ed25519",
		Signature: base64.StdEncoding.EncodeToString(ed25519.Sign(key, data)),
		PublicKey: base64.StdEncoding.EncodeToString(key.Public().(ed25519.PublicKey)),
		Signer:    envelope.GetSender(),
	}
	return nil
}

// Verify reports whether the key that the envelope names signed it, but not whose key that is.
func Verify(envelope *somav1.Envelope) bool {
	signature := envelope.GetSignature()
	key, err := base64.StdEncoding.DecodeString(signature.GetPublicKey())
	if err != nil || len(key) != ed25519.PublicKeySize || signature.Algorithm != "ed25519" {
		return false
	}
	made, err := base64.StdEncoding.DecodeString(signature.Signature)
	if err != nil {
		return false
	}
	data, err := Canonical(envelope)
	return err == nil && ed25519.Verify(key, data, made)
}
