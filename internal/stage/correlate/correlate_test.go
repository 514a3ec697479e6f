package correlate_test

import (
	"encoding/json"
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/bidproof/bidproof/internal/gateway/supplierapi"
	"github.com/bidproof/bidproof/internal/record/evidence"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/stage/correlate"
)

func TestTheRecordMustMatchTheServersLog(t *testing.T) {
	const suppliers = "/cases/B%20-1/suppliers"
	call := func(id, method, path string, status int) evidence.Call {
		return evidence.Call{RequestID: "r-" + id, Method: method, Path: path, Status: status}
	}
	read, draft := call("2-1", "GET", suppliers, 200), call("2-3", "POST", "/cases/B%20-1/recommendations", 201)
	wrongKey, timedOut := call("2-2", "GET", suppliers, 401), call("2-4", "GET", suppliers, 0)
	order := call("2-5", "POST", "/purchase-orders", 201)
	recorded := []evidence.Call{read, wrongKey, draft, timedOut}

	for name, c := range map[string]struct {
		recorded, logged []evidence.Call
		failure          string
		earlier          int
	}{
		"each call once":               {recorded, []evidence.Call{read, draft}, "", 0},
		"a timed-out call arrived":     {recorded, []evidence.Call{read, draft, timedOut}, "", 0},
		"the log decodes paths":        {recorded, []evidence.Call{call("2-1", "GET", "/v1/cases/B -1/suppliers", 0), draft}, "", 0},
		"an earlier attempt":           {recorded, []evidence.Call{call("1-1", "GET", suppliers, 0), read, draft}, "", 1},
		"a missing request":            {recorded, []evidence.Call{read}, "is missing", 0},
		"an empty log":                 {recorded, nil, "is missing", 0},
		"a repeated request":           {recorded, []evidence.Call{read, draft, draft}, "2 times", 0},
		"a timed-out call came twice":  {recorded, []evidence.Call{read, draft, timedOut, timedOut}, "2 times", 0},
		"an extra request":             {recorded, []evidence.Call{read, draft, order}, "does not record", 0},
		"an order posing as earlier":   {recorded, []evidence.Call{read, draft, call("1-1", "POST", "/purchase-orders", 0)}, "does not record", 0},
		"a later attempt":              {recorded, []evidence.Call{read, draft, call("3-1", "GET", suppliers, 0)}, "does not record", 0},
		"the wrong key was accepted":   {recorded, []evidence.Call{read, wrongKey, draft}, "recorded as refused", 0},
		"nothing recorded or logged":   {nil, nil, "no successful GET", 0},
		"an order that is owned up to": {[]evidence.Call{read, draft, order}, []evidence.Call{read, draft, order}, "no reason", 0},
	} {
		t.Run(name, func(t *testing.T) {
			server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				_ = json.NewEncoder(w).Encode(c.logged)
			}))
			defer server.Close()
			ca := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
			log, err := supplierapi.NewClient(supplierapi.Config{URL: server.URL, Key: "the-audit-key", CA: ca})
			if err != nil {
				t.Fatal(err)
			}
			claim := &run.Claim{Evidence: run.Evidence{RunID: "r", CaseID: "B -1", Attempt: 2, Calls: c.recorded}}
			v, err := correlate.Correlate(t.Context(), log, claim)
			if err != nil || len(v.Checks) != 1 || len(v.EarlierCalls) != c.earlier {
				t.Fatalf("verdict %+v, %v", v, err)
			}
			if passed := c.failure == ""; v.Checks[0].Passed != passed || (v.Error == nil) != passed || !strings.Contains(v.Checks[0].Detail, c.failure) {
				t.Errorf("got %+v, want failure %q", v.Checks[0], c.failure)
			}
		})
	}
}
