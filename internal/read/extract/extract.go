// Package extract applies a reading to a grid. It gives the bids, how far the file's own sums prove them, and all that is left over.
//
// It knows no words. What a text means comes from the reading's labels, or else from Options.Mean, and what neither
// explains becomes a passage for a person to look at.
//
//	table.go, head.go         a table's columns, and the names and headings over them
//	row.go                    what kind of row one is, and then:
//	record.go, line.go        an item, with product.go for its own arithmetic
//	figure.go                 an amount that may be a sum, a charge or an item
//	list.go                   a whole bid, in a list or on a card
//	words.go                  a row with no price
//	loose.go                  what stands outside the tables: statement.go reads it for a quotation, and prose.go for a tabulation
//	bid.go, terms.go          what is gathered for one bid
//	sums.go, charges.go       its figures, held against its totals
//	quotation.go, contract.go one supplier's offer, and one contract's bids
//	standing.go, remarks.go   what sets one bid apart, with second.go for prices that were not compared
//	scope.go, ending.go       whether the bids are for one purchase, and whether the file is whole
//	sale.go                   whether they are for a purchase at all
package extract

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/read/cell"
	"github.com/bidproof/bidproof/internal/read/grid"
	"github.com/bidproof/bidproof/internal/read/plaintext"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
	"github.com/bidproof/bidproof/internal/tender/reading"
)

// Options are what the case says about a file.
type Options struct {
	// File is the file's name.
	File string
	// Tabulation asks for every bid in the file rather than for one supplier's.
	Tabulation bool
	ListsItems bool
	// StatesTaxBasis is set where the case says whether tax counts.
	StatesTaxBasis bool
	// Quantities are those of the listed items, added up.
	Quantities money.Decimal
	// Terms are those that the case names, and Suppliers its entries' names.
	Terms, Suppliers []string
	// Currencies settle a shared sign such as $. The case's own, which may be empty, comes first.
	Currencies []money.Currency
	// Mean gives the meaning of a text that the reading has no label for.
	Mean func(reading.Use, string) reading.Meaning
	// DatesBids reports whether a label is that of the day on which the bids were due or opened.
	DatesBids func(label string) bool
}

// A Result has an Offer or Tabulations, or neither where the reading finds no price.
type Result struct {
	Offer       *offer.Offer
	Tabulations []offer.Tabulation
	Proof       reading.Proof
	// Labels are the reading's, and those from Options.Mean that bear on a figure.
	Labels []reading.Label
	// Sums are the totals and charges that the file prints.
	Sums []Sum
}

// A Sum is a figure of one bid's that is no line.
type Sum struct {
	Contract, Bidder string
	offer.Figure
}

// The limits of one file.
const (
	// mostPassages are kept of one bid or contract. One more then says how many others there are.
	mostPassages = 200
	mostLabels   = 300
)

type text struct {
	as   reading.Use
	text string
}

// A file is the state of one pass.
type file struct {
	Options
	Result
	by        reading.Author
	style     notation.Style
	meanings  map[text]reading.Meaning
	contracts []*contract
	byID      map[string]*contract
	// loose holds the rows that no table took, in order.
	loose []looseRow
	// used holds the folded texts that a table took, so that their repeats elsewhere are harmless.
	used map[string]bool
	// parts holds the part that is open for each set of bidders, whose pages may come one after another.
	parts    map[string]reading.Part
	legends  map[string][]legend
	tables   int
	previous *table
	// title is the first over any table that is not understood, and falling what fallsThroughout found.
	title   string
	falling bool
	// titles holds the last words over each table.
	titles map[int]offer.Note
	// read holds the sheets that have a table, and forms those that only list the items.
	read, forms map[*grid.Sheet]bool
	// repeats holds the pages on which each printed line stands, items the folded items, and names the bidders of all contracts.
	repeats map[*grid.Sheet]map[string][]offer.Place
	items   map[string]bool
	names   *contract
}

// Apply returns what a reading finds in a grid that cell.Tidy has been over. Its error begins with the place.
func Apply(g grid.Grid, r *reading.Reading, o Options) (Result, error) {
	f := &file{Options: o, by: r.By, meanings: map[text]reading.Meaning{}, byID: map[string]*contract{}, used: map[string]bool{}, legends: map[string][]legend{}}
	f.read, f.forms, f.repeats = map[*grid.Sheet]bool{}, map[*grid.Sheet]bool{}, map[*grid.Sheet]map[string][]offer.Place{}
	f.Labels, f.titles = slices.Clone(r.Labels), map[int]offer.Note{}
	for _, l := range r.Labels {
		f.meanings[text{l.As, notation.Clean(l.Text)}] = l.Meaning
	}
	for _, t := range r.Tables {
		if t.Sheet > len(g) {
			return Result{}, fmt.Errorf("the reading has a table on sheet %d, but the file has %d; correct the reading", t.Sheet, len(g))
		}
	}
	f.survey(g, r)
	tables, cards := r.Tables, r.Cards
	for i, s := range g {
		n := 0
		for n < len(tables) && max(tables[n].Sheet, 1) == i+1 {
			n++
		}
		own := slices.DeleteFunc(slices.Clone(cards), func(c reading.Card) bool { return max(c.Sheet, 1) != i+1 })
		if err := f.readSheet(s, tables[:n], own); err != nil {
			return Result{}, err
		}
		f.Proof.Recognised, tables = f.Proof.Recognised || s.Recognised, tables[n:]
	}
	var err error
	if o.Tabulation {
		err = f.tabulate(g)
	} else {
		err = f.quote(g)
	}
	return f.Result, err
}

func (f *file) readSheet(s *grid.Sheet, tables []reading.Table, cards []reading.Card) error {
	if len(tables) == 0 && (s.Hidden || s.Quoted) {
		return nil
	}
	f.read[s] = len(tables) > 0
	f.parts = map[string]reading.Part{}
	rows := s.Rows
	for _, c := range cards {
		var err error
		if rows, err = f.readCard(s, rows, c); err != nil {
			return err
		}
	}
	for _, t := range tables {
		var before, own []grid.Row
		before, rows = splitRows(rows, t.First())
		f.setAside(s, before, nil, false)
		if own, rows = rows, nil; t.To != 0 {
			own, rows = splitRows(own, t.To+1)
		}
		if err := f.readTable(s, t, own); err != nil {
			return err
		}
	}
	f.setAside(s, rows, nil, false)
	return nil
}

// splitRows parts rows before the one with a number.
func splitRows(rows []grid.Row, number int) (before, from []grid.Row) {
	i, _ := slices.BinarySearchFunc(rows, number, func(r grid.Row, number int) int { return r.Number - number })
	return rows[:i], rows[i:]
}

// survey finds how the file writes its figures and dates. Codes and descriptions have no say.
func (f *file) survey(g grid.Grid, r *reading.Reading) {
	var survey notation.Survey
	for i, s := range g {
		tables := slices.DeleteFunc(slices.Clone(r.Tables), func(t reading.Table) bool { return max(t.Sheet, 1) != i+1 })
		for j := 0; j < len(s.Rows) && !s.Hidden; j++ {
			row := &s.Rows[j]
			for len(tables) > 0 && tables[0].To != 0 && tables[0].To < row.Number {
				tables = tables[1:]
			}
			var columns []reading.Column
			if len(tables) > 0 && tables[0].From <= row.Number && len(row.Cells) > 1 {
				columns = tables[0].Columns
			}
			for _, c := range row.Cells {
				see(&survey, c, columns, s.Positioned)
			}
		}
	}
	f.style = survey.Style()
	f.style.Currencies = nil
	if r.DecimalMark != "" {
		f.style.Mark = notation.Mark(r.DecimalMark[0])
	}
}

func see(survey *notation.Survey, c grid.Cell, columns []reading.Column, positioned bool) {
	if c.Kind != grid.Text || !plaintext.HasDigit(c.Text) {
		return
	}
	if i := cell.ColumnOf(columns, c, positioned); i >= 0 && !columns[i].Role.IsMoney() &&
		!slices.Contains([]reading.Role{"", reading.Quantity, reading.Term, reading.Estimate}, columns[i].Role) {
		return
	}
	if figure, ok := cell.Parse(c); ok {
		survey.See(figure.Numeral)
	} else if _, figure, ok := cell.Trailing(c.Text); ok {
		survey.See(figure.Numeral)
	} else if _, value, ok := cutLabel(c.Text); ok {
		survey.See(value)
	} else {
		survey.See(c.Text)
	}
}

// mean returns what a text means, and keeps that as a label if it bears on a figure.
func (f *file) mean(as reading.Use, words string) reading.Meaning {
	if words == "" {
		return reading.Meaning{}
	}
	words = notation.Clean(words)
	m, ok := f.meanings[text{as, words}]
	if ok {
		return m
	}
	m = f.Mean(as, words)
	if as == reading.AsLabel && len(f.Terms) > 0 && !m.Is.IsCharge() && m.Is != reading.IsTerm {
		if name, _ := notation.TermName(words); slices.Contains(f.Terms, name) {
			m = reading.Meaning{Is: reading.IsTerm, Name: name}
		}
	}
	const mostKept = 100_000
	if len(f.meanings) < mostKept {
		f.meanings[text{as, words}] = m
	}
	telling := m.Is != "" && m.Is != reading.IsHarmless && m.Is != reading.IsFirm || m.Part != reading.Part{} || m.Scale != 0 || m.States != nil
	// A bare figure needs no label, and would carry one contract's prices into the record of another.
	bare := as == reading.AsValue && strings.ContainsFunc(words, unicode.IsDigit) && !strings.ContainsFunc(words, unicode.IsLetter)
	if telling && !bare && len(f.Labels) < mostLabels && len(f.meanings) < mostKept {
		f.Labels = append(f.Labels, reading.Label{Text: words, As: as, Meaning: m})
	}
	return m
}

// A refusal is an error about one place.
type refusal struct {
	at      offer.Place
	message string
	// whole is set where it spoils every contract of the file.
	whole bool
}

func (r refusal) Error() string { return string(r.at) + ": " + r.message }

func refuse(at offer.Place, format string, args ...any) error {
	return refusal{at: at, message: fmt.Sprintf(format, args...)}
}

// conclude counts what the bids' sums show, and says whether they hold but for a few slips.
func (f *file) conclude(contract string, bids ...*bid) {
	const few = 10 // one in
	p := &f.Proof
	for _, b := range bids {
		p.Products, p.Totals, p.Slips = p.Products+b.proof.Products, p.Totals+b.proof.Totals, p.Slips+b.proof.Slips
		if b.printed != nil {
			f.Sums = append(f.Sums, Sum{contract, b.name, *b.printed})
		}
		for _, g := range b.figures {
			f.Sums = append(f.Sums, Sum{contract, b.name, offer.Figure{Value: g.value, At: g.at}})
		}
	}
	p.Proven = p.Products+p.Totals > 0 && p.Slips*few <= max(p.Products+p.Totals, few*cmp.Compare(p.Products+p.Totals, 2)) && !p.TotalsOnly
}
