package ask

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/tender"
)

// An Inquiry holds a case's answers, and which of them have met their questions. A step that asks works on its own Fork,
// and hands that on. It outlasts a round of the steps, since an answer that one round meets takes effect in the next.
type Inquiry struct {
	// Split and basis say whether the award is split and how its prices are counted, for wording the options.
	Split bool
	Basis string
	// frame is what an answer would mean in this round.
	frame award.Frame
	// given is by question, oldest first.
	given map[string][]tender.Answer
	// met lists the questions that had an answer, and answers holds those in the same order.
	met     QuestionList
	answers []tender.Answer
	// settled is by supplier id, and count is the number of settlements ever made.
	settled map[string][]Settlement
	count   int
	// covered holds, by supplier id and a passage's words, the question whose answer covered it.
	covered map[[2]string]string
	// unheard holds the exclusions that no round met.
	unheard []tender.Answer
}

// A Settlement is an answer to one bid's doubt.
type Settlement struct {
	*award.Reply
	Doubt Doubt
}

// New begins with answers, oldest first, of which none has met its question.
func New(answers []tender.Answer) *Inquiry {
	q := &Inquiry{given: map[string][]tender.Answer{}, settled: map[string][]Settlement{}, covered: map[[2]string]string{}}
	for _, a := range answers {
		q.given[a.Question] = append(q.given[a.Question], a)
	}
	return q
}

// Answer returns the latest answer that fits a question, or nil, and notes that it settles a doubt of the suppliers.
func (in *Inquiry) Answer(q award.Question, d Doubt, suppliers ...string) *award.Reply {
	for _, given := range slices.Backward(in.given[q.ID]) {
		_, named, _ := strings.Cut(given.Answer, ":")
		for _, id := range append(strings.Split(named, ","), named) {
			if id = strings.TrimSpace(id); d.IsItem != nil && d.IsItem(id) && !slices.Contains(q.Items, id) {
				q.Items = append(slices.Clip(q.Items), id)
			}
		}
		a := q.Parse(given.Answer)
		if a == nil {
			continue
		}
		// One that an earlier round met stays met. One that has lapsed does not bring back those that it replaced.
		if _, met := in.met.index[q.ID]; !met && in.lapsed(given, a) {
			return nil
		}
		a.Answer = given
		if in.met.Add(q) == len(in.answers) {
			in.answers = append(in.answers, given)
		}
		for _, id := range suppliers {
			if !slices.ContainsFunc(in.settled[id], func(s Settlement) bool { return s.Question == q.ID }) {
				in.settled[id], in.count = append(in.SettledFor(id), Settlement{a, d}), in.count+1
			}
		}
		return a
	}
	return nil
}

func (in *Inquiry) lapsed(given tender.Answer, a *award.Reply) bool {
	return given.Meant != "" && given.Meant != in.frame.Meaning(a)
}

// Enter begins a round. An answer that changes no fact lapses if another has changed the money that it was in.
func (in *Inquiry) Enter(frame award.Frame) {
	in.frame = frame
	gone := map[string]bool{}
	for id, settled := range in.settled {
		in.settled[id] = slices.DeleteFunc(slices.Clone(settled), func(s Settlement) bool {
			gone[s.Question] = (s.Is(award.AddToPrice) || s.Is(award.AsRead)) && in.lapsed(s.Answer, s.Reply)
			return gone[s.Question]
		})
	}
	met, answers := in.met.all, in.answers
	in.met, in.answers = QuestionList{}, nil
	for i, q := range met {
		if !gone[q.ID] {
			in.met.Add(q)
			in.answers = append(in.answers, answers[i])
		}
	}
}

// FindUnheard is for when no more answers are met. It notes each that sets a bid aside and has met no question, and reports whether any is new.
func (in *Inquiry) FindUnheard() (found bool) {
	for _, id := range slices.Sorted(maps.Keys(in.given)) {
		a := in.given[id][len(in.given[id])-1]
		_, met := in.met.index[id]
		if !met && a.SetsAside != nil && !slices.ContainsFunc(in.unheard, func(known tender.Answer) bool { return known.Question == id }) {
			in.unheard, found = append(slices.Clip(in.unheard), a), true
		}
	}
	return found
}

// Unheard returns the answers that FindUnheard noted.
func (in *Inquiry) Unheard() []tender.Answer { return in.unheard }

// Answered lists the answers that were used, oldest first.
func (in *Inquiry) Answered() (all []award.Answered) {
	for i, q := range in.met.all {
		all = append(all, award.Answered{Question: q, Answer: in.answers[i]})
	}
	slices.SortStableFunc(all, func(a, b award.Answered) int {
		return cmp.Or(a.Answer.Given.Compare(b.Answer.Given), cmp.Compare(a.Question.ID, b.Question.ID))
	})
	return all
}

// Fork returns a copy that can be asked without changing in.
func (in *Inquiry) Fork() *Inquiry {
	own := *in
	own.settled, own.covered, own.answers, own.met = maps.Clone(in.settled), maps.Clone(in.covered), slices.Clip(in.answers), QuestionList{}
	for _, q := range in.met.all {
		own.met.Add(q)
	}
	return &own
}

// SettledFor returns the answers that have met a supplier's doubts.
func (in *Inquiry) SettledFor(id string) []Settlement { return slices.Clip(in.settled[id]) }

// SettlesMore reports whether in has settled a doubt that an earlier inquiry had not.
func (in *Inquiry) SettlesMore(earlier *Inquiry) bool { return in.count > earlier.count }

// Cover returns the id of the answered question that covers all of a supplier's passages, if there is one. Setting a rival aside
// takes its lines out of a bid's question, and what remains is still covered by the answer that an earlier round met.
func (in *Inquiry) Cover(supplier string, passages []string, question string, answered bool) (id string) {
	for _, p := range passages {
		key := [2]string{supplier, p}
		if answered {
			in.covered[key] = question
		}
		if id = in.covered[key]; id == "" {
			break
		}
	}
	return id
}

// ForOtherGoods returns the inquiry for pricing the same bids with other alternates. A bid that was set aside stays so.
// Any other answer counts again only if its doubt is raised again.
func (in *Inquiry) ForOtherGoods() *Inquiry {
	own := in.Fork()
	for id, settled := range own.settled {
		own.settled[id] = slices.DeleteFunc(slices.Clone(settled), func(s Settlement) bool { return !s.Is(award.Exclude) })
	}
	return own
}

// Has reports whether any answer was given to a question.
func (in *Inquiry) Has(question string) bool { return len(in.given[question]) > 0 }
