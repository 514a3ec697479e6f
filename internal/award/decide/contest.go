package decide

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/ask"
	"github.com/bidproof/bidproof/internal/award/match"
	"github.com/bidproof/bidproof/internal/award/phrase"
	"github.com/bidproof/bidproof/internal/award/price"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// A Contest is the bids for one part, decided and ranked.
type Contest struct {
	Rule
	// Index is that of the part.
	Index int
	// Contenders is in the order of the outcome's suppliers, and Ranked is its first part.
	Contenders, Ranked []*Contender
	// Alone is set where no other part bears on it.
	Alone bool
	// Lowest is the lowest evaluated price among the ranked bids.
	Lowest *big.Rat
	won    *Contender
	result award.Outcome
}

// A Contender is a cell of the matrix, or a copy that a doubt of this step has changed, with its place.
type Contender struct {
	*price.Cell
	// Rank is 0 for a bid that has none, and measured is what it is ranked by.
	Rank    int
	Measure *big.Rat
}

// Winner returns the recommended bid, or nil.
func (k *Contest) Winner() *Contender { return k.won }

// A hearing is a Contest that is being decided.
type hearing struct {
	*judge
	*Contest
	Verdict
	review, flags []award.Finding
	questions     ask.QuestionList
	// first holds the bids that come first as read.
	first []*Contender
	// restated is set where the suppliers' own figures would not give the same outcome.
	restated bool
	// corrected holds the bids whose slips a person has settled.
	corrected     map[*price.Bid]bool
	slipQuestions map[*price.Bid]award.Question
}

func contenders(cells []*price.Cell) []*Contender {
	field := make([]*Contender, len(cells))
	for i, c := range cells {
		field[i] = &Contender{Cell: c}
	}
	return field
}

// begin starts the hearing of a part.
func (e *judge) begin(index int) (*hearing, error) {
	k := &hearing{judge: e, review: []award.Finding{}, flags: []award.Finding{},
		Contest: &Contest{Rule: Rule{method: e.Method, firstRules: e.Facts.FirstRules}, Index: index, Contenders: contenders(e.Rows[index].Cells)}}
	for _, c := range k.Contenders {
		if a := c.Overdrawn; a != nil {
			return nil, fmt.Errorf("the answer %s to question %s takes the price of %s below zero; answer it again", a.Answer.Answer, a.Question, c.Name)
		}
		if err := e.checkScored(c); err != nil {
			return nil, err
		}
	}
	k.askAboutSlips()
	return k, nil
}

// decideAlone decides a hearing that no other bears on, but for its passages.
func (k *hearing) decideAlone() {
	k.Alone, k.Verdict = true, k.Decide(k.Contenders)
	k.checkScope()
	k.rank()
	k.breakTie()
	k.first = k.firstAsRead()
	k.checkSlips()
	k.reportDoubts()
}

func (k *hearing) close() { k.won, k.result = k.winner(), k.outcome() }

// checkScope holds up a winner that might lose if the award is for more, or less, than the tabulation's base lines.
func (k *hearing) checkScope() {
	c := k.winner()
	if c == nil || c.Version.OpenScope == nil || k.Split() || len(k.Items)+len(k.Method.Alternates)+len(k.Method.AlternatesInOrder) > 0 {
		return
	}
	note := c.Version.OpenScope
	d := ask.Doubt{Code: award.TermsMismatch, About: "scope", Question: "Is the award for the base lines alone?", Adds: true, Options: []award.Option{ask.AsRead("It is")}}
	c.Cell = c.Copy()
	if k.Inquiry.Ask(c.Subject, &c.Doubts, d, "it is unclear what is being bought: %s (%s)", phrase.Clip(note.Text, 400), c.Cite(note.At)) == nil {
		c.State = price.Undecided
		k.Verdict = k.Decide(k.Contenders)
	}
}

func (k *hearing) winner() *Contender {
	if k.Status != award.Recommended {
		return nil
	}
	return k.Leader
}

// rank orders the field: the eligible bids by their measure, then the others by price.
// A proven winner comes first even where its own figures are not all known.
func (k *hearing) rank() {
	var rest []*Contender
	for _, c := range k.Contenders {
		if c.State == price.Eligible && c.Cost.Shown != nil && (k.Lowest == nil || c.Cost.Shown.Cmp(k.Lowest) < 0) {
			k.Lowest = c.Cost.Shown
		}
		if c.State == price.Eligible && (c.Scored() || c == k.winner()) {
			k.Ranked = append(k.Ranked, c)
		} else {
			rest = append(rest, c)
		}
	}
	for _, c := range k.Ranked {
		if c.Scored() {
			c.Measure = k.Measure(c.Cost.Shown, c.Points.Shown, k.Lowest)
		}
	}
	slices.SortFunc(k.Ranked, func(a, b *Contender) int {
		if order := match.TrueFirst(a == k.winner(), b == k.winner()); order != 0 {
			return order
		}
		if order := CompareMeasures(a.Measure, b.Measure); order != 0 {
			return order
		}
		return cmp.Or(k.tieOrder(a, b), cmp.Compare(a.ID, b.ID))
	})
	for i, c := range k.Ranked {
		c.Rank = i + 1
		if i == 0 {
			continue
		}
		first := k.Ranked[k.Ranked[i-1].Rank-1]
		if first != k.winner() && CompareMeasures(first.Measure, c.Measure) == 0 && !k.Precedes(first.Bid, c.Bid) {
			c.Rank = first.Rank
		}
	}
	slices.SortFunc(rest, ByPrice)
	k.Contenders = slices.Concat(k.Ranked, rest)
}

// tieOrder sorts equal bids as the tie rule would. An undated bid comes first, since none is sure to precede it.
func (k *hearing) tieOrder(a, b *Contender) int {
	if a.Bid == k.drawn || b.Bid == k.drawn {
		return match.TrueFirst(a.Bid == k.drawn, b.Bid == k.drawn)
	}
	switch k.Method.Ties {
	case tender.ListedFirst:
		return a.Order - b.Order
	case tender.Earliest:
		wa, wb := cmp.Or(a.Version.Submitted, &offer.Moment{}).When, cmp.Or(b.Version.Submitted, &offer.Moment{}).When
		return cmp.Or(wa.Compare(wb), len(wa)-len(wb))
	}
	return 0
}

// ByPrice orders by the price as read, with unknown ones last, and then by id.
func ByPrice(a, b *Contender) int {
	return cmp.Or(CompareMeasures(a.Price.Shown, b.Price.Shown), cmp.Compare(a.ID, b.ID))
}

// refer puts a finding into the review, with the questions that settle it.
func (k *hearing) refer(f award.Finding, questions ...award.Question) {
	for _, q := range questions {
		k.questions.Add(q)
		f.Questions = append(f.Questions, q.ID)
	}
	k.review = append(k.review, f)
}

// referDoubts puts the doubts of the bids that bear on the award into the review, and the others among the flags.
func (k *hearing) referDoubts(bears func(*Contender) bool) (explained bool) {
	// Of a supplier's several offers only the first is asked about, since its answer may leave nothing to ask.
	twinned := map[string]bool{}
	for _, c := range k.Contenders {
		for _, r := range c.Doubts {
			twin := r.Code == award.DuplicateBid && c.Twinned
			if bears(c) && (!twin || !twinned[c.Supplier]) {
				twinned[c.Supplier] = twinned[c.Supplier] || twin
				k.refer(r.About(c.Subject), r.Questions...)
				explained = true
			} else {
				k.flags = append(k.flags, r.About(c.Subject))
			}
		}
	}
	return explained
}

func (k *hearing) reportDoubts() {
	threats := make(map[*Contender]bool, len(k.threats))
	for _, c := range k.threats {
		threats[c] = true
	}
	explained := k.referDoubts(func(c *Contender) bool { return k.bears(k.Verdict, c, threats[c]) })
	tied := k.tied()
	if k.Status == award.NeedsReview && !explained && tied == nil {
		tied = slices.Clone(k.threats)
		if k.Leader != nil {
			tied = append(tied, k.Leader)
		}
		slices.SortFunc(tied, ByPrice)
	}
	if len(tied) > 0 {
		k.refer(k.tieFinding(tied), k.tieQuestion(tied))
	}
	if k.restated {
		k.Status = award.NeedsReview
	}
}
