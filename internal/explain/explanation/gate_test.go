package explanation_test

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/explain/explanation"
	"github.com/bidproof/bidproof/internal/record/evidence"
	"github.com/bidproof/bidproof/internal/report/memo/memotest"
	"github.com/bidproof/bidproof/test/expect"
)

// An oracle judges answers from the comparison and the JSON that a model is told, with none of the gate's code.
// Its cases are small, so that every lot and statement is told, and have plain ids, which are their own keys.
type oracle struct {
	c    *award.Comparison
	told struct {
		Statements []struct {
			ID       string
			Required bool
			Sources  []string
		}
	}
}

func name(supplier *string) string {
	if supplier == nil {
		return ""
	}
	return *supplier
}

// faults returns the names of the rules that an answer breaks.
func (o *oracle) faults(a evidence.Answer) (broken []string) {
	times, optional, offered, lots := map[string]int{}, 0, 0, 0
	fails := map[string]bool{"winner": name(a.RecommendedSupplier) != name(o.c.Winner), "text": a.Text != ""}
	for _, id := range a.Statements {
		times[id]++
		fails["repeated"] = fails["repeated"] || times[id] > 1
	}
	for _, s := range o.told.Statements {
		if times[s.ID] == 0 {
			fails["required"] = fails["required"] || s.Required
			continue
		}
		if offered++; !s.Required {
			optional++
		}
		for _, source := range s.Sources {
			fails["uncited"] = fails["uncited"] || !slices.Contains(a.Sources, source)
		}
	}
	for _, lot := range o.c.Lots {
		got, given := a.Awards[lot.ID]
		if fails["lot's winner"] = fails["lot's winner"] || name(got) != name(lot.Winner); given {
			lots++
		}
	}
	fails["not offered"], fails["too many"], fails["no such lot"] = offered < len(times), optional > 12, lots < len(a.Awards)
	fails["no such bid"] = slices.ContainsFunc(a.Sources, func(id string) bool { return o.c.Bid(id) == nil })
	maps.DeleteFunc(fails, func(_ string, failed bool) bool { return !failed })
	return slices.Sorted(maps.Keys(fails))
}

// build returns the right choices, and in any order the required statements with at most some others.
func (o *oracle) build(r *rand.Rand, others int) evidence.Answer {
	a := evidence.Answer{RecommendedSupplier: o.c.Winner, Awards: map[string]*string{}}
	for _, lot := range o.c.Lots {
		a.Awards[lot.ID] = lot.Winner
	}
	for _, i := range r.Perm(len(o.told.Statements)) {
		s := o.told.Statements[i]
		if !s.Required {
			others--
		}
		if s.Required || others >= 0 {
			a.Statements, a.Sources = append(a.Statements, s.ID), append(a.Sources, s.Sources...)
		}
	}
	return a
}

// change makes one edit, which may or may not break a rule.
func (o *oracle) change(r *rand.Rand, a *evidence.Answer) {
	suppliers, lots, ids := []*string{nil, new(""), new("nobody")}, []string{"nowhere"}, []string{"", "Outcome", "bid.nobody"}
	for _, b := range o.c.Suppliers {
		suppliers = append(suppliers, &b.ID)
	}
	for _, lot := range o.c.Lots {
		lots = append(lots, lot.ID)
	}
	for _, s := range o.told.Statements {
		ids = append(ids, s.ID)
	}
	supplier, lot, id := suppliers[r.IntN(len(suppliers))], lots[r.IntN(len(lots))], ids[r.IntN(len(ids))]
	changes := []func(){
		func() { a.RecommendedSupplier = supplier },
		func() { a.Awards[lot] = supplier },
		func() { delete(a.Awards, lot) },
		func() { a.Statements = append(a.Statements, id) },
		func() { a.Statements = slices.DeleteFunc(a.Statements, func(s string) bool { return s == id }) },
		func() { a.Sources = append(a.Sources, name(supplier)) },
		func() { a.Sources = slices.DeleteFunc(a.Sources, func(s string) bool { return s == name(supplier) }) },
		func() { a.Text = id },
		func() { *a = o.build(r, 12+r.IntN(2)) },
	}
	changes[r.IntN(len(changes))]()
}

func TestTheGateAcceptsJustTheAnswersThatKeepEveryRule(t *testing.T) {
	r, alone := rand.New(rand.NewPCG(1, 2)), map[string]bool{}
	for _, example := range []string{"workstations", "weighted", "lots", "review", "tie", "none", "single"} {
		o := &oracle{c: memotest.Case(t, example)}
		if err := json.Unmarshal([]byte(explanation.EvidenceJSON(o.c)), &o.told); err != nil {
			t.Fatal(err)
		}
		for range 300 {
			a := o.build(r, r.IntN(13))
			if rejections := explanation.Gate(o.c, a); rejections != nil {
				t.Fatalf("%s: the sound answer %s got %v", example, expect.Must(json.Marshal(a)), rejections)
			}
			for range 1 + r.IntN(2) {
				o.change(r, &a)
			}
			faults, rejections := o.faults(a), explanation.Gate(o.c, a)
			if (faults == nil) != (rejections == nil) {
				t.Fatalf("%s: %s breaks %q, and got %v", example, expect.Must(json.Marshal(a)), faults, rejections)
			} else if len(faults) == 1 {
				alone[faults[0]] = true
			}
		}
	}
	if len(alone) != 10 {
		t.Errorf("of the ten rules, only these were ever broken alone: %v", alone)
	}
}
