package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bidproof/bidproof/internal/host/local"
	"github.com/bidproof/bidproof/internal/host/local/localtest"
	"github.com/bidproof/bidproof/internal/record/attest"
	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store/s3"
	"github.com/bidproof/bidproof/internal/stage/publish"
	"github.com/bidproof/bidproof/test/awstest"
)

// The test stands for the pipeline, by writing results under the ids that submit prints.
func TestSubmitAndStatusExitAsRunDoes(t *testing.T) {
	b, server := newBatch(t, 2), awstest.New(t, "inbox", "work", "reports")
	target, err := json.Marshal(deployment.Target{
		Schema: deployment.TargetSchema, Region: "us-east-1", InboxBucket: "inbox", WorkBucket: "work", ReportsBucket: "reports", APIURL: *server.Config.BaseEndpoint,
	})
	b.check(err)
	bidproof := func(status int, want string, args ...string) string {
		t.Helper()
		var messages strings.Builder
		cmd := b.command(filepath.Join(bin, "bidproof"), args...)
		cmd.Stderr, cmd.Env = &messages, append(cmd.Env, "HOME="+b.home, "AWS_EC2_METADATA_DISABLED=true",
			"AWS_ACCESS_KEY_ID=test", "AWS_SECRET_ACCESS_KEY=test", "AWS_ENDPOINT_URL="+*server.Config.BaseEndpoint)
		out, _ := cmd.Output() // the status is checked below
		if all := string(out) + messages.String(); cmd.ProcessState.ExitCode() != status || !strings.Contains(all, want) {
			t.Fatalf("%q exits with %d, want %d and %q:\n%s", args, cmd.ProcessState.ExitCode(), status, want, all)
		}
		return strings.TrimSpace(string(out))
	}
	tender := localtest.Workstations().Write(t)
	bidproof(2, "no deployment is known", "submit", tender)
	b.check(os.WriteFile(b.path("bidproof/deployment.json"), target, 0o600))

	bidproof(2, "line 1", "submit", localtest.Files{"case.yaml": "bugdet: 1"}.Write(t))
	if sent := server.Calls("PUT"); len(sent) > 0 {
		t.Errorf("an invalid case sent %s", sent)
	}
	bidproof(3, "No result yet", "submit", "--wait", "--timeout", "1ms", "bids.csv")
	id := bidproof(2, "missing does not exist", "submit", "missing", tender) // one bad case stops no other
	bidproof(3, "not admitted yet", "status", id)

	reports, input := s3.New(server.Config, "reports"), local.Find(tender)
	input.Batch = run.ID(id)
	_, err = publish.Fail(t.Context(), reports, run.Origin{Batch: input.Batch, Tenant: run.DefaultTenant}, run.Errorf(run.Infrastructure, "no node"))
	b.check(err)
	bidproof(1, "failed: no node", "status", id)
	bidproof(3, "no run of tenant acme", "status", id, "--tenant", "acme")

	runner := localtest.Runner(t, local.Config{RoleDir: bin})
	runner.Store = reports
	runner.Run(t.Context(), []local.Input{input}, func(local.Outcome) {})
	dir := "s3://reports/runs/default/" + id
	bidproof(0, "Files:  "+dir, "status", "--wait", id)
	bidproof(0, fmt.Sprintf(`{"schema":"bidproof/result/1","case_id":"rfp-001","run_id":%q,"dir":%q,"status":"recommended"`, id, dir), "status", "--json", id)

	key, err := attest.PublicKeyOf(runner.Signer.Public())
	b.check(err)
	b.check(os.WriteFile(b.path("key.pem"), key.PEM(), 0o600))
	bidproof(0, id, "verify", dir, "--key", "key.pem")
	bidproof(1, "is not in s3://reports", "verify", "s3://elsewhere/runs/default/"+id, "--key", "key.pem")

	route := "POST /tenants/default/runs/" + id + "/decisions"
	server.Always(route, awstest.Reply{Status: http.StatusCreated, Body: `{"number": 1, "kind": "accepts", "by": "arn:buyer", "digest": "d"}`})
	bidproof(2, "give no name", "decide", dir, "--award", "northstar", "--reason", "r", "--by", "Somebody")
	bidproof(0, "arn:buyer accepts", "decide", dir, "--award", "northstar", "--reason", "r")
	server.Always(route, awstest.Reply{Status: http.StatusForbidden, Body: `{"message": "Forbidden"}`})
	bidproof(1, "403", "decide", dir, "--no-award", "--reason", "r")

	again := bidproof(0, "", "submit", tender)
	input.Batch = run.ID(again)
	runner.Run(t.Context(), []local.Input{input}, func(local.Outcome) {})
	bidproof(0, "It replaces run "+id, "status", again)
	bidproof(0, fmt.Sprintf(`"replaces":[%q]`, id), "status", "--json", again)

	denied := awstest.Reply{Status: http.StatusForbidden, Body: "<Error><Code>AccessDenied</Code></Error>"}
	server.Always("GET /reports/", denied)
	server.Always("PUT /inbox/", denied)
	bidproof(1, "do not open tenant default", "status", id)
	bidproof(1, "do not open tenant default", "submit", tender)
}
