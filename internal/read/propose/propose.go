// Package propose finds a reading for a grid. It looks at a sample of each table, and package extract then proves the reading on all of it.
//
// Four sources propose, each overruling the next: a person's --column, a profile, arithmetic and the vocabulary.
//
//	tables.go    where tables begin and end
//	lanes.go     their columns, and the heading over each
//	products.go  which columns multiply to which
//	roles.go     what each column holds
//	bidders.go   whose prices they are, where bidders stand across the top
//	titles.go    contracts' ids and bidders' cards, outside the tables
package propose

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/read/grid"
	"github.com/bidproof/bidproof/internal/read/vocabulary"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/reading"
)

// Options are what the case and the buyer say about a file.
type Options struct {
	// Tabulation asks for every bid in the file rather than for one supplier's.
	Tabulation bool
	// ListsItems is set where the case gives the quantities.
	ListsItems bool
	// Columns maps a role or a term to the heading of its column.
	Columns map[string]string
	// Profile, where set, gives the roles of its headings.
	Profile *reading.Reading
}

// A proposer looks at one file.
type proposer struct {
	Options
	mark notation.Mark
	// given holds what a person said of a heading, by its folded text, and seen those of them that the file has.
	given    map[string]reading.Column
	seen     map[string]bool
	headings map[string]vocabulary.Heading
	meanings map[[2]string]reading.Meaning
	// underNames is what the profile says that a column holds which only a bidder's name heads. worded are its columns whose headings say more.
	underNames reading.Role
	worded     []reading.Column
	// multiplied is set once a table's figures multiply out.
	multiplied bool
}

// Reading proposes a reading. Its error begins with the place, if it has one.
func Reading(g grid.Grid, o Options) (*reading.Reading, error) {
	p := &proposer{Options: o, given: map[string]reading.Column{}, seen: map[string]bool{}, headings: map[string]vocabulary.Heading{}, meanings: map[[2]string]reading.Meaning{}}
	r := &reading.Reading{Schema: reading.Schema, By: reading.Vocabulary}
	p.learn(r)
	var settled bool
	if p.mark, settled = decimalMark(g); settled {
		r.DecimalMark = string(p.mark)
	}
	for i, s := range g {
		if s.Hidden || s.Quoted {
			continue
		}
		tables, err := p.tables(s)
		if err != nil {
			return nil, err
		}
		for _, t := range tables {
			t.Sheet = i + 1
			r.Tables = append(r.Tables, t)
		}
	}
	for _, role := range slices.Sorted(maps.Keys(o.Columns)) {
		if o.Tabulation && !p.seen[key(o.Columns[role])] {
			return nil, fmt.Errorf("no column is headed %s, which was named (`--column %s`); %s", notation.Quote(o.Columns[role]), role, Seen(g))
		}
	}
	if o.Tabulation {
		p.titles(g, r)
	}
	if p.multiplied && o.Profile == nil {
		r.By = reading.Arithmetic
	}
	r.Layout = Layout(r)
	return r, nil
}

// learn takes in the profile's headings, and then the buyer's.
func (p *proposer) learn(r *reading.Reading) {
	confirm := func(heading string) {
		if !slices.ContainsFunc(r.Labels, func(l reading.Label) bool { return l.As == reading.AsHeading && l.Text == heading }) {
			r.Labels = append(r.Labels, reading.Label{As: reading.AsHeading, Text: heading, Meaning: reading.Meaning{Is: reading.IsHarmless}})
		}
	}
	if p.Profile != nil {
		r.By, r.Labels = reading.Profile, slices.Clone(p.Profile.Labels)
		for _, t := range p.Profile.Tables {
			for _, c := range t.Columns {
				switch {
				case isAnyBidders(c) && c.Heading == "":
					p.underNames = c.Role
				case isAnyBidders(c):
					p.worded = append(p.worded, c)
				case c.Heading != "" && c.Role != "":
					p.given[key(c.Heading)] = reading.Column{Role: c.Role, Term: c.Term}
					confirm(c.Heading)
				}
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.Columns)) {
		heading := p.Columns[name]
		if role := reading.RoleNamed(name); role != "" {
			p.given[key(heading)] = reading.Column{Role: role}
			confirm(heading)
		} else {
			p.given[key(heading)] = reading.Column{Role: reading.Term, Term: name}
		}
	}
}

func key(heading string) string { return notation.FoldName(heading) }

// heading says what a text would be as a column's heading.
func (p *proposer) heading(text string) vocabulary.Heading {
	h, ok := p.headings[text]
	if !ok {
		if given, ok := p.given[key(text)]; ok {
			h = vocabulary.Heading{Role: given.Role, Rank: byPerson}
		} else if i := slices.IndexFunc(p.worded, func(c reading.Column) bool { return bidderIn(text, c) != "" }); i >= 0 {
			h = vocabulary.Heading{Role: p.worded[i].Role, Rank: byPerson, Rest: bidderIn(text, p.worded[i])}
		} else {
			h = vocabulary.ReadHeading(text)
		}
		p.headings[text] = h
	}
	return h
}

// The ranks that go before any of the vocabulary's.
const byPerson, byArithmetic = -2, -1

func (p *proposer) mean(as reading.Use, text string) reading.Meaning {
	m, ok := p.meanings[[2]string{string(as), text}]
	if !ok {
		m = vocabulary.Mean(as, text)
		p.meanings[[2]string{string(as), text}] = m
	}
	return m
}

// Layout names the way in which a file is set out: its headings, apart from the bidders' names. It is empty where there are none.
func Layout(r *reading.Reading) string {
	all := map[string]bool{}
	for _, t := range r.Tables {
		for _, c := range t.Columns {
			if c = c.Anonymous(); c.Heading != "" || c.Bidder != "" {
				all[c.Bidder+key(c.Heading)] = true
			}
		}
	}
	if len(all) == 0 {
		return ""
	}
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(strings.Join(slices.Sorted(maps.Keys(all)), "\n"))))
}

// Seen tells a buyer the likeliest headings of a file.
func Seen(g grid.Grid) string {
	const most = 12
	sheet, header := likeliestHeader(g)
	if header == nil {
		return "no row of headings was seen"
	}
	var headings []string
	for _, c := range header.Cells[:min(len(header.Cells), most)] {
		headings = append(headings, notation.Quote(c.Text))
	}
	return fmt.Sprintf("the headings seen (%s) are %s", g[sheet].RowPlace(header), strings.Join(headings, ", "))
}
