package audit_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/awardtest"
	"github.com/bidproof/bidproof/internal/award/compare"
	"github.com/bidproof/bidproof/internal/award/mip"
	"github.com/bidproof/bidproof/internal/award/mip/miptest"
	"github.com/bidproof/bidproof/internal/host/local"
	"github.com/bidproof/bidproof/internal/host/local/localtest"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/record/evidence"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/sandbox/role"
	"github.com/bidproof/bidproof/internal/sandbox/sandboxtest"
	"github.com/bidproof/bidproof/internal/stage/audit"
	"github.com/bidproof/bidproof/internal/stage/gates"
	stage "github.com/bidproof/bidproof/internal/stage/publish"
	"github.com/bidproof/bidproof/test/expect"
)

// limited is best with x from a, and y and z from c, at 290. Without c it is 320, which no change of one item improves.
func limited(terms string) localtest.Files {
	return localtest.Files{"case.yaml": `case_id: limited
currency: USD
items: [{id: x, quantity: 1}, {id: y, quantity: 1}, {id: z, quantity: 1}]
method: {award: per_item, limits: {max_suppliers: 2}}
suppliers:
  - {id: a, lines: [{item: x, unit_price: 100}, {item: y, unit_price: 130}, {item: z, unit_price: 150}]}
  - {id: b, lines: [{item: x, unit_price: 140}, {item: y, unit_price: 90}, {item: z, unit_price: 130}]}
  - {id: c, terms: {all_or_none: true, ` + terms + `}, lines: [{item: y, unit_price: 100}, {item: z, unit_price: 90}]}
`}
}

func decoded[T any](data []byte) (v *T) {
	expect.Must(0, json.Unmarshal(data, &v))
	return v
}

func TestAForgedAllocationIsStoppedByTheGatesOrElseByReplay(t *testing.T) {
	runner := localtest.Runner(t, local.Config{})
	o := localtest.Publish(t, runner, limited(""))
	f := fixture{t, runner, o.Dir}
	if _, err := f.replay(); err != nil || o.Total.String() != "290.00" {
		t.Fatal(o.Total, err)
	}
	admission, honest := decoded[run.Admission](f.read(run.AdmissionFile)), expect.Must(json.Marshal(o.Claim))
	for name, lie := range map[string]func(*run.Claim){
		"a third supplier":    func(c *run.Claim) { c.Facts.Searches[0].Winners = []string{"a", "b", "c"} },
		"an item not priced":  func(c *run.Claim) { c.Facts.Searches[0].Winners = []string{"c", "c", "c"} },
		"another winner":      func(c *run.Claim) { c.Comparison.Lots[1].Winner = new("b") },
		"another total":       func(c *run.Claim) { c.Comparison.Total = new(money.FromInt(280)) },
		"another order":       func(c *run.Claim) { c.Comparison.Allocation.Orders[0].Price = money.FromInt(1) },
		"another scenario":    func(c *run.Claim) { c.Comparison.Scenarios[1].Total = new(money.FromInt(999)) },
		"no search for a tie": func(c *run.Claim) { c.Facts.Searches = c.Facts.Searches[:1] },
		"an unconfined solver": func(c *run.Claim) {
			c.Evidence.Processes = slices.DeleteFunc(c.Evidence.Processes, func(p evidence.Process) bool { return p.Role == role.Solver })
		},
	} {
		c := decoded[run.Claim](honest)
		if lie(c); gates.Check(admission, c, run.Verdict{}, gates.Policy{}).Error == nil {
			t.Errorf("%s passed the gates", name)
		}
	}

	dearer := decoded[run.Claim](honest)
	dearer.Facts.Searches = nil
	dearer.Comparison = expect.Must(compare.Solve(dearer.Facts, func(p *mip.Program) (mip.Answer, error) {
		last := len(p.Columns) - 1 // One of c's.
		p.Rows = append(p.Rows, mip.Row{Terms: []mip.Term{{Column: last, Factor: 1}}, Sense: mip.AtMost})
		return miptest.Solver(t)(p)
	}))
	other := localtest.Runner(t, local.Config{})
	verdict := gates.Check(admission, dearer, run.Verdict{}, gates.Policy{})
	expect.Must(0, other.Store.Create(t.Context(), admission.Tenant.SourceKey(admission.Inputs[0].SHA256), f.read("inputs/case.yaml")))
	s := expect.Must((&stage.Publisher{Reports: other.Store, Signer: other.Signer}).Publish(t.Context(), admission, dearer, verdict))
	forged := fixture{t, other, s.Dir}
	if _, err := forged.verify(); err != nil || s.Total.String() != "320.00" {
		t.Fatal(s.Total, s.Error, err)
	}
	if _, err := forged.replay(); err == nil || !strings.Contains(err.Error(), "total: the run has USD 320.00, but the originals give USD 290.00") {
		t.Error(err)
	}

	f.replace(`"190.00"`, `"180.00"`, run.ComparisonFile, run.SummaryFile)
	f.sign(runner.Signer)
	f.refused("an order that is misstated", "c, is paid")
}

func TestASolverThatIsMissingOrBrokenGivesAFailureAndNoAward(t *testing.T) {
	sandboxtest.Dir(t)
	bwrap, programs := expect.Must(exec.LookPath("bwrap")), map[string]string{"install the coinor-cbc package": ""}
	programs["the solver crashed"], programs["no answer that can be read"] = expect.Must(exec.LookPath("false")), expect.Must(exec.LookPath("echo"))
	for want, program := range programs {
		path := sandboxtest.PublicDir(t)
		expect.Must(0, os.Symlink(bwrap, filepath.Join(path, "bwrap")))
		if program != "" {
			expect.Must(0, os.Symlink(program, filepath.Join(path, role.CBC)))
		}
		t.Setenv("PATH", path)
		runner := localtest.Runner(t, local.Config{})
		if o := localtest.Run(t, runner, limited("").Write(t))[0]; o.Status != award.Failed || o.Error.Code != run.RoleFailed || !strings.Contains(o.Error.Message, want) {
			t.Errorf("got %s with %v, want %q", o.Status, o.Error, want)
		}
		localtest.Publish(t, runner, localtest.Workstations())
	}
}

func TestADecisionOnLotsThatDependOnEachOtherIsJudgedAsAWhole(t *testing.T) {
	f := publish(t, limited("freight: 30"))
	for _, c := range []struct {
		awards  string
		kind    run.DecisionKind
		warning string
	}{
		{"x=a", run.Settles, ""},
		{"y=b z=b", run.Settles, ""},
		{"y=c z=c", run.Settles, ""},
		{"y=b z=c", run.Overrides, "comes to USD 310.00. It breaks the limit of at most 2 suppliers. It breaks c's condition of all or none."},
	} {
		d, err := f.decide(strings.Fields(c.awards)...)
		if err != nil || d.Kind != c.kind || len(d.Awards) != 3 || !strings.Contains(d.Warning, c.warning) {
			t.Errorf("%s: %+v, %v", c.awards, d, err)
		}
	}
}

func TestARunFromBeforeOrderTermsIsJudgedWithoutThem(t *testing.T) {
	for _, yaml := range []string{
		"suppliers: [{id: a, terms: {price: 60, minimum_order: 100}}, {id: b, terms: {price: 100}}]",
		"method: {award: per_item}\nsuppliers: [{id: a, terms: {freight: 5}, lines: [{item: x, amount: 1}, {item: y, amount: 1}]}]",
	} {
		facts := awardtest.Facts(t, yaml, nil)
		then := facts
		then.NoOrderTerms = true
		v := audit.Verified{Run: &audit.Run{Facts: run.Facts{Facts: facts}, Comparison: *expect.Must(compare.Bids(then))}}
		v.Evidence.Program, v.Attested.Program, v.Comparison.Scenarios = "an earlier release", "an earlier release", nil
		if err := v.Replay(facts, nil); err != nil || !strings.Contains(strings.Join(v.Differences, "\n"), "in a new run") {
			t.Errorf("%s: %v, with the differences %q", yaml, err, v.Differences)
		}
	}
}
