package secret_test

import (
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/fstest"
	"testing/iotest"

	"github.com/bidproof/bidproof/internal/record/secret"
)

const key = `k3y/with"marks&more`

func TestAKeyIsFoundInEachUsualEncoding(t *testing.T) {
	const key = `k3y/with "marks&+???more`
	s := secret.NewScanner(key)
	texts := []string{
		key, fmt.Sprintf("%x", key), fmt.Sprintf("%X", key),
		`k3y/with \"marks&+???more`, `k3y\/with \"marks&+???more`, `k3y/with \"marks\u0026+???more`, `k3y/with \"marks\u0026\u002B???more`,
		"k3y%2Fwith+%22marks%26%2B%3F%3F%3Fmore", "k3y%2Fwith%20%22marks%26%2B%3F%3F%3Fmore", "k3y%2Fwith%20%22marks&+%3F%3F%3Fmore",
		"k3y/with%20%22marks%26%2B%3F%3F%3Fmore",
	}
	for _, before := range []string{"", "a", "ab"} {
		data := []byte(before + key + "tail")
		texts = append(texts, base64.StdEncoding.EncodeToString(data), base64.URLEncoding.EncodeToString(data))
	}
	for _, text := range texts {
		if err := s.Scan("x", []byte("<"+text+">")); !errors.Is(err, secret.ErrFound) || strings.Contains(err.Error(), key) {
			t.Errorf("%s: %v", text, err)
		}
	}
	if err := errors.Join(s.Scan("x", []byte("an ordinary memo")), s.Control()); err != nil {
		t.Error(err)
	}
}

type unreadable struct{ fstest.MapFS }

func (unreadable) ReadFile(string) ([]byte, error) { return nil, fs.ErrPermission }

func TestAFileThatHoldsAKeyOrCannotBeReadFailsTheScan(t *testing.T) {
	s := secret.NewScanner(key)
	if err := s.ScanFS(fstest.MapFS{"a/b": {Data: []byte(key)}}); !errors.Is(err, secret.ErrFound) {
		t.Errorf("a key in a file: %v", err)
	}
	if err := s.ScanFS(unreadable{fstest.MapFS{"a": {}}}); !errors.Is(err, fs.ErrPermission) {
		t.Errorf("an unreadable file: %v", err)
	}
}

func TestARequestThatHoldsAKeyIsNeverSent(t *testing.T) {
	arrived := 0
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { arrived++ }))
	defer server.Close()
	client := &http.Client{Transport: secret.NewScanner(key).Guard(server.Client().Transport)}
	for body, want := range map[string]error{"harmless": nil, key: secret.ErrFound} {
		response, err := client.Post(server.URL, "text/plain", strings.NewReader(body))
		if !errors.Is(err, want) {
			t.Errorf("%q: %v, want %v", body, err, want)
		}
		if err == nil {
			response.Body.Close()
		}
	}
	if arrived != 1 {
		t.Errorf("%d requests arrived, want only the harmless one", arrived)
	}
}

func TestAStreamIsRedactedWhereverItIsSplit(t *testing.T) {
	text := "a " + key + key + " k3y/ b " + key[:9]
	want := "a " + strings.Repeat("*", 2*len(key)) + " k3y/ b " + key[:9]
	for split := range len(text) {
		parts := io.MultiReader(strings.NewReader(text[:split]), strings.NewReader(text[split:]))
		if err := iotest.TestReader(secret.NewScanner(key).Redacting(parts), []byte(want)); err != nil {
			t.Errorf("split at %d: %v", split, err)
		}
	}
}

func TestAStreamThatBreaksInsideAKeyKeepsItsStartBack(t *testing.T) {
	broken := io.MultiReader(strings.NewReader("a "+key[:len(key)-1]), iotest.ErrReader(io.ErrUnexpectedEOF))
	if got, err := io.ReadAll(secret.NewScanner(key).Redacting(broken)); string(got) != "a " || !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestAStreamIsScannedWhereverItIsSplit(t *testing.T) {
	for text, want := range map[string]error{"a " + key + " b": secret.ErrFound, "a " + key[:9] + " " + key[9:]: nil} {
		for split := range len(text) {
			w := secret.NewScanner(key).Scanning("it")
			_, first := io.WriteString(w, text[:split])
			_, second := io.WriteString(w, text[split:])
			if err := errors.Join(first, second); !errors.Is(err, want) {
				t.Errorf("%q split at %d: %v", text, split, err)
			}
		}
	}
}
