package price

import (
	"math/big"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/money/figure"
	"github.com/bidproof/bidproof/internal/money/rat"
	"github.com/bidproof/bidproof/internal/money/span"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/notation"
)

// scoring is what the criteria give one offer, which is the same in every lot.
type scoring struct {
	points span.Span
	// raw and Shares hold, for each criterion, the mean mark or the term's value, and the part of
	// the weight that this earns. They are nil where it is unknown.
	raw, Shares []*big.Rat
	// marks is raw with all that the marks which were not given could make of it.
	marks     []span.Span
	Breakdown []award.Points
	// Marked holds the criteria that have a mark or a consensus.
	Marked []award.Marked
	// Unscored names a criterion for which the evaluators gave no usable mark.
	Unscored string
	// Untested and PassedRounds are for a sealed bid: the requirements that its entry leaves open, and the earlier rounds that passed.
	Untested, PassedRounds []string
}

func (e *pricer) score(v *Version) {
	v.points = span.Zero()
	gaps, given := e.askForMarks(v)
	for _, c := range e.Method.Criteria {
		var raw, share *big.Rat
		reach := span.Anything()
		var from award.Citation
		if c.Term != "" {
			raw, from = e.value(v, c.Term, spaced(c.Term)), v.statedTest(c.Term).From
			if raw != nil {
				share = rat.Quo(rat.Sub(raw, c.Worst.Rat()), c.Best.Sub(*c.Worst).Rat())
				share = rat.Share(share)
			}
		} else if marked := v.bid.Marks[c.ID]; usable(counted(marked, given[c.ID]), *c.Max) {
			marks := counted(marked, given[c.ID])
			from = sourceOf(marks)
			reach = mean(e.leaveOut(marks), gaps[c.ID], *c.Max)
			raw = reach.Shown
			share = rat.Quo(raw, c.Max.Rat())
			v.Marked = append(v.Marked, shown(c, marked, given[c.ID]))
		} else if gaps[c.ID] > 0 && len(marked.Marks) == 0 {
			reach = span.Between(rat.Int(0), c.Max.Rat())
		} else if v.Unscored == "" {
			v.Unscored = c.ID
		}
		v.raw, v.Shares, v.marks = append(v.raw, raw), append(v.Shares, share), append(v.marks, reach)
		if share == nil {
			v.points = v.points.Plus(span.Between(rat.Int(0), c.Weight.Rat()))
			continue
		}
		points := rat.Mul(share, c.Weight.Rat())
		if gaps[c.ID] > 0 {
			v.points = v.points.Plus(reach.Times(span.Exactly(rat.Quo(c.Weight.Rat(), c.Max.Rat()))))
		} else {
			v.points = v.points.Plus(span.Exactly(points))
		}
		v.Breakdown = append(v.Breakdown, award.Points{Criterion: c.ID, Raw: money.Round(raw, 4).Trim(), Points: money.Round(points, 2), From: from})
	}
}

// counted returns the marks whose mean is the score. A consensus takes the place of them all.
func counted(m award.Marked, answered []award.Mark) []award.Mark {
	if c := m.Consensus; c != nil {
		return []award.Mark{{Value: c.Score, From: c.From}}
	}
	return slices.Concat(m.Marks, answered)
}

func (e *pricer) leaveOut(marks []award.Mark) []award.Mark {
	if e.LeftOut == "" || len(marks) < 2 {
		return marks
	}
	if i := slices.IndexFunc(marks, func(m award.Mark) bool { return notation.FoldName(m.By) == notation.FoldName(e.LeftOut) }); i >= 0 {
		return slices.Delete(marks, i, i+1)
	}
	return marks
}

// sourceOf cites the first mark, unless the others are in other files.
func sourceOf(marks []award.Mark) award.Citation {
	file, _, _ := strings.Cut(string(marks[0].From), ", ")
	if slices.ContainsFunc(marks, func(m award.Mark) bool { return !strings.HasPrefix(string(m.From), file) }) {
		return "the evaluators' marks"
	}
	return marks[0].From
}

func shown(c tender.Criterion, m award.Marked, answered []award.Mark) award.Marked {
	if m.Criterion, m.Marks = c.ID, append([]award.Mark{}, slices.Concat(m.Marks, answered)...); usable(m.Marks, *c.Max) {
		m.Mean = new(money.Round(mean(m.Marks, 0, *c.Max).Shown, 4).Trim())
	}
	return m
}

func usable(marks []award.Mark, limit money.Decimal) bool {
	for _, m := range marks {
		if !money.Natural(m.Value) || m.Value.Cmp(limit) > 0 {
			return false
		}
	}
	return len(marks) > 0
}

// mean shows the mean of the marks, and takes in whatever the missing ones could be.
func mean(marks []award.Mark, missing int, limit money.Decimal) span.Span {
	var sum money.Decimal
	for _, m := range marks {
		sum = sum.Add(m.Value)
	}
	s, all := span.Exactly(rat.Quo(sum.Rat(), rat.Int(int64(len(marks))))), rat.Int(int64(len(marks)+missing))
	if missing > 0 {
		s.Lo, s.Hi = rat.Quo(sum.Rat(), all), rat.Quo(sum.Add(limit.Mul(money.FromInt(int64(missing)))).Rat(), all)
	}
	return s
}

// The ids of the pass marks. A criterion's id follows the first.
const passMarkID, minPointsID = "min_score_", "min_points"

// scoreRules adds the pass marks.
func (e *pricer) scoreRules() {
	passMark := func(r award.Requirement, what string, of func(*Version) span.Span) {
		r.Rule = "at least " + figure.Quantity(*r.Limit, r.Unit)
		e.rules = append(e.rules, rule{r, func(v *Version) award.Test {
			var t award.Test
			s, limit := of(v), r.Limit.Rat()
			if s.Shown != nil {
				t.Value, t.Margin = plain(s.Shown), plain(rat.Sub(s.Shown, limit))
				t.Stated = figure.Quantity(money.Round(s.Shown, 4), r.Unit)
			}
			switch {
			case s.Lo.Cmp(limit) >= 0:
				t.Met = new(true)
			case s.Hi.Cmp(limit) < 0:
				t.Met = new(false)
				v.Failures.Add(award.BelowMinScore, "the score for %s is %s, and the pass mark is %s", what, atMost(s), figure.Quantity(*r.Limit, ""))
			default:
				v.Open = true
			}
			return t
		}})
	}
	for i, c := range e.Method.Criteria {
		if c.Term != "" {
			e.named[c.Term] = true
		}
		if c.MinScore != nil {
			passMark(award.Requirement{ID: passMarkID + c.ID, Label: "Score for " + c.ID, Limit: c.MinScore}, c.ID, func(v *Version) span.Span {
				if c.Term != "" && v.raw[i] != nil {
					return span.Exactly(v.raw[i])
				}
				return v.marks[i]
			})
		}
	}
	if limit := e.Method.MinPoints; limit != nil {
		passMark(award.Requirement{ID: minPointsID, Label: "Criteria together", Limit: limit, Unit: "points"}, "the criteria together",
			func(v *Version) span.Span { return v.points })
	}
}

func atMost(s span.Span) string {
	if s.Shown == nil {
		return "at most " + figure.Quantity(money.Round(s.Hi, 4), "")
	}
	return figure.Quantity(money.Round(s.Shown, 4), "")
}
