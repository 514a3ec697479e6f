//go:build stack

package harness

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	awss3 "github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/sfn"
	"github.com/aws/aws-sdk-go-v2/service/sfn/types"

	"github.com/bidproof/bidproof/examples"
	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store/s3"
)

// A Tenant is one test's share of the stack. Each test has its own, so that they can run side by side.
type Tenant struct {
	Name  run.Tenant
	t     testing.TB
	stack *Stack
}

// Tenant returns the tenant of that name, which no other test may use.
func (s *Stack) Tenant(t testing.TB, name string) *Tenant {
	return &Tenant{Must(run.ParseTenant(name))(t), t, s}
}

// Example returns a file of the workstation case, which northstar wins.
func Example(t testing.TB, file string) []byte {
	return Must(fs.ReadFile(examples.Files, path.Join("workstations", file)))(t)
}

// Proposals are the workstation case's sources.
func Proposals() []string { return []string{"northstar.json", "harbor.json", "cedar.json"} }

// Put uploads a file into the folder of one of the tenant's cases.
func (n *Tenant) Put(folder, file string, data []byte) deployment.Upload {
	n.t.Helper()
	return n.upload(path.Join(deployment.CasesDir, string(n.Name), folder, file), data)
}

// PutTabulation uploads a tabulation that has no case file.
func (n *Tenant) PutTabulation(file string, data []byte) deployment.Upload {
	n.t.Helper()
	return n.upload(path.Join(deployment.TabulationsDir, string(n.Name), file), data)
}

func (n *Tenant) upload(key string, data []byte) deployment.Upload {
	n.t.Helper()
	out := Must(awss3.NewFromConfig(n.stack.Admin).PutObject(n.t.Context(), &awss3.PutObjectInput{
		Bucket: &n.stack.Target.InboxBucket, Key: &key, Body: bytes.NewReader(data),
	}))(n.t)
	return deployment.Upload{Key: key, Version: aws.ToString(out.VersionId)}
}

// PutExample uploads files of the workstation case, and returns the last upload.
func (n *Tenant) PutExample(folder string, files ...string) (last deployment.Upload) {
	n.t.Helper()
	for _, file := range files {
		last = n.Put(folder, file, Example(n.t, file))
	}
	return last
}

// Drop uploads the whole workstation case, its case file last.
func (n *Tenant) Drop(folder string) deployment.Upload {
	n.t.Helper()
	return n.PutExample(folder, append(Proposals(), "case.yaml")...)
}

// Invocation reports whether c runs a function for this tenant.
func (n *Tenant) Invocation(c *Call, function deployment.Part) bool {
	return c.Invokes(function, "/"+string(n.Name)+"/")
}

// Worker reports whether c comes from one of this tenant's pods.
func (n *Tenant) Worker(c *Call) bool { return c.By != nil && c.By.Tenant == n.Name }

// Claiming reports whether c is one of this tenant's pods writing its claim, which it does when all its work is done.
func (n *Tenant) Claiming(c *Call) bool {
	return n.Worker(c) && c.Action == "s3:PutObject" && strings.Contains(c.Resource, "/out/claims/")
}

// An Outcome is how a run ended.
type Outcome struct {
	run.Summary
	// Files are those of the report, or of the recorded failure.
	Files    map[string][]byte
	Evidence run.Evidence
	// Unsigned are the keys that a Publish which never finished has left beside a failure.
	Unsigned []string
}

// Outcome waits until the execution that an upload started has ended and its run has a result.
func (n *Tenant) Outcome(u deployment.Upload) *Outcome {
	n.t.Helper()
	n.stack.Ended(n.t, u.ExecutionName())
	return n.Result(u.Batch())
}

// Ended waits until the execution of that name has ended.
func (s *Stack) Ended(t testing.TB, name string) (e *sfn.DescribeExecutionOutput) {
	t.Helper()
	Await(t, "the end of execution "+name, func() bool {
		var err error
		e, err = sfn.NewFromConfig(s.Admin).DescribeExecution(t.Context(), &sfn.DescribeExecutionInput{ExecutionArn: s.ExecutionARN(name)})
		return err == nil && e.Status != types.ExecutionStatusRunning
	})
	return e
}

// ExecutionARN returns the ARN of the execution of that name.
func (s *Stack) ExecutionARN(name string) *string {
	return aws.String(strings.Replace(s.Settings[deployment.Intake].StateMachine, ":stateMachine:", ":execution:", 1) + ":" + name)
}

// Executions returns the names of the executions that intake has started for the tenant.
func (n *Tenant) Executions() (names []string) {
	n.t.Helper()
	out := Must(sfn.NewFromConfig(n.stack.Admin).ListExecutions(n.t.Context(), &sfn.ListExecutionsInput{
		StateMachineArn: new(n.stack.Settings[deployment.Intake].StateMachine), MaxResults: 1000,
	}))(n.t)
	for _, e := range out.Executions {
		if strings.HasPrefix(*e.Name, string(n.Name)+"_") {
			names = append(names, *e.Name)
		}
	}
	return names
}

// Results returns the keys of the tenant's summaries: one for each report and each recorded failure.
func (n *Tenant) Results() []string {
	n.t.Helper()
	return Must(s3.New(n.stack.Admin, n.stack.Target.ReportsBucket).List(n.t.Context(), n.Name.SummaryDir()))(n.t)
}

// Result waits for a run's summary. It fails the test unless the run has exactly one report or one
// recorded failure, no file of which was written twice.
func (n *Tenant) Result(id run.ID) *Outcome {
	t, reports := n.t, s3.New(n.stack.Admin, n.stack.Target.ReportsBucket)
	t.Helper()
	var summaries []string
	Await(t, "the result of run "+string(id), func() bool {
		summaries = slices.DeleteFunc(n.Results(), func(key string) bool { return !strings.Contains(key, string(id)) })
		return len(summaries) > 0
	})
	o := &Outcome{Summary: Decode[run.Summary](t, Must(reports.Get(t.Context(), summaries[0]))(t)), Files: map[string][]byte{}}
	dir, other := n.Name.RunDir(id), n.Name.FailureDir(id)
	if !o.Published() {
		dir, other = other, dir
	}
	o.Unsigned = Must(reports.List(t.Context(), other))(t)
	if len(summaries) > 1 || o.Published() && len(o.Unsigned) > 0 || slices.Contains(o.Unsigned, path.Join(other, run.AttestationFile)) {
		t.Fatalf("run %s has more than one result: %v %v", id, summaries, o.Unsigned)
	}
	versions := Must(reports.Client.ListObjectVersions(t.Context(), &awss3.ListObjectVersionsInput{Bucket: &reports.Bucket, Prefix: aws.String(dir + "/")}))(t)
	for _, v := range versions.Versions {
		if !*v.IsLatest {
			t.Errorf("%s was written twice", *v.Key)
		}
		o.Files[strings.TrimPrefix(*v.Key, dir+"/")] = Must(reports.Get(t.Context(), *v.Key))(t)
	}
	if data := o.Files[run.EvidenceFile]; data != nil {
		o.Evidence = Decode[run.Evidence](t, data)
	}
	return o
}

// Recommends fails the test unless o is a signed report in favour of supplier.
func (o *Outcome) Recommends(t testing.TB, supplier string) *Outcome {
	t.Helper()
	if got := aws.ToString(o.Winner); got != supplier || o.Files[run.AttestationFile] == nil {
		t.Fatalf("run %s is %s with the winner %q, want a report for %s; error: %v", o.RunID, o.Status, got, supplier, o.Error)
	}
	return o
}

// Failed fails the test unless o is a recorded failure, with no memo, whose message gives cause.
func (o *Outcome) Failed(t testing.TB, code run.ErrorCode, cause string) *Outcome {
	t.Helper()
	if o.Error == nil || o.Error.Code != code || !strings.Contains(o.Error.Message, cause) {
		t.Fatalf("run %s is %s with the error %#v, want %s and %q", o.RunID, o.Status, o.Error, code, cause)
	}
	if o.Winner != nil || o.Files[run.SummaryFile] == nil || o.Files[run.MemoFile] != nil || len(o.Unsigned) > 0 {
		t.Errorf("the failure of run %s has a winner, a memo or part of a report, or has no summary", o.RunID)
	}
	return o
}

// Download writes o's files into a new folder.
func (o *Outcome) Download(t testing.TB) string {
	dir := t.TempDir()
	for name, data := range o.Files {
		name = filepath.Join(dir, name)
		Check(t, os.MkdirAll(filepath.Dir(name), 0o755))
		Check(t, os.WriteFile(name, data, 0o644))
	}
	return dir
}

// Decode reads a JSON document, or fails the test.
func Decode[T any](t testing.TB, data []byte) (document T) {
	t.Helper()
	if err := json.Unmarshal(data, &document); err != nil {
		t.Fatalf("%v in %.200s", err, data)
	}
	return document
}
