package pipeline_test

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/aws/aws-lambda-go/events"

	"github.com/bidproof/bidproof/internal/host/pipeline/decision"
	"github.com/bidproof/bidproof/internal/host/remote"
	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/stage/pack"
	"github.com/bidproof/bidproof/test/expect"
)

func TestADeploymentSignsThePackOfWhoeverMayReadTheRun(t *testing.T) {
	r := newRig(t)
	id := r.finish(r.workstations(nil)).RunID
	// It stands for API Gateway, and lets in a token that may not decide.
	gateway := func(as string) *remote.Client {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
			method, resource, _ := strings.Cut(deployment.PackRoute, " ")
			parts := strings.Split(request.URL.Path, "/")
			event := events.APIGatewayProxyRequest{HTTPMethod: method, Resource: resource, PathParameters: map[string]string{"tenant": parts[2], "run": parts[4]}}
			event.RequestContext.Authorizer = map[string]any{"name": "Clerk", "tenant": as, "may_decide": "false"}
			response, _ := invoke(r, decision.New(r.env), event)
			w.Header().Set("Location", response.Headers["Location"])
			w.WriteHeader(response.StatusCode)
			_, _ = io.WriteString(w, response.Body)
		}))
		t.Cleanup(server.Close)
		return remote.New(r.aws.Config, deployment.Target{ReportsBucket: "reports", APIURL: server.URL}, tenant)
	}
	trusted := r.trusted(r.env.SigningKey, r.env.DecisionKey)
	record := expect.Must(pack.Gather(t.Context(), r.client.Run(id).Dir(), r.verify(id, r.env.SigningKey), trusted))
	var file bytes.Buffer
	if err := gateway("rival").Pack(t.Context(), &file, record, false); err == nil || file.Len() > 0 {
		t.Errorf("another tenant got %d bytes, and %v", file.Len(), err)
	}
	r.must(gateway(string(tenant)).Pack(t.Context(), &file, record, false))
	if p, err := pack.Verify(t.Context(), bytes.NewReader(file.Bytes()), int64(file.Len()), trusted); err != nil || p.KeyID != trusted[1].ID() || !p.FromStore {
		t.Errorf("%+v, %v", p, err)
	}
}

func TestTheAPIFunctionGivesItsPapersByALink(t *testing.T) {
	c := newRESTCaller(newRig(t))
	c.path["run"] = string(c.finish(c.workstations(nil)).RunID)
	c.call(http.StatusOK, "GET buyer", "", `"name":""`)
	for _, name := range []string{"Town", "Council"} {
		c.call(http.StatusOK, "PUT buyer", `{"name": "`+name+`"}`, name)
	}
	for _, paper := range [][3]string{{"letters", "docx", "winner-northstar.docx"}, {"export", "order-csv", ",120000.00,USD,"}, {"export", "ocds", "Council"}} {
		c.query = url.Values{"format": {paper[1]}}
		link := c.call(http.StatusSeeOther, "GET runs/{run}/"+paper[0], "", "").MultiValueHeaders["Location"][0]
		response := expect.Must(http.Get(link))
		if data := expect.Must(io.ReadAll(response.Body)); !bytes.Contains(data, []byte(paper[2])) || !strings.Contains(link, "/downloads/acme/") {
			t.Errorf("%s gives %s", link, data)
		}
		c.must(response.Body.Close())
	}
	c.query, c.context = nil, events.APIGatewayProxyRequestContext{Authorizer: map[string]any{"name": "Clerk", "tenant": string(tenant), "may_decide": "false"}}
	c.call(http.StatusForbidden, "PUT buyer", `{"name": "Clerk"}`, "may decide")
}
