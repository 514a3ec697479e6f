// Package attest signs and checks in-toto statements in DSSE envelopes, with ECDSA P-256.
package attest

import (
	"bytes"
	"context"
	"crypto"
	"crypto/ecdsa"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/secure-systems-lab/go-securesystemslib/dsse"

	"github.com/bidproof/bidproof/internal/record/store"
)

const (
	payloadType   = "application/vnd.in-toto+json"
	statementType = "https://in-toto.io/Statement/v1"
)

// A Signer holds a P-256 key. It is given a SHA-256 digest, so that KMS can stand behind it.
type Signer = crypto.Signer

// A Predicate is what a statement says of its subjects.
type Predicate interface {
	// PredicateType returns the URI that names the predicate's format.
	PredicateType() string
}

// A Statement is an in-toto statement.
type Statement[P Predicate] struct {
	Type          string    `json:"_type"`
	Subjects      []Subject `json:"subject"`
	PredicateType string    `json:"predicateType"`
	Predicate     P         `json:"predicate"`
}

// A Subject is a file, known by its content.
type Subject struct {
	Name   string `json:"name"`
	Digest Digest `json:"digest"`
}

// A Digest is a SHA-256 in hex.
type Digest struct {
	SHA256 string `json:"sha256"`
}

// SubjectOf returns the subject for a file's content.
func SubjectOf(name string, data []byte) Subject { return Subject{name, Digest{store.Digest(data)}} }

// DSSE has consumers ignore fields that they do not know, so Schema does no harm to other verifiers.
type envelope struct {
	Schema string `json:"schema"`
	dsse.Envelope
}

// canonical returns the only bytes in which a signed payload is stored.
func canonical(e dsse.Envelope) []byte {
	data, _ := json.Marshal(envelope{"bidproof/attestation/1", e}) // strings always encode
	return append(data, '\n')
}

// A p256 is a key as package dsse wants one. Only signing needs its signer.
type p256 struct {
	PublicKey
	signer Signer
}

func (k p256) KeyID() (string, error) { return k.ID(), nil }

func (k p256) Public() crypto.PublicKey { return k.key }

func (k p256) Sign(_ context.Context, message []byte) ([]byte, error) {
	digest := sha256.Sum256(message)
	return k.signer.Sign(rand.Reader, digest[:], crypto.SHA256)
}

func (k p256) Verify(_ context.Context, message, sig []byte) error {
	if digest := sha256.Sum256(message); !ecdsa.VerifyASN1(k.key, digest[:], sig) {
		return errMismatch
	}
	return nil
}

var errMismatch = errors.New("the signature does not match what is signed")

// Sign returns the envelope of a statement.
func Sign[P Predicate](signer Signer, subjects []Subject, predicate P) ([]byte, error) {
	key, err := PublicKeyOf(signer.Public())
	if err != nil {
		return nil, err
	}
	payload, err := json.Marshal(Statement[P]{statementType, subjects, predicate.PredicateType(), predicate})
	if err != nil {
		return nil, err
	}
	sealer, err := dsse.NewEnvelopeSigner(p256{key, signer})
	if err != nil {
		return nil, err
	}
	sealed, err := sealer.SignPayload(context.Background(), payloadType, payload)
	if err != nil {
		return nil, fmt.Errorf("signing: %w", err)
	}
	return canonical(*sealed), nil
}

// Peek returns an envelope's statement without checking who signed it.
func Peek[P Predicate](data []byte) (*Statement[P], error) {
	s, _, err := decode[P](data)
	return s, err
}

// Open returns an envelope's statement, and the trusted key that signed it.
func Open[P Predicate](data []byte, trusted []PublicKey) (*Statement[P], PublicKey, error) {
	s, e, err := decode[P](data)
	if err != nil {
		return nil, PublicKey{}, err
	}
	named := e.Signatures[0].KeyID
	i := slices.IndexFunc(trusted, func(key PublicKey) bool { return key.ID() == named })
	if i < 0 {
		return nil, PublicKey{}, fmt.Errorf("not signed by a trusted key (it names key %.16q); get the signer's public key from the signer, and pass it with --key", named)
	}
	verifier, err := dsse.NewEnvelopeVerifier(p256{PublicKey: trusted[i]})
	if err != nil {
		return nil, PublicKey{}, err
	}
	if _, err := verifier.Verify(context.Background(), e); err != nil {
		return nil, PublicKey{}, errMismatch
	}
	if e.PayloadType != payloadType || !bytes.Equal(data, canonical(*e)) || !plainBase64(e.Payload) || !plainBase64(e.Signatures[0].Sig) {
		return nil, PublicKey{}, errors.New("the envelope was edited after it was signed")
	}
	return s, trusted[i], nil
}

// plainBase64 refuses the other spellings of the same bytes that DSSE allows, since a decision is known by its file's digest.
func plainBase64(text string) bool {
	data, err := base64.StdEncoding.DecodeString(text)
	return err == nil && base64.StdEncoding.EncodeToString(data) == text
}

func decode[P Predicate](data []byte) (*Statement[P], *dsse.Envelope, error) {
	var e dsse.Envelope
	var s Statement[P]
	err := json.Unmarshal(data, &e)
	payload, undecoded := e.DecodeB64Payload()
	if err != nil || undecoded != nil || len(e.Signatures) != 1 || json.Unmarshal(payload, &s) != nil {
		return nil, nil, errors.New("not a DSSE envelope around one signed statement")
	}
	if want := s.Predicate.PredicateType(); s.Type != statementType || s.PredicateType != want {
		return nil, nil, fmt.Errorf("a statement of type %.100q, not %s; a later bidproof may have written it", s.PredicateType, want)
	}
	return &s, &e, nil
}
