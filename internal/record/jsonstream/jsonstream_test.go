package jsonstream_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/bidproof/bidproof/internal/award/awardtest"
	"github.com/bidproof/bidproof/internal/record/jsonstream"
	"github.com/bidproof/bidproof/test/expect"
)

func TestTheBytesAreThoseOfTheStandardLibrary(t *testing.T) {
	c := awardtest.Evaluate(t, `
description: "<b>Tom & Jerry</b>"
method: {award: per_item}
items: [{id: x, quantity: 2}]
suppliers:
  - {id: a, warranty_months: 12, delivery_days: 3, lines: [{item: x, unit_price: 1.50}]}
  - {id: b, lines: [{item: x, unit_price: 2}]}
  - {id: c, lines: [{item: x, unit_price: 2}]}
  - {id: d, lines: [{item: x, unit_price: 9000000}]}`, nil)
	var line, indented strings.Builder
	expect.Must(0, jsonstream.Line(&line, c))
	expect.Must(0, jsonstream.Indented(&indented, c))
	if want := string(expect.Must(json.Marshal(c))) + "\n"; line.String() != want {
		t.Errorf("got  %s\nwant %s", &line, want)
	}
	if want := string(expect.Must(json.MarshalIndent(c, "", "  "))) + "\n"; indented.String() != want {
		t.Errorf("got  %s\nwant %s", &indented, want)
	}
}
