package local_test

import (
	"encoding/json"
	"errors"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/explain/model/modeltest"
	"github.com/bidproof/bidproof/internal/host/local"
	"github.com/bidproof/bidproof/internal/host/local/localtest"
	"github.com/bidproof/bidproof/internal/record/evidence"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/test/expect"
)

func read(t *testing.T, o local.Outcome, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(o.Dir, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// failed demands a failure that kept its evidence and published nothing.
func failed(t *testing.T, r *local.Runner, o local.Outcome, code run.ErrorCode) (e run.Evidence) {
	t.Helper()
	if o.Status != award.Failed || o.Error.Code != code || o.Winner != nil {
		t.Fatalf("status %s, error %+v; want a failure with code %s", o.Status, o.Error, code)
	}
	if published, err := r.Store.List(t.Context(), "runs"); err != nil || published != nil {
		t.Errorf("published %v, %v", published, err)
	}
	if err := json.Unmarshal([]byte(read(t, o, run.EvidenceFile)), &e); err != nil {
		t.Fatal(err)
	}
	return e
}

func withModel(t *testing.T, handler http.Handler) *local.Runner {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return localtest.Runner(t, local.Config{Model: "openai:scripted", ModelURL: server.URL})
}

func TestTheStatementsThatAModelChoseArePublished(t *testing.T) {
	r := withModel(t, modeltest.OpenAI(nil))
	o := localtest.Publish(t, r, localtest.Workstations())
	if o.Explanation.By != evidence.ByModel || o.ModelTokens == 0 {
		t.Errorf("by %s, %d tokens", o.Explanation.By, o.ModelTokens)
	}
	expect.InOrder(t, read(t, o, run.MemoFile), "## Analysis", "### Outcome", "### Risks", "Sources: northstar.json", "openai:scripted chose and ordered")
	// No wording is recorded with the answer, so a later release has none to disagree with.
	if strings.Contains(read(t, o, run.EvidenceFile), "Award to") {
		t.Error("the evidence holds a statement's words")
	}
}

func TestARejectedExplanationIsKeptOnlyInTheEvidence(t *testing.T) {
	o := localtest.Publish(t, withModel(t, modeltest.OpenAI(func(c modeltest.Conversation) modeltest.Reply {
		if c.Evidence == nil {
			return modeltest.ReadEvidence()
		}
		return modeltest.Submit(evidence.Answer{RecommendedSupplier: new("harbor"), Text: "Harbor is a bargain."})
	})), localtest.Workstations())
	flagged := slices.ContainsFunc(o.Flags, func(f award.Finding) bool { return f.Code == award.ExplanationRejected })
	if *o.Winner != "northstar" || o.Explanation.By != evidence.ByTemplate || !flagged {
		t.Errorf("result %+v", o.Result)
	}
	if strings.Contains(read(t, o, run.MemoFile), "bargain") || !strings.Contains(read(t, o, run.EvidenceFile), "bargain") {
		t.Error("the rejected text is not in the evidence alone")
	}
}

func TestAKeyThatAModelEchoesIsNeverWritten(t *testing.T) {
	const key = "the-models-own-key"
	t.Setenv(local.ModelKeyVariable, key)
	r := withModel(t, modeltest.OpenAI(func(c modeltest.Conversation) modeltest.Reply {
		if c.Evidence == nil {
			return modeltest.ReadEvidence()
		}
		answer := modeltest.Answer(c.Evidence)
		answer.Text = "Signed, " + key + "."
		return modeltest.Submit(answer)
	}))
	o := localtest.Run(t, r, localtest.Workstations().Write(t))[0]
	failed(t, r, o, run.CheckFailed)
	if err := r.Controller.Secrets.ScanFS(os.DirFS(r.Store.Locate(""))); err != nil || !strings.Contains(o.Error.Message, string(evidence.SecretsOutgoing)) {
		t.Errorf("%v; cause %v", err, o.Error)
	}
}

func demo(t *testing.T) *local.Demo {
	t.Helper()
	d, err := local.StartDemo()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = d.Close() })
	return d
}

func TestASupplierThatTheAPILeavesOutCannotWin(t *testing.T) {
	files := localtest.Workstations()
	files["case.yaml"] += "  - {id: stranger, terms: {price: 100000, delivery_days: 5}}\n"
	o := localtest.Publish(t, localtest.Runner(t, local.Config{Supplier: demo(t).Supplier}), files)
	i := slices.IndexFunc(o.Suppliers, func(s award.Standing) bool { return s.ID == "stranger" })
	if *o.Winner != "northstar" || o.Suppliers[i].Failures[0].Code != award.Unavailable {
		t.Errorf("result %+v", o.Result)
	}
}

func TestARunThatTheAPIRefusesFailsWithItsEvidence(t *testing.T) {
	api := demo(t).Supplier
	api.KeyFile = api.AuditKeyFile
	r := localtest.Runner(t, local.Config{Supplier: api})
	e := failed(t, r, localtest.Run(t, r, localtest.Workstations().Write(t))[0], run.SupplierAPIError)
	if len(e.Processes) != 2 || len(e.Calls) != 1 || e.Calls[0].Status != http.StatusUnauthorized {
		t.Errorf("evidence of %d processes and calls %v", len(e.Processes), e.Calls)
	}
}

func TestAFileThatTheCaseForgotIsFlagged(t *testing.T) {
	files := localtest.Workstations()
	for _, name := range []string{"late/pine.pdf", "README.md", ".DS_Store", "~$a.xlsx", "next/case.yaml", "next/oak.json", "out/sources/default/x",
		"bids/default/elm.pdf", "a/b/c/fir.pdf", "a/b/c/deep/ash.pdf", "late/Case.json"} {
		files[name] = "x"
	}
	o := localtest.Publish(t, localtest.Runner(t, local.Config{}), files)
	if got := o.Claim.Facts.Unlisted; !slices.Equal(got, []string{"a/b/c/deep/", "a/b/c/fir.pdf", "bids/default/elm.pdf", "late/Case.json", "late/pine.pdf"}) {
		t.Errorf("unlisted: %q", got)
	}
}

func TestACaseUnderAnotherNameIsUsedOrRefusedBeforeAnyPriceIsStored(t *testing.T) {
	const rules = `case_id: c
currency: USD
method: {type: weighted, envelopes: 2, price: {weight: 50}, criteria: [{id: q, weight: 50, max: 10, min_score: 5}]}
suppliers: [{id: ash, source: ash.json, scores: {q: 8}}, {id: oak, source: oak.json, scores: {q: 2}}]
`
	for names, refusal := range map[string]string{
		"Case.yaml": "", "CASE.YML": "", "case (1).yaml": "",
		"tender.yaml": "tender.yaml seems to hold a case", "case.yaml.txt": "case.yaml.txt seems", "case": "case seems", "rules/Case.yaml": "rules/Case.yaml seems",
		"case.yaml|case (1).yaml": "keep one",
	} {
		files := localtest.Files{"ash.json": `{"terms": {"price": 7171717}}`, "oak.json": `{"terms": {"price": 6393939}}`}
		for name := range strings.SplitSeq(names, "|") {
			files[name] = rules
		}
		r := localtest.Runner(t, local.Config{})
		o := localtest.Run(t, r, files.Write(t))[0]
		if refusal == "" && o.Status != award.TechnicalRanked || refusal != "" && (o.Status != award.Invalid || !strings.Contains(o.Error.Message, refusal)) {
			t.Errorf("%s: status %s, cause %v", names, o.Status, o.Error)
		}
		stored := os.DirFS(r.Store.Locate(""))
		_ = fs.WalkDir(stored, ".", func(name string, _ fs.DirEntry, _ error) error {
			if data, _ := fs.ReadFile(stored, name); strings.Contains(string(data), "6393939") {
				t.Errorf("%s: a price is in %s", names, name)
			}
			return nil
		})
	}
}

func TestAnInputThatHoldsAKeyIsNeverStored(t *testing.T) {
	const key = "the-models-own-key"
	t.Setenv(local.ModelKeyVariable, key)
	r := withModel(t, modeltest.OpenAI(nil))
	for name, content := range map[string]string{"case.yaml": localtest.Workstations()["case.yaml"] + "# " + key, "harbor.json": `{"notes": "` + key + `"}`} {
		files := localtest.Workstations()
		files[name] = content
		o := localtest.Run(t, r, files.Write(t))[0]
		if err := r.Controller.Secrets.ScanFS(os.DirFS(r.Store.Locate(""))); err != nil || o.Status != award.Invalid || !strings.Contains(o.Error.Message, name) {
			t.Errorf("%s: %v; status %s, cause %v", name, err, o.Status, o.Error)
		}
	}
}

func TestResumingNeverPublishesADamagedRunAgain(t *testing.T) {
	r := localtest.Runner(t, local.Config{Resume: true})
	summary := filepath.Join(localtest.Publish(t, r, localtest.Workstations()).Dir, run.SummaryFile)
	if err := errors.Join(os.Remove(summary), os.WriteFile(summary, []byte("{"), 0o600)); err != nil {
		t.Fatal(err)
	}
	if o := localtest.Run(t, r, localtest.Workstations().Write(t))[0]; o.Published() || !strings.Contains(o.Error.Message, summary) {
		t.Errorf("result %+v", o.Result)
	}
}
