// Package token mints and checks the short-lived pass that one Job shows the gateway.
package token

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"github.com/bidproof/bidproof/internal/record/ident"
)

// Header carries "Bearer " and the token.
const Header = "Proxy-Authorization"

const minKeyLength = 32

// A Grant is what a token allows.
type Grant struct {
	Tenant ident.Tenant `json:"tenant"`
	Batch  ident.ID     `json:"batch"`
	// Attempt gives each Job of a batch a budget and a log of its own.
	Attempt int `json:"attempt"`
	// Case is empty for a tabulation, whose cases are not known until it is read.
	Case    string    `json:"case,omitempty"`
	Expires time.Time `json:"expires"`
	Budget  Usage     `json:"budget"`
}

// Usage counts requests, and the bytes of their bodies in both directions.
type Usage struct {
	Requests int64 `json:"requests"`
	Bytes    int64 `json:"bytes"`
}

// Exceeds reports whether u is more than budget allows.
func (u Usage) Exceeds(budget Usage) bool {
	return u.Requests > budget.Requests || u.Bytes > budget.Bytes
}

// Owns reports whether id is a run of this grant, for the given case.
func (g Grant) Owns(id ident.ID, caseID string) bool {
	return id == g.Batch || g.Case == "" && caseID != "" && id == ident.DeriveID(string(g.Batch), caseID)
}

// A Key is shared by the launcher, which mints, and the gateway, which checks.
type Key string

func (k Key) sign(payload string) string {
	mac := hmac.New(sha256.New, []byte(k))
	mac.Write([]byte(payload))
	return payload + "." + base64.RawURLEncoding.EncodeToString(mac.Sum(nil))
}

// Mint returns the token of a grant. It is always the same, so a launcher that starts again stages the same bytes.
func (k Key) Mint(g Grant) (string, error) {
	if len(k) < minKeyLength {
		return "", errors.New("the gateway's token key must have at least 32 characters")
	}
	payload, err := json.Marshal(g)
	return k.sign(base64.RawURLEncoding.EncodeToString(payload)), err
}

// Open returns the grant of a token that k minted, whether or not it has expired.
func (k Key) Open(token string) (g Grant, ok bool) {
	payload, _, _ := strings.Cut(token, ".")
	if len(k) < minKeyLength || !hmac.Equal([]byte(token), []byte(k.sign(payload))) {
		return g, false
	}
	data, err := base64.RawURLEncoding.DecodeString(payload)
	return g, err == nil && json.Unmarshal(data, &g) == nil
}

// For returns the grant of one attempt at a batch. caseID is empty for a bare tabulation.
func For(tenant ident.Tenant, batch ident.ID, caseID string, attempt int, expires time.Time) Grant {
	g := Grant{Tenant: tenant, Batch: batch, Attempt: attempt, Expires: expires.UTC(), Case: caseID, Budget: CaseBudget()}
	if caseID == "" {
		g.Budget = Usage{Requests: 20_000, Bytes: 2 << 30}
	}
	return g
}

// CaseBudget is the budget of a token that names its case.
func CaseBudget() Usage { return Usage{Requests: 100, Bytes: 64 << 20} }
