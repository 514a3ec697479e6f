//go:build stack

package harness

import (
	"context"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/cache"
	watchtools "k8s.io/client-go/tools/watch"

	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/run"
)

// Pods sees every change to a worker's pod, in the API server's order, and remembers those that are gone.
type Pods struct {
	mu     sync.Mutex
	latest map[string]corev1.Pod
	// exits are when each pod was first seen with its worker ended, and ends when with its last phase.
	exits, ends map[string]time.Time
	live        map[string]run.Tenant
	peaks       map[run.Tenant]int
}

// AllTenants asks Peak for the whole namespace.
const AllTenants run.Tenant = "*"

func followPods(ctx context.Context, kube kubernetes.Interface, namespace string) (*Pods, error) {
	pods := kube.CoreV1().Pods(namespace)
	earlier, err := pods.List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, err
	}
	// The API server drops a watch that is slow or old.
	changes, err := watchtools.NewRetryWatcherWithContext(ctx, earlier.ResourceVersion, &cache.ListWatch{WatchFuncWithContext: pods.Watch})
	if err != nil {
		return nil, err
	}
	p := &Pods{
		latest: map[string]corev1.Pod{}, exits: map[string]time.Time{}, ends: map[string]time.Time{},
		live: map[string]run.Tenant{}, peaks: map[run.Tenant]int{},
	}
	for _, pod := range earlier.Items {
		p.note(&pod, false)
	}
	go func() {
		for change := range changes.ResultChan() {
			if pod, ok := change.Object.(*corev1.Pod); ok {
				p.note(pod, change.Type == watch.Deleted)
			}
		}
	}()
	return p, nil
}

func (p *Pods) note(pod *corev1.Pod, deleted bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	tenant := run.Tenant(pod.Labels[deployment.TenantLabel])
	p.latest[pod.Name], p.live[pod.Name] = *pod, tenant
	exited := slices.ContainsFunc(pod.Status.ContainerStatuses, func(c corev1.ContainerStatus) bool { return c.State.Terminated != nil })
	ended := pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed
	if exited && p.exits[pod.Name].IsZero() {
		p.exits[pod.Name] = time.Now()
	}
	if ended && p.ends[pod.Name].IsZero() {
		p.ends[pod.Name] = time.Now()
	}
	if deleted || exited || ended || len(pod.Spec.SchedulingGates) > 0 {
		delete(p.live, pod.Name)
	}
	now := map[run.Tenant]int{AllTenants: len(p.live)}
	for _, tenant := range p.live {
		now[tenant]++
	}
	for tenant, n := range now {
		p.peaks[tenant] = max(p.peaks[tenant], n)
	}
}

// Peak returns the most pods of a tenant that have at once been free to be scheduled, starting or running.
func (p *Pods) Peak(tenant run.Tenant) int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.peaks[tenant]
}

// Named returns a pod as it was last seen.
func (p *Pods) Named(name string) corev1.Pod {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.latest[name]
}

// Ended returns when the API server told of the exit of a pod's worker, and of the pod's last phase. Each is zero until it has.
func (p *Pods) Ended(name string) (exit, phase time.Time) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.exits[name], p.ends[name]
}

// Of returns every pod that a tenant has had, as it was last seen.
func (p *Pods) Of(tenant run.Tenant) (pods []corev1.Pod) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, pod := range p.latest {
		if pod.Labels[deployment.TenantLabel] == string(tenant) {
			pods = append(pods, pod)
		}
	}
	return pods
}
