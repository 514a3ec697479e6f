package launch

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/bidproof/bidproof/internal/host/pipeline"
	"github.com/bidproof/bidproof/internal/host/pipeline/place"
	"github.com/bidproof/bidproof/internal/record/deployment"
)

// step takes one look at the Job and does what is next. It returns nil while there is no outcome yet.
func (a *attempt) step(ctx context.Context) (*pipeline.Outcome, error) {
	kube, err := a.connect(ctx)
	if err != nil {
		return nil, err
	}
	if !a.created {
		if refusal, err := a.create(ctx, kube); !a.created {
			return refusal, err
		}
	}
	// The Job is read first, so that its pod's state is at least as new, and has the better cause.
	job, err := kube.jobs.Get(ctx, jobName(a.task), metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return a.lost(ctx, "the Job was deleted")
	} else if err != nil {
		return nil, err
	}
	own := batchv1.ControllerUidLabel + "=" + string(job.UID)
	pods, err := kube.pods.List(ctx, metav1.ListOptions{LabelSelector: own})
	if err != nil {
		return nil, err
	}
	a.seen = &metav1.ListOptions{LabelSelector: own, ResourceVersion: pods.ResourceVersion}
	if !a.staged && len(pods.Items) > 0 {
		if err := a.stage(ctx, deployment.PodUID(pods.Items[0].UID)); err != nil {
			return nil, err
		}
	}
	i := slices.IndexFunc(pods.Items, func(p corev1.Pod) bool { return deployment.PodUID(p.UID) == a.pod })
	switch cause := a.jobFailure(job); {
	case i >= 0 && succeeded(&pods.Items[i]):
		return a.collect(ctx, "the worker ended without its list of cases")
	case i >= 0 && cause == "" && place.Waits(&pods.Items[i]) && pods.Items[i].DeletionTimestamp == nil:
		return nil, a.start(ctx, kube, pods.Items[i].Name)
	case i >= 0:
		return a.examine(&pods.Items[i], job), nil
	case cause != "" || a.pod != "":
		return a.lost(ctx, cmp.Or(cause, "the pod was deleted"))
	}
	return nil, nil
}

// start lets the pod be scheduled, if there is a place for it.
func (a *attempt) start(ctx context.Context, kube *cluster, pod string) error {
	err := kube.places.Start(ctx, pod)
	if a.waiting = ""; err != nil {
		a.waiting = "the pod had no place: " + err.Error()
	}
	if errors.Is(err, place.ErrFull) {
		a.seen, err = nil, nil // it is another pod that has to change
	}
	return err
}

// succeeded does not wait for the pod's phase, which changes only once the kubelet has also taken the sandbox down.
// Nor does it go by the pod's last file: while the worker lives it could make a call that Correlate would miss.
func succeeded(pod *corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodSucceeded || slices.ContainsFunc(pod.Status.ContainerStatuses, func(c corev1.ContainerStatus) bool {
		return c.Name == deployment.WorkerContainer && c.State.Terminated != nil && c.State.Terminated.ExitCode == 0
	})
}

// rest returns when the next look is due. The watch only says when to look, so one that is refused or cut loses nothing.
func (a *attempt) rest(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, a.quiet)
	defer cancel()
	if a.seen != nil && a.podChanged(ctx) {
		return
	}
	select {
	case <-ctx.Done():
	case <-time.After(a.pause):
	}
}

func (a *attempt) podChanged(ctx context.Context) bool {
	kube, err := a.connect(ctx)
	if err != nil {
		return false
	}
	changes, err := kube.pods.Watch(ctx, *a.seen)
	if err != nil {
		return false
	}
	defer changes.Stop()
	change, open := <-changes.ResultChan()
	return open && change.Type != watch.Error
}

// create makes the Job or adopts it. A refusal that waiting cannot mend is the attempt's outcome.
func (a *attempt) create(ctx context.Context, kube *cluster) (*pipeline.Outcome, error) {
	if err := a.resume(ctx); err != nil || a.created {
		return nil, err
	}
	job, err := newJob(a.env, a.task)
	if err != nil {
		return failure("%v", err), nil
	}
	_, err = kube.jobs.Create(ctx, job, metav1.CreateOptions{})
	switch {
	case err == nil:
		a.env.Emit(a.log, "created the Job", deployment.Metrics{deployment.JobsStarted: 1})
	case apierrors.IsAlreadyExists(err):
		a.log.Info("adopted the Job")
	case apierrors.IsInvalid(err), apierrors.IsBadRequest(err), apierrors.IsNotFound(err), apierrors.IsUnauthorized(err),
		apierrors.IsForbidden(err) && !strings.Contains(err.Error(), "quota"):
		return failure("the cluster refused the Job: %v", err), nil
	default: // among these is the other 409: two writers counting against one quota
		return nil, err
	}
	a.created = true
	return nil, nil
}

// lost ends an attempt whose pod is gone, as a finished one soon is when its node is taken away.
func (a *attempt) lost(ctx context.Context, cause string) (*pipeline.Outcome, error) {
	if a.pod == "" {
		return failure("%s", cause), nil
	}
	return a.collect(ctx, cause)
}

// deleteJob is only tidiness, since the Job's deadline ends it anyway.
func (a *attempt) deleteJob(ctx context.Context) {
	kube, err := a.connect(ctx)
	if err == nil { // by default a Job's pods would outlive it
		err = kube.jobs.Delete(ctx, jobName(a.task), metav1.DeleteOptions{PropagationPolicy: new(metav1.DeletePropagationBackground)})
	}
	if err != nil && !apierrors.IsNotFound(err) {
		a.log.Warn("the Job could not be deleted", "error", err)
	}
}
