//go:build stack

package stack_test

import (
	"bytes"
	"encoding/pem"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/kms"
	"github.com/aws/aws-sdk-go-v2/service/sfn"
	"github.com/google/go-cmp/cmp"

	"github.com/bidproof/bidproof/examples"
	"github.com/bidproof/bidproof/internal/host/pipeline"
	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/evidence"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/test/stack/harness"
)

func TestAnUploadedCaseIsPublished(t *testing.T) {
	t.Parallel()
	n := stack.Tenant(t, string(run.DefaultTenant))
	o := n.Outcome(n.Drop("rfp-001")).Recommends(t, "northstar")

	t.Run("through every function", func(t *testing.T) {
		for _, part := range []deployment.Part{deployment.Intake, deployment.Admit, deployment.Launch, deployment.Correlate, deployment.Gates, deployment.Publish} {
			harness.Await(t, string(part), func() bool { return len(invocations(n, part)) > 0 })
		}
	})
	t.Run("by a sandboxed pod that passed every check", func(t *testing.T) {
		if pods := stack.Pods.Of(n.Name); len(pods) != 1 || *pods[0].Spec.RuntimeClassName != deployment.RuntimeClass {
			t.Errorf("the pods are %v", pods)
		}
		required, _ := evidence.Profile{evidence.AWS, evidence.Pod, evidence.SupplierAPI, evidence.Model, evidence.Gateway}.Checks()
		for _, id := range required {
			if !slices.ContainsFunc(o.Evidence.Checks, func(c evidence.Check) bool { return c.ID == id && c.Passed }) {
				t.Errorf("check %s did not pass", id)
			}
		}
		if got, want := len(o.Evidence.Processes), len(harness.Proposals())+2; got != want {
			t.Errorf("%d confined processes were measured, want %d", got, want)
		}
	})
	t.Run("whose probes the S3 server refused", func(t *testing.T) {
		for _, action := range []string{"s3:GetObject", "s3:PutObject", "s3:DeleteObject"} {
			refused := stack.Calls(func(c *harness.Call) bool {
				return n.Worker(c) && c.Action == action && strings.HasSuffix(c.Resource, pipeline.CanaryFile) &&
					c.Reply.Code == http.StatusForbidden && c.Reply.Header().Get("Server") == "MinIO" && strings.Contains(c.Reply.Body.String(), "AccessDenied")
			})
			if len(refused) == 0 {
				t.Errorf("MinIO refused no %s", action)
			}
		}
	})
	t.Run("with one notice", func(t *testing.T) {
		notices := stack.Calls(func(c *harness.Call) bool {
			form, _ := url.ParseQuery(string(c.Body))
			return c.Action == "sns:Publish" && c.Reply.Code == http.StatusOK &&
				strings.Contains(form.Get("Message"), string(o.RunID)) && strings.Contains(form.Get("Message"), string(o.Status))
		})
		if len(notices) != 1 {
			t.Errorf("got %d notices", len(notices))
		}
	})
	t.Run("with the comparison of bidproof run", func(t *testing.T) { compareWithLocalRun(t, o) })
	t.Run("signed by the deployment's key and no other", func(t *testing.T) {
		verify(t, o)
		if _, err := bidproof(t, nil, "verify", o.Download(t), "--key", publicKey(t, stack.Settings[deployment.Decide].DecisionKey)); err == nil {
			t.Error("the report verifies with the key for decisions")
		}
	})
}

func TestStartExecutionNeedsOnlyTheKey(t *testing.T) {
	t.Parallel()
	n := stack.Tenant(t, "started")
	upload := n.Drop("rfp-001")
	harness.Must(sfn.NewFromConfig(stack.Admin).StartExecution(t.Context(), &sfn.StartExecutionInput{
		StateMachineArn: new(stack.Settings[deployment.Intake].StateMachine), Name: new("by-hand"), Input: new(`{"key": "` + upload.Key + `"}`),
	}))(t)
	e := stack.Ended(t, "by-hand")
	_, origin, err := pipeline.Execution{ID: *e.ExecutionArn, Name: *e.Name, StartTime: *e.StartDate, Input: []byte(*e.Input)}.Origin()
	harness.Check(t, err)
	compareWithLocalRun(t, n.Result(origin.Batch).Recommends(t, "northstar"))
	// The upload has started a run of its own.
	if n.Outcome(upload).RunID == origin.Batch {
		t.Error("two executions share a run id")
	}
}

func TestSubmitTakesACaseAndATabulation(t *testing.T) {
	t.Parallel()
	acme := stack.Submitter(t, "acme")
	tabulation := write(t, "bids.csv", []byte("case,supplier,price\nroad,Cedar,90\nroad,Harbor,100\nbridge,Cedar,70\nbridge,Harbor,60\n"))
	out := harness.Must(bidproof(t, acme, "submit", "--tenant", "acme", "--wait", "--json", workstations(t), tabulation))(t)
	winners := map[string]string{}
	for line := range bytes.Lines(out) {
		result := harness.Decode[run.Result](t, line)
		if result.Winner == nil {
			t.Fatalf("no winner: %s", line)
		}
		winners[result.CaseID] = strings.ToLower(*result.Winner)
		status := harness.Must(bidproof(t, acme, "status", "--tenant", "acme", "--json", string(result.RunID)))(t)
		if got := harness.Decode[run.Result](t, status); got.RunID != result.RunID || got.Status != result.Status {
			t.Errorf("status says %s of %s", status, line)
		}
	}
	if diff := cmp.Diff(map[string]string{"rfp-001": "northstar", "road": "cedar", "bridge": "harbor"}, winners); diff != "" {
		t.Error(diff)
	}
	wantPods(t, stack.Tenant(t, "acme"), 2)
}

func workstations(t *testing.T) string {
	dir := t.TempDir()
	harness.Check(t, os.CopyFS(dir, examples.Files))
	return filepath.Join(dir, "workstations")
}

// compareWithLocalRun runs the workstation case on this machine, in direct mode, against the same supplier API and on the same day.
func compareWithLocalRun(t *testing.T, o *harness.Outcome) {
	dir := workstations(t)
	dated := append(harness.Example(t, "case.yaml"), "evaluation_date: "+o.Today()+"\n"...)
	harness.Check(t, os.WriteFile(filepath.Join(dir, "case.yaml"), dated, 0o600))
	out := harness.Must(bidproof(t, nil, "run", dir, "--json", "--out", t.TempDir(),
		"--supplier-api", stack.Settings[deployment.Gates].SupplierURL, "--supplier-ca-file", stack.CAFile,
		"--supplier-key-file", write(t, "key", []byte(harness.SupplierKey)), "--supplier-audit-key-file", write(t, "key", []byte(harness.AuditKey))))(t)
	local := harness.Must(os.ReadFile(filepath.Join(harness.Decode[run.Result](t, out).Dir, run.ComparisonFile)))(t)
	if diff := cmp.Diff(string(local), string(o.Files[run.ComparisonFile])); diff != "" {
		t.Errorf("-bidproof run +the pipeline:\n%s", diff)
	}
}

// publicKey returns a file that holds the public half of a KMS key.
func publicKey(t *testing.T, arn string) string {
	key := harness.Must(kms.NewFromConfig(stack.Admin).GetPublicKey(t.Context(), &kms.GetPublicKeyInput{KeyId: &arn}))(t)
	return write(t, "key.pem", pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: key.PublicKey}))
}

func verify(t *testing.T, o *harness.Outcome) {
	t.Helper()
	harness.Must(bidproof(t, nil, "verify", o.Download(t), "--key", publicKey(t, stack.Settings[deployment.Publish].SigningKey)))(t)
}
