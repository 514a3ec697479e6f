//go:build stack

package harness

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/bidproof/bidproof/deploy/manifest"
	"github.com/bidproof/bidproof/internal/gateway/supplierapi"
	"github.com/bidproof/bidproof/internal/record/deployment"
)

// The supplier API's keys.
const (
	SupplierKey = "stack-supplier-key-0123456789abcdef"
	AuditKey    = "stack-audit-key-0123456789abcdef"
)

// Kubectl runs kubectl as the cluster's administrator.
func (s *Stack) Kubectl(stdin []byte, args ...string) (string, error) {
	return s.run(stdin, "kubectl", append([]string{"--kubeconfig", s.Path("node", "kubeconfig")}, args...)...)
}

func (s *Stack) run(stdin []byte, program string, args ...string) (string, error) {
	cmd := exec.CommandContext(s.ctx, program, args...)
	cmd.Stdin = bytes.NewReader(stdin)
	out, err := cmd.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%s: %w\n%s", cmd, err, out)
	}
	return string(out), err
}

func (s *Stack) importImages() error {
	archives, _ := filepath.Glob(s.Path("built", "*.tar"))
	for _, archive := range archives {
		if _, err := s.run(nil, "ctr", "-n", "k8s.io", "images", "import", archive); err != nil {
			return err
		}
	}
	return nil
}

func (s *Stack) connect() (err error) {
	if s.KubeConfig, err = clientcmd.BuildConfigFromFlags("", s.Path("node", "kubeconfig")); err != nil {
		return err
	}
	s.KubeConfig.QPS = -1
	s.Kube, err = kubernetes.NewForConfig(s.KubeConfig)
	return err
}

func (s *Stack) deployToCluster() error {
	pods := netip.MustParsePrefix(bridge + "/24")
	values := manifest.Values{
		Namespace: s.Namespace, MaxJobs: s.Settings[deployment.Admit].MaxJobs, DNS: pods,
		Supplier: &manifest.Supplier{Image: "localhost/supplier:stack", Clients: pods, Catalogue: supplierapi.Catalogue{
			supplierapi.AnyCase: {"northstar": true, "harbor": true, "cedar": true},
		}},
	}
	objects, err := manifest.Render(values)
	if err != nil {
		return err
	}
	// A node that stayed up still has the last deployment's pods.
	for _, namespace := range []string{s.Namespace, values.SupplierNamespace()} {
		if _, err := s.Kubectl(nil, "delete", "-n", namespace, "jobs,deployments,pods", "--all", "--now"); err != nil {
			return err
		}
	}
	encode := base64.StdEncoding.EncodeToString
	objects = fmt.Appendf(objects, stackObjects, s.Namespace, values.SupplierNamespace(), manifest.SupplierSecret, secureURL,
		encode(s.authority.CA), encode(s.authority.Certificate), encode(s.authority.Key), SupplierKey, AuditKey)
	if _, err := s.Kubectl(objects, "apply", "--server-side", "--force-conflicts", "-f", "-"); err != nil {
		return err
	}
	if s.Pods, err = followPods(s.ctx, s.Kube, s.Namespace); err != nil {
		return err
	}
	return s.balanceSupplier(values.SupplierNamespace())
}

// stackObjects are the supplier API's secret, and what EKS would have: the Pod Identity webhook.
const stackObjects = `---
apiVersion: v1
kind: Secret
metadata: {namespace: %[2]s, name: %[3]s}
data: {tls.crt: %[6]s, tls.key: %[7]s}
stringData: {api-key: %[8]s, audit-key: %[9]s}
---
apiVersion: v1
kind: ConfigMap
metadata: {namespace: %[1]s, name: stack}
binaryData: {ca.crt: %[5]s}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: pod-identity}
webhooks:
  - name: pod-identity.stack.test
    admissionReviewVersions: [v1]
    sideEffects: None
    timeoutSeconds: 30
    clientConfig: {url: "%[4]s/_stack/mutate", caBundle: %[5]s}
    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %[1]s}}
    rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
`

// balanceSupplier is the load balancer before the supplier API's pod. Its calls pass through the hooks too.
func (s *Stack) balanceSupplier(namespace string) error {
	var address string
	err := until(s.ctx, "the supplier API's pod", func() bool {
		pods, err := s.Kube.CoreV1().Pods(namespace).List(s.ctx, metav1.ListOptions{})
		if err != nil || len(pods.Items) != 1 {
			return false
		}
		status := pods.Items[0].Status
		address = net.JoinHostPort(status.PodIP, strconv.Itoa(manifest.SupplierPort))
		return slices.ContainsFunc(status.ContainerStatuses, func(c corev1.ContainerStatus) bool { return c.Ready })
	})
	if err != nil {
		return err
	}
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(s.authority.CA)
	pod := proxy("https", address, &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots, ServerName: bridge}})
	return s.Serve(bridge+":443", true, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.pass(w, &Call{Action: "supplier:" + r.Method, Resource: r.URL.Path, Request: r}, func(*Call) http.Handler { return pod })
	}))
}

func (s *Stack) workerContainer(ctx context.Context, name string) (id string, err error) {
	err = until(ctx, name+" to run", func() bool {
		for _, c := range s.Pods.Named(name).Status.ContainerStatuses {
			id = lastOf(c.ContainerID)
		}
		return id != ""
	})
	return id, err
}

// WorkerPID returns the process of a pod's worker container.
func (s *Stack) WorkerPID(ctx context.Context, name string) (int, error) {
	id, err := s.workerContainer(ctx, name)
	if err != nil {
		return 0, err
	}
	text, err := os.ReadFile(filepath.Join("/run/containerd/io.containerd.runtime.v2.task/k8s.io", id, "init.pid"))
	if err != nil {
		return 0, err
	}
	return strconv.Atoi(string(text))
}

// KillWorker sends SIGKILL to that process.
func (s *Stack) KillWorker(ctx context.Context, name string) error {
	id, err := s.workerContainer(ctx, name)
	if err == nil {
		_, err = s.run(nil, "ctr", "-n", "k8s.io", "tasks", "kill", "--signal", "KILL", id)
	}
	return err
}
