//go:build stack

package stack_test

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aws/aws-lambda-go/events"
	awss3 "github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/test/stack/harness"
)

type ids struct {
	Purchase run.ID `json:"purchase_id"`
	Batch    run.ID `json:"batch_id"`
}

// serveBucket starts `bidproof serve` over the deployment with a tenant's own role, and returns a way to call its API.
func serveBucket(t *testing.T, tenant run.Tenant) func(method, route, body string) []byte {
	target := write(t, "deployment.json", harness.Must(json.Marshal(stack.Target))(t))
	server := exec.CommandContext(t.Context(), stack.Program("bidproof"), "serve", "--listen", "127.0.0.1:0",
		"--store", "s3://"+stack.Target.ReportsBucket, "--deployment", target, "--tenant", string(tenant))
	server.Env, server.Stderr = append(os.Environ(), stack.Environment(stack.Submitter(t, tenant))...), t.Output()
	out := harness.Must(server.StdoutPipe())(t)
	harness.Check(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() }) // the test's context has ended it
	_, address, _ := strings.Cut(strings.TrimSpace(harness.Must(bufio.NewReader(out).ReadString('\n'))(t)), " at ")
	return func(method, route, body string) []byte {
		t.Helper()
		request := harness.Must(http.NewRequestWithContext(t.Context(), method, address+"/api/tenants/"+string(tenant)+route, strings.NewReader(body)))(t)
		response := harness.Must(http.DefaultClient.Do(request))(t)
		defer response.Body.Close()
		data := harness.Must(io.ReadAll(response.Body))(t)
		if response.StatusCode >= http.StatusMultipleChoices {
			t.Fatalf("%s %s answered %s: %s", method, route, response.Status, data)
		}
		return data
	}
}

func TestAPurchaseOverTheBucketIsEvaluatedByTheDeployment(t *testing.T) {
	t.Parallel()
	n, call := stack.Tenant(t, "initech"), serveBucket(t, "initech")
	id := harness.Decode[ids](t, call(http.MethodPost, "/purchases", "")).Purchase
	route := "/purchases/" + string(id)
	call(http.MethodPut, route+"/files/a.json", `{"id": "harbor", "name": "Harbor Ltd", "currency": "EUR", "terms": {"price": 900, "delivery_days": 45}}`)
	got := call(http.MethodPut, route+"/files/b.json", `{"id": "northstar", "currency": "EUR", "terms": {"price": 950, "delivery_days": 20}}`)
	if !bytes.Contains(got, []byte(`"supplier":"Harbor Ltd"`)) || !bytes.Contains(got, []byte(`"proposed_currency":"EUR"`)) {
		t.Errorf("nothing was proposed: %s", got)
	}
	call(http.MethodPatch, route+"/case", `{"suppliers": [{"id": "harbor", "source": "a.json"}, {"id": "northstar", "source": "b.json"}]}`)
	first := n.Result(harness.Decode[ids](t, call(http.MethodPost, route+"/evaluations", "")).Batch).Recommends(t, "harbor")

	// The deployment's own API works on the same draft.
	invoke := func(method, rest string, body []byte) []byte {
		t.Helper()
		request := events.APIGatewayProxyRequest{
			HTTPMethod: method, Resource: "/tenants/{tenant}/purchases/{purchase}" + rest, Body: base64.StdEncoding.EncodeToString(body), IsBase64Encoded: true,
			PathParameters: map[string]string{"tenant": string(n.Name), "purchase": string(id), "name": "sealed.xlsx"},
		}
		request.RequestContext.Identity.UserArn = "arn:aws:iam::123456789012:user/buyer"
		reply, _ := stack.Invoke(t.Context(), stack.Role(deployment.API).Name, harness.Must(json.Marshal(request))(t))
		got := harness.Decode[events.APIGatewayProxyResponse](t, reply)
		if got.StatusCode == 0 || got.StatusCode >= http.StatusMultipleChoices {
			t.Fatalf("%s %s answered %s", method, rest, reply)
		}
		if got.IsBase64Encoded {
			return harness.Must(base64.StdEncoding.DecodeString(got.Body))(t)
		}
		return []byte(got.Body)
	}
	sealed := []byte("PK\xff\xfe 123456.78")
	invoke(http.MethodPut, "/files/{name+}", sealed)
	if got := invoke(http.MethodGet, "/files/{name+}", nil); !bytes.Equal(got, sealed) {
		t.Errorf("the file came back as %q", got)
	}
	invoke(http.MethodDelete, "/files/{name+}", nil)
	invoke(http.MethodPatch, "/case", []byte(`{"case_id": "Renamed", "requirements": {"max_delivery_days": 30}}`))
	second := n.Result(harness.Decode[ids](t, invoke(http.MethodPost, "/evaluations", nil)).Batch).Recommends(t, "northstar")
	admitted := harness.Must(os.ReadFile(filepath.Join(second.Download(t), run.AdmissionFile)))(t)
	if a := harness.Decode[run.Admission](t, admitted); a.Replaces == nil || a.Replaces.Run != first.RunID {
		t.Errorf("the second run does not replace the first: %s", admitted)
	}

	left := harness.Must(onMinIO(stack.Admin, stack.Target.WorkBucket).Client.ListObjectVersions(t.Context(), &awss3.ListObjectVersionsInput{
		Bucket: &stack.Target.WorkBucket, Prefix: new(n.Name.DraftsDir() + "/purchases/"),
	}))(t)
	if len(left.Versions) != 3 || len(left.DeleteMarkers) > 0 {
		t.Errorf("beside one revision and two files, the draft has left %d versions and %d markers", len(left.Versions)-3, len(left.DeleteMarkers))
	}
}
