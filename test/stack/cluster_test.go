//go:build stack

package stack_test

import (
	"strings"
	"testing"

	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bidproof/bidproof/infra/template"
	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/test/stack/harness"
)

// This runs alone, since the control needs a free place in the quota. Every pod is a dry run.
func TestTheAPIServerAdmitsOnlySandboxes(t *testing.T) {
	create := func(change func(*corev1.PodSpec)) error {
		pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "probe"}, Spec: corev1.PodSpec{
			RuntimeClassName: new(deployment.RuntimeClass), ServiceAccountName: deployment.ServiceAccount,
			Containers: []corev1.Container{{Name: "probe", Image: "none"}},
		}}
		change(&pod.Spec)
		_, err := stack.Kube.CoreV1().Pods(stack.Namespace).Create(t.Context(), pod, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
		return err
	}
	volume := func(source corev1.VolumeSource) func(*corev1.PodSpec) {
		return func(p *corev1.PodSpec) { p.Volumes = []corev1.Volume{{Name: "v", VolumeSource: source}} }
	}
	harness.Check(t, create(func(*corev1.PodSpec) {}))
	for name, refusal := range map[string]struct {
		message string
		change  func(*corev1.PodSpec)
	}{
		"no runtime class": {"must have runtimeClassName", func(p *corev1.PodSpec) { p.RuntimeClassName = nil }},
		"hostPath":         {"hostPath", volume(corev1.VolumeSource{HostPath: &corev1.HostPathVolumeSource{Path: "/nowhere"}})},
		"a claim":          {"any volume but", volume(corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: "c"}})},
		"hostNetwork":      {"the host's network", func(p *corev1.PodSpec) { p.HostNetwork = true }},
		"hostPID":          {"the host's network", func(p *corev1.PodSpec) { p.HostPID = true }},
		"hostIPC":          {"the host's network", func(p *corev1.PodSpec) { p.HostIPC = true }},
		"hostPort": {"hostPort", func(p *corev1.PodSpec) {
			p.InitContainers = []corev1.Container{{Name: "init", Image: "none", Ports: []corev1.ContainerPort{{ContainerPort: 1, HostPort: 1}}}}
		}},
		"privileged root, which only the stack refuses": {"this machine's kernel", func(p *corev1.PodSpec) {
			p.InitContainers = []corev1.Container{{Name: "init", Image: "none", SecurityContext: &corev1.SecurityContext{Privileged: new(true)}}}
		}},
	} {
		if err := create(refusal.change); err == nil || !strings.Contains(err.Error(), refusal.message) {
			t.Errorf("%s: got %v, want a refusal with %q", name, err, refusal.message)
		}
	}
}

// Every other test shows that the Role is enough: the API server knows the launcher only by its access entry's groups.
func TestTheLauncherHasOnlyItsOwnRole(t *testing.T) {
	t.Parallel()
	var groups []string
	for _, entry := range harness.Must(template.All[struct {
		PrincipalArn     string
		KubernetesGroups []string
		AccessPolicies   []struct{}
	}](stack.Template, "AWS::EKS::AccessEntry"))(t) {
		if entry.PrincipalArn == stack.Role(deployment.Launch).ARN {
			groups = append(entry.KubernetesGroups, "system:authenticated")
			if len(entry.AccessPolicies) > 0 {
				t.Error("the launcher has an access policy besides its Role")
			}
		}
	}
	own := stack.Namespace
	for request, want := range map[authorizationv1.ResourceAttributes]bool{
		{Namespace: own, Verb: "create", Group: "batch", Resource: "jobs"}:                           true,
		{Namespace: own, Verb: "list", Resource: "pods"}:                                             true,
		{Namespace: own, Verb: "watch", Resource: "pods"}:                                            true,
		{Namespace: "kube-system", Verb: "update", Group: "coordination.k8s.io", Resource: "leases"}: false,
		{Namespace: own + "-supplier", Verb: "patch", Resource: "pods"}:                              false,
		{Namespace: own, Verb: "patch", Resource: "pods", Subresource: "ephemeralcontainers"}:        false,
		{Namespace: "default", Verb: "create", Group: "batch", Resource: "jobs"}:                     false,
		{Namespace: own + "-supplier", Verb: "get", Resource: "secrets"}:                             false,
		{Namespace: own, Verb: "get", Resource: "secrets"}:                                           false,
		{Namespace: own, Verb: "create", Resource: "pods"}:                                           false,
		{Namespace: own, Verb: "create", Resource: "pods", Subresource: "exec"}:                      false,
		{Namespace: own, Verb: "create", Resource: "serviceaccounts", Subresource: "token"}:          false,
		{Namespace: own, Verb: "delete", Resource: "resourcequotas"}:                                 false,
		{Namespace: own, Verb: "delete", Group: "networking.k8s.io", Resource: "networkpolicies"}:    false,
		{Verb: "list", Resource: "pods"}:                                                             false,
		{Verb: "get", Resource: "nodes"}:                                                             false,
	} {
		review := harness.Must(stack.Kube.AuthorizationV1().SubjectAccessReviews().Create(t.Context(), &authorizationv1.SubjectAccessReview{
			Spec: authorizationv1.SubjectAccessReviewSpec{User: "launcher", Groups: groups, ResourceAttributes: &request},
		}, metav1.CreateOptions{}))(t)
		if review.Status.Allowed != want {
			t.Errorf("%s %s/%s in %q: allowed is %v", request.Verb, request.Resource, request.Subresource, request.Namespace, !want)
		}
	}
}
