package dashboard_test

import (
	"bytes"
	"net/http"
	"os"
	"path"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/bidproof/bidproof/internal/host/local/localtest"
	"github.com/bidproof/bidproof/internal/host/local/served"
	"github.com/bidproof/bidproof/internal/host/remote/hosted"
	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store"
	"github.com/bidproof/bidproof/internal/record/store/folder"
	"github.com/bidproof/bidproof/internal/record/store/s3"
	"github.com/bidproof/bidproof/internal/stage/audit"
	"github.com/bidproof/bidproof/internal/web/dashboard"
	"github.com/bidproof/bidproof/test/awstest"
)

// A harm changes the content of the keys that end in some way, or with nil removes them.
type harm map[string]func([]byte) []byte

func forged(data []byte) []byte { return bytes.ReplaceAll(data, []byte("Northstar"), []byte("Forged")) }
func cutOff(data []byte) []byte { return data[:len(data)/2] }
func removed([]byte) []byte     { return nil }

// harmed serves a harmed copy of r's store, once as a folder and once as a bucket.
func (r *rig) harmed(h harm) []*rig {
	disk, cfg := must(folder.Open(r.TempDir())), awstest.New(r.T, "reports").Config
	r.Cleanup(func() { _ = disk.Close() })
	for _, dir := range []string{"runs", "summaries", "decided"} {
		for _, key := range must(r.folder.Store.List(r.Context(), dir)) {
			data := must(os.ReadFile(r.folder.Store.Locate(key)))
			for pattern, change := range h {
				if must(path.Match(pattern, key)) {
					data = change(data)
				}
			}
			for _, into := range []store.Store{disk, s3.New(cfg, "reports")} {
				if data != nil {
					must(0, into.Create(r.Context(), key, data))
				}
			}
		}
	}
	return []*rig{
		serve(r.T, dashboard.Config{}, &served.Folder{Store: disk, Inbox: disk, Cache: noCache, Trusted: r.folder.Trusted}),
		serve(r.T, dashboard.Config{}, &hosted.Bucket{
			Target: deployment.Target{ReportsBucket: "reports"}, AWS: func(run.Tenant) aws.Config { return cfg }, Cache: noCache, Trusted: r.folder.Trusted,
		}),
	}
}

const inRun, line = "runs/*/*/", "summaries/*/*/*"

func TestNoPagePassesOnWhatWasChangedSinceItWasSigned(t *testing.T) {
	r := newRig(t, dashboard.Config{})
	id := string(localtest.Publish(t, r.runner, localtest.Workstations()).RunID)
	for name, c := range map[string]struct {
		harm
		list, page string
	}{
		"an edited line":          {harm{line: forged}, "not as they were signed: 1", ">Verified<"},
		"a damaged line":          {harm{line: cutOff}, "not as they were signed: 1", ">Verified<"},
		"a line in other spacing": {harm{line: func(data []byte) []byte { return append(data, '\n') }}, "<main id=\"main\">\n\n", ">Verified<"},
		"an edited summary":       {harm{inRun + run.SummaryFile: forged}, "", "summary.json has changed"},
		"a damaged summary":       {harm{inRun + run.SummaryFile: cutOff}, "", "summary.json has changed"},
		"no summary":              {harm{inRun + run.SummaryFile: removed}, "", "summary.json is missing"},
		"no attestation":          {harm{inRun + run.AttestationFile: removed}, ">Damaged<", "attestation.json is missing"},
		"a damaged attestation":   {harm{inRun + run.AttestationFile: cutOff}, ">Damaged<", "Not verified"},
	} {
		for _, served := range r.harmed(c.harm) {
			for page, want := range map[string]string{"/": c.list, "/queue": "", "/runs/default/" + id: c.page} {
				if body := served.get(http.StatusOK, page).body; !strings.Contains(body, want) || !strings.Contains(body, "Northstar") || strings.Contains(body, "Forged") {
					t.Errorf("%s: %s lacks %q or the true winner:\n%s", name, page, want, body)
				}
			}
		}
	}
	for _, served := range r.harmed(harm{line: forged, inRun + run.SummaryFile: forged}) {
		served.shows("/", ">Damaged<")
		served.shows("/api/tenants/-/runs", `"damaged":true`)
	}
}

func TestAFileThatWasChangedIsNotGivenOut(t *testing.T) {
	r := newRig(t, dashboard.Config{})
	files := "/api/tenants/default/runs/" + string(localtest.Publish(t, r.runner, localtest.Workstations()).RunID) + "/files/"
	for _, served := range r.harmed(harm{inRun + run.ReportFile: forged, inRun + run.WorkbookFile: cutOff, inRun + "inputs/harbor.json": cutOff}) {
		for _, name := range []string{run.ReportFile, run.WorkbookFile, "inputs/harbor.json"} {
			if body := served.get(http.StatusConflict, files+name).body; !strings.Contains(body, name+" is not as it was signed") {
				t.Error(body)
			}
		}
		served.get(http.StatusOK, files+run.MemoFile)

		request := must(http.NewRequest(http.MethodGet, served.url+files+run.ReportFile, nil))
		request.Header.Set("Sec-Fetch-Mode", "navigate")
		response := must(http.DefaultClient.Do(request))
		if response.Body.Close(); response.StatusCode != http.StatusConflict || !strings.HasPrefix(response.Header.Get("Content-Type"), "text/html") {
			t.Errorf("a browser gets %s, %v", response.Status, response.Header)
		}
	}
	r.trusted = nil // as for a report that was changed and then signed again
	if h := r.get(http.StatusOK, files+run.ReportFile).Header; h.Get("Content-Disposition") != "attachment; filename=unverified-report.html" {
		t.Errorf("a report that no trusted key signed has %v", h)
	}
}

func TestACancelledAwardStaysCancelledWhenItsDecisionIsRemoved(t *testing.T) {
	r := newRig(t, dashboard.Config{})
	id := localtest.Publish(t, r.runner, localtest.Workstations()).RunID
	for _, choice := range []audit.Choice{{Awards: []string{"northstar"}}, {NoAward: true}} {
		choice.By, choice.Reason = "Board", "So agreed"
		must(audit.Decide(t.Context(), audit.Dir{Store: r.folder.Store, Key: run.DefaultTenant.RunDir(id)}, r.trusted, r.runner.Signer, choice))
	}
	for _, h := range []harm{{inRun + "decisions/2.json": removed}, {inRun + "decisions/*": removed}, {inRun + "decisions/2.json": cutOff}} {
		for _, served := range r.harmed(h) {
			served.shows("/", "No award", ">Damaged<")
			served.shows("/api/tenants/-/totals", `"awards":0`)
			served.shows("/runs/default/"+string(id), "Not verified", "the store&#39;s copy", `<p class="figure">No award`)
		}
	}
	for _, served := range r.harmed(nil) {
		served.shows("/api/tenants/-/runs", `"decision":"overrides","model_tokens":0}]}`)
	}
}
