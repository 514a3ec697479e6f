// Package buyer holds what a buyer says of itself once, for every letter and notice.
package buyer

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store"
	"github.com/bidproof/bidproof/internal/report/prose"
)

const (
	schema   = "bidproof/buyer/1"
	maxLine  = 200
	maxLines = 8
	maxDays  = 365
)

// Details may each be empty, and a letter then does without.
type Details struct {
	Name string `json:"name"`
	// Address and Signatory may have several lines.
	Address   string `json:"address"`
	Signatory string `json:"signatory"`
	// ChallengeDays are calendar days, counted from the date of a letter.
	ChallengeDays int `json:"challenge_days"`
	// OCIDPrefix is the one that the Open Contracting Partnership gave this publisher.
	OCIDPrefix string `json:"ocid_prefix"`
}

// Lines returns the lines of a text that are not blank.
func Lines(text string) (lines []string) {
	for line := range strings.Lines(text) {
		if line = prose.Clean(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

var ocidPrefix = regexp.MustCompile(`^ocds-[a-z0-9]{6}$`)

// tidy returns the details as they are kept, or all that is wrong with them.
func (d Details) tidy() (_ Details, problems error) {
	d.Name = prose.Clean(d.Name)
	for _, field := range []struct {
		label string
		text  *string
	}{{"name", &d.Name}, {"address", &d.Address}, {"signatory", &d.Signatory}} {
		lines := Lines(*field.text)
		*field.text = strings.Join(lines, "\n")
		if len(lines) > maxLines {
			problems = errors.Join(problems, fmt.Errorf("the %s has %d lines; give at most %d", field.label, len(lines), maxLines))
		}
		if slices.ContainsFunc(lines, func(line string) bool { return utf8.RuneCountInString(line) > maxLine }) {
			problems = errors.Join(problems, fmt.Errorf("the %s has a line of over %d characters; shorten it", field.label, maxLine))
		}
	}
	if d.ChallengeDays < 0 || d.ChallengeDays > maxDays {
		problems = errors.Join(problems, fmt.Errorf("the days allowed for a challenge must be from 1 to %d, or 0 to state none", maxDays))
	}
	d.OCIDPrefix = strings.TrimSuffix(strings.ToLower(prose.Clean(d.OCIDPrefix)), "-")
	if d.OCIDPrefix != "" && !ocidPrefix.MatchString(d.OCIDPrefix) {
		problems = errors.Join(problems, fmt.Errorf("%.40q is not an OCID prefix; one is ocds- and six letters or digits", d.OCIDPrefix))
	}
	return d, problems
}

// A Keeper holds one document for each tenant, which can be replaced.
type Keeper interface {
	// Get returns store.ErrNotFound for a tenant that has none.
	Get(ctx context.Context, t run.Tenant) ([]byte, error)
	Put(ctx context.Context, t run.Tenant, data []byte) error
}

type document struct {
	Schema string `json:"schema"`
	Details
}

// ErrDamaged is matched by the error for details that can only be set anew.
var ErrDamaged = run.Errorf(run.InvalidInput, "the buyer's details are damaged, or are those of a later release; set them all again (`bidproof buyer`)")

// Load returns no details for a tenant that has set none.
func Load(ctx context.Context, k Keeper, t run.Tenant) (Details, error) {
	data, err := k.Get(ctx, t)
	if errors.Is(err, store.ErrNotFound) {
		return Details{}, nil
	} else if err != nil {
		return Details{}, err
	}
	var kept document
	if json.Unmarshal(data, &kept) != nil || kept.Schema != schema {
		return Details{}, ErrDamaged
	}
	d, err := kept.tidy()
	if err != nil {
		return Details{}, ErrDamaged
	}
	return d, nil
}

// Save replaces a tenant's details, and returns them as they are kept. Details that cannot be used give run.InvalidInput.
func Save(ctx context.Context, k Keeper, t run.Tenant, d Details) (Details, error) {
	d, err := d.tidy()
	if err != nil {
		return d, run.AsError(run.InvalidInput, err)
	}
	data, _ := json.MarshalIndent(document{schema, d}, "", "  ") // only plain values
	return d, k.Put(ctx, t, append(data, '\n'))
}
