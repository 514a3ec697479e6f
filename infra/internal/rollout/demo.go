package rollout

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awss3 "github.com/aws/aws-sdk-go-v2/service/s3"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bidproof/bidproof/examples"
	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/evidence"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store"
	"github.com/bidproof/bidproof/internal/record/store/s3"
	"github.com/bidproof/bidproof/internal/sandbox/microvm"
)

const demoCase = "workstations"

// demo drops the demo case in the inbox, as a user would, and waits for its report.
func (r *Rollout) demo(ctx context.Context, k *cluster, image string) error {
	s := r.Config.Settings()
	id, err := r.uploadDemo(ctx)
	if err != nil {
		return fmt.Errorf("uploading the demo case: %w", err)
	}
	r.say("Run %s; a first node takes a minute or two to start.", id)
	reports := s3.New(r.AWS, s.ReportsBucket)
	var node string
	var ordinary microvm.Readings
	var summary run.Summary
	what := "the demo's report; see the executions of " + s.StateMachine
	if err := await(ctx, what, 2*s.Timers.Launch+5*time.Minute, func(ctx context.Context) (done bool, err error) {
		if done, err = readResult(ctx, reports, id, &summary); err != nil || node != "" {
			return done, err
		}
		// The readings are taken at once, because an idle node does not stay for long.
		found, err := k.nodeOf(ctx, s.Namespace, id)
		if found == "" {
			return done, err
		}
		if ordinary, err = r.readings(ctx, k, found, image); err == nil {
			node = found
		}
		return done, err
	}); err != nil {
		return err
	}
	if summary.Error != nil {
		return fmt.Errorf("the demo case failed (%s): %s\nIts evidence is in %s", summary.Error.Code, summary.Error.Message, reports.Locate(run.DefaultTenant.FailureDir(id)))
	}
	dir := run.DefaultTenant.RunDir(id)
	r.say("%s: %s, after %d checks. The report is in %s", summary.Status, aws.ToString(summary.Winner), summary.ChecksPassed, reports.Locate(dir))
	if summary.Status != award.Recommended {
		return fmt.Errorf("the demo case should have ended as %s", award.Recommended)
	}
	var recorded run.Evidence
	if err := readJSON(ctx, reports, path.Join(dir, run.EvidenceFile), &recorded); err != nil {
		return err
	}
	return r.compare(node, recorded, ordinary)
}

// compare shows the guest's readings beside their control, and fails if the control would pass for a guest.
func (r *Rollout) compare(node string, recorded run.Evidence, ordinary microvm.Readings) error {
	worker := "not measured, since no_vm is set: it shares the node's kernel"
	if at := slices.IndexFunc(recorded.Checks, func(c evidence.Check) bool { return c.ID == evidence.GuestProven }); at >= 0 {
		worker = recorded.Checks[at].Detail
	}
	r.say("\nOn node %s\n  the worker:       %s\n  an ordinary pod:  %s", node, worker, ordinary)
	if node == "" {
		return errors.New("the demo's pod was gone before its node could be read; deploy again")
	}
	if ordinary.Prove() == nil {
		return errors.New("an ordinary pod's readings pass for a guest's, so the worker's prove nothing")
	}
	return nil
}

func (r *Rollout) uploadDemo(ctx context.Context) (run.ID, error) {
	inbox := s3.New(r.AWS, r.Config.Settings().InboxBucket)
	files, err := fs.Glob(examples.Files, demoCase+"/*")
	if err != nil {
		return "", err
	}
	// The case goes last, since it starts the run.
	const caseFile = demoCase + "/case.yaml"
	var last deployment.Upload
	for _, file := range append(slices.DeleteFunc(files, func(f string) bool { return f == caseFile }), caseFile) {
		data, err := examples.Files.ReadFile(file)
		if err != nil {
			return "", err
		}
		key := path.Join(deployment.CasesDir, string(run.DefaultTenant), "demo", path.Base(file))
		out, err := inbox.Client.PutObject(ctx, &awss3.PutObjectInput{Bucket: &inbox.Bucket, Key: &key, Body: bytes.NewReader(data)})
		if err != nil {
			return "", err
		}
		last = deployment.Upload{Key: key, Version: aws.ToString(out.VersionId)}
	}
	return last.Batch(), nil
}

// readResult reports whether the run has ended, with a report or a failure.
func readResult(ctx context.Context, reports *s3.Store, id run.ID, summary *run.Summary) (bool, error) {
	dir := run.DefaultTenant.RunDir(id)
	_, err := reports.Get(ctx, path.Join(dir, run.AttestationFile))
	if errors.Is(err, store.ErrNotFound) {
		dir = run.DefaultTenant.FailureDir(id)
	} else if err != nil {
		return false, err
	}
	if err = readJSON(ctx, reports, path.Join(dir, run.SummaryFile), summary); errors.Is(err, store.ErrNotFound) {
		return false, nil
	}
	return err == nil, err
}

func readJSON(ctx context.Context, from *s3.Store, key string, v any) error {
	data, err := from.Get(ctx, key)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, v)
}

// nodeOf returns "" until one of the batch's pods has a node.
func (k *cluster) nodeOf(ctx context.Context, namespace string, batch run.ID) (string, error) {
	pods, err := k.core.Pods(namespace).List(ctx, metav1.ListOptions{
		LabelSelector: deployment.BatchLabel + "=" + string(batch), FieldSelector: "spec.nodeName!=",
	})
	if err != nil || len(pods.Items) == 0 {
		return "", err
	}
	return pods.Items[0].Spec.NodeName, nil
}

// readings runs the worker's image on node with no runtime class and no privilege.
func (r *Rollout) readings(ctx context.Context, k *cluster, node, image string) (readings microvm.Readings, err error) {
	pods := k.core.Pods(r.readingsNamespace())
	pod, err := pods.Create(ctx, &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{GenerateName: "readings-"},
		Spec: corev1.PodSpec{
			NodeName: node, RestartPolicy: corev1.RestartPolicyNever, ServiceAccountName: "readings",
			SecurityContext: &corev1.PodSecurityContext{
				RunAsNonRoot: new(true), SeccompProfile: &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
			},
			Containers: []corev1.Container{{
				Name: "readings", Image: image, ImagePullPolicy: corev1.PullIfNotPresent,
				Command: []string{deployment.WorkerPath, deployment.ModeReadings},
				SecurityContext: &corev1.SecurityContext{
					AllowPrivilegeEscalation: new(false), Capabilities: &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
				},
			}},
		},
	}, metav1.CreateOptions{})
	if err != nil {
		return readings, err
	}
	defer func() {
		err = errors.Join(err, pods.Delete(context.WithoutCancel(ctx), pod.Name, metav1.DeleteOptions{}))
	}()
	if err := await(ctx, "an ordinary pod to run on "+node, 5*time.Minute, func(ctx context.Context) (bool, error) {
		now, err := pods.Get(ctx, pod.Name, metav1.GetOptions{})
		return err == nil && (now.Status.Phase == corev1.PodSucceeded || now.Status.Phase == corev1.PodFailed), err
	}); err != nil {
		return readings, err
	}
	// A new node runs pods for up to half a minute before its certificate is approved, and serves no log until then.
	var line []byte
	if err := await(ctx, node+" to serve the ordinary pod's log", 3*time.Minute, func(ctx context.Context) (_ bool, err error) {
		line, err = pods.GetLogs(pod.Name, &corev1.PodLogOptions{}).Do(ctx).Raw()
		return err == nil && len(line) > 0, err
	}); err != nil {
		return readings, err
	}
	if json.Unmarshal(line, &readings) != nil {
		err = fmt.Errorf("the ordinary pod on %s gave no readings: %q", node, line)
	}
	return readings, err
}
