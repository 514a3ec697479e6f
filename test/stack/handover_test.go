//go:build stack

package stack_test

import (
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/aws/aws-lambda-go/events"

	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/test/stack/harness"
)

// handOver takes a decided run's papers from the functions, each under its own role's rights.
func handOver(t *testing.T, o *harness.Outcome) {
	call := func(function deployment.Part, route, format, body string) string {
		t.Helper()
		method, resource, _ := strings.Cut(route, " ")
		request := events.APIGatewayProxyRequest{
			HTTPMethod: method, Resource: resource, Body: body, PathParameters: map[string]string{"tenant": string(o.Tenant), "run": string(o.RunID)},
		}
		if format != "" {
			request.MultiValueQueryStringParameters = map[string][]string{"format": {format}}
		}
		request.RequestContext.Identity.UserArn = "arn:aws:iam::123456789012:user/buyer"
		reply, _ := stack.Invoke(t.Context(), stack.Role(function).Name, harness.Must(json.Marshal(request))(t))
		got := harness.Decode[events.APIGatewayProxyResponse](t, reply)
		if got.StatusCode == http.StatusOK {
			return got.Body
		} else if got.StatusCode != http.StatusSeeOther {
			t.Fatalf("%s answered %s", route, reply)
		}
		file := harness.Must(http.Get(cmp.Or(got.Headers["Location"], http.Header(got.MultiValueHeaders).Get("Location"))))(t)
		defer file.Body.Close()
		return string(harness.Must(io.ReadAll(file.Body))(t))
	}
	for _, c := range []struct{ route, format, body, want string }{
		{"GET /tenants/{tenant}/runs/{run}/letters", "docx", "", "winner-northstar.docx"},
		{"PUT /tenants/{tenant}/buyer", "", `{"name": "Riverside Council"}`, "Riverside Council"},
		{"GET /tenants/{tenant}/runs/{run}/export", "ocds", "", "Riverside Council"},
	} {
		if got := call(deployment.API, c.route, c.format, c.body); !strings.Contains(got, c.want) {
			t.Errorf("%s gives %.500q", c.route, got)
		}
	}
	file := write(t, "award.zip", []byte(call(deployment.Decide, deployment.PackRoute, "", "")))
	keys := stack.Settings[deployment.Decide]
	out := harness.Must(bidproof(t, nil, "verify", file, "--key", publicKey(t, keys.SigningKey), "--key", publicKey(t, keys.DecisionKey)))(t)
	if !strings.Contains(string(out), "accepts the recommendation") {
		t.Errorf("verify says %s", out)
	}
}
