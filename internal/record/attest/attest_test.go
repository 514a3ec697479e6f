package attest_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/secure-systems-lab/go-securesystemslib/dsse"
	"github.com/secure-systems-lab/go-securesystemslib/signerverifier"

	"github.com/bidproof/bidproof/internal/record/attest"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/test/expect"
)

func signed(t *testing.T) ([]byte, attest.PublicKey) {
	t.Helper()
	signer := expect.Must(attest.SignerAt(filepath.Join(t.TempDir(), "key.pem"), nil))
	envelope := expect.Must(attest.Sign(signer, []attest.Subject{attest.SubjectOf("a", []byte("b"))}, run.Attested{CaseID: "c"}))
	return envelope, expect.Must(attest.PublicKeyOf(signer.Public()))
}

func TestAStandardLibraryVerifiesTheEnvelope(t *testing.T) {
	data, key := signed(t)
	_, other := signed(t)
	var envelope dsse.Envelope
	if err := json.Unmarshal(data, &envelope); err != nil {
		t.Fatal(err)
	}
	for pem, want := range map[string]bool{string(key.PEM()): true, string(other.PEM()): false} {
		loaded := expect.Must(signerverifier.LoadKey([]byte(pem)))
		loaded.KeyID = key.ID()
		verifier := expect.Must(dsse.NewEnvelopeVerifier(expect.Must(signerverifier.NewECDSASignerVerifierFromSSLibKey(loaded))))
		if _, err := verifier.Verify(t.Context(), &envelope); (err == nil) != want {
			t.Errorf("with the signer's key: %v; got %v", want, err)
		}
	}
}

func TestNoByteOfAnEnvelopeCanChange(t *testing.T) {
	data, key := signed(t)
	trusted := expect.Must(attest.ParsePublicKeys(key.PEM()))
	if s, _, err := attest.Open[run.Attested](data, trusted); err != nil || s.Predicate.CaseID != "c" {
		t.Fatal(s, err)
	}
	for i := range data {
		data[i] ^= 1
		if _, _, err := attest.Open[run.Attested](data, trusted); err == nil {
			t.Errorf("byte %d changed unseen", i)
		}
		data[i] ^= 1
	}
	for _, field := range []string{`"payload":"`, `"sig":"`} {
		if _, _, err := attest.Open[run.Attested](bytes.Replace(data, []byte(field), []byte(field+`\n`), 1), trusted); err == nil {
			t.Errorf("a line break after %s, which base64 skips, went unseen", field)
		}
	}
	if _, _, err := attest.Open[run.Decision](data, trusted); err == nil {
		t.Error("a run's attestation passed as a decision")
	}
}

func TestFirstUsesAtOnceShareOnePrivateKey(t *testing.T) {
	file := filepath.Join(t.TempDir(), "bidproof", "key.pem")
	var ids [8]string
	var users sync.WaitGroup
	for i := range ids {
		users.Go(func() {
			ids[i] = expect.Must(attest.PublicKeyOf(expect.Must(attest.SignerAt(file, nil)).Public())).ID()
		})
	}
	users.Wait()
	for _, id := range ids {
		if id != ids[0] {
			t.Error("two keys were made")
		}
	}
	if mode := expect.Must(os.Stat(file)).Mode().Perm(); mode != 0o600 {
		t.Errorf("the key's mode is %o", mode)
	}
}
