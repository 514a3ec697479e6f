package purchase

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Forms lists those of the rules, in the order in which a buyer meets them. BidsForm stands apart, on the purchase's own page.
func Forms() []Form {
	return []Form{
		detailsForm(),
		currencyForm(),
		requirementsForm(),
		itemsForm(),
		lotsForm(),
		limitsForm(),
		methodForm(),
		panelForm(),
		marksForm(),
		consensusForm(),
		termsForm(),
		adjustmentsForm(),
	}
}

// Sheets returns BidsForm and each form that applies, filled in, with the problems in their places.
func (p *Purchase) Sheets() (sheets []*Sheet, problems []Placed) {
	for _, f := range append([]Form{BidsForm()}, Forms()...) {
		if f.Shown == nil || f.Shown(p) {
			sheets = append(sheets, f.Fill(p))
		}
	}
	for _, problem := range p.Problems() {
		problems = append(problems, place(problem, sheets))
	}
	return sheets, problems
}

// A Placed is a problem, with the form that mends it if there is one.
type Placed struct {
	Problem
	Form, Label string
}

// otherLine matches a line of the case file, which a form does not show.
var otherLine = regexp.MustCompile(` at line \d+(;)`)

// place prefers a field, then a row, and then the form that has most of the group that a problem is about.
func place(problem Problem, sheets []*Sheet) Placed {
	inFile := problem
	problem.Message = otherLine.ReplaceAllString(problem.Message, " elsewhere$1")
	for _, loosely := range []bool{false, true} {
		for _, s := range sheets {
			if label := s.place(problem, loosely); label != "" {
				return Placed{problem, s.Name, label}
			}
		}
	}
	if s := slices.MaxFunc(sheets, func(a, b *Sheet) int { return a.share(problem.At) - b.share(problem.At) }); s.share(problem.At) > 0 {
		return Placed{problem, s.Name, s.Title}
	}
	return Placed{Problem: inFile}
}

// summary joins the parts that say something.
func summary(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " · ")
}

// said puts the value at a path into a phrase, if there is one.
func (p *Purchase) said(format, at string) string {
	if value := p.Case.Get(at); value != "" {
		return fmt.Sprintf(format, value)
	}
	return ""
}

// saidPeriod is said for a period, whose unit is added only where none was typed.
func (p *Purchase) saidPeriod(format, at, unit string) string {
	if !strings.ContainsFunc(p.Case.Get(at), unicode.IsLetter) {
		format += " " + unit
	}
	return p.said(format, at)
}

func counted(n int, one, many string) string {
	switch n {
	case 0:
		return ""
	case 1:
		return "1 " + one
	}
	return fmt.Sprint(n, " ", many)
}

// chosen returns the label of a field's present value.
func (p *Purchase) chosen(f Field) string {
	value := cmp.Or(p.Case.Get(f.At), f.Default)
	if i := slices.IndexFunc(f.Choices, func(c Choice) bool { return c.Value == value }); i >= 0 {
		return f.Choices[i].Label
	}
	return value
}

// having counts the suppliers whose entries have one of the keys.
func (p *Purchase) having(keys ...string) (n int) {
	for i := range p.Case.Len("suppliers") {
		if slices.ContainsFunc(keys, func(key string) bool { return p.Case.Has(Path("suppliers", i, key)) }) {
			n++
		}
	}
	return n
}
