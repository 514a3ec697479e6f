// Package statement makes the true sentences about a comparison from which a model may choose.
//
// An id says what a statement is about, and the limits below are counts. So a change of wording
// changes neither, and the answer that a stored run holds stays valid. Never give an id another meaning.
//
// A statement holds no message, note or stated text, since those may quote a supplier and the model reads it.
package statement

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/money/figure"
	"github.com/bidproof/bidproof/internal/report/memo"
	"github.com/bidproof/bidproof/internal/report/prose"
)

// A Heading is the part of the analysis that a statement belongs to.
type Heading string

// The headings.
const (
	Outcome    Heading = "Outcome"
	Comparison Heading = "How the bids compare"
	Risks      Heading = "Risks"
	NextSteps  Heading = "Next steps"
)

// Headings lists them in the order in which they are published.
var Headings = []Heading{Outcome, Comparison, Risks, NextSteps}

// The most bids and lots that get statements of their own, and the most of anything that one statement lists.
const (
	maxBids   = 8
	maxLots   = 12
	maxListed = 3
	maxTerms  = 6
)

// A Statement is a sentence or a few that follow from the comparison, and that read well alone.
type Statement struct {
	ID      string
	Heading Heading
	Text    string
	// Detail is published after Text and kept from the model, since it holds a supplier's words.
	Detail string
	// Required is set where a summary without the statement would mislead.
	Required bool
	// Bids are those that Text names.
	Bids []*award.Bid
}

// An Offer is all that may be said of one comparison.
type Offer struct {
	// Statements start with the outcome.
	Statements      []*Statement
	Suppliers, Lots Keys
	c               *award.Comparison
}

// About returns the offer for a comparison. It depends on nothing else.
func About(c *award.Comparison) *Offer {
	var suppliers, lots []string
	for i := range c.Suppliers {
		suppliers = append(suppliers, c.Suppliers[i].ID)
	}
	for i := range c.Lots {
		lots = append(lots, c.Lots[i].ID)
	}
	o := &Offer{c: c, Suppliers: newKeys(suppliers), Lots: newKeys(lots)}
	parts := []func(){o.field, o.rivals, o.spread, o.lines, o.sensitivity}
	switch {
	case c.Sealed():
		parts = []func(){o.marks}
	case c.Split():
		parts = []func(){o.shares, o.allocation, o.scenarios, o.lots, o.unplaced, o.closeLots}
	}
	for _, part := range slices.Concat([]func(){o.outcome}, parts, []func(){o.panel, o.findings, o.grounds, o.steps}) {
		part()
	}
	return o
}

// Find returns nil for an id that is not on offer.
func (o *Offer) Find(id string) *Statement {
	if i := slices.IndexFunc(o.Statements, func(s *Statement) bool { return s.ID == id }); i >= 0 {
		return o.Statements[i]
	}
	return nil
}

func (o *Offer) add(heading Heading, id, text string, named ...*award.Bid) *Statement {
	s := &Statement{ID: id, Heading: heading, Text: prose.Clean(text)}
	for _, b := range named {
		if b != nil && !slices.ContainsFunc(s.Bids, func(other *award.Bid) bool { return other.ID == b.ID }) {
			s.Bids = append(s.Bids, b)
		}
	}
	o.Statements = append(o.Statements, s)
	return s
}

// of returns the id of a statement about one bid.
func (o *Offer) of(kind string, b *award.Bid) string { return kind + "." + o.Suppliers[b.ID] }

// front returns the winner or else the leader, or nil.
func front(o *award.Outcome) *award.Bid { return cmp.Or(o.WinningBid(), o.LeadingBid()) }

// offered writes a bid's price, with the figure that it is ranked on where that is another.
func (o *Offer) offered(b *award.Bid) string {
	text := cmp.Or(figure.Amount(o.c.Currency, b.Price), "a price that is not known")
	switch {
	case b.Score != nil:
		return text + " (" + memo.Score(o.c, *b.Score) + ")"
	case b.IsAdjusted():
		return text + " (evaluated at " + figure.Amount(o.c.Currency, b.EvaluatedPrice) + ")"
	}
	return text
}

// bids returns the bid of each supplier, once.
func (o *Offer) bids(ids []string) (bids []*award.Bid) {
	for _, id := range ids {
		if b := o.c.Bid(id); b != nil && !slices.Contains(bids, b) {
			bids = append(bids, b)
		}
	}
	return bids
}

// names lists bids as one phrase, and returns those that the phrase names.
func names(bids []*award.Bid) (string, []*award.Bid) {
	var all []string
	for _, b := range bids {
		all = append(all, memo.Name(b))
	}
	phrase := memo.Series(all, maxListed)
	if len(all) > 2 && strings.Contains(strings.Join(first(all, maxListed), ""), ",") { // "Tapani, Inc." is one name
		last := min(len(all)-1, maxListed)
		phrase = strings.Replace(phrase, strings.Join(all[:last], ", "), strings.Join(all[:last], "; ")+";", 1)
	}
	return phrase, first(bids, maxListed)
}

// sentence is Sprintf with one full stop at the end, also after "Inc.".
func sentence(format string, args ...any) string {
	return strings.TrimSuffix(fmt.Sprintf(format, args...), ".") + "."
}

func plural(n int, one, many string) string {
	if n == 1 {
		return one
	}
	return many
}

func first[T any](items []T, n int) []T { return items[:min(len(items), n)] }
