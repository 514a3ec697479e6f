package history_test

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/bidproof/bidproof/internal/award/compare"
	"github.com/bidproof/bidproof/internal/host/local"
	"github.com/bidproof/bidproof/internal/host/local/localtest"
	"github.com/bidproof/bidproof/internal/record/attest"
	"github.com/bidproof/bidproof/internal/record/history"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/stage/admit"
	"github.com/bidproof/bidproof/internal/stage/audit"
	"github.com/bidproof/bidproof/internal/stage/gates"
	"github.com/bidproof/bidproof/internal/stage/publish"
	"github.com/bidproof/bidproof/internal/tender/offer"
	"github.com/bidproof/bidproof/internal/tender/reading"
)

// A rig calls the real stages, and lets a test add to what the readers found.
type rig struct {
	*testing.T
	*local.Runner
	past   *history.Past
	keys   []attest.PublicKey
	tenant run.Tenant
	found  func(*offer.File)
	last   *run.Admission
}

func newRig(t *testing.T, found func(*offer.File)) *rig {
	r := &rig{T: t, Runner: localtest.Runner(t, local.Config{}), tenant: run.DefaultTenant, found: found}
	key, err := attest.PublicKeyOf(r.Signer.Public())
	r.must(err)
	r.keys = []attest.PublicKey{key}
	r.past = &history.Past{Reports: r.Store, Keys: func(context.Context) ([]attest.PublicKey, error) { return r.keys, nil }}
	return r
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) origin(file string) run.Origin {
	return run.Origin{Batch: run.NewID(), Tenant: r.tenant, Started: time.Now(), File: file}
}

func (r *rig) publish(request admit.Request) (all []*run.Summary) {
	r.Helper()
	a, err := admit.Admit(r.Context(), r.Store, request)
	r.must(err)
	r.last = a
	plain := *a
	plain.Options.Reading = nil // what the reader makes of it is for found to say
	batch := r.Controller.Open(r.Context(), r.Store, &plain)
	for i := range batch.Len() {
		claim := batch.Work(r.Context(), i)
		if claim.Evidence.Error != nil {
			r.Fatal(claim.Evidence.Error)
		}
		for i := range claim.Facts.Readings {
			r.found(&claim.Facts.Readings[i])
		}
		claim.Comparison, err = compare.Bids(*claim.Facts)
		r.must(err)
		s, err := publish.Publisher{Reports: r.Store, Signer: r.Signer}.Publish(r.Context(), a, claim, gates.Check(a, claim, run.Verdict{}, gates.Policy{}))
		r.must(err)
		all = append(all, s)
	}
	return all
}

func (r *rig) run(name string, files localtest.Files) []*run.Summary {
	r.Helper()
	return r.publish(admit.Request{Origin: r.origin(name), Folder: admit.Dir(files.Write(r.T)), Past: r.past})
}

func (r *rig) dir(s *run.Summary) audit.Dir {
	return audit.Dir{Store: r.Store, Key: s.Tenant.RunDir(s.RunID)}
}

func (r *rig) answer(s *run.Summary, question, answer string) []*run.Summary {
	r.Helper()
	v, err := audit.Answerable(r.Context(), r.dir(s), r.keys)
	r.must(err)
	order, err := v.Answer(audit.Reply{By: "Buyer", Reason: "By phone", Answers: []audit.Said{{Question: question, Answer: answer}}})
	r.must(err)
	origin := r.origin("")
	origin.Started = origin.Started.Add(time.Duration(len(v.Admission.Answers)+1) * 24 * time.Hour)
	all := r.publish(admit.Again(r.past, order, origin))
	if got, want := r.last.Case.EvaluationDate, v.Admission.Case.EvaluationDate; got != want {
		r.Errorf("the evaluation date went from %s to %s", want, got)
	}
	return all
}

func quotes(id, supplier string) localtest.Files {
	return localtest.Files{
		"case.yaml": "case_id: " + id + "\nsuppliers: [{id: a, name: " + supplier + ", source: a.json}, {id: b, terms: {price: 950}}]",
		"a.json":    `{"terms": {"price": 900}}`,
	}
}

func TestAPassageThatWasPassedIsNotAskedAgainOfThatSupplier(t *testing.T) {
	const text = "Our yard is shut on Fridays."
	r := newRig(t, func(f *offer.File) { f.Offer.Unread = []offer.Passage{{Text: text}} })
	asks := func(id, supplier string) bool { return len(r.run("case.yaml", quotes(id, supplier))[0].Questions) > 0 }
	first := r.run("case.yaml", quotes("desks", "Ash"))[0]
	question := first.Questions[0].ID
	passed := r.answer(first, question, "as_read")[0]
	if asks("chairs", "Ash") || len(r.last.Passed) != 1 || strings.Contains(string(r.last.Passed[0]), "yard") {
		t.Errorf("it was asked again, or its words are in another purchase's record: %v", r.last.Passed)
	}
	if !asks("lamps", "Cedar") {
		t.Error("it was passed for another supplier")
	}
	if r.tenant = "other"; !asks("chairs", "Ash") {
		t.Error("it was passed for another tenant")
	}
	r.tenant = run.DefaultTenant
	if r.answer(passed, question, "add:10"); !asks("shelves", "Ash") {
		t.Error("it is still passed, although the answer was changed")
	}
}

func TestOneAnswerSettlesEachUndecidedContractThatHasTheQuestion(t *testing.T) {
	r := newRig(t, func(f *offer.File) {
		if contract := &f.Tabulations[0]; contract.CaseID != "3" {
			contract.Offers[0].Unread = []offer.Passage{{Text: "Qualified", Kind: offer.Standing, Topic: `"Qualified" under "Status"`}}
		}
	})
	table := "Contract,Supplier,Price\n"
	for _, id := range []string{"1", "2", "3", "4"} {
		table += id + ",Ash,90\n" + id + ",Birch,95\n"
	}
	first := r.run("bids.csv", localtest.Files{"bids.csv": table})
	_, err := audit.Decide(t.Context(), r.dir(first[3]), r.keys, r.Signer, audit.Choice{NoAward: true, By: "Board", Reason: "Withdrawn"})
	r.must(err)
	var got []string
	for _, s := range r.answer(first[1], first[1].Questions[0].ID, "as_read") {
		got = append(got, s.CaseID+" "+string(s.Status))
	}
	if want := []string{"1 recommended", "2 recommended"}; !slices.Equal(got, want) {
		t.Errorf("%q were published, want %q", got, want)
	}
	for i, s := range first {
		if next, err := history.Successor(t.Context(), r.Store, s); err != nil || (next != "") != (i < 2) {
			t.Errorf("contract %s is replaced by %q: %v", s.CaseID, next, err)
		}
	}
}

func TestAConfirmedReadingIsAProfileUntilItIsForgotten(t *testing.T) {
	used := &reading.Reading{Schema: reading.Schema, Layout: "one layout", By: reading.Arithmetic}
	r := newRig(t, func(f *offer.File) {
		f.Reading, f.Offer.Unread = used, []offer.Passage{{Text: "It is a scan.", Kind: offer.Unproven}}
	})
	pinned := func() int {
		r.run("case.yaml", quotes(string(run.NewID()), "Ash"))
		return len(r.last.Profiles)
	}
	first := r.run("case.yaml", quotes("desks", "Ash"))[0]
	question := first.Questions[0].ID
	excluded := r.answer(first, question, "exclude")[0]
	if pinned() != 0 {
		t.Error("a reading that nobody confirmed is a profile")
	}
	r.answer(excluded, question, "as_read")
	if pinned() != 1 || r.last.Profiles[0].Layout != used.Layout {
		t.Fatalf("the profiles are %v", r.last.Profiles)
	}
	all, err := r.past.Profiles(t.Context(), r.tenant)
	r.must(err)
	r.must(history.Forget(t.Context(), r.Store, r.Signer, r.tenant, all[0]))
	if pinned() != 0 {
		t.Error("the profile was not forgotten")
	}
}

func TestAGivenReadingMustBeTheOneUsedAndThenBecomesAProfile(t *testing.T) {
	given := reading.Reading{Schema: reading.Schema, Layout: "one layout", By: reading.Person}
	var used reading.Reading
	r := newRig(t, func(f *offer.File) { f.Reading = &used })
	dir := admit.Dir(localtest.Files{"bids.csv": "Supplier,Price\nAsh,90\nBirch,95\n"}.Write(t))
	for _, by := range []reading.Author{reading.Arithmetic, reading.Person} {
		used = given
		used.By = by
		s := r.publish(admit.Request{Origin: r.origin("bids.csv"), Folder: dir, Options: run.Options{Reading: &given}, Past: r.past})[0]
		profiles, err := r.past.Profiles(t.Context(), r.tenant)
		if honest := by == reading.Person; err != nil || s.Published() != honest || (len(profiles) == 1) != honest {
			t.Errorf("read by %s: %v, with the profiles %v, %v", by, s.Error, profiles, err)
		}
	}
}

func TestAProfileNamesNoBidderOrContractInAnotherPurchase(t *testing.T) {
	given := reading.Reading{Schema: reading.Schema, Layout: "one layout", By: reading.Person,
		Tables: []reading.Table{{Header: 1, From: 2, Columns: []reading.Column{
			{At: reading.Span{Left: 1, Right: 1}, Heading: "Cash price", Role: reading.Price},
			{At: reading.Span{Left: 2, Right: 2}, Heading: "Saving against ASH"},
			{At: reading.Span{Left: 3, Right: 3}, Heading: "Notes on R-2601"},
		}}},
		Labels: []reading.Label{{Text: "Birch Paving's bond", As: reading.AsLabel}, {Text: "Same as Ash Ltd", As: reading.AsValue}, {Text: "Sorted", As: reading.AsValue}},
	}
	r := newRig(t, func(f *offer.File) { f.Reading = &given })
	dir := admit.Dir(localtest.Files{"bids.csv": "Contract,Supplier,Price\nR-2601,Ash Ltd,90\nR-2601,Birch Paving Co.,95\n"}.Write(t))
	r.publish(admit.Request{Origin: r.origin("bids.csv"), Folder: dir, Options: run.Options{Reading: &given}, Past: r.past})
	r.found = func(*offer.File) {}
	r.run("case.yaml", quotes("lamps", "Cedar"))
	var texts []string
	for _, p := range r.last.Profiles {
		for _, c := range p.Tables[0].Columns {
			texts = append(texts, c.Heading)
		}
		for _, l := range p.Labels {
			texts = append(texts, l.Text)
		}
	}
	if want := []string{"Cash price", "Sorted"}; !slices.Equal(texts, want) {
		t.Errorf("the other purchase holds %q, want %q", texts, want)
	}
}
