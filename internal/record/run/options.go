package run

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/record/strictjson"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/reading"
)

// Typed are Options as a person types them. Each may be empty.
type Typed struct {
	Currency string `json:"currency"`
	// Columns are each ROLE=HEADER.
	Columns  []string        `json:"columns"`
	Reading  json.RawMessage `json:"reading"`
	Unread   string          `json:"unread"`
	Replaces string          `json:"replaces"`
	Opens    string          `json:"opens"`
}

// Parse returns the options. An error starts with an option's name.
func (t Typed) Parse() (o Options, err error) {
	if t.Currency != "" {
		if o.Currency, err = money.ParseCurrency(t.Currency); err != nil {
			return o, fmt.Errorf("currency: %w", err)
		}
	}
	if o.Unread = tender.Unread(t.Unread); t.Unread != "" && o.Unread != tender.AskUnread && o.Unread != tender.ListUnread {
		return o, fmt.Errorf("unread %.40q: write %s or %s", t.Unread, tender.AskUnread, tender.ListUnread)
	}
	if t.Reading != nil && string(t.Reading) != "null" {
		if o.Reading, err = ParseReading(t.Reading); err != nil {
			return o, fmt.Errorf("reading: %w", err)
		}
	}
	if t.Replaces != "" { // a run's folder ends in its id
		if o.Replaces, err = ParseID(filepath.Base(t.Replaces)); err != nil {
			return o, fmt.Errorf("replaces: %w", err)
		}
	}
	if t.Opens != "" {
		if o.Opens, err = ParseID(t.Opens); err != nil {
			return o, fmt.Errorf("opens: %w", err)
		}
	}
	if len(t.Columns) > 0 {
		o.Columns = map[string]string{}
	}
	for _, column := range t.Columns {
		role, header, _ := strings.Cut(column, "=")
		role = strings.ToLower(strings.TrimSpace(role))
		if role == "" || strings.TrimSpace(header) == "" {
			return o, fmt.Errorf("column %q: write ROLE=HEADER, such as supplier=Firm", column)
		}
		if o.Columns[role] != "" || slices.Contains(slices.Collect(maps.Values(o.Columns)), header) {
			return o, fmt.Errorf("column %q: give each role and each header once", column)
		}
		o.Columns[role] = header
	}
	return o, nil
}

// MaxReading is the most bytes that a reading's file may hold.
const MaxReading = 4 << 20

// ParseReading decodes a reading that a person gives, and marks it as theirs.
func ParseReading(data []byte) (*reading.Reading, error) {
	if len(data) > MaxReading {
		return nil, fmt.Errorf("it is larger than the limit of %d MiB; give a reading that was saved (`bidproof read --save`)", MaxReading>>20)
	}
	var r reading.Reading
	text, err := notation.Text(data)
	if err == nil {
		err = strictjson.Decode([]byte(text), &r)
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		err = fmt.Errorf("line %d: %w", 1+strings.Count(text[:min(len(text), int(syntax.Offset))], "\n"), err)
	}
	if err == nil {
		err = r.Validate()
	}
	if err != nil {
		return nil, fmt.Errorf("it is not a reading that can be used (%w); correct it, or state the reading afresh (`bidproof read FILE --save`)", err)
	}
	r.By = reading.Person
	return &r, nil
}
