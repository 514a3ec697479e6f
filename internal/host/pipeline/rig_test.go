package pipeline_test

import (
	"bytes"
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/json"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/aws/aws-lambda-go/events"
	"github.com/aws/aws-lambda-go/lambda"
	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials/endpointcreds"
	awss3 "github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/bidproof/bidproof/internal/gateway/supplierapi"
	"github.com/bidproof/bidproof/internal/host/local/localtest"
	"github.com/bidproof/bidproof/internal/host/pipeline"
	"github.com/bidproof/bidproof/internal/host/pipeline/admission"
	"github.com/bidproof/bidproof/internal/host/pipeline/bootstrap"
	"github.com/bidproof/bidproof/internal/host/pipeline/finish"
	"github.com/bidproof/bidproof/internal/host/pipeline/review"
	"github.com/bidproof/bidproof/internal/host/pipeline/worker"
	"github.com/bidproof/bidproof/internal/host/remote"
	"github.com/bidproof/bidproof/internal/record/attest"
	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/evidence"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store"
	"github.com/bidproof/bidproof/internal/record/store/s3"
	"github.com/bidproof/bidproof/internal/sandbox/sandboxtest"
	"github.com/bidproof/bidproof/internal/stage/admit"
	"github.com/bidproof/bidproof/test/awstest"
)

const (
	tenant      run.Tenant        = "acme"
	thePod      deployment.PodUID = "pod-1"
	supplierKey                   = "the-supplier-key"
)

// A rig lets a test call each handler by hand, over real S3, bubblewrap and supplier API.
// The order of the calls is the state machine's, which the stack's tests execute.
type rig struct {
	*testing.T
	aws                  *awstest.Server
	env                  pipeline.Env
	log                  bytes.Buffer
	inbox, work, reports *s3.Store
	client               *remote.Client
	keys                 map[string]*ecdsa.PrivateKey
	// pod is the one that the next worker runs in.
	pod deployment.PodUID
}

func newRig(t *testing.T) *rig {
	r := &rig{T: t, pod: thePod, aws: awstest.New(t, "inbox", "work", "reports"), keys: map[string]*ecdsa.PrivateKey{}}
	s := deployment.Defaults()
	s.InboxBucket, s.WorkBucket, s.ReportsBucket, s.Topic, s.SigningKey, s.DecisionKey = "inbox", "work", "reports", "topic", "signing", "decision"
	s.WorkerRole, s.NoVM, s.Model, s.SupplierSecret, s.AuditSecret = "arn:aws:iam::111122223333:role/worker", true, "none", supplierKey, "the-audit-key"
	r.env = pipeline.Env{Settings: s, AWS: r.aws.Config, Log: slog.New(slog.NewJSONHandler(&r.log, nil))}
	r.inbox, r.work, r.reports = s3.New(r.aws.Config, "inbox"), s3.New(r.aws.Config, "work"), s3.New(r.aws.Config, "reports")
	r.client = remote.New(r.aws.Config, deployment.Target{InboxBucket: "inbox", WorkBucket: "work", ReportsBucket: "reports"}, tenant)
	r.aws.Always("Publish", awstest.OK("<PublishResponse><PublishResult/></PublishResponse>"))
	r.aws.Always("GetCallerIdentity", identity("worker"))
	r.serveKeys()
	r.serveSupplierAPI()
	return r
}

func identity(role string) awstest.Reply {
	return awstest.OK("<GetCallerIdentityResponse><GetCallerIdentityResult><Arn>arn:aws:sts::111122223333:assumed-role/" + role + "/eks-1</Arn></GetCallerIdentityResult></GetCallerIdentityResponse>")
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func encode[T any](v T) string {
	data, _ := json.Marshal(v)
	return string(data)
}

func (r *rig) serveKeys() {
	for _, id := range []string{r.env.SigningKey, r.env.DecisionKey} {
		var err error
		r.keys[id], err = ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
		r.must(err)
	}
	answer := func(call awstest.Call) awstest.Reply {
		var in struct {
			KeyID, MessageType string
			Message            []byte
		}
		if json.Unmarshal(call.Body, &in) != nil || in.Message != nil && in.MessageType != "DIGEST" {
			return awstest.JSONError("ValidationException")
		}
		public, _ := x509.MarshalPKIXPublicKey(r.keys[in.KeyID].Public())
		signature, _ := ecdsa.SignASN1(rand.Reader, r.keys[in.KeyID], in.Message)
		return awstest.OK(encode(map[string][]byte{"PublicKey": public, "Signature": signature}))
	}
	r.aws.On("GetPublicKey", answer)
	r.aws.On("Sign", answer)
}

func (r *rig) trusted(ids ...string) (keys []attest.PublicKey) {
	for _, id := range ids {
		key, err := attest.PublicKeyOf(r.keys[id].Public())
		r.must(err)
		keys = append(keys, key)
	}
	return keys
}

// serveSupplierAPI makes each secret's key the secret's own id.
func (r *rig) serveSupplierAPI() {
	authority, err := supplierapi.NewAuthority(time.Hour, "127.0.0.1")
	r.must(err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	r.must(err)
	everyone := supplierapi.Catalogue{supplierapi.AnyCase: {"northstar": true, "harbor": true, "cedar": true, "elm": true, "oak": true}}
	server, err := supplierapi.Serve(listener, supplierapi.NewServer(supplierKey, r.env.AuditSecret, everyone), authority.Certificate, authority.Key)
	r.must(err)
	r.Cleanup(func() { r.must(server.Close()) })
	r.env.SupplierURL = "https://" + listener.Addr().String()
	r.aws.On("GetSecretValue", func(call awstest.Call) awstest.Reply {
		var in struct{ SecretID string }
		_ = json.Unmarshal(call.Body, &in) // a wrong request gets an empty key
		return awstest.OK(encode(map[string]string{"SecretString": encode(deployment.APISecret{Key: in.SecretID, CA: string(authority.CA)})}))
	})
}

// invoke calls a handler as Lambda does, through JSON.
func invoke[In, Out any](r *rig, h bootstrap.Handler[In, Out], in In) (out Out, err error) {
	data, err := lambda.NewHandler(bootstrap.Wrap(r.env, "test", h)).Invoke(r.Context(), []byte(encode(in)))
	if err == nil {
		err = json.Unmarshal(data, &out)
	}
	return out, err
}

// drop writes to the inbox as any S3 client does, replacing what is there.
func (r *rig) drop(key, content string) deployment.Upload { return r.replace(r.inbox, key, content) }

func (r *rig) replace(s *s3.Store, key, content string) deployment.Upload {
	out, err := s.Client.PutObject(r.Context(), &awss3.PutObjectInput{Bucket: &s.Bucket, Key: &key, Body: strings.NewReader(content)})
	r.must(err)
	return deployment.Upload{Key: key, Version: *out.VersionId}
}

func (r *rig) submit(files localtest.Files, name string, options run.Options) pipeline.Execution {
	submission, err := r.client.Submit(r.Context(), admit.Dir(files.Write(r)), name, options)
	r.must(err)
	object, err := r.inbox.Read(r.Context(), s3.Query{Key: submission.Key})
	r.must(err)
	upload := deployment.Upload{Key: submission.Key, Version: object.Version}
	if upload.Batch() != submission.RunID {
		r.Fatalf("submit gave the id %s, and the pipeline will use %s", submission.RunID, upload.Batch())
	}
	return execution(upload)
}

func execution(u deployment.Upload) pipeline.Execution {
	return pipeline.Execution{ID: "arn:" + u.ExecutionName(), Name: u.ExecutionName(), StartTime: time.Now(), Input: []byte(encode(u))}
}

func (r *rig) admit(e pipeline.Execution) pipeline.Admitted {
	r.Helper()
	admitted, err := invoke(r, admission.New(r.env), admission.Input{Execution: e})
	r.must(err)
	return admitted
}

func (r *rig) admission(e pipeline.Execution) (pipeline.Batch, *run.Admission) {
	r.Helper()
	admitted := r.admit(e)
	if admitted.Next != pipeline.NextWork {
		r.Fatal(encode(admitted))
	}
	a, err := pipeline.Load[run.Admission](r.Context(), r.work, admitted.Batch.Admission)
	r.must(err)
	return *admitted.Batch, a
}

// worker stages a pod's inputs, and has S3 refuse what the pod's role would be refused.
func (r *rig) worker(a *run.Admission) *worker.Worker {
	files := []store.File{{Name: pipeline.CanaryFile, Data: []byte(r.pod)}}
	for _, source := range a.Sources() {
		files = append(files, store.File{Name: tenant.SourceKey(source.SHA256), From: tenant.SourceKey(source.SHA256)})
	}
	assignment := encode(pipeline.Assignment{Schema: pipeline.AssignmentSchema, Attempt: 1, Admission: a})
	r.must(r.work.Commit(r.Context(), r.pod.In(), append(files, store.File{Name: pipeline.ManifestFile, Data: []byte(assignment)})))
	for _, refused := range []string{"DELETE ", "PUT /work/" + r.pod.In(), "PUT /work/work/" + string(r.pod.Neighbour()), "GET /work/work/" + string(r.pod.Neighbour())} {
		r.aws.Always(refused, awstest.S3Error(http.StatusForbidden, "AccessDenied"))
	}
	w := &worker.Worker{Env: r.env, Pod: r.pod, Features: evidence.Profile{evidence.AWS, evidence.SupplierAPI}, Scratch: fstest.MapFS{}, RoleDir: sandboxtest.Dir(r)}
	w.AWS.Credentials = aws.CredentialsProviderFunc(func(context.Context) (aws.Credentials, error) {
		return aws.Credentials{AccessKeyID: "test", SecretAccessKey: "the-pod-secret", Source: endpointcreds.ProviderName, CanExpire: true, Expires: time.Now().Add(time.Hour)}, nil
	})
	return w
}

// claims runs the worker, and returns what it wrote.
func (r *rig) claims(w *worker.Worker) (claims []*run.Claim) {
	r.Helper()
	r.must(w.Run(r.Context()))
	listing, _, err := pipeline.Find[pipeline.Listing](r.Context(), r.work, path.Join(r.pod.Out(), pipeline.ManifestFile))
	r.must(err)
	for _, entry := range listing.Runs {
		claim, _, err := pipeline.Find[run.Claim](r.Context(), r.work, pipeline.ClaimKey(r.pod, entry.RunID))
		r.must(err)
		claims = append(claims, claim)
	}
	return claims
}

// cases takes an execution up to its Map. change, if set, edits what the pod wrote of each case.
func (r *rig) cases(e pipeline.Execution, change func(*run.Claim) string) (cases []pipeline.Case) {
	r.Helper()
	batch, a := r.admission(e)
	outcome := &pipeline.Outcome{Schema: pipeline.OutcomeSchema, Attempt: 1}
	for _, claim := range r.claims(r.worker(a)) {
		for _, spec := range evidence.Catalogue() {
			if spec.Needs == evidence.Pod { // this process is in none
				claim.Evidence.Checks = append(claim.Evidence.Checks, evidence.Check{ID: spec.ID, Passed: true})
			}
		}
		entry, text := pipeline.Entry{RunID: claim.Evidence.RunID, CaseID: claim.Evidence.CaseID}, encode(claim)
		if change != nil {
			text = change(claim)
		}
		written := r.replace(r.work, pipeline.ClaimKey(r.pod, entry.RunID), text)
		outcome.Claims = append(outcome.Claims, pipeline.PinnedClaim{Entry: entry, Ref: pipeline.Ref{Key: written.Key, Version: written.Version, SHA256: store.Digest([]byte(text))}})
	}
	r.must(outcome.Listing().Check(a))
	_, ref, err := pipeline.Settle(r.Context(), r.work, path.Join(deployment.AttemptDir(tenant, a.Batch), "1", pipeline.OutcomeFile), outcome)
	r.must(err)
	for i := range outcome.Claims {
		cases = append(cases, pipeline.Case{Batch: batch, Outcome: ref, Index: i})
	}
	return cases
}

// later is cases for an execution that follows another, in a pod of its own.
func (r *rig) later(e pipeline.Execution) []pipeline.Case {
	r.pod, e.StartTime = "next-"+r.pod, e.StartTime.Add(time.Duration(len(r.pod))*time.Second)
	return r.cases(e, nil)
}

func (r *rig) workstations(change func(*run.Claim) string) pipeline.Case {
	return r.cases(r.submit(localtest.Workstations(), "case.yaml", run.Options{}), change)[0]
}

func (r *rig) judge(c pipeline.Case) pipeline.Case {
	r.Helper()
	for _, stage := range []*review.Handler{review.NewCorrelate(r.env), review.NewGates(r.env)} {
		var err error
		c, err = invoke(r, stage, c)
		r.must(err)
	}
	return c
}

func (r *rig) publish(in finish.Input) finish.Output {
	r.Helper()
	out, err := invoke(r, finish.NewPublish(r.env), in)
	r.must(err)
	return out
}

func (r *rig) finish(c pipeline.Case) finish.Output { return r.publish(finish.Input{Case: r.judge(c)}) }

// record reports whether SQS may delete the message.
func (r *rig) record(body string) bool {
	response, err := invoke(r, finish.NewRecord(r.env), events.SQSEvent{Records: []events.SQSMessage{{MessageId: "m", Body: body}}})
	r.must(err)
	return len(response.BatchItemFailures) == 0
}

// wantStatus holds what `bidproof status` would show against one part of a line for each run.
func (r *rig) wantStatus(id run.ID, want ...string) {
	r.Helper()
	var got []string
	pending, err := r.client.Follow(r.Context(), id, time.Time{}, func(result *remote.Result) {
		got = append(got, fmt.Sprintf("%s %s %v", result.CaseID, result.Status, result.Error))
	})
	r.must(err)
	if got = append(got, slices.Repeat([]string{"pending"}, pending)...); !slices.EqualFunc(got, want, strings.Contains) {
		r.Errorf("the status is %q, want %q", got, want)
	}
}
