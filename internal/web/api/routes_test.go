package api_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/bidproof/bidproof/internal/host/local"
	"github.com/bidproof/bidproof/internal/host/local/localtest"
	"github.com/bidproof/bidproof/internal/host/remote/hosted"
	"github.com/bidproof/bidproof/internal/record/attest"
	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store/s3"
	"github.com/bidproof/bidproof/internal/report/buyer"
	"github.com/bidproof/bidproof/internal/sandbox/sandboxtest"
	"github.com/bidproof/bidproof/internal/stage/audit"
	"github.com/bidproof/bidproof/internal/web/api"
	"github.com/bidproof/bidproof/internal/web/api/apitest"
	"github.com/bidproof/bidproof/internal/web/index"
	"github.com/bidproof/bidproof/internal/web/purchase"
	"github.com/bidproof/bidproof/test/awstest"
)

// A rig serves the routes over an S3 server, and holds each answer against the description.
type rig struct {
	*testing.T
	aws       aws.Config
	bucket    *hosted.Bucket
	routes    http.Handler
	described *apitest.Description
	caller    api.Caller
}

func newRig(t *testing.T) *rig {
	r := &rig{T: t, aws: awstest.New(t, "inbox", "work", "reports").Config, described: apitest.Load(t)}
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	r.caller = api.Caller{Tenant: run.DefaultTenant, MayDecide: true}
	r.bucket = &hosted.Bucket{
		Target: deployment.Target{InboxBucket: "inbox", WorkBucket: "work", ReportsBucket: "reports"},
		AWS:    func(run.Tenant) aws.Config { return r.aws },
		Cache:  func(run.Tenant) index.Cache { return nil },
	}
	service, viewer := &api.Service{Backend: r.bucket, Handover: api.Handover{Buyers: buyer.Local{}, Pack: r.bucket.Pack}, Log: slog.New(slog.NewTextHandler(t.Output(), nil))}, &local.Viewer{RoleDir: sandboxtest.Dir(t)}
	t.Cleanup(viewer.Close)
	service.Viewer.Show, r.routes = viewer.Show, service.Handler()
	return r
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

// publish puts real runs in the reports bucket.
func (r *rig) publish(cases ...localtest.Files) (ids []run.ID) {
	runner := localtest.Runner(r, local.Config{})
	runner.Store = s3.New(r.aws, "reports")
	key, err := attest.PublicKeyOf(runner.Signer.Public())
	r.must(err)
	r.bucket.Trusted = func(context.Context) ([]attest.PublicKey, error) { return []attest.PublicKey{key}, nil }
	for _, files := range cases {
		ids = append(ids, localtest.Publish(r, runner, files).RunID)
	}
	return ids
}

func (r *rig) serve(method, path string, body io.Reader) *httptest.ResponseRecorder {
	w, request := httptest.NewRecorder(), httptest.NewRequestWithContext(api.As(r.Context(), r.caller), method, path, body)
	request.Header.Set("Content-Type", "multipart/form-data; boundary=x") // the JSON routes read no type
	r.routes.ServeHTTP(w, request)
	return w
}

// check takes a request such as "GET /openapi.yaml", and a pattern in which … stands for any text.
func (r *rig) check(request, body string, status int, pattern string) {
	r.Helper()
	method, path, _ := strings.Cut(request, " ")
	w := r.serve(method, path, strings.NewReader(body))
	want := regexp.MustCompile("(?s)^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), "…", ".*") + "\n?$")
	if w.Code != status || !want.MatchString(w.Body.String()) {
		r.Errorf("%s answered %d %s\nwant %d %s", request, w.Code, w.Body, status, pattern)
	}
	r.described.Check(r, method, path, w.Code, w.Header(), w.Body.Bytes())
}

func part(field, file, content string) string {
	return fmt.Sprintf("--x\r\nContent-Disposition: form-data; name=%q; filename=%q\r\n\r\n%s\r\n", field, file, content)
}

const (
	end   = "--x--\r\n"
	table = "case,supplier,price\nA,Oak,5\nB,Elm,6\n"
)

// The store holds one case, run twice.
var contracts = map[string][]struct {
	query, body string
	status      int
	answer      string
}{
	"GET /openapi.yaml": {{status: 200, answer: "openapi: 3.1.0…"}},
	"GET /tenants/{tenant}/runs": {
		{query: "limit=1", status: 200, answer: `{"runs":[{"run_id":"SECOND","batch_id":"SECOND","tenant":"default","case_id":"rfp-001","status":"recommended",…` +
			`"currency":"USD","total":"120000.00","saving":"5000.00","saving_against":"budget","bids":[{"name":"Northstar","won":true,"price":"120000.00","rank":1},…` +
			`{"name":"Harbor","won":false,"lost":["late_delivery"],"why":"…","price":"…"}…"decisions":0,"model_tokens":0}],"next":"…_SECOND"}`},
		{query: "superseded=true&decided=false", status: 200, answer: `{"runs":[{"run_id":"FIRST",…"superseded":true}]}`},
		{query: "q=nowhere", status: 200, answer: `{"runs":[]}`},
		{query: "staus=failed", status: 400, answer: `{"message":"\"staus\" is not a parameter here; use any of: q status …"}`},
	},
	"GET /tenants/{tenant}/runs.csv": {
		{query: "superseded=false", status: 200, answer: "\uFEFFstarted,tenant,run_id,case_id,description,status,decision,awarded_to,currency,total,saving," +
			"saving_against,bids,codes,milliseconds,model_tokens,error_code,error,superseded,damaged,bid_date,currency_declared_by\n" +
			"…Z,default,SECOND,rfp-001,,recommended,,Northstar,USD,120000.00,5000.00,budget,3,lowest_bid_excluded only_valid_bid,…,0,,,false,false,,"},
		{query: "superseded=true", status: 200, answer: "…\n…,FIRST,…,true,false,,"},
		{query: "limit=1", status: 400, answer: "…"},
	},
	"GET /tenants/{tenant}/totals": {
		{status: 200, answer: `{"total":{"runs":2,"recommended":2,"needs_review":0,"no_award":0,"invalid":0,"failed":0,"decided":0,"single_bid":0,"awards":2,…` +
			`"sums":[{"currency":"USD","awards":2,"awarded":"240000.00","awards_with_baseline":2,"baseline":"250000.00","saved":"10000.00"}]},"periods":[{"period":…`},
		{query: "per=case", status: 200, answer: `{"total":{"runs":2,"recommended":1,…"awarded":"120000.00"…"periods":…`},
		{query: "to=2020-01-01", status: 200, answer: `{"total":{"runs":0,…"sums":[]},"periods":[]}`},
		{query: "per=lot", status: 400, answer: "…"},
	},
	"GET /tenants/{tenant}/totals.csv": {{query: "per=case", status: 200, answer: "\uFEFFperiod,runs,recommended,needs_review,no_award,invalid,failed,decided," +
		"single_bid,awards,awards_unpriced,milliseconds,model_tokens,currency,awards_in_currency,awarded,awards_with_baseline,baseline,saved,technical_ranked\n" +
		"…,1,0,0,0,0,0,0,1,0,…,0,USD,1,120000.00,1,125000.00,5000.00,0\ntotal,2,1,0,0,0,0,0,0,1,0,…,0,USD,1,120000.00,1,125000.00,5000.00,0"}},
	"GET /tenants/{tenant}/suppliers": {
		{query: "limit=1", status: 200, answer: `{"suppliers":[{"name":"Northstar","bids":2,"wins":2,"lost":{}}],"more":true}`},
		{query: "offset=2&per=case", status: 200, answer: `{"suppliers":[{"name":"Harbor","bids":1,"wins":0,"lost":{"late_delivery":1}}],"more":false}`},
	},
	"GET /tenants/{tenant}/suppliers.csv": {{query: "q=ced", status: 200, answer: "\uFEFFsupplier,bids,wins,lost,open\nCedar,2,0,over_budget:2,0"}},
	"GET /tenants/{tenant}/declarations":  {{status: 200, answer: `{"declarations":[]}`}},
	"POST /tenants/{tenant}/declarations": {
		{body: `{"supplier": "Cedar", "same_as": "Harbor"}`, status: 201, answer: `{"supplier":"Cedar","same_as":"Harbor"}`},
		{body: `{"supplier": "Ceder", "same_as": "Harbor"}`, status: 400, answer: "…no supplier has bid as…"},
		{body: `{"runs": ["00000000000000000000"], "currency": "EUR"}`, status: 404, answer: "…no such tenant, run…"},
	},
	"GET /tenants/{tenant}/runs/{run}": {{status: 200, answer: `{"run":{"run_id":"SECOND",…"summary":{"schema":"bidproof/summary/1",…` +
		`"verification":{"verified":true,"key_id":"…"},"decisions":[],"files":["admission.json",…"inputs/harbor.json",…]}`}},
	"GET /tenants/{tenant}/runs/{run}/files/{name...}": {{status: 200, answer: localtest.Workstations()["harbor.json"]}},
	"GET /tenants/{tenant}/runs/{run}/pack":            {{query: "shared=omit", status: 200, answer: "the pack of shared=omit"}},
	"GET /tenants/{tenant}/runs/{run}/letters":         {{query: "format=md", status: 200, answer: "PK…winner-northstar.md…"}},
	"GET /tenants/{tenant}/runs/{run}/export": {
		{query: "format=order-csv", status: 200, answer: "\uFEFFcase_id,…\nrfp-001,SECOND,northstar,Northstar,1,item,…,120000.00,USD"},
		{query: "format=ocds", status: 200, answer: `{…"amount": 120000.00,…}`},
	},
	"GET /tenants/{tenant}/runs/{run}/levelling": {{status: 200, answer: `…"suppliers":[{"id":"northstar",…"rows":[]}…`}},
	"GET /tenants/{tenant}/runs/{run}/source": {
		{query: "supplier=harbor", status: 200, answer: `{"file":"harbor.json","caption":"Harbor: USD 105,000.00",…"match":"exact","at":"line 1","marked":["105000"],…`},
		{query: "supplier=harbor&term=delivery_days", status: 200, answer: `…"marked":["45"],…`},
		{query: "supplier=cedar", status: 200, answer: `{"file":"case.yaml",…"at":"line 7","marked":["130000"],…`},
	},
	"GET /tenants/{tenant}/runs/{run}/source.png":           {{query: "file=harbor.json&sheet=1&page=1", status: 404, answer: "…such a place…"}},
	"GET /tenants/{tenant}/runs/{run}/questions/{question}": {{status: 404, answer: "…no such question…"}},
	"POST /tenants/{tenant}/purchases/{purchase}/reading":   {{query: "file=inputs/harbor.json", status: 422, answer: "…no columns to name…"}},
	"PUT /tenants/{tenant}/purchases/{purchase}/reading":    {{query: "file=inputs/harbor.json", body: `{"schema": "bidproof/reading/1"}`, status: 422, answer: "…no columns to name…"}},
	"GET /tenants/{tenant}/purchases/{purchase}/source":     {{query: "at=inputs/harbor.json", status: 200, answer: `…"kind":"lines",…"text":"{}"…`}},
	"GET /tenants/{tenant}/purchases/{purchase}/source.png": {{query: "file=inputs/harbor.json&sheet=1&page=1", status: 404, answer: "…such a place…"}},
	"GET /tenants/{tenant}/buyer":                           {{status: 200, answer: `{"name":"","address":"","signatory":"","challenge_days":0,"ocid_prefix":""}`}},
	"PUT /tenants/{tenant}/buyer":                           {{body: `{"name": " Council ", "address": "a\r\n\r\nb"}`, status: 200, answer: `{"name":"Council","address":"a\nb",…`}},
	"POST /tenants/{tenant}/runs/{run}/decisions": {
		{body: `{"awards": ["harbor"], "reason": "Price"}`, status: 201, answer: `{"run_id":"SECOND",…"kind":"overrides",…"reason":"Price",…`},
		{body: `{"award": "harbor", "reason": "Price"}`, status: 400, answer: `{"message":"the body is not the JSON that openapi.yaml describes: …"}`},
	},
	"POST /tenants/{tenant}/runs/{run}/answers": {
		{body: `{"answers": [{"question": "3f9c1a", "answer": "as_read"}]}`, status: 202, answer: `{"batch_id":"FIRST","tenant":"default","done":false,"runs":[]}`},
		{body: `{"answers": [{"question": "3f9c1a", "answer": "as_read"}], "by": "Board"}`, status: 400, answer: "…give no name…"},
	},
	"POST /tenants/{tenant}/batches": {
		{body: part("case", "bids.csv", table) + end, status: 202, answer: `{"batch_id":"…","tenant":"default","done":false,"runs":[]}`},
		{body: part("case", "bids.csv", table), status: 400, answer: "…did not arrive whole…"},
		{body: part("file", "bids.csv", table) + end, status: 400, answer: "…is not a field of this form…"},
		{body: part("case", "a.csv", table) + part("case", "b.csv", table) + end, status: 400, answer: "…one case or tabulation at a time…"},
		{body: part("case", "case.yaml", "") + part("proposals", "a.json", "1") + part("proposals", "a.json", "2") + end, status: 400, answer: "…two different files are named…"},
		{body: part("proposals", "a.json", "1") + part("proposals", "a.json", "2") + end, status: 400, answer: "…nothing shows that their suppliers differ…"},
		{body: part("proposals", "rules.txt", "case_id: c\nmethod: {envelopes: 2}") + part("proposals", "a.json", "1") + end, status: 400, answer: "…rules.txt may hold a case…"},
		{body: part("proposals", "a.json", "1") + part("proposals", "b.json", "2") + end, status: 202, answer: `{"batch_id":"…","tenant":"default","purchase_id":"…","done":false,"runs":[]}`},
	},
	"POST /tenants/{tenant}/runs/{run}/opening":              {{status: http.StatusBadRequest, answer: "…has no sealed prices…"}},
	"GET /tenants/{tenant}/purchases/{purchase}/score-sheet": {{query: "evaluator=Ann", status: http.StatusNotFound, answer: "…no such score sheet…"}},
	"POST /tenants/{tenant}/runs/{run}/purchase":             {{status: 200, answer: `{"purchase_id":"…","case_id":"rfp-001",…{"name":"harbor.json","use":"quotation",…"problems":[],"evaluated":true,"batch_id":"SECOND","runs":[{"run_id":"SECOND",…`}},
	"GET /tenants/{tenant}/purchases":                        {{status: 200, answer: `{"purchases":[{"purchase_id":…`}, {query: "after=0", status: 200, answer: `{"purchases":[]}`}},
	"POST /tenants/{tenant}/purchases": {
		{body: part("files", "a.csv", "1") + part("files", "a.csv", "2") + part("files", "../b.csv", "3") + end, status: 201, answer: `…"name":"a.csv",…"name":"a (2).csv",…"problems":[{"at":"suppliers/1/source",…"refused":["the name \"../b.csv\"…`},
		{status: 201, answer: `…"files":[],"problems":[{"message":"there are no bids yet…`},
	},
	"GET /tenants/{tenant}/purchases/{purchase}":                 {{status: 200, answer: `…"files":[{"name":"inputs/harbor.json","use":"quotation","size":2,…"evaluated":false,"runs":[]}`}},
	"DELETE /tenants/{tenant}/purchases/{purchase}":              {{status: 204}, {status: 404, answer: "…no such purchase…"}},
	"GET /tenants/{tenant}/purchases/{purchase}/files/{name...}": {{status: 200, answer: "{}"}},
	"PUT /tenants/{tenant}/purchases/{purchase}/files/{name...}": {
		{query: "use=tabulation", body: table, status: 200, answer: `…"files":[{"name":"inputs/harbor.json","use":"tabulation","size":36,…`},
		{query: "use=bid", body: table, status: 400, answer: "…is no use for a file…"},
	},
	"DELETE /tenants/{tenant}/purchases/{purchase}/files/{name...}": {{status: 200, answer: `…"files":[],…`}, {status: 404, answer: "…"}},
	"GET /tenants/{tenant}/purchases/{purchase}/case":               {{status: 200, answer: "schema: bidproof/case/1\ncase_id: P-…\nsuppliers:\n  - source: inputs/harbor.json"}},
	"PUT /tenants/{tenant}/purchases/{purchase}/case": {
		{body: "case_id: x\nsuppliers: [{source: a.pdf}, {source: b.pdf}]", status: 200, answer: `…"problems":[{"at":"suppliers/0/source","message":"a.pdf is missing…"b.pdf is missing…`},
		{body: "- x", status: 400, answer: "…this is not a case…"},
	},
	"PATCH /tenants/{tenant}/purchases/{purchase}/case": {
		{body: `{"description": "Desks", "requirements": {"budget": -1}}`, status: 200, answer: `…"description":"Desks",…"problems":[{"at":"requirements/budget","line":7,…`},
		{body: `{"requirements": {"budget": null}}`, status: 200, answer: `…"description":"Desks",…"problems":[],…`},
		{body: `[]`, status: 400, answer: "…not a JSON object…"},
	},
	"POST /tenants/{tenant}/purchases/{purchase}/items":       {{body: "Desk\t0\teach", status: 200, answer: `…"problems":[{"at":"items/0/quantity",…`}},
	"POST /tenants/{tenant}/purchases/{purchase}/evaluations": {{status: 202, answer: `{"batch_id":"…","tenant":"default","purchase_id":"…","done":false,"runs":[]}`}},
	"GET /tenants/{tenant}/batches/{batch}":                   {{status: 200, answer: `{"batch_id":"SECOND","tenant":"default","done":true,"runs":[{"run_id":"SECOND",…`}},
	"POST /tenants/{tenant}/uploads": {
		{body: `{"case": {"name": "bids.csv", "size": 9}}`, status: 201, answer: `{"key":"tabulations/default/bids-…/bids.csv","puts":[{"name":"bids.csv","url":"http…"Content-Length":"9"…`},
		{body: `{"case": {"name": "bids.csv", "size": 0}}`, status: 400, answer: "…give its size…"},
	},
	"GET /tenants/{tenant}/uploads": {
		{query: "key=tabulations/default/sent.csv", status: 200, answer: `{"batch_id":"…","tenant":"default","done":false,"unknown":true,"runs":[]}`},
		{query: "key=tabulations/default/unsent.csv", status: 404, answer: "…has not arrived…"},
		{query: "key=tabulations/other/sent.csv", status: 404, answer: "…no such tenant…"},
	},
}

func TestEachRouteKeepsItsContractAndItsTenant(t *testing.T) {
	r := newRig(t)
	ids := r.publish(localtest.Workstations(), localtest.Workstations())
	r.must(s3.New(r.aws, "inbox").Create(t.Context(), "tabulations/default/sent.csv", []byte(table)))
	decider := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if strings.HasSuffix(request.URL.Path, "/pack") {
			http.Redirect(w, request, "http://"+request.Host+"/made?"+request.URL.RawQuery, http.StatusSeeOther)
			return
		} else if request.URL.Path == "/made" {
			fmt.Fprint(w, "the pack of ", request.URL.RawQuery, request.Header.Get("Authorization"))
			return
		}
		if strings.HasSuffix(request.URL.Path, "/answers") {
			w.WriteHeader(http.StatusAccepted)
			_ = json.NewEncoder(w).Encode(api.Batch{ID: ids[0]})
			return
		}
		if w.WriteHeader(http.StatusCreated); strings.HasSuffix(request.URL.Path, "/declarations") {
			_, _ = io.Copy(w, request.Body)
			return
		}
		var choice audit.Choice
		_ = json.NewDecoder(request.Body).Decode(&choice) // the answer shows what arrived
		_ = json.NewEncoder(w).Encode(run.Decision{RunID: ids[1], Kind: run.Overrides, Awards: map[string]string{}, Reason: choice.Reason})
	}))
	defer decider.Close()
	r.bucket.APIURL = decider.URL

	fill := strings.NewReplacer("FIRST", string(ids[0]), "SECOND", string(ids[1]), "{run}", string(ids[1]), "{batch}", string(ids[1]),
		"{question}", "0", "{tenant}", "default", "{name...}", "inputs/harbor.json").Replace
	for _, route := range api.Routes() {
		if len(contracts[route.Pattern]) == 0 {
			t.Fatalf("%s has no contract here", route.Pattern)
		}
		r.caller.Tenant = run.DefaultTenant
		request := fill(route.Pattern)
		if strings.Contains(request, "{purchase}") {
			p, err := r.bucket.Desk(run.DefaultTenant).Start(t.Context(), func(e *purchase.Edit) error {
				return e.Add([]purchase.Incoming{{Name: "inputs/harbor.json", Read: func() ([]byte, error) { return []byte("{}"), nil }}})
			})
			r.must(err)
			request = strings.Replace(request, "{purchase}", string(p.ID), 1)
		}
		for _, c := range contracts[route.Pattern] {
			r.check(request+"?"+c.query, c.body, c.status, fill(c.answer))
		}
		if allowed := contracts[route.Pattern][0]; strings.Contains(route.Pattern, "{tenant}") {
			for _, r.caller.Tenant = range []run.Tenant{"other", ""} {
				r.check(request+"?"+allowed.query, allowed.body, http.StatusNotFound, "…no such tenant…")
			}
		}
	}
}

func TestABatchIsUnknownUntilTheDeploymentAdmitsIt(t *testing.T) {
	r, id := newRig(t), run.NewID()
	request := "GET /tenants/default/batches/" + string(id)
	r.check(request, "", http.StatusOK, `…"done":false,"unknown":true,"runs":[]}`)
	r.must(s3.New(r.aws, "work").Create(t.Context(), deployment.AdmissionKey(run.DefaultTenant, id), []byte("{}")))
	r.check(request, "", http.StatusOK, `…"done":false,"runs":[]}`)
}

func TestWhatADecisionsAuthorHasSeenGoesToTheDeployment(t *testing.T) {
	r := newRig(t)
	id := r.publish(localtest.Workstations())[0]
	decider := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		var choice audit.Choice
		if _ = json.NewDecoder(request.Body).Decode(&choice); choice.Seen != nil {
			w.WriteHeader(http.StatusConflict)
			return
		}
		w.WriteHeader(http.StatusCreated)
		_ = json.NewEncoder(w).Encode(run.Decision{RunID: id, Kind: run.Overrides, Awards: map[string]string{}})
	}))
	t.Cleanup(decider.Close)
	r.bucket.APIURL = decider.URL
	r.check("POST /tenants/default/runs/"+string(id)+"/decisions", `{"no_award": true, "reason": "r", "seen": 0}`, http.StatusConflict, "…")
}

func TestABucketRefusesWhatItCannotRecord(t *testing.T) {
	r := newRig(t)
	decide := "POST /tenants/default/runs/" + string(r.publish(localtest.Workstations())[0]) + "/decisions"
	const choice = `{"no_award": true, "reason": "r"}`
	r.caller.Name = "Board"
	r.check(decide, choice, http.StatusNotImplemented, "…this server's AWS identity…")
	r.caller.Name, r.bucket.InboxBucket = "", ""
	r.check(decide, choice, http.StatusNotImplemented, "…--deployment…")
	r.check("POST /tenants/default/batches", part("case", "bids.csv", table)+end, http.StatusNotImplemented, "…--deployment…")
}
