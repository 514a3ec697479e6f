package api

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/web/index"
)

const pageSize, maxPageSize, maxSearch = 50, 500, 300

// Statuses lists those of a run.
func Statuses() []award.Status {
	return []award.Status{award.Recommended, award.NeedsReview, award.NoAward, award.Invalid, award.Failed, award.TechnicalRanked}
}

// DecisionKinds lists those of a decision.
func DecisionKinds() []run.DecisionKind {
	return []run.DecisionKind{run.Accepts, run.Settles, run.Overrides}
}

// The parameters that each kind of route takes.
const (
	runFilters         = "q status decision supplier flag batch currency decided superseded per from to dated"
	RunParameters      = runFilters + " after limit"
	TotalParameters    = "from to per"
	supplierFilters    = "q per"
	SupplierParameters = supplierFilters + " offset limit"
)

// A Query is what a URL asks for.
type Query struct {
	index.Query
	Offset int
}

var parameters = map[string]func(q *Query, value string) error{
	"q":          func(q *Query, v string) error { return words(&q.Text, v) },
	"supplier":   func(q *Query, v string) error { return words(&q.Supplier, v) },
	"batch":      func(q *Query, v string) (err error) { q.Batch, err = run.ParseID(v); return err },
	"after":      func(q *Query, v string) (err error) { q.After, err = index.ParseCursor(v); return err },
	"from":       func(q *Query, v string) error { return date(&q.From, v) },
	"to":         func(q *Query, v string) error { return date(&q.To, v) },
	"limit":      func(q *Query, v string) error { return number(&q.Limit, v, 1, maxPageSize) },
	"offset":     func(q *Query, v string) error { return number(&q.Offset, v, 0, 1e9) },
	"status":     func(q *Query, v string) error { return oneOf(&q.Status, v, Statuses()) },
	"decision":   func(q *Query, v string) error { return oneOf(&q.Decision, v, DecisionKinds()) },
	"decided":    func(q *Query, v string) error { return boolean(&q.Decided, v) },
	"superseded": func(q *Query, v string) error { return boolean(&q.Superseded, v) },
	"per":        func(q *Query, v string) error { return oneOf(&q.Per, v, []index.Unit{index.PerRun, index.PerCase}) },
	"dated": func(q *Query, v string) error {
		q.ByDay = v == "bids"
		return oneOf(&v, v, []string{"run", "bids"})
	},
	"currency": func(q *Query, v string) error {
		if q.Currency = v; v == index.NoCurrency || v == index.DeclaredCurrency {
			return nil
		}
		code, err := money.ParseCurrency(v)
		q.Currency = string(code)
		return err
	},
	"flag": func(q *Query, v string) error {
		var codes []award.Code
		for _, info := range Flags() {
			codes = append(codes, info.Code)
		}
		return oneOf(&q.Flag, v, codes)
	},
}

// Flags lists the codes by which runs can be picked: the doubts and the flags.
func Flags() []award.CodeInfo {
	return slices.DeleteFunc(slices.Clone(award.Codes), func(info award.CodeInfo) bool { return info.Kind == award.KindFailure })
}

// Values returns an address's parameters. URL.Query would drop a malformed one, and with it a filter.
func Values(address *url.URL) (url.Values, error) {
	values, err := url.ParseQuery(address.RawQuery)
	if err != nil {
		return nil, Refuse(http.StatusBadRequest, "the address's parameters cannot be read (%v); write ; as %%3B and %% as %%25", err)
	}
	return values, nil
}

// ParseQuery refuses a parameter that is not allowed, since a mistyped filter must not pass for no filter.
func ParseQuery(values url.Values, allowed string) (q Query, err error) {
	q.Limit = pageSize
	for name, given := range values {
		switch value := strings.TrimSpace(given[0]); {
		case !slices.Contains(strings.Fields(allowed), name):
			return q, Refuse(http.StatusBadRequest, "%.40q is not a parameter here; use any of: %s", name, allowed)
		case len(given) > 1:
			return q, Refuse(http.StatusBadRequest, "give %s once", name)
		case value != "":
			if err := parameters[name](&q, value); err != nil {
				return q, Refuse(http.StatusBadRequest, "%s: %v", name, err)
			}
		}
	}
	if !q.To.IsZero() && q.To.Before(q.From) {
		return q, Refuse(http.StatusBadRequest, "the dates run backwards, from %s to %s; swap them", q.From.Format(time.DateOnly), q.To.Format(time.DateOnly))
	}
	return q, nil
}

func words(into *string, value string) error {
	if *into = value; utf8.RuneCountInString(value) > maxSearch {
		return fmt.Errorf("search for at most %d characters", maxSearch)
	}
	return nil
}

func date(into *time.Time, value string) (err error) {
	if *into, err = time.Parse(time.DateOnly, value); err != nil {
		return fmt.Errorf("%.40q is not a date; write it like 2026-03-01", value)
	}
	return nil
}

func number(into *int, value string, least, most int) (err error) {
	if *into, err = strconv.Atoi(value); err != nil || *into < least || *into > most {
		return fmt.Errorf("give a whole number from %d to %d", least, most)
	}
	return nil
}

func boolean(into **bool, value string) error {
	*into = new(value == "true")
	return oneOf(&value, value, []string{"true", "false"})
}

func oneOf[T ~string](into *T, value string, choices []T) error {
	if *into = T(value); !slices.Contains(choices, *into) {
		return fmt.Errorf("%.40q is not one of %v", value, choices)
	}
	return nil
}
