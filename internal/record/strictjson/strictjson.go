// Package strictjson decodes JSON that a less trusted party wrote.
package strictjson

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
)

// Decode fills v from exactly one JSON value that has no unknown field.
func Decode(data []byte, v any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(v); err != nil {
		return err
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return errors.New("more follows the first JSON value")
	}
	return nil
}
