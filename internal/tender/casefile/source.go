package casefile

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/syntax"
)

const maxSourceName = 700

// CheckSource says why a case may not name a file so, or is nil.
func CheckSource(name string) error {
	drive := len(name) > 2 && name[1] == ':' && (name[2] == '/' || name[2] == '\\')
	switch {
	case strings.HasPrefix(name, "/"), drive, strings.Contains(name, "://"),
		slices.Contains(strings.Split(strings.ReplaceAll(name, `\`, "/"), "/"), ".."):
		return errors.New("is outside the case's folder; copy the file into that folder and name it from there")
	case strings.Contains(name, `\`):
		return errors.New("holds a backslash; part folders with /, and keep backslashes out of file names")
	case hasControl(name) || !utf8.ValidString(name):
		return errors.New("holds a control character or bytes that are not text; rename the file")
	case strings.TrimSpace(name) == "" || path.Clean(name) == "." || strings.HasSuffix(name, "/"):
		return errors.New("is not a file's name; name one file")
	case len(name) > maxSourceName:
		return fmt.Errorf("is longer than %d bytes; shorten it", maxSourceName)
	}
	return nil
}

// source keeps a file's name exactly as typed, spaces and all.
func (p *parser) source(name, pin, reading *syntax.Node) *tender.Source {
	if name == nil && reading != nil {
		p.failf(reading, "there is no source to read; add source, or remove this")
	}
	if name == nil && pin != nil {
		p.failf(pin, "there is no source to pin; add source, or remove this")
	}
	if !p.Scalar(name) {
		return nil
	}
	source := &tender.Source{Name: path.Clean(name.Text), SHA256: strings.ToLower(p.text(pin)), At: name.At()}
	p.files[source] = name
	if err := CheckSource(name.Text); err != nil {
		p.failf(name, "%s %v", notation.Quote(name.Text), err)
	} else if source.Name == path.Base(p.c.File) {
		p.failf(name, "%s is the case itself; name the file that holds the bid", notation.Quote(name.Text))
	}
	if digest, err := hex.DecodeString(source.SHA256); pin.IsScalar() && (err != nil || len(digest) != sha256.Size) {
		p.failf(pin, "%s is not a SHA-256 digest; give the 64 hexadecimal digits that sha256sum prints", notation.Quote(pin.Text))
	}
	if p.Scalar(reading) {
		if err := CheckSource(reading.Text); err != nil {
			p.failf(reading, "%s %v", notation.Quote(reading.Text), err)
		}
		source.Reading = path.Clean(reading.Text)
	}
	return source
}

func (p *parser) tabulation(n *syntax.Node) {
	if n == nil || n.Kind != syntax.Map {
		p.c.Tabulation = p.source(n, nil, nil)
	} else if p.object(n, "tabulation") {
		p.c.Tabulation = p.source(p.required(n, "source", "tabulation"), n.Get("sha256"), n.Get("reading"))
	}
}
