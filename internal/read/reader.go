// Package read turns one file into typed facts. It runs only in a confined process.
//
// formats.go lists the formats and refusals.go the kinds of file that none reads. JSON, YAML and XML go to
// packages proposal, ocds and ubl. Every other format becomes a grid, which package propose finds
// a reading for and package extract applies it to.
package read

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/bidproof/bidproof/internal/read/layout"
	"github.com/bidproof/bidproof/internal/read/protocol"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// A Pager returns the pages of a PDF.
type Pager func(data []byte) ([]layout.Page, error)

// A file is what a format is given to recognise and to read.
type file struct {
	data []byte
	// extension is in lower case, with its dot.
	extension string
	// text decodes the data on its first call.
	text func() (string, error)
	// pages is nil in a program that links no PDF engine.
	pages Pager
	// depth counts the mails that it is attached to.
	depth int
}

func newFile(name string, data []byte, pages Pager) *file {
	text := sync.OnceValues(func() (string, error) { return notation.Text(data) })
	return &file{data: data, extension: strings.ToLower(path.Ext(name)), text: text, pages: pages}
}

// begins reports whether the file's bytes begin with any of the marks.
func (f *file) begins(marks ...string) bool {
	return slices.ContainsFunc(marks, func(mark string) bool { return bytes.HasPrefix(f.data, []byte(mark)) })
}

// head returns the start of a text file without its leading space, and "" for a binary one.
func (f *file) head() string {
	text, _ := f.text()
	text = strings.TrimSpace(text)
	return text[:min(len(text), 4096)]
}

// Read never panics. What it cannot read is a Failure that names the file, the place and the remedy.
func Read(request protocol.Request, data []byte) offer.File { return With(nil, request, data) }

// With is Read for a program that can open a PDF.
func With(pages Pager, request protocol.Request, data []byte) (reading offer.File) {
	defer func() {
		if cause := recover(); cause != nil {
			reading = failure(request, damaged(cause))
		}
	}()
	reading, err := read(pages, request, data)
	if err != nil {
		failed := failure(request, err)
		failed.Format, failed.Reading = reading.Format, reading.Reading
		return failed
	}
	return reading
}

func damaged(cause any) error {
	return fmt.Errorf("it could not be read (%.200v); it may be damaged, so save it again or get a new copy", cause)
}

func read(pages Pager, request protocol.Request, data []byte) (offer.File, error) {
	if len(data) > protocol.MaxFileSize {
		return offer.File{}, fmt.Errorf("it is larger than %d MiB, which is the limit for one file; split it or remove its pictures", protocol.MaxFileSize>>20)
	}
	f := newFile(request.Name, data, pages)
	format, err := pick(f)
	if err != nil {
		return offer.File{}, err
	}
	if request.Scoring != nil {
		return readScores(request, f, format)
	}
	if format.read == nil {
		format.read = func(request protocol.Request, f *file) (offer.File, error) {
			g, err := format.adapt(f)
			if err != nil {
				return offer.File{}, err
			}
			return readGrid(request, g)
		}
	}
	reading, err := format.read(request, f)
	if reading.Format == "" {
		reading.Format = format.name
	}
	switch {
	case err != nil || reading.Failure != "":
	case request.Tabulation && len(reading.Tabulations) == 0:
		err = errors.New("it holds one supplier's offer, not a tabulation of bids; use it as a quotation (`bidproof init`)")
	case !request.Tabulation && reading.Offer == nil:
		err = errors.New("it holds a tabulation of bids, not one supplier's offer; use it as the table of all the bids (`tabulation`)")
	}
	return reading, err
}

var placeWords = []string{"line", "lines", "page", "pages", "row", "cell", "sheet", "table", "paragraph", "text", "attachment", "footnotes,", "endnotes,"}

// failure puts the file's name before an error, which may begin with a place or with that name.
func failure(request protocol.Request, err error) offer.File {
	message := err.Error()
	if strings.HasPrefix(message, request.Name+", ") || strings.HasPrefix(message, request.Name+": ") {
		return offer.File{Failure: message}
	}
	if word, _, _ := strings.Cut(message, " "); slices.Contains(placeWords, word) {
		return offer.File{Failure: request.Name + ", " + message}
	}
	return offer.File{Failure: request.Name + ": " + message}
}
