package gates_test

import (
	"encoding/json"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/bidproof/bidproof/internal/award/compare"
	"github.com/bidproof/bidproof/internal/explain/explanation"
	"github.com/bidproof/bidproof/internal/host/local"
	"github.com/bidproof/bidproof/internal/host/local/localtest"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/record/evidence"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/secret"
	"github.com/bidproof/bidproof/internal/stage/gates"
	"github.com/bidproof/bidproof/test/expect"
)

const key = "the-supplier-key"

// honest returns a real run's admission, and a source of fresh copies of its claim.
func honest(t *testing.T) (*run.Admission, func() *run.Claim) {
	t.Helper()
	runner := localtest.Runner(t, local.Config{})
	o := localtest.Publish(t, runner, localtest.Workstations())
	var a run.Admission
	data, err := runner.Store.Get(t.Context(), path.Join(o.Tenant.RunDir(o.RunID), run.AdmissionFile))
	if err != nil || json.Unmarshal(data, &a) != nil {
		t.Fatal(err)
	}
	data, err = json.Marshal(o.Claim)
	return &a, func() (c *run.Claim) {
		if err != nil || json.Unmarshal(data, &c) != nil {
			t.Fatal(err)
		}
		return c
	}
}

func TestEachCheckIsRequiredAndMustPass(t *testing.T) {
	a, claim := honest(t)
	if v := gates.Check(a, claim(), run.Verdict{}, gates.Policy{}); v.Error != nil {
		t.Fatal(v.Error)
	}
	for i, check := range claim().Evidence.Checks {
		removed, failed := claim(), claim()
		removed.Evidence.Checks = slices.Delete(removed.Evidence.Checks, i, i+1)
		failed.Evidence.Checks[i].Passed = false
		for _, c := range []*run.Claim{removed, failed} {
			if v := gates.Check(a, c, run.Verdict{}, gates.Policy{}); v.Error == nil || !strings.Contains(v.Error.Message, string(check.ID)) {
				t.Errorf("%s: %v", check.ID, v.Error)
			}
		}
	}
	if v := gates.Check(a, claim(), run.Verdict{}, gates.Policy{Profile: evidence.Profile{evidence.Pod}}); v.Error == nil {
		t.Error("a worker's own idea of the required checks was accepted")
	}
}

func TestAWorkerOfAnotherReleaseIsNamedWhenItsComparisonDiffers(t *testing.T) {
	a, claim := honest(t)
	c := claim()
	c.Evidence.Program, c.Comparison.Description = "v0.9.0", "worded otherwise"
	if v := gates.Check(a, c, run.Verdict{}, gates.Policy{}); v.Error == nil || !strings.Contains(v.Error.Message, `release "v0.9.0"`) {
		t.Error(v.Error)
	}
}

func TestAWorkersLieIsStoppedByItsGate(t *testing.T) {
	a, claim := honest(t)
	recompute := func(c *run.Claim) { c.Comparison, _ = compare.Bids(*c.Facts) }
	for name, c := range map[string]struct {
		lie  func(*run.Claim)
		gate evidence.ID
	}{
		"another winner": {func(c *run.Claim) { c.Comparison.Winner = new("harbor") }, evidence.GateComparison},
		"another price":  {func(c *run.Claim) { c.Comparison.Suppliers[1].Price = new(money.FromInt(1)) }, evidence.GateComparison},
		"a dropped bid":  {func(c *run.Claim) { c.Facts.Readings = c.Facts.Readings[:1] }, evidence.GateSources},
		"an empty offer": {func(c *run.Claim) { c.Facts.Readings[1].Offer = nil }, evidence.GateSources},
		"a waived bound": {func(c *run.Claim) { c.Facts.Case.Requirements.MaxDeliveryDays = nil; recompute(c) }, evidence.GateSources},
		"another digest": {func(c *run.Claim) { c.Facts.Readings[0].SHA256 = c.Facts.Readings[1].SHA256; recompute(c) }, evidence.GateSources},
		"no digest":      {func(c *run.Claim) { c.Facts.Readings[0].SHA256 = ""; recompute(c) }, evidence.GateSources},
		"another run":    {func(c *run.Claim) { c.Evidence.RunID = run.NewID() }, evidence.GateSources},
		"no reader":      {func(c *run.Claim) { c.Evidence.Processes = c.Evidence.Processes[1:] }, evidence.GateSources},
		"an unasked API": {func(c *run.Claim) { c.Facts.Availability = map[string]bool{}; recompute(c) }, evidence.GateChecks},
		"its own gate": {func(c *run.Claim) {
			c.Evidence.Checks = append(c.Evidence.Checks, evidence.Judge(evidence.GateComparison, nil, ""))
		}, evidence.GateChecks},
		"an unmeasured role": {func(c *run.Claim) { c.Evidence.Processes[2] = evidence.Process{Role: "evaluator"} }, evidence.GateChecks},
		"no writer":          {func(c *run.Claim) { c.Evidence.Processes = c.Evidence.Processes[:3] }, evidence.GateSources},
		"an unasked model": {func(c *run.Claim) {
			c.Evidence.Explanation.Accepted = &evidence.Answer{RecommendedSupplier: new("northstar"), Statements: []string{"outcome"}}
		}, evidence.GateChecks},
		"a key in a detail": {func(c *run.Claim) { c.Evidence.Checks[0].Detail = key }, evidence.GateSecrets},
		"a key in a cause":  {func(c *run.Claim) { c.Evidence.Error = run.Errorf(run.RoleFailed, key) }, evidence.GateSecrets},
	} {
		lie := claim()
		c.lie(lie)
		v := gates.Check(a, lie, run.Verdict{}, gates.Policy{Secrets: secret.NewScanner(key)})
		if v.Error == nil || !strings.HasPrefix(v.Error.Message, "check "+string(c.gate)) || v.Withheld != (c.gate == evidence.GateSecrets) {
			t.Errorf("%s: %v, want a failure of %s", name, v.Error, c.gate)
		}
	}
}

func TestAFalseMemoIsStoppedThoughTheWorkerVouchesForIt(t *testing.T) {
	a, claim := honest(t)
	var offered explanation.Evidence
	expect.Must(0, json.Unmarshal([]byte(explanation.EvidenceJSON(claim().Comparison)), &offered))
	for _, c := range []struct {
		more   []string
		text   string
		calls  int
		passes bool
	}{{nil, "", 1, true}, {nil, "", 0, false}, {[]string{"fined"}, "", 1, false}, {nil, "Harbor was fined.", 1, false}} {
		answer := offered.Answer(3)
		answer.Statements, answer.Text = append(answer.Statements, c.more...), c.text
		lie := claim()
		lie.Evidence.Checks = append(lie.Evidence.Checks, evidence.Judge(evidence.ModelUsedEvidence, nil, ""), evidence.Judge(evidence.ModelGated, nil, ""))
		lie.Evidence.Explanation = evidence.Turn{Model: "m", EvidenceCalls: c.calls, InputTokens: 1, OutputTokens: 1, Accepted: &answer}
		v := gates.Check(a, lie, run.Verdict{}, gates.Policy{Profile: evidence.Profile{evidence.Model}})
		if c.passes != (v.Error == nil) || !c.passes && (!strings.HasPrefix(v.Error.Message, "check "+string(evidence.GateExplanation)) || strings.Contains(v.Error.Message, "fined")) {
			t.Errorf("%+v: %v", c, v.Error)
		}
	}
}
