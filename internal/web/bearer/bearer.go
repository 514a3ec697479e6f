// Package bearer makes the API's tokens and looks them up. Only a token's digest is ever stored.
package bearer

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store"
	"github.com/bidproof/bidproof/internal/record/strictjson"
)

// Schema names the format of a Grant.
const Schema = "bidproof/token/1"

// A Grant is one line of a tokens file.
type Grant struct {
	Schema string     `json:"schema"`
	Name   string     `json:"name"`
	Tenant run.Tenant `json:"tenant"`
	// MayDecide lets the holder record decisions, which carry Name.
	MayDecide bool   `json:"may_decide"`
	SHA256    string `json:"sha256"`
}

// Grants are by their token's digest.
type Grants map[string]Grant

// Digest needs no salt or stretching, since a token is 130 random bits.
func Digest(token string) string { return store.Digest([]byte(token)) }

// FromHeader returns the token in an Authorization header, or "".
func FromHeader(header string) string {
	if scheme, token, _ := strings.Cut(header, " "); strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(token)
	}
	return ""
}

func (g Grant) check() error {
	if _, err := run.ParseTenant(string(g.Tenant)); err != nil {
		return err
	}
	switch {
	case strings.TrimSpace(g.Name) == "" || len(g.Name) > 200:
		return errors.New("give the holder's name, in at most 200 bytes")
	case g.Schema != Schema || len(g.SHA256) != len(Digest("")) || g.SHA256 == Digest(""):
		return errors.New("it is not the line of a token (`bidproof token`); start a comment with #")
	}
	return nil
}

// Parse reads a tokens file. A line that starts with # or // is a comment, and one bad line refuses them all.
func Parse(data []byte) (Grants, error) {
	grants := Grants{}
	data = bytes.TrimPrefix(data, []byte("\uFEFF")) // some editors add it when a line is deleted
	for i, line := range bytes.Split(data, []byte("\n")) {
		if line = bytes.TrimSpace(line); len(line) == 0 || line[0] == '#' || bytes.HasPrefix(line, []byte("//")) {
			continue
		}
		var g Grant
		err := strictjson.Decode(line, &g)
		if err == nil {
			err = g.check()
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", i+1, err)
		}
		grants[g.SHA256] = g
	}
	return grants, nil
}

// Load reads the tokens file at name.
func Load(name string) (Grants, error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	grants, err := Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s, %w", name, err)
	}
	return grants, nil
}

// Add makes a token for g and appends its grant to a file, which it makes if need be.
func Add(name string, g Grant) (token string, err error) {
	token = "bidproof_" + rand.Text()
	g.Schema, g.SHA256 = Schema, Digest(token)
	if err := g.check(); err != nil {
		return "", err
	}
	if _, err := Load(name); err != nil && !errors.Is(err, os.ErrNotExist) {
		return "", err
	}
	line, _ := json.Marshal(g) // only strings and a boolean
	if old, _ := os.ReadFile(name); len(old) > 0 && !bytes.HasSuffix(old, []byte("\n")) {
		line = append([]byte("\n"), line...)
	}
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return "", err
	}
	_, err = file.Write(append(line, '\n'))
	return token, errors.Join(err, file.Close())
}
