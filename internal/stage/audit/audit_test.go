package audit_test

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/host/local"
	"github.com/bidproof/bidproof/internal/host/local/localtest"
	"github.com/bidproof/bidproof/internal/record/attest"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store/folder"
	"github.com/bidproof/bidproof/internal/stage/audit"
	"github.com/bidproof/bidproof/test/expect"
)

// A fixture is a published run, and its signer.
type fixture struct {
	*testing.T
	runner *local.Runner
	path   string
}

func publish(t *testing.T, files localtest.Files) fixture {
	t.Helper()
	runner := localtest.Runner(t, local.Config{})
	return fixture{t, runner, localtest.Publish(t, runner, files).Dir}
}

func (f fixture) copy() fixture {
	to := filepath.Join(f.TempDir(), "run")
	if err := os.CopyFS(to, os.DirFS(f.path)); err != nil {
		f.Fatal(err)
	}
	f.path = to
	return f
}

func (f fixture) dir() audit.Dir {
	s := expect.Must(folder.Open(filepath.Dir(f.path)))
	f.Cleanup(func() { _ = s.Close() })
	return audit.Dir{Store: s, Key: filepath.Base(f.path)}
}

func (f fixture) trusted() []attest.PublicKey {
	return []attest.PublicKey{expect.Must(attest.PublicKeyOf(f.runner.Signer.Public()))}
}

func (f fixture) verify() (*audit.Verified, error) {
	return audit.Verify(f.Context(), f.dir(), f.trusted())
}

func (f fixture) decide(awards ...string) (*audit.Decision, error) {
	choice := audit.Choice{Awards: awards, NoAward: awards == nil, By: "The board", Reason: "So agreed"}
	return audit.Decide(f.Context(), f.dir(), f.trusted(), f.runner.Signer, choice)
}

func (f fixture) read(name string) []byte {
	return expect.Must(os.ReadFile(filepath.Join(f.path, name)))
}

// write removes the file where data is nil.
func (f fixture) write(name string, data []byte) {
	name = filepath.Join(f.path, name)
	err := os.RemoveAll(name)
	if data != nil && err == nil {
		err = os.WriteFile(name, data, 0o600)
	}
	if err != nil {
		f.Fatal(err)
	}
}

func (f fixture) files() (names []string) {
	_ = fs.WalkDir(os.DirFS(f.path), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	})
	return names
}

// sign attests the files as they now are.
func (f fixture) sign(signer attest.Signer, edits ...func(*run.Attested)) {
	var subjects []attest.Subject
	for _, name := range f.files() {
		if name != run.AttestationFile && !strings.HasPrefix(name, run.DecisionsDir) {
			subjects = append(subjects, attest.SubjectOf(name, f.read(name)))
		}
	}
	predicate := expect.Must(attest.Peek[run.Attested](f.read(run.AttestationFile))).Predicate
	for _, edit := range edits {
		edit(&predicate)
	}
	f.write(run.AttestationFile, expect.Must(attest.Sign(signer, subjects, predicate)))
}

// replace changes text throughout the files named.
func (f fixture) replace(old, to string, names ...string) {
	f.Helper()
	for _, name := range names {
		if !bytes.Contains(f.read(name), []byte(old)) {
			f.Fatalf("%s does not hold %s", name, old)
		}
		f.write(name, bytes.ReplaceAll(f.read(name), []byte(old), []byte(to)))
	}
}

func (f fixture) replay() (*audit.Verified, error) {
	v, err := f.verify()
	if err != nil {
		return nil, err
	}
	return v, local.Replay(f.Context(), f.runner.Controller.Sandbox, f.dir(), v)
}

func (f fixture) refused(what, mention string) {
	f.Helper()
	if _, err := f.verify(); err == nil || !strings.Contains(err.Error(), mention) {
		f.Errorf("%s: got %v, want an error that mentions %q", what, err, mention)
	}
}

func TestChangingRemovingOrAddingAnyFileFailsVerification(t *testing.T) {
	f := publish(t, localtest.Workstations())
	if v, err := f.verify(); err != nil || len(v.Files) != len(f.files())-1 || len(v.Files) < 9 {
		t.Fatal(v, err)
	}
	stranger := expect.Must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	for _, name := range f.files() {
		for what, tamper := range map[string]func(fixture){
			"changing": func(g fixture) { g.write(name, append(g.read(name), ' ')) },
			"removing": func(g fixture) { g.write(name, nil) },
			"adding":   func(g fixture) { g.write(name+".bak", g.read(name)) },
			"linking": func(g fixture) {
				g.write(name, nil)
				_ = os.Symlink(filepath.Join(f.path, name), filepath.Join(g.path, name))
			},
		} {
			g := f.copy()
			tamper(g)
			g.refused(what+" "+name, name)
			if name != run.AttestationFile {
				g.sign(stranger)
				g.refused(what+" "+name+" and signing again", "not signed by a trusted key")
			}
		}
	}
}

func TestEvenTheSignerCannotPublishDocumentsThatDisagree(t *testing.T) {
	f := publish(t, localtest.Workstations())
	for _, c := range []struct{ file, old, new, mention string }{
		{run.SummaryFile, `"recommended_supplier":"northstar"`, `"recommended_supplier":"harbor"`, run.SummaryFile},
		{run.SummaryFile, `"price":"105000.00"`, `"price":"155000.00"`, run.SummaryFile},
		{run.SummaryFile, `"total":"120000.00"`, `"total":"110000.00"`, run.SummaryFile},
		{run.SummaryFile, `"lots":[]`, `"lots":[{"id":"A"}]`, run.SummaryFile},
		{run.EvidenceFile, `"passed": true`, `"passed": false`, "failed"},
		{run.EvidenceFile, `"gates.checks"`, `"gates.other"`, "gates.checks is missing"},
		{run.FactsFile, `"125000"`, `"126000"`, "not those of the admitted case"},
		{"inputs/harbor.json", "45", "25", "inputs/harbor.json is not the file that was admitted"},
		{run.FactsFile, run.FactsSchema, "bidproof/facts/9", "later release"},
	} {
		g := f.copy()
		g.replace(c.old, c.new, c.file)
		g.sign(f.runner.Signer, earlier)
		g.refused(c.file, c.mention)
	}
	g := f.copy()
	g.sign(f.runner.Signer, func(a *run.Attested) { a.Status = award.NoAward })
	g.refused("another status", run.AttestationFile)
}

func TestDecisionsFormAChainThatCannotBeEdited(t *testing.T) {
	f := publish(t, localtest.Workstations())
	first, second, third := expect.Must(f.decide("northstar")), expect.Must(f.decide("harbor")), expect.Must(f.decide())
	if first.Kind != run.Accepts || second.Kind != run.Overrides || third.Kind != run.Overrides {
		t.Errorf("kinds %s, %s, %s", first.Kind, second.Kind, third.Kind)
	}
	if v := expect.Must(f.verify()); len(v.Decisions) != 3 || v.Decisions[2].Digest != third.Digest {
		t.Errorf("verified %+v", v.Decisions)
	}
	g := f.copy()
	g.write("decisions/2.json", nil)
	g.refused("a gap", "decisions/3.json")
	g.write("decisions/2.json", g.read("decisions/3.json"))
	g.write("decisions/3.json", nil)
	g.refused("a gap closed up", "decisions/2.json does not follow from decisions/1.json")

	other := fixture{t, f.runner, localtest.Publish(t, f.runner, localtest.Workstations()).Dir}
	expect.Must(other.decide("harbor"))
	other.write("decisions/1.json", f.read("decisions/1.json"))
	other.refused("another run's decision", "does not follow from attestation.json")
	if _, err := other.decide("harbor"); err == nil {
		t.Error("a run that does not verify took a decision")
	}
}

func TestAnOverrideCannotBeSignedAsAnAcceptance(t *testing.T) {
	f := publish(t, localtest.Workstations())
	expect.Must(f.decide("harbor"))
	honest := expect.Must(attest.Peek[run.Decision](f.read("decisions/1.json")))
	for what, edit := range map[string]func(*run.Decision){
		"kind":   func(d *run.Decision) { d.Kind = run.Accepts },
		"number": func(d *run.Decision) { d.Number = 2 },
		"run":    func(d *run.Decision) { d.RunID = "another" },
	} {
		d := honest.Predicate
		edit(&d)
		f.write("decisions/1.json", expect.Must(attest.Sign(f.runner.Signer, honest.Subjects, d)))
		f.refused(what, "decisions/1.json misstates")
	}
}

func TestASplitAwardIsDecidedByLot(t *testing.T) {
	f := publish(t, localtest.Files{"case.yaml": `case_id: lots
method: {award: per_item}
items: [{id: x, quantity: 1}, {id: y, quantity: 1}]
suppliers:
  - {id: a, lines: [{item: x, unit_price: 5}, {item: y, unit_price: 7}]}
  - {id: b, lines: [{item: x, unit_price: 6}, {item: y, unit_price: 7}]}
`})
	for awards, want := range map[string]string{
		"y=b":     "The board settles the review: award lot x to a, lot y to b",
		"x=b y=-": "The board overrides the recommendation: award lot x to b",
		"x=- y=a": "The board overrides the recommendation: award lot y to a",
		"x=a":     "lot y needs review too",
		"a":       "names no lot",
		"y=c":     `"c" made no bid there; the suppliers' ids are a, b`,
		"y=a y=b": "second award",
	} {
		d, err := f.copy().decide(strings.Fields(awards)...)
		if err == nil && d.Describe() != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %+v, %v; want %s", awards, d, err, want)
		}
	}
}

func TestOnlyAnAwardToABidThatComesFirstSettlesAReview(t *testing.T) {
	for suppliers, kinds := range map[string]map[string]run.DecisionKind{
		"{id: a, terms: {price: 5, delivery_days: 1}}":               {"a": run.Settles, "b": run.Settles, "c": run.Overrides},
		"{id: a, terms: {price: 4}}":                                 {"a": run.Settles, "b": run.Settles, "c": run.Overrides},
		"{id: a, terms: {price: 4, delivery_days: 1, setup_fee: 2}}": {"a": run.Settles, "b": run.Overrides},
	} {
		f := publish(t, localtest.Files{"case.yaml": "case_id: x\nrequirements: {max_delivery_days: 9}\nsuppliers: [" + suppliers +
			", {id: b, terms: {price: 5, delivery_days: 1}}, {id: c, terms: {price: 9, delivery_days: 1}}]"})
		for id, want := range kinds {
			if got := expect.Must(f.decide(id)).Kind; got != want {
				t.Errorf("with %s, an award to %s %s; want %s", suppliers, id, got, want)
			}
		}
	}
}

func TestAnAddedFolderFailsVerification(t *testing.T) {
	f := publish(t, localtest.Workstations()).copy()
	if err := os.MkdirAll(filepath.Join(f.path, "inputs", "withdrawn"), 0o700); err != nil {
		t.Fatal(err)
	}
	f.refused("an empty folder", "inputs/withdrawn/ is not part of the signed run")
}

func TestAnEditedRunIsNotLoadedForLettersOrADiff(t *testing.T) {
	f := publish(t, localtest.Workstations()).copy()
	f.replace("120000", "100000", run.ComparisonFile)
	if _, err := audit.Load(t.Context(), f.dir()); err == nil || !strings.Contains(err.Error(), "comparison.json has changed") {
		t.Error(err)
	}
}

func TestLotsInAnotherOrderAreTheSameAward(t *testing.T) {
	load := func(items string) *audit.Run {
		f := publish(t, localtest.Files{"case.yaml": "case_id: x\nmethod: {award: per_item}\nitems: [" + items +
			"]\nsuppliers: [{id: a, lines: [{item: x, unit_price: 5}, {item: y, unit_price: 7}]}]"})
		return expect.Must(audit.Load(t.Context(), f.dir()))
	}
	const x, y = "{id: x, quantity: 1}", "{id: y, quantity: 1}"
	first := load(x + "," + y)
	if d := audit.Diff(first, load(y+","+x)); d.Moved {
		t.Error(d.Why)
	}
	if d := audit.Diff(first, load(x)); !d.Moved || d.Why[0] != "The award is divided differently." {
		t.Error(d.Why)
	}
}
