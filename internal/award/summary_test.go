package award_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/awardtest"
	"github.com/bidproof/bidproof/internal/award/compare"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/record/strictjson"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/offer"
	"github.com/bidproof/bidproof/test/expect"
)

// A scenario is a small case and its expected result, in the short form of summary.
type scenario struct {
	name, yaml string
	files      map[string]string
	// table holds the rows of bids.csv as "supplier|item|quantity|unit price", or is empty.
	table  string
	change func(*award.Facts)
	// answers are given one after another, each to the first question that is then open.
	answers []string
	want    string
	// leader, if set, is the leader's id, or "-" for none.
	leader string
	// stopped has every search reach its bound on work.
	stopped bool
	// flags must be among the flags, and says among the messages.
	flags, says string
}

func (s scenario) facts(t *testing.T) award.Facts {
	t.Helper()
	text := s.yaml
	if !strings.Contains("\n"+text, "\ncurrency:") && !strings.Contains(text, "# no currency") {
		text += "\ncurrency: USD"
	}
	if s.table != "" {
		text += "\ntabulation: bids.csv"
	}
	facts := awardtest.Facts(t, text, s.files)
	if s.table != "" {
		facts.Readings = []offer.File{{Source: "bids.csv", Tabulations: []offer.Tabulation{tabulate(s.table)}}}
	}
	if s.change != nil {
		s.change(&facts)
	}
	for _, typed := range s.answers {
		c := expect.Must(compare.Solve(new(facts), s.solver(t)))
		if len(c.Questions) == 0 {
			t.Fatalf("nothing is left for %s to answer: %s", typed, summary(c))
		}
		if err := c.Questions[0].Check(typed); err != nil {
			t.Fatal(err)
		}
		facts.Answers = append(facts.Answers, c.Bind(&facts, tender.Answer{Question: c.Questions[0].ID, Answer: typed, By: "Kim", Reason: "Asked them."}))
	}
	return facts
}

func tabulate(rows string) (t offer.Tabulation) {
	for n, row := range strings.Split(rows, "; ") {
		cells := strings.Split(row, "|")
		i := slices.IndexFunc(t.Offers, func(o offer.Offer) bool { return o.Name == cells[0] })
		if i < 0 {
			i, t.Offers = len(t.Offers), append(t.Offers, offer.Offer{Name: cells[0]})
		}
		line := offer.Line{Item: cells[1], Quantity: number(cells[2]), At: offer.Place(fmt.Sprint("line ", n+2))}
		if cells[3] != "" {
			line.UnitPrice = number(cells[3])
		}
		t.Offers[i].Lines = append(t.Offers[i].Lines, line)
	}
	return t
}

func number(s string) *money.Decimal { return new(money.MustParse(s)) }

func play(t *testing.T, scenarios []scenario) {
	t.Helper()
	for _, s := range scenarios {
		t.Run(s.name, func(t *testing.T) {
			c, err := compare.Solve(new(s.facts(t)), s.solver(t))
			if want, invalid := strings.CutPrefix(s.want, "invalid: "); invalid || err != nil {
				if !invalid || err == nil || !strings.Contains(err.Error(), want) {
					t.Fatalf("error %v, want %s", err, s.want)
				}
				return
			}
			wellFormed(t, c)
			if got := summary(c); got != s.want {
				t.Errorf("\n got %s\nwant %s", got, s.want)
			}
			if got := *cmp.Or(c.Leader, new("-")); s.leader != "" && got != s.leader {
				t.Errorf("the leader is %s, want %s", got, s.leader)
			}
			flags := strings.Fields(findings(c.Flags))
			for flag := range strings.FieldsSeq(s.flags) {
				if name, unwanted := strings.CutPrefix(flag, "-"); unwanted == strings.Contains(" "+findings(c.Flags), " "+name) {
					t.Errorf("flags are %v, want %s", flags, flag)
				}
			}
			if said := messages(c); !strings.Contains(said, s.says) {
				t.Errorf("no message says %q:\n%s", s.says, said)
			}
		})
	}
}

// summary writes a comparison as "status winner | bids | review", and then its lots. A bid is
// "rank.id=price/evaluated price@score", then "?" if it is undecided, or "!" and each failure.
func summary(c *award.Comparison) string {
	text := outcome(c.Outcome)
	for _, lot := range c.Lots {
		text += " [" + lot.ID + ": " + verdict(lot.Outcome) + "]"
	}
	return text
}

func verdict(o award.Outcome) string {
	if o.Winner != nil {
		return *o.Winner
	}
	return string(o.Status)
}

func outcome(o award.Outcome) string {
	words := []string{verdict(o), "|"}
	for _, b := range o.Suppliers {
		word := b.ID
		if b.Rank != nil {
			word = fmt.Sprint(*b.Rank, ".", b.ID)
		}
		if b.Price != nil {
			word += "=" + b.Price.Trim().String()
		}
		if b.EvaluatedPrice != nil && !b.EvaluatedPrice.Equal(*b.Price) {
			word += "/" + b.EvaluatedPrice.Trim().String()
		}
		if b.Score != nil {
			word += "@" + b.Score.Trim().String()
		}
		if b.Eligible == nil {
			word += "?"
		}
		for _, f := range b.Failures {
			word += "!" + string(f.Code)
		}
		words = append(words, word)
	}
	if len(o.Review) > 0 {
		words = append(words, "|", findings(o.Review))
	}
	return strings.Join(words, " ")
}

func findings(list []award.Finding) string {
	var words []string
	for _, f := range list {
		words = append(words, fmt.Sprintf("%s(%s)", f.Code, strings.Join(f.Suppliers, ",")))
	}
	return strings.Join(words, " ")
}

func messages(c *award.Comparison) string {
	var lines []string
	for _, f := range slices.Concat(c.Review, c.Flags) {
		lines = append(lines, f.Message)
	}
	notes := c.Notes
	for _, b := range c.Suppliers {
		notes = slices.Concat(notes, b.Notes)
		for _, f := range b.Failures {
			lines = append(lines, f.Message)
		}
		for _, s := range b.Working {
			lines = append(lines, s.Label)
		}
	}
	for _, n := range notes {
		lines = append(lines, n.Text)
	}
	return strings.Join(lines, "\n")
}

type fataler interface {
	Helper()
	Fatalf(string, ...any)
}

// wellFormed checks what holds of every comparison.
func wellFormed(t fataler, c *award.Comparison) {
	t.Helper()
	first, err := json.Marshal(c)
	var back award.Comparison
	if err == nil {
		err = strictjson.Decode(first, &back)
	}
	if second, _ := json.Marshal(back); err != nil || !bytes.Equal(first, second) {
		t.Fatalf("the comparison does not survive JSON (%v):\n%s", err, first)
	}
	if c.Lots == nil || strings.Contains(messages(c), "%!") {
		t.Fatalf("null lots or a garbled message:\n%s", first)
	}
	for i, lot := range append([]award.Lot{{Outcome: c.Outcome}}, c.Lots...) {
		o, split := lot.Outcome, i == 0 && len(c.Lots) > 0
		// A lot that depends on others is held up by their review, and may not go to its best bid.
		joint := i > 0 && c.Allocation != nil
		if o.Suppliers == nil || o.Review == nil || o.Flags == nil || (o.Status == award.NeedsReview) != (len(o.Review) > 0) && !joint ||
			(o.Winner != nil) != (o.Status == award.Recommended && !split) || o.Winner != nil && *o.Winner != o.Suppliers[0].ID && !joint {
			t.Fatalf("status, winner and review disagree, or a list is null: %s", outcome(o))
		}
		wellAsked(t, o)
		for _, b := range o.Suppliers {
			failed := b.Eligible != nil && !*b.Eligible
			if b.Failures == nil || failed != (len(b.Failures) > 0) || b.Rank != nil && (b.Eligible == nil || failed) || len(b.Tests) != len(c.Requirements) {
				t.Fatalf("%s has a rank, eligibility, failures or tests that disagree: %s", b.ID, outcome(o))
			}
		}
	}
}

// wellAsked checks that the questions are those of the review, and that a winner leads.
func wellAsked(t fataler, o award.Outcome) {
	t.Helper()
	asked := map[string]bool{}
	for _, f := range o.Review {
		for _, id := range f.Questions {
			asked[id] = true
		}
		if len(f.Questions) == 0 {
			t.Fatalf("no question settles %+v", f)
		}
	}
	if o.Questions == nil || len(o.Questions) != len(asked) || o.Winner != nil && (o.Leader == nil || *o.Leader != *o.Winner) ||
		slices.ContainsFunc(o.Questions, func(q award.Question) bool { return !asked[q.ID] || len(q.Answers) == 0 || q.Quotes == nil }) {
		t.Fatalf("the leader or the questions disagree with %s: %+v", outcome(o), o.Questions)
	}
}
