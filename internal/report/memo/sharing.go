package memo

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/report/prose"
	"github.com/bidproof/bidproof/internal/tender"
)

// A Sharing is what a comparison, or a run's summary, holds about how a split award is shared out.
type Sharing struct {
	Status     award.Status
	Currency   money.Currency
	Allocation *award.Allocation
	Scenarios  []award.Scenario
	Suppliers  []award.Standing
	// Noun is "lot" or "item".
	Noun string
}

// SharingOf takes one from a comparison.
func SharingOf(c *award.Comparison) Sharing {
	s := Sharing{Status: c.Status, Currency: c.Currency, Allocation: c.Allocation, Scenarios: c.Scenarios, Noun: LotNoun(c)}
	for _, b := range c.Suppliers {
		s.Suppliers = append(s.Suppliers, b.Standing)
	}
	return s
}

// SharingIn takes one from a run's result, which does not say whether its lots are items.
func SharingIn(r *run.Result) Sharing {
	return Sharing{Status: r.Status, Currency: *cmp.Or(r.Currency, new(money.Currency)), Allocation: r.Allocation, Scenarios: r.Scenarios, Suppliers: r.Suppliers, Noun: "lot"}
}

// Asked reports whether the case has limits, terms or scenarios, beyond the two scenarios of every split award.
func (s Sharing) Asked() bool { return s.Allocation != nil || len(s.Scenarios) > 2 }

// A Table is a part of a Sharing, for any document to draw. Its first column names the rows.
type Table struct {
	ID, Title string
	Head      []string
	// Figures is how many columns after the first hold numbers.
	Figures int
	Rows    [][]Cell
	Note    string
}

// A Cell has its text, and its number too where it is an amount.
type Cell struct {
	Text   string
	Number *money.Decimal
}

// Tables returns the orders, the scenarios and what each limit costs, leaving out any that has nothing to say.
func (s Sharing) Tables() []Table {
	tables := slices.DeleteFunc([]Table{s.orders(), s.scenarios(), s.limits()}, func(t Table) bool { return t.Rows == nil })
	for i := range tables {
		if s.Currency != "" {
			tables[i].Title += ", in " + string(s.Currency)
		}
	}
	return tables
}

func amount(d *money.Decimal) Cell {
	if d == nil {
		return Cell{}
	}
	return Cell{d.Grouped(), d}
}

func (s Sharing) names(ids ...string) string {
	names := make([]string, len(ids))
	for i, id := range ids {
		if names[i] = id; i < mostNames {
			if j := slices.IndexFunc(s.Suppliers, func(b award.Standing) bool { return b.ID == id }); j >= 0 {
				names[i] = prose.Clip(s.Suppliers[j].Name, MaxName)
			}
		}
	}
	return series(names, mostNames)
}

const mostNames = 6

func (s Sharing) orders() Table {
	t := Table{ID: "orders", Title: "Orders", Head: []string{"Supplier", Capital(s.Noun) + "s", "Order", "Rebate", "Freight", "Paid", "Share"}, Figures: 6}
	a := s.Allocation
	if a == nil || a.Total == nil {
		return t
	}
	if s.Status != award.Recommended {
		t.Title = "Best allocation found"
	}
	count := func(n int) Cell { return Cell{strconv.Itoa(n), new(money.FromInt(int64(n)))} }
	var lots int
	var order, rebate, freight money.Decimal
	for _, o := range a.Orders {
		off := amount(&o.Rebate)
		if o.RebatePercent.Sign() != 0 {
			off.Text += " (" + o.RebatePercent.String() + "%)"
		}
		t.Rows = append(t.Rows, []Cell{{Text: s.names(o.Supplier)}, count(len(o.Lots)), amount(&o.Order), off, amount(&o.Freight), amount(&o.Price), {Text: o.SharePercent.String() + "%"}})
		lots, order, rebate, freight = lots+len(o.Lots), order.Add(o.Order), rebate.Add(o.Rebate), freight.Add(o.Freight)
	}
	t.Rows = append(t.Rows, []Cell{{Text: "In all"}, count(lots), amount(&order), amount(&rebate), amount(&freight), amount(a.Total), {}})
	t.Note = "Each supplier is paid its order, less the rebate, plus freight, rounded once."
	return t
}

var (
	scenarioNames    = map[string]string{tender.NoLimits: "No limits", tender.OneSupplier: "One supplier"}
	scenarioOutcomes = map[award.Status]string{award.Recommended: "Can be awarded", award.NeedsReview: "Needs review", award.NoAward: "Not possible"}
)

func (s Sharing) scenarios() Table {
	t := Table{ID: "scenarios", Title: "Scenarios", Head: []string{"Scenario", "Total", "Difference", "Result", "Suppliers"}, Figures: 2,
		Note: "Each is the best award of its kind from the same bids, and keeps the suppliers' own terms."}
	all := slices.Clone(s.Scenarios)
	if len(all) == 0 {
		return t
	}
	if a := s.Allocation; a != nil { // Otherwise the award is the first scenario, which has no limits.
		own := award.Scenario{Status: s.Status, Total: a.Total}
		for _, o := range a.Orders {
			own.Suppliers = append(own.Suppliers, o.Supplier)
		}
		if slices.Sort(own.Suppliers); s.Status == award.NoAward {
			own.Total, own.Suppliers = nil, nil
		}
		all = slices.Insert(all, 0, own)
	}
	if slices.ContainsFunc(all[1:], func(other award.Scenario) bool { return other.Status == award.NeedsReview }) {
		t.Note += " One that needs review has a tie or a doubt, is over the budget, or is not proven the best."
	}
	for i, scenario := range all {
		name, against := cmp.Or(scenarioNames[scenario.ID], prose.Clip(scenario.ID, MaxName)), Cell{}
		if i == 0 {
			name = "This award"
		} else if scenario.Total != nil && all[0].Total != nil {
			gap := scenario.Total.Sub(*all[0].Total)
			against = Cell{gap.Abs().Grouped() + map[int]string{-1: " less", 1: " more"}[gap.Sign()], &gap}
		}
		t.Rows = append(t.Rows, []Cell{{Text: name}, amount(scenario.Total), against, {Text: scenarioOutcomes[scenario.Status]}, {Text: s.names(scenario.Suppliers...)}})
	}
	return t
}

func (s Sharing) limits() Table {
	t := Table{ID: "limits", Title: "What each limit costs", Head: []string{"Limit", "Costs"}, Figures: 1,
		Note: "Each is how much less would be paid without that one limit."}
	if s.Allocation == nil {
		return t
	}
	for _, l := range s.Allocation.Limits {
		cost := amount(&l.Cost)
		if !l.Proven {
			cost.Text = "about " + cost.Text
		}
		t.Rows = append(t.Rows, []Cell{{Text: Capital(l.Rule)}, cost})
	}
	if slices.ContainsFunc(s.Allocation.Limits, func(l award.LimitCost) bool { return !l.Proven }) {
		t.Note += " Where a search reached its bound on work, it is by the best allocations found."
	}
	return t
}

// Losses lists the lots that did not go to the bid ranked first for them.
func (s Sharing) Losses() Table {
	t := Table{ID: "lost", Title: "Where the best bid did not win", Head: []string{Capital(s.Noun), "Supplier", "Giving it the " + s.Noun + " would have"}}
	if s.Allocation == nil {
		return t
	}
	for _, l := range s.Allocation.Lost {
		_, why, _ := strings.Cut(l.Message, " there would have ")
		if l.Of != "" && l.Of != l.Supplier {
			why += " See the terms of " + s.names(l.Of) + "."
		}
		t.Rows = append(t.Rows, []Cell{{Text: prose.Clip(l.Lot, MaxName)}, {Text: s.names(l.Supplier)}, {Text: Capital(why)}})
	}
	return t
}

// Reliance says which part of an award rests on the solver. It is empty where none does.
func (s Sharing) Reliance() string {
	const exact = "Exact arithmetic checked each allocation against every limit and term, and computed every figure. "
	switch {
	case s.Allocation != nil && s.Allocation.Searched && s.Allocation.Total == nil:
		return exact + "That no allocation meets them all rests on the solver, CBC, and so do the scenarios."
	case s.Allocation != nil && s.Allocation.Searched:
		return exact + "That no other is better, by more than is stated, rests on the solver, CBC, and so do the scenarios and what each limit costs."
	case s.Allocation == nil && s.Asked():
		return exact + "That a scenario with limits has no better allocation rests on the solver, CBC. The award itself does not."
	}
	return ""
}

// jointMethod is the first sentence of Method, where the lots depend on each other.
func jointMethod(c *award.Comparison) string {
	goal := "the lowest total"
	switch {
	case c.Method.Type == tender.Weighted:
		goal = "the most points, with each " + LotNoun(c) + " counting by its lowest price"
	case c.Method.Type == tender.PricePerPoint:
		goal = "the lowest sum of prices per point"
	case c.Count((*award.Bid).IsAdjusted) > 0:
		goal = "the lowest total of evaluated prices"
	}
	kept := "the suppliers' own terms"
	if c.Method.Limits != (tender.Limits{}) {
		kept = "the limits and " + kept
	}
	return fmt.Sprintf("The %ss are awarded together: of the allocations that keep %s, the one with %s wins.", LotNoun(c), kept, goal)
}

// conflict names the conditions that leave no allocation, or is empty.
func conflict(c *award.Comparison) string {
	if c.Allocation == nil {
		return ""
	}
	var rules []string
	for _, condition := range c.Allocation.Conflict {
		if rules = append(rules, condition.Rule); condition.Of != "" {
			rules[len(rules)-1] = nameOf(&c.Outcome, condition.Of) + "'s " + condition.Rule
		}
	}
	return series(rules, 8)
}

// lost says why a bid that is ranked ahead of a lot's winner, or level with it, did not win. It is empty for any other.
func lost(c *award.Comparison, o *award.Outcome, w, b *award.Bid) string {
	if c.Allocation == nil || w.Rank == nil || b.Rank == nil || *b.Rank > *w.Rank && !Tied(c, w, b) {
		return ""
	}
	for _, l := range c.Allocation.Lost {
		if l.Supplier == b.ID && slices.ContainsFunc(c.Lots, func(lot award.Lot) bool { return lot.ID == l.Lot && &lot.Suppliers[0] == &o.Suppliers[0] }) {
			return l.Message
		}
	}
	return "It is no worse for this " + LotNoun(c) + " alone, but the best award as a whole does not use it here."
}

func (d *document) sharing() {
	s := SharingOf(d.c)
	for _, t := range append(s.Tables(), s.Losses()) {
		var rows [][]string
		for _, row := range first(t.Rows, maxRows) {
			texts := make([]string, len(row))
			for i, cell := range row {
				texts[i] = cell.Text
			}
			rows = append(rows, texts)
		}
		if rows != nil {
			d.heading(2, t.Title)
			d.table(t.Head, rows)
			d.leftOut(len(t.Rows))
			d.paragraph(t.Note)
		}
	}
	if text := s.Reliance(); text != "" {
		d.heading(2, "What rests on the solver")
		d.paragraph(text)
	}
}
