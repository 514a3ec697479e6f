package launch

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"path"
	"sync"
	"testing"
	"time"

	"github.com/aws/aws-lambda-go/events"
	batchv1 "k8s.io/api/batch/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/bidproof/bidproof/internal/host/pipeline"
	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store"
	"github.com/bidproof/bidproof/internal/record/store/s3"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/test/awstest"
)

const thePod deployment.PodUID = "pod-1"

// A rig is a launcher between S3 and scripted answers from Step Functions and the API server.
// The stack's tests run it against a real cluster; these pin what is hard to bring about there.
type rig struct {
	*testing.T
	aws       *awstest.Server
	env       pipeline.Env
	work      *s3.Store
	admission *run.Admission
	task      pipeline.Task

	mu        sync.Mutex
	refusals  []*apierrors.StatusError // the answers to the first creates
	created   []batchv1.Job
	deletions []metav1.DeleteOptions
	leases    []coordinationv1.Lease
	patches   []string // the pods' names
	tokens    []string
	status    batchv1.JobStatus
	looks     int
	pods      func(look int) []corev1.Pod
	// watch answers a watch. The launcher rests for pause or quiet where that tells of no change.
	watch        http.HandlerFunc
	pause, quiet time.Duration
}

func newRig(t *testing.T) *rig {
	r := &rig{T: t, aws: awstest.New(t, "work"), watch: http.NotFound, pause: time.Millisecond, quiet: 50 * time.Millisecond}
	r.env = pipeline.Env{Settings: deployment.Defaults(), AWS: r.aws.Config, Log: slog.New(slog.DiscardHandler)}
	r.env.WorkBucket, r.env.Cluster, r.env.Image, r.env.WorkerRole = "work", "main", "image", "worker"
	r.work = s3.New(r.aws.Config, "work")
	r.aws.Always("SendTask", awstest.OK("{}"))
	r.aws.Always("ChangeMessageVisibility", awstest.OK("{}"))

	server := httptest.NewTLSServer(r)
	t.Cleanup(server.Close)
	ca := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	r.aws.Always("GET /clusters/main", awstest.OK(fmt.Sprintf(`{"cluster":{"endpoint":%q,"certificateAuthority":{"data":%q}}}`,
		server.URL, base64.StdEncoding.EncodeToString(ca))))

	origin := run.Origin{Batch: run.NewID(), Tenant: "acme", File: "bids.csv"}
	digest := store.Digest([]byte("bids"))
	r.admission = &run.Admission{Origin: origin, Case: tender.Case{ID: "bids"}, Inputs: []run.Input{{Name: "bids.csv", SHA256: digest}}}
	r.must(r.work.Create(t.Context(), origin.Tenant.SourceKey(digest), []byte("bids")))
	_, ref, err := pipeline.Settle(t.Context(), r.work, deployment.AdmissionKey(origin.Tenant, origin.Batch), r.admission)
	r.must(err)
	r.task = pipeline.Task{Token: "the-task-token", Batch: pipeline.Batch{Origin: origin, Admission: ref}, Try: 1}
	r.pods = func(int) []corev1.Pod { return pod(thePod, corev1.PodStatus{Phase: corev1.PodSucceeded}) }
	return r
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func pod(uid deployment.PodUID, status corev1.PodStatus) []corev1.Pod {
	return []corev1.Pod{{ObjectMeta: metav1.ObjectMeta{UID: types.UID(uid)}, Status: status}}
}

func (r *rig) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	if req.URL.Query().Has("watch") {
		r.watch(w, req)
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.tokens = append(r.tokens, req.Header.Get("Authorization"))
	var answer any = batchv1.Job{ObjectMeta: metav1.ObjectMeta{UID: "job-1"}, Status: r.status}
	var err error
	w.Header().Set("Content-Type", "application/json")
	switch {
	case req.Method == http.MethodPost && len(r.refusals) > 0:
		status := r.refusals[0].Status()
		status.Kind, status.APIVersion = "Status", "v1"
		answer, r.refusals = status, r.refusals[1:]
		w.WriteHeader(int(status.Code))
	case req.Method == http.MethodPost:
		r.created = append(r.created, batchv1.Job{})
		err = json.NewDecoder(req.Body).Decode(&r.created[len(r.created)-1])
	case req.Method == http.MethodDelete:
		r.deletions = append(r.deletions, metav1.DeleteOptions{})
		err = json.NewDecoder(req.Body).Decode(&r.deletions[len(r.deletions)-1])
	case req.Method == http.MethodPatch:
		r.patches, answer = append(r.patches, path.Base(req.URL.Path)), corev1.Pod{}
	case req.Method == http.MethodPut:
		answer, err = &r.leases[0], json.NewDecoder(req.Body).Decode(&r.leases[0])
	case path.Base(req.URL.Path) == "leases":
		answer = coordinationv1.LeaseList{Items: r.leases}
	case path.Base(req.URL.Path) == "pods":
		r.looks++
		answer = corev1.PodList{ListMeta: metav1.ListMeta{ResourceVersion: fmt.Sprint(r.looks)}, Items: r.pods(r.looks)}
	}
	if err != nil || json.NewEncoder(w).Encode(answer) != nil {
		r.Logf("%s %s: %v", req.Method, req.URL, err)
	}
}

// writeOutput does what a worker would, for the given cases of the tabulation.
func (r *rig) writeOutput(entries ...pipeline.Entry) {
	for _, entry := range entries {
		_, _, err := pipeline.Settle(r.Context(), r.work, pipeline.ClaimKey(thePod, entry.RunID), &entry)
		r.must(err)
	}
	_, _, err := pipeline.Settle(r.Context(), r.work, path.Join(thePod.Out(), pipeline.ManifestFile), &pipeline.Listing{Schema: pipeline.ListingSchema, Runs: entries})
	r.must(err)
}

func (r *rig) entry(caseID string) pipeline.Entry {
	_, id := r.admission.CaseFor(caseID)
	return pipeline.Entry{RunID: id, CaseID: caseID}
}

// deliver gives the task to a new launcher, and reports whether SQS may delete the message.
func (r *rig) deliver(ctx context.Context) bool {
	body, err := json.Marshal(r.task)
	r.must(err)
	h := New(r.env)
	h.pause, h.quiet = r.pause, r.quiet
	response, err := h.Handle(ctx, events.SQSEvent{Records: []events.SQSMessage{{
		MessageId: "m", Body: string(body), ReceiptHandle: "receipt", EventSourceARN: "arn:aws:sqs:us-east-1:123456789012:bidproof-work.fifo",
	}}})
	r.must(err)
	return len(response.BatchItemFailures) == 0
}

type callback struct{ Output, Error, Cause string }

// answered delivers the task, and returns the callback that ended it.
func (r *rig) answered() (c callback) {
	r.Helper()
	ctx, cancel := context.WithTimeout(r.Context(), 30*time.Second)
	defer cancel()
	if !r.deliver(ctx) {
		r.Fatal("the message went back to the queue")
	}
	calls := r.aws.Calls("SendTask")
	r.must(json.Unmarshal(calls[len(calls)-1].Body, &c))
	return c
}

func (r *rig) succeeded() (worked pipeline.Worked) {
	r.Helper()
	c := r.answered()
	if c.Output == "" {
		r.Fatalf("the task did not succeed: %+v", c)
	}
	r.must(json.Unmarshal([]byte(c.Output), &worked))
	return worked
}
