//go:build stack

package stack_test

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/bidproof/bidproof/internal/host/pipeline/place"
	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/test/stack/harness"
)

// One load shows both limits. It has the stack to itself for as long as it fills every place.
func TestFiftyCasesAllPublishWithinTheLimits(t *testing.T) {
	settings := stack.Settings[deployment.Admit]
	restorePollers := stack.Overpoll(deployment.WorkQueue, 2*settings.MaxJobs)
	defer restorePollers()
	busy, single := stack.Tenant(t, "busy"), stack.Tenant(t, "single")
	if got := settings.TenantLimits[busy.Name]; got != 2 {
		t.Fatalf("the busy tenant's limit is %d", got)
	}

	// Workers are held at their first call, so that the places stay taken however fast the machine is.
	busyFreed, freeBusy := context.WithCancel(t.Context())
	restFreed, freeRest := context.WithCancel(t.Context())
	defer freeBusy()
	defer freeRest()
	stack.Intercept(t, func(c *harness.Call, _ func(context.Context)) {
		if busy.Worker(c) {
			<-busyFreed.Done()
		} else if c.By != nil && c.By.Pod != "" {
			<-restFreed.Done()
		}
	})
	killWorkers(t, busy, 2)

	type drop struct {
		*harness.Tenant
		deployment.Upload
	}
	var drops []drop
	for i := range 50 {
		n := busy
		if i == 30 {
			n = single
		} else if i > 30 {
			n = stack.Tenant(t, fmt.Sprint("rest-", i%5))
		}
		drops = append(drops, drop{Tenant: n})
		n.PutExample(fmt.Sprint("rfp-", i), harness.Proposals()...)
	}
	for i, d := range drops {
		if d.Tenant == single { // or the others could take every place, and hold it
			harness.Await(t, "the busy tenant to have 2 cases running", func() bool { return stack.Pods.Peak(busy.Name) >= 2 })
		}
		drops[i].Upload = d.PutExample(fmt.Sprint("rfp-", i), "case.yaml")
	}
	harness.Await(t, "the quota to refuse a pod", func() bool {
		events := harness.Must(stack.Kube.CoreV1().Events(stack.Namespace).List(t.Context(), metav1.ListOptions{FieldSelector: "reason=FailedCreate"}))(t)
		return slices.ContainsFunc(events.Items, func(e corev1.Event) bool {
			return strings.Contains(e.Message, "exceeded quota") && slices.ContainsFunc(drops, func(d drop) bool {
				return strings.Contains(e.InvolvedObject.Name, string(d.Batch()))
			})
		})
	})
	harness.Await(t, "the busy tenant to have 30 cases queued", func() bool {
		queued := stack.Calls(func(c *harness.Call) bool {
			return c.Action == "sqs:SendMessage" && bytes.Contains(c.Body, []byte("busy#"))
		})
		return len(queued) >= 30
	})

	// A quota admits too many only by chance. This one now always does, so that the places alone keep the limit.
	setQuota := func(pods int) {
		patch := fmt.Appendf(nil, `{"spec": {"hard": {"pods": "%d"}}}`, pods)
		harness.Must(stack.Kube.CoreV1().ResourceQuotas(stack.Namespace).Patch(t.Context(), "workers", types.MergePatchType, patch, metav1.PatchOptions{}))(t)
	}
	setQuota(2 * settings.MaxJobs)
	restoreQuota := sync.OnceFunc(func() { setQuota(settings.MaxJobs) })
	defer restoreQuota()
	harness.Await(t, "every place to be taken, and more pods to wait", func() bool {
		pods := harness.Must(stack.Kube.CoreV1().Pods(stack.Namespace).List(t.Context(), metav1.ListOptions{FieldSelector: "status.phase!=Succeeded,status.phase!=Failed"}))(t)
		all := len(pods.Items)
		started := slices.DeleteFunc(pods.Items, func(p corev1.Pod) bool { return place.Waits(&p) })
		return all > settings.MaxJobs && len(started) >= settings.MaxJobs
	})
	freeRest()
	single.Outcome(drops[30].Upload).Recommends(t, "northstar")
	if done := busy.Results(); len(done) > 0 {
		t.Errorf("the single case waited for %v", done)
	}

	// The busy tenant's first two workers now crash. Its others can publish only if those give their places back.
	freeBusy()
	published := func(drops []drop) {
		for _, d := range drops {
			d.Outcome(d.Upload).Recommends(t, "northstar")
		}
	}
	published(drops[31:])
	restorePollers()
	restoreQuota()
	t.Parallel() // the backlog takes only two places, so the other tests can start
	published(drops[:30])
	wantPods(t, busy, 32)
	if got := stack.Pods.Peak(harness.AllTenants); got != settings.MaxJobs {
		t.Errorf("%d Jobs ran at once, want the limit of %d", got, settings.MaxJobs)
	}
	if got := stack.Pods.Peak(busy.Name); got != 2 {
		t.Errorf("the busy tenant had %d Jobs at once, want its limit of 2", got)
	}
}
