// Package jsonstream writes the bytes that encoding/json would, without holding them all. A comparison can be a gigabyte of them.
package jsonstream

import (
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
)

// Line writes v as one line.
func Line(w io.Writer, v any) error {
	return json.MarshalEncode(jsontext.NewEncoder(w, jsonv1.DefaultOptionsV1()), v)
}

// Indented writes v over many lines, with two spaces for each level.
func Indented(w io.Writer, v any) error {
	return json.MarshalEncode(jsontext.NewEncoder(w, jsonv1.DefaultOptionsV1(), jsontext.WithIndent("  ")), v)
}
