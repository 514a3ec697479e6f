package dashboard_test

import (
	"bytes"
	"context"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/host/local/localtest"
	"github.com/bidproof/bidproof/internal/host/remote/hosted"
	"github.com/bidproof/bidproof/internal/record/attest"
	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store"
	"github.com/bidproof/bidproof/internal/stage/audit"
	"github.com/bidproof/bidproof/internal/web/api"
	"github.com/bidproof/bidproof/internal/web/bearer"
	"github.com/bidproof/bidproof/internal/web/dashboard"
	"github.com/bidproof/bidproof/internal/web/index"
	"github.com/bidproof/bidproof/test/awstest"
)

const form, settle = "application/x-www-form-urlencoded", `{"awards": ["alder"], "reason": "By lot"`

func TestARunGoesFromUploadToDecisionThroughTheAPI(t *testing.T) {
	r := newRig(t, dashboard.Config{})
	r.shows("/runs", "No runs yet")
	r.shows("/api/tenants/-/totals", `"runs":0`)
	chairs := r.upload("default", "case.yaml", tie())[0]
	r.shows(route(chairs), `"verified":true`, `"codes":["tie"`, `"inputs/bids/alder.json"`)
	r.shows("/api/tenants/-/runs?status=needs_review&decided=false", string(chairs.ID))

	r.send(http.StatusBadRequest, http.MethodPost, route(chairs)+"/decisions", "", settle+"}")
	r.send(http.StatusCreated, http.MethodPost, route(chairs)+"/decisions", "", settle+`, "by": "Board"}`)
	r.shows("/api/tenants/-/runs?status=needs_review&decided=false", `"runs":[]`)
	r.shows("/api/tenants/default/totals", `"currency":"EUR"`, `"awarded":"9600.00"`, `"saved":"400.00"`)
	r.shows("/api/tenants/default/totals.csv", ",awarded,awards_with_baseline,baseline,", ",EUR,1,9600.00,1,10000.00,400.00")
	r.shows("/api/tenants/default/suppliers", `"not_chosen":1`)
	r.shows(route(chairs), `"by":"Board"`, `"verified":true`)
	for file, column := range map[string]int{"runs.csv": 7, "suppliers.csv": 0} {
		if rows := must(csv.NewReader(strings.NewReader(r.get(http.StatusOK, "/api/tenants/-/"+file).body)).ReadAll()); rows[1][column] != "'"+hostile {
			t.Errorf("%s has %q", file, rows[1])
		}
	}
}

func TestARunsPageShowsItsLeaderAndHowToAnswerItsQuestion(t *testing.T) {
	r := newRig(t, dashboard.Config{})
	id := string(r.upload("default", "case.yaml", localtest.Files{"case.yaml": `
case_id: fee
suppliers: [{id: a, name: <b>Ash, terms: {price: 900, setup_fee: 200}}, {id: b, terms: {price: 1000}}]`})[0].ID)
	r.shows("/runs/default/"+id, "Leads, if everything stands as read", "&lt;b&gt;Ash", "setup_fee: 200", "Leads as read")
	r.shows("/runs/default/"+id+"/questions", "&lt;b&gt;Ash stays first", "add:AMOUNT")
}

func TestAMalformedFilterNeverPassesForNoFilter(t *testing.T) {
	r := newRig(t, dashboard.Config{})
	for _, path := range []string{"/?q=100%", "/api/tenants/-/runs.csv?supplier=Oak;Elm", "/totals?from=2026-03-01;to=2026-03-31"} {
		r.get(http.StatusBadRequest, path)
	}
	r.get(http.StatusOK, "/?q=100%25%3B")
}

func TestThePagesFollowTheLastDecision(t *testing.T) {
	r := newRig(t, dashboard.Config{})
	lots := r.upload("default", "case.yaml", localtest.Files{"case.yaml": `
case_id: lots
method: {award: per_lot}
items: [{id: a, quantity: 1, lot: A}, {id: b, quantity: 1, lot: B}]
suppliers:
  - {id: oak, lines: [{item: a, unit_price: 10}, {item: b, unit_price: 10}]}
  - {id: elm, lines: [{item: a, unit_price: 11}, {item: b, unit_price: 11}]}
`})[0]
	page := "/runs/default/" + string(lots.ID)
	r.shows(page, `"A=oak" selected`, `"B=oak" selected`)
	r.send(http.StatusSeeOther, http.MethodPost, page+"/decide", form, "award=A%3Delm&award=B%3D-&by=Board&reason=Capacity")
	r.shows(page, `"A=elm" selected`, `"A=oak">`, `"B=-" selected`, `"B=oak">`, "signed before this decision")
	r.send(http.StatusCreated, http.MethodPost, route(lots)+"/decisions", "", `{"no_award": true, "by": "Board", "reason": "Withdrawn"}`)
	r.shows("/", "No award")
	r.shows("/api/tenants/-/totals", `"decided":1`, `"awards":0`)
}

func TestBadUploadsAreRefusedOrKeptWithTheirCause(t *testing.T) {
	r := newRig(t, dashboard.Config{})
	const table = "case,supplier,price\nA,Oak,5\nB,Elm,6\n"
	for _, files := range []localtest.Files{{}, {"bids.csv": table, "late.json": "{}"}, {"bids.csv": table, "../x": "{}"}} {
		r.post(http.StatusBadRequest, "default", "bids.csv", files)
	}
	if runs := r.upload("default", "bids.csv", localtest.Files{"bids.csv": table}); len(runs) != 2 {
		t.Errorf("two contracts gave %d runs", len(runs))
	}
	shared := localtest.Files{"case.yaml": "case_id: x\nsuppliers: [{id: a, source: a/bid.json}, {id: b, source: b/bid.json}]", "bid.json": `{"terms": {"price": 1}}`}
	invalid := r.upload("default", "case.yaml", shared)[0]
	if invalid.Status != award.Invalid {
		t.Fatalf("one file stood for two suppliers: %+v", invalid)
	}
	r.shows("/?status=invalid", "b/bid.json does not exist")
	r.shows("/runs/default/"+string(invalid.ID), "b/bid.json does not exist")
	r.send(http.StatusConflict, http.MethodPost, route(invalid)+"/decisions", "", settle+`, "by": "Board"}`)
	r.get(http.StatusNotFound, "/api/tenants/default/batches/"+string(run.NewID()))
	r.send(http.StatusNotImplemented, http.MethodPost, "/api/tenants/default/uploads", "", "{}")
}

func TestOnlyTheReportIsShownAsAPage(t *testing.T) {
	r := newRig(t, dashboard.Config{})
	files := route(r.upload("default", "case.yaml", localtest.Files{
		"case.yaml": "case_id: x\nsuppliers: [{id: a, source: report.html}]", "report.html": "<script>alert(1)</script>",
	})[0]) + "/files/"
	if h := r.get(http.StatusOK, files+"inputs/report.html").Header; h.Get("Content-Disposition") != "attachment; filename=report.html" ||
		h.Get("Content-Type") != "application/octet-stream" || h.Get("X-Content-Type-Options") != "nosniff" {
		t.Errorf("a supplier's file has %v", h)
	}
	for path, scripts := range map[string]string{"/": "script-src 'self';", files + "report.html": ""} {
		if policy := r.get(http.StatusOK, path).Header.Get("Content-Security-Policy"); !strings.HasPrefix(policy, "default-src 'none'") || regexp.MustCompile(`script[^;]*;`).FindString(policy) != scripts {
			t.Errorf("%s has policy %q", path, policy)
		}
	}
	r.get(http.StatusNotFound, files+"..%2F..%2F..%2Fsummaries")
}

func TestARunThatDoesNotVerifySaysSoAndCannotBeDecided(t *testing.T) {
	r := newRig(t, dashboard.Config{})
	chairs := r.upload("default", "case.yaml", tie())[0]
	memo := filepath.Join(r.runner.Store.Locate(chairs.Tenant.RunDir(chairs.ID)), run.MemoFile)
	must(0, os.Remove(memo))
	must(0, os.WriteFile(memo, []byte("Birch wins."), 0o666))
	r.shows("/runs/default/"+string(chairs.ID), "Not verified", "recommendation.md has changed")
	r.send(http.StatusConflict, http.MethodPost, route(chairs)+"/decisions", "", settle+`, "by": "Board"}`)
	r.trusted = nil
	r.shows(route(chairs), `"verified":false`, "attestation.json: ")
}

func TestOtherSitesAreRefused(t *testing.T) {
	r := newRig(t, dashboard.Config{Hosts: []string{"bids.example.com"}})
	for host, want := range map[string]int{"localhost:1": 200, "[::1]:1": 200, "Bids.example.com": 200, "other.example": 421, "localhost.example": 421} {
		r.header = http.Header{"Host": {host}}
		r.get(want, "/")
	}
	for _, r.header = range []http.Header{{"Origin": {"http://other.example"}}, {"Sec-Fetch-Site": {"cross-site"}}, {"Sec-Fetch-Site": {"same-site"}}} {
		r.post(http.StatusForbidden, "default", "case.yaml", tie())
		r.send(http.StatusForbidden, http.MethodPost, "/upload", form, "")
	}
}

func TestOnlyLoopbackIsServedWithoutTokens(t *testing.T) {
	for address, open := range map[string]bool{"127.0.0.1:0": true, "[::1]:0": true, ":8080": false, "0.0.0.0:0": false, "192.0.2.1:0": false} {
		_, without := dashboard.Config{}.CheckAddress(address)
		_, with := dashboard.Config{Tokens: "file"}.CheckAddress(address)
		if (without == nil) != open || with != nil {
			t.Errorf("%s: without tokens %v, with them %v", address, without, with)
		}
	}
}

func TestATokenOpensOnlyItsOwnTenant(t *testing.T) {
	file := filepath.Join(t.TempDir(), "tokens.jsonl")
	board := must(bearer.Add(file, bearer.Grant{Name: "Board", Tenant: "acme", MayDecide: true}))
	reader := must(bearer.Add(file, bearer.Grant{Name: "Reader", Tenant: "acme"}))
	rival := must(bearer.Add(file, bearer.Grant{Name: "Rival", Tenant: "acme-two", MayDecide: true}))
	if strings.Contains(string(must(os.ReadFile(file))), board) {
		t.Error("the file holds a token")
	}
	r := newRig(t, dashboard.Config{Tokens: file})
	as := func(token string) { r.header = http.Header{"Authorization": {"Bearer " + token}} }
	signIn := func(token string) {
		r.header = http.Header{}
		answer := r.send(http.StatusSeeOther, http.MethodPost, "/signin", form, url.Values{"token": {token}, "next": {"//other.example"}}.Encode())
		cookie := answer.Cookies()[0]
		if !cookie.HttpOnly || answer.Header.Get("Location") != "/" {
			t.Errorf("signing in gave %v", answer.Header)
		}
		r.header.Set("Cookie", cookie.Name+"="+cookie.Value)
	}
	r.get(http.StatusSeeOther, "/")
	r.shows("/signin", "Token")
	r.send(http.StatusUnauthorized, http.MethodPost, "/signin", form, "token=wrong")
	for _, wrong := range []string{"", "wrong", bearer.Digest(board)} {
		as(wrong)
		r.get(http.StatusUnauthorized, "/api/tenants/acme/runs")
	}
	as(reader)
	chairs := r.upload("acme", "case.yaml", tie())[0]
	r.send(http.StatusForbidden, http.MethodPost, route(chairs)+"/decisions", "", settle+"}")
	r.send(http.StatusForbidden, http.MethodPost, "/api/tenants/acme/declarations", "", `{"supplier": "Birch"}`)

	for _, become := range []func(string){as, signIn} {
		become(rival)
		id := string(chairs.ID)
		for _, path := range []string{
			route(chairs), route(chairs) + "/files/report.html", "/api/tenants/acme/runs", "/api/tenants/acme/runs.csv", "/api/tenants/acme/totals",
			"/api/tenants/acme/batches/" + id, "/api/tenants/acme-two/runs/" + id, "/runs/acme/" + id, "/?tenant=acme", "/queue?tenant=acme",
		} {
			r.get(http.StatusNotFound, path)
		}
		r.send(http.StatusNotFound, http.MethodPost, route(chairs)+"/decisions", "", settle+"}")
		r.post(http.StatusNotFound, "acme", "case.yaml", tie())
		r.shows("/api/tenants/-/runs", `"runs":[]`)
	}
	signIn(board)
	r.send(http.StatusBadRequest, http.MethodPost, route(chairs)+"/decisions", "", settle+`, "by": "Someone else"}`)
	r.send(http.StatusCreated, http.MethodPost, route(chairs)+"/decisions", "", settle+"}")
	r.shows(route(chairs), `"by":"Board"`)
	r.send(http.StatusSeeOther, http.MethodPost, "/signout", form, "")
	r.get(http.StatusUnauthorized, route(chairs))
	page := "/runs/acme/" + string(chairs.ID)
	if body := r.send(http.StatusUnauthorized, http.MethodPost, page+"/decide", form, "").body; !strings.Contains(body, `action="`+page+`/decide"`) {
		t.Errorf("a form sent after signing out does not lead back to its run:\n%s", body)
	}

	signIn(board)
	must(0, os.WriteFile(file, nil, 0o600))
	r.get(http.StatusUnauthorized, route(chairs))
}

func TestAnAnswerThroughTheAPIReplacesItsRun(t *testing.T) {
	r := newRig(t, dashboard.Config{})
	tied := r.upload("default", "case.yaml", tie())[0]
	question := regexp.MustCompile(`"questions":\[\{"id":"(\w+)"`).FindStringSubmatch(r.get(http.StatusOK, route(tied)).body)[1]
	reply := `{"answers": [{"question": "` + question + `", "answer": "set:birch"}]`
	r.send(http.StatusBadRequest, http.MethodPost, route(tied)+"/answers", "", reply+`}`)
	batch := regexp.MustCompile(`"batch_id":"(\w+)"`).FindStringSubmatch(r.send(http.StatusAccepted, http.MethodPost, route(tied)+"/answers", "", reply+`, "by": "Board"}`).body)[1]
	r.shows("/api/tenants/default/batches/"+batch, `"done":true`, `"status":"recommended"`)
	r.shows("/queue?status=needs_review", "Nothing is waiting")
	r.send(http.StatusConflict, http.MethodPost, route(tied)+"/answers", "", reply+`, "by": "Board"}`)
}

func TestAMendedCaseLeavesTheQueueAndCountsOnce(t *testing.T) {
	r, files := newRig(t, dashboard.Config{}), tie()
	tied := r.upload("default", "case.yaml", files)[0]
	files["alder.json"] = `{"terms": {"price": 9500}}`
	mended := r.upload("default", "case.yaml", files)[0]
	latest := r.upload("default", "case.yaml", files)[0]
	r.shows("/queue?status=needs_review", "Nothing is waiting", "the superseded runs")
	r.shows("/?superseded=true", string(tied.ID), string(mended.ID), "Superseded")
	r.shows("/runs/default/"+string(tied.ID), "This case was run again", string(mended.ID))
	r.shows("/totals", ">9,500.00<", "in 3 runs", "repeats: 2", "totals.csv?per=case")
	r.shows("/totals?per=run", ">19,000.00<", "totals.csv?per=run")
	r.shows("/api/tenants/-/totals", `"awarded":"19000.00"`)

	r.shows("/runs/default/"+string(tied.ID), "cannot be decided")
	r.send(http.StatusConflict, http.MethodPost, route(tied)+"/decisions", "", settle+`, "by": "Board"}`)
	r.send(http.StatusConflict, http.MethodPost, "/runs/default/"+string(tied.ID)+"/decide", "application/x-www-form-urlencoded", "award=alder&by=Board&reason=Tied&seen=0")

	r.send(http.StatusCreated, http.MethodPost, route(latest)+"/decisions", "", `{"awards": ["birch"], "reason": "Sooner", "by": "Board"}`)
	after := r.upload("default", "case.yaml", files)[0]
	r.shows("/totals", ">9,600.00<")
	r.shows("/runs/default/"+string(after.ID), "An earlier run of this case is decided")
}

func TestADecisionThatItsAuthorHasNotSeenIsNotOverridden(t *testing.T) {
	r := newRig(t, dashboard.Config{})
	chairs := r.upload("default", "case.yaml", tie())[0]
	page := "/runs/default/" + string(chairs.ID)
	r.shows("/queue", `name="seen" value="0"`)
	r.send(http.StatusSeeOther, http.MethodPost, page+"/decide", form, "seen=0&award=alder&by=Board&reason=Lot")
	refused := r.send(http.StatusConflict, http.MethodPost, page+"/decide", form, "seen=0&award=birch&by=Clerk&reason=Nearer").body
	if !strings.Contains(refused, ">Nearer</textarea>") || !strings.Contains(refused, `name="seen" value="1"`) {
		t.Errorf("the form does not come back ready to send:\n%s", refused)
	}
	r.shows(route(chairs), `"decisions":1`)

	// The next one comes while this one is being signed.
	r.folder.Signer = func() (attest.Signer, error) {
		dir := audit.Dir{Store: r.folder.Store, Key: chairs.Tenant.RunDir(chairs.ID)}
		_, err := audit.Decide(t.Context(), dir, r.trusted, r.runner.Signer, audit.Choice{NoAward: true, By: "Board", Reason: "Withdrawn"})
		return r.runner.Signer, err
	}
	r.send(http.StatusConflict, http.MethodPost, page+"/decide", form, "seen=1&award=birch&by=Clerk&reason=Nearer")
	r.shows(route(chairs), `"decisions":2`)
}

func TestAFilterThatCannotBeUsedComesBackInItsForm(t *testing.T) {
	r := newRig(t, dashboard.Config{})
	for page, kept := range map[string]string{
		"/?from=2026-03-02&to=2026-03-01":       `value="2026-03-02"`,
		"/totals?from=2026-03-02&to=2026-03-01": `value="2026-03-02"`,
		"/suppliers?q=oak&limit=0":              `value="oak"`,
		"/queue?status=lost":                    "<h1>Queue",
	} {
		if body := r.get(http.StatusBadRequest, page).body; !strings.Contains(body, kept) || !strings.Contains(body, `role="alert"`) {
			t.Errorf("%s gives\n%s", page, body)
		}
	}
}

func TestOverABucketOnlyAnUploadJustSentIsWaitedFor(t *testing.T) {
	cfg := awstest.New(t, "reports").Config
	bucket := &hosted.Bucket{Target: deployment.Target{ReportsBucket: "reports"}, AWS: func(run.Tenant) aws.Config { return cfg }, Cache: noCache}
	r := serve(t, dashboard.Config{}, bucket)
	page := "/batches/default/" + string(run.NewID())
	r.shows(fmt.Sprint(page, "?sent=", time.Now().Unix()), "Waiting to start", `http-equiv="refresh"`)
	r.get(http.StatusNotFound, fmt.Sprint(page, "?sent=", time.Now().Add(-time.Hour).Unix()))
	r.get(http.StatusNotFound, page)
	if body := r.get(http.StatusOK, "/upload").body; !strings.Contains(body, "can only read") || strings.Contains(body, "<form") {
		t.Errorf("a server that can only read offers\n%s", body)
	}
}

func TestARunOfAnotherReleaseShowsHowThisOneDiffers(t *testing.T) {
	r := newRig(t, dashboard.Config{})
	// publishedAs stands for a release that wrote other text in a run's results.
	publishedAs := func(old, other string) string {
		id := localtest.Publish(t, r.runner, localtest.Workstations()).RunID
		dir := r.runner.Store.Locate(run.DefaultTenant.RunDir(id))
		read := func(name string) []byte { return must(os.ReadFile(filepath.Join(dir, name))) }
		write := func(name string, data []byte) {
			must(0, os.Remove(filepath.Join(dir, name)))
			must(0, os.WriteFile(filepath.Join(dir, name), data, 0o666))
		}
		statement := must(attest.Peek[run.Attested](read(run.AttestationFile)))
		statement.Predicate.Program = "an earlier release"
		for i, subject := range statement.Subjects {
			if subject.Name == run.ComparisonFile || subject.Name == run.SummaryFile {
				write(subject.Name, bytes.ReplaceAll(read(subject.Name), []byte(old), []byte(other)))
				statement.Subjects[i] = attest.SubjectOf(subject.Name, read(subject.Name))
			}
		}
		write(run.AttestationFile, must(attest.Sign(r.runner.Signer, statement.Subjects, statement.Predicate)))
		return string(id)
	}
	for _, c := range []struct{ old, other, page, answer string }{
		{"late_delivery", "late_bid", "has late_bid, but the facts give late_delivery", `"differences":["`},
		{"105000.00", "104000.00", "Intact, but not reproduced", `"not_reproduced":true`},
	} {
		id := publishedAs(c.old, c.other)
		r.shows("/api/tenants/default/runs/"+id, c.answer)
		r.shows("/runs/default/"+id, c.page)
	}
}

// full is a store whose disk has no room.
type full struct{ index.Store }

func (full) Create(_ context.Context, key string, _ []byte) error {
	return &fs.PathError{Op: "write", Path: "/srv/" + key, Err: syscall.ENOSPC}
}

func (f full) Commit(ctx context.Context, dir string, _ []store.File) error {
	return f.Create(ctx, dir, nil)
}

// mendable is a store that cannot list a run until it is mended.
type mendable struct {
	index.Store
	mended atomic.Bool
}

func (m *mendable) Create(ctx context.Context, key string, data []byte) error {
	if strings.HasPrefix(key, "summaries/") && !m.mended.Load() {
		return syscall.ENOSPC
	}
	return m.Store.Create(ctx, key, data)
}

func TestAFullDiskIsReportedWithoutTheServersPaths(t *testing.T) {
	r := newRig(t, dashboard.Config{})
	id := localtest.Publish(t, r.runner, localtest.Workstations()).RunID
	r.folder.Store = full{r.folder.Store}
	r.runner.Store = r.folder.Store
	decision := r.send(http.StatusInsufficientStorage, http.MethodPost, "/runs/default/"+string(id)+"/decide", form, "award=harbor&by=Board&reason=Price").body
	var b api.Batch
	must(0, json.Unmarshal([]byte(r.post(http.StatusAccepted, "default", "case.yaml", tie()).body), &b))
	r.folder.Close() // it waits for the batch
	upload := r.get(http.StatusInternalServerError, "/batches/default/"+string(b.ID)).body
	if !strings.Contains(decision, ">Price</textarea>") || !strings.Contains(upload, "could not be stored") || strings.Contains(decision+upload, "/srv/") {
		t.Errorf("%s\n%s", decision, upload)
	}
	r.shows("/queue", "rfp-001")
}

func TestAnUploadThatTheDiskCutShortIsFinishedWhenSentAgain(t *testing.T) {
	var b api.Batch
	r := newRig(t, dashboard.Config{})
	disk := &mendable{Store: r.folder.Store}
	r.runner.Store = disk
	table := localtest.Files{"bids.csv": "case,supplier,price\nA,Oak,5\nB,Elm,6\n"}
	must(0, json.Unmarshal([]byte(r.post(http.StatusAccepted, "default", "bids.csv", table).body), &b))
	for p, err := (api.Progress{Running: true}), error(nil); p.Running && err == nil; time.Sleep(10 * time.Millisecond) {
		p, err = r.folder.Progress(t.Context(), run.DefaultTenant, b.ID)
	}
	disk.mended.Store(true)
	if runs := r.upload("default", "bids.csv", table); len(runs) != 2 || runs[0].Batch != b.ID {
		t.Errorf("sent again, the upload gave %+v", runs)
	}
	r.shows("/api/tenants/-/totals", `"runs":2`)
}

func TestARunCopiedUnderAnotherIDIsNeitherShownNorDecided(t *testing.T) {
	r, other := newRig(t, dashboard.Config{}), run.NewID()
	dir := func(id run.ID) string { return r.runner.Store.Locate(run.DefaultTenant.RunDir(id)) }
	must(0, os.CopyFS(dir(other), os.DirFS(dir(localtest.Publish(t, r.runner, localtest.Workstations()).RunID))))
	r.get(http.StatusConflict, "/api/tenants/default/runs/"+string(other))
	r.send(http.StatusConflict, http.MethodPost, "/api/tenants/default/runs/"+string(other)+"/decisions", "", `{"no_award": true, "by": "Board", "reason": "r"}`)
}

func TestAServerOfOneTenantTakesNoOtherTenantsToken(t *testing.T) {
	file := filepath.Join(t.TempDir(), "tokens.jsonl")
	r := newRig(t, dashboard.Config{Tokens: file, Tenant: "acme"})
	for tenant, want := range map[run.Tenant]int{"acme": http.StatusOK, "other": http.StatusUnauthorized} {
		r.header.Set("Authorization", "Bearer "+must(bearer.Add(file, bearer.Grant{Name: "Board", Tenant: tenant})))
		r.get(want, "/api/tenants/-/runs")
	}
}
