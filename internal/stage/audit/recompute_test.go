package audit_test

import (
	"archive/zip"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bidproof/bidproof/internal/award/awardtest"
	"github.com/bidproof/bidproof/internal/award/compare"
	"github.com/bidproof/bidproof/internal/host/local"
	"github.com/bidproof/bidproof/internal/host/local/localtest"
	"github.com/bidproof/bidproof/internal/record/attest"
	"github.com/bidproof/bidproof/internal/record/evidence"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/stage/audit"
	"github.com/bidproof/bidproof/internal/tender/offer"
	"github.com/bidproof/bidproof/test/expect"
)

// Each archive holds runs that one release published, and its key. Never make one again: add the next release's beside it.
func TestTheRunsOfEveryReleaseVerifyAndReplay(t *testing.T) {
	runner, verified := localtest.Runner(t, local.Config{}), 0
	for _, name := range expect.Must(filepath.Glob("testdata/kept/*.zip")) {
		archive, root := expect.Must(zip.OpenReader(name)), t.TempDir()
		if err := errors.Join(os.CopyFS(root, archive), archive.Close()); err != nil {
			t.Fatal(err)
		}
		keys := expect.Must(attest.ParsePublicKeys(expect.Must(os.ReadFile(filepath.Join(root, "buyer.pub")))))
		for _, file := range expect.Must(filepath.Glob(filepath.Join(root, "*", run.AttestationFile))) {
			dir := fixture{t, runner, filepath.Dir(file)}.dir()
			v, err := audit.Verify(t.Context(), dir, keys)
			if err == nil {
				err = local.Replay(t.Context(), runner.Controller.Sandbox, dir, v)
			}
			if verified++; err != nil {
				t.Errorf("%s, %s: %v", name, dir.Key, err)
			}
		}
	}
	if verified < 7 {
		t.Errorf("only %d runs are kept", verified)
	}
}

func TestOnlyARunFromBeforeThereWereQuestionsIsJudgedByTheRulesOfItsDay(t *testing.T) {
	for _, yaml := range []string{
		"requirements: {min_warranty_months: 24}\nsuppliers: [{id: a, source: a.json, warranty_months: 24}]",
		"suppliers: [{id: a, terms: {price: 0}}, {id: b, terms: {price: 100}}]",
		"tax_basis: net\nsuppliers: [{id: a, terms: {price: 60, tax_included: true}}, {id: b, terms: {price: 100}}]",
		"method: {type: price_per_point, criteria: [{id: q, weight: 1, max: 10}]}\n" +
			"suppliers: [{id: a, terms: {price: 1}, scores: {q: [8, 4]}}, {id: b, terms: {price: 1}, scores: {q: {kim: 7}}}]",
	} {
		facts := awardtest.Facts(t, yaml, map[string]string{"a.json": `{"terms": {"price": 110}}`})
		then := facts
		then.FirstRules = true
		v := audit.Verified{Run: &audit.Run{Facts: run.Facts{Facts: facts}, Comparison: *expect.Must(compare.Bids(then))}}
		v.Evidence.Program, v.Attested.Program = "an earlier release", "an earlier release"
		if err := v.Replay(facts, nil); !errors.Is(err, audit.ErrNotReproduced) {
			t.Errorf("a run with questions may follow the first rules: %s: %v", yaml, err)
		}
		v.Comparison.Questions = nil
		if err := v.Replay(facts, nil); err != nil || !strings.Contains(strings.Join(v.Differences, "\n"), "in a new run") {
			t.Errorf("%s: %v, with the differences %q", yaml, err, v.Differences)
		}
	}
}

func earlier(a *run.Attested) { a.Program = "an earlier release" }

// A weight is how much a difference counts against a run that names another release.
type weight int

const (
	wording weight = iota
	detail
	outcome
)

// check signs the run as this release's and then as an earlier one's, and holds what replaying it says to w.
func (f fixture) check(w weight, mention string) {
	f.Helper()
	f.sign(f.runner.Signer)
	if _, err := f.replay(); w == wording && err != nil || w != wording && (!strings.Contains(fmt.Sprint(err), mention) || errors.Is(err, audit.ErrNotReproduced)) {
		f.Errorf("%s, as this release's: %v", mention, err)
	}
	f.sign(f.runner.Signer, earlier)
	switch v, err := f.replay(); {
	case w == outcome:
		if !errors.Is(err, audit.ErrNotReproduced) || !strings.Contains(err.Error(), mention) {
			f.Errorf("%s, as an earlier release's: %v", mention, err)
		}
	case err != nil:
		f.Errorf("%s, as an earlier release's: %v", mention, err)
	case (w == detail) != (v.Differences != nil) || w == detail && !strings.Contains(strings.Join(v.Differences, "\n"), mention):
		f.Errorf("%s, as an earlier release's: the differences are %q", mention, v.Differences)
	}
}

func TestNamingAnotherReleaseExcusesDetailsAndNeverTheOutcome(t *testing.T) {
	files := localtest.Workstations()
	files["northstar.json"] = `{"submitted": "2020-01-02", "valid_until": "2999-01-02", "terms": {"delivery_days": 28},
		"lines": [{"item": "i", "quantity": 2, "unit_price": 60000, "tiers": [{"from": 77, "unit_price": 4}]}]}`
	f := publish(t, files)
	results := []string{run.ComparisonFile, run.SummaryFile}
	facts := []string{run.FactsFile}
	for _, c := range []struct {
		weight
		mention, old, new string
		files             []string
	}{
		{wording, "a message", `"message":`, `"message": "Otherwise put.", "was":`, results},
		{wording, "a requirement's words", `"rule": "`, `"rule": "put otherwise, `, results[:1]},
		{wording, "a place", `"line `, `"row `, []string{run.FactsFile, run.AdmissionFile}},
		{wording, "a field that this release lacks", `"schema":`, `"more": 1, "schema":`, append(facts, results...)},

		{detail, "harbor, failures: comparison.json has late_bid, but the facts give late_delivery", "late_delivery", "late_bid", results},
		{detail, "flags: comparison.json has", "only_valid_bid", "single_bid", results},
		{detail, "harbor, delivery_days: comparison.json has 46, but the facts give 45", `"45"`, `"46"`, results[:1]},
		{detail, "harbor, delivery_days: the run has 46, but the originals give 45", `"45"`, `"46"`, []string{run.FactsFile, run.ComparisonFile}},
		{detail, "northstar.json, submitted", "2020-01-02", "2020-01-01", facts},
		{detail, "northstar.json, valid until", "2999-01-02", "2998-01-02", facts},
		{detail, "northstar.json, line 1", `"77"`, `"78"`, facts},
		{detail, "budget: the run has USD 125,000.00, but the originals give USD 126,000.00", "125000", "126000", nil},

		{outcome, "harbor, price: comparison.json has USD 104,000.00, but the facts give USD 105,000.00", "105000.00", "104000.00", results},
		{outcome, "northstar, rank: comparison.json has 2, but the facts give 1", `"rank":`, `"rank": 2, "was":`, results},
		{outcome, "the winner's name: comparison.json has Harbor, but the facts give Northstar", `"Northstar"`, `"Harbor"`, results},
		{outcome, "recommended supplier: comparison.json has northstar, but the facts give harbor", `"45"`, `"25"`, facts},
		{outcome, "recommended supplier: the run has northstar, but the originals give harbor", "max_delivery_days: 30", "max_delivery_days: 50", nil},
		{outcome, "the originals give no comparison", "max_delivery_days", "longest_delivery", nil},
	} {
		g := f.copy()
		if g.replace(c.old, c.new, c.files...); c.files == nil {
			g.replaceInCase(c.old, c.new)
		}
		g.check(c.weight, c.mention)
	}
}

// replaceInCase changes the case file and its pin, as if the run had misread it.
func (f fixture) replaceInCase(old, to string) {
	const name = "inputs/case.yaml"
	pin := func() string { return attest.SubjectOf(name, f.read(name)).Digest.SHA256 }
	before := pin()
	f.replace(old, to, name)
	f.replace(before, pin(), run.AdmissionFile)
}

func TestARunThatIsNotReproducedOpensButTakesNoDecision(t *testing.T) {
	f := publish(t, localtest.Workstations()).copy()
	f.replace(`"45"`, `"25"`, run.FactsFile)
	f.sign(f.runner.Signer, earlier)
	expect.Must(audit.Load(t.Context(), f.dir()))
	if _, err := f.decide("northstar"); !errors.Is(err, audit.ErrUnverified) || !errors.Is(err, audit.ErrNotReproduced) {
		t.Error(err)
	}
}

func TestAnotherReleasesStatementsAreADetailButItsChoiceIsNot(t *testing.T) {
	f := publish(t, localtest.Workstations())
	saying := func(a evidence.Answer) fixture {
		g, e := f.copy(), expect.Must(f.verify()).Evidence
		e.Explanation = evidence.Turn{Model: "m", EvidenceCalls: 1, InputTokens: 1, OutputTokens: 1, Accepted: &a}
		g.write(run.EvidenceFile, expect.Must(json.Marshal(e)))
		return g
	}
	saying(evidence.Answer{RecommendedSupplier: new("northstar"), Statements: []string{"outcome", "retired"}}).check(detail, "the rule statement")
	for _, wrong := range []evidence.Answer{{Statements: []string{"outcome"}}, {Text: "Harbor wins."}} {
		wrong.RecommendedSupplier = new("harbor")
		g := saying(wrong)
		g.sign(f.runner.Signer, earlier)
		g.refused("a wrong choice", "the rule choice")
	}
}

func TestADiffShowsValuesThatChangedAndNotWords(t *testing.T) {
	f := publish(t, localtest.Workstations())
	a, b := expect.Must(audit.Load(t.Context(), f.dir())), expect.Must(audit.Load(t.Context(), f.dir()))
	b.Evidence.Program, b.Comparison.Requirements[0].Rule = "later", "put otherwise"
	if d := audit.Diff(a, b); len(d.Rules) > 0 || len(d.Why) != 1 {
		t.Errorf("%+v", d)
	}
	files := localtest.Workstations()
	files["case.yaml"] = strings.Replace(files["case.yaml"], "max_delivery_days: 30", "max_delivery_days: 31", 1)
	b = expect.Must(audit.Load(t.Context(), publish(t, files).dir()))
	b.Evidence.Program = "later"
	// Programs know a requirement by this label.
	want := []audit.Change{{What: "Delivery", Before: "at most 30 days", After: "at most 31 days"}}
	if d := audit.Diff(a, b); !slices.Equal(d.Rules, want) || !strings.Contains(d.Why[1], "Different releases") {
		t.Errorf("%+v", d)
	}
}

func TestARunThatWasSignedAfterAnUpgradeIsHeldAsTheEarlierReleases(t *testing.T) {
	f := publish(t, localtest.Workstations()).copy()
	e := expect.Must(f.verify()).Evidence
	e.Program = "an earlier release"
	f.write(run.EvidenceFile, expect.Must(json.Marshal(e)))
	f.replace("only_valid_bid", "single_bid", run.ComparisonFile, run.SummaryFile)
	f.sign(f.runner.Signer)
	if v, err := f.verify(); err != nil || len(v.Differences) != 1 {
		t.Fatalf("another flag: %+v, %v", v, err)
	}
	f.replace(`"45"`, `"25"`, run.FactsFile)
	f.sign(f.runner.Signer)
	if _, err := f.verify(); !errors.Is(err, audit.ErrNotReproduced) || !strings.Contains(err.Error(), e.Program) {
		t.Errorf("another winner: %v", err)
	}
}

func TestManyDifferencesCannotHideOne(t *testing.T) {
	f := publish(t, localtest.Workstations()).copy()
	c := expect.Must(f.verify()).Comparison
	for i := range 100 {
		c.Suppliers[0].Terms[fmt.Sprint("a", i)] = offer.Term{Text: "padding"}
	}
	c.Suppliers[0].Terms["zinc_free"] = offer.Term{Bool: new(true)}
	f.write(run.ComparisonFile, expect.Must(json.Marshal(c)))
	f.sign(f.runner.Signer, earlier)
	if listed := strings.Join(expect.Must(f.verify()).Differences, "\n"); !strings.Contains(listed, "zinc_free") {
		t.Errorf("the last is not among:\n%s", listed)
	}
}
