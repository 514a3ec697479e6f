//go:build stack

package rollout

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ecr"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	elbtypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/random"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/bidproof/bidproof/deploy/manifest"
	"github.com/bidproof/bidproof/infra/internal/config"
	"github.com/bidproof/bidproof/internal/record/attest"
	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/test/stack/harness"
)

func TestDeployChecksBeforeItCreatesAnything(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	if gaps := harness.Must(newOperator(t, "fits").check(ctx))(t).gaps; len(gaps) == 0 {
		t.Error("an existing cluster must have gaps")
	}
	for want, spoil := range map[string]func(o *operator){
		"are for account 123456789012, but d.yaml names 9": func(o *operator) { o.Config.Account = "999999999999" },
		"cluster gone in us-east-1":                        func(o *operator) { o.Config.Cluster.Existing.Name = "gone" },
		"correct cluster.existing.vpc":                     func(o *operator) { o.Config.Cluster.Existing.VPC = "vpc-1" },
		"you are not an administrator":                     func(o *operator) { o.user = "visitor" },
		"add that role or user to cluster.create.admins":   func(o *operator) { o.Config.Cluster = load(t, "deployment.example.yaml").Cluster },
		"Namespace taken exists, and is not this": func(o *operator) {
			o.Config.Name = "taken"
			harness.Must(stack.Kubectl([]byte(`{"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "taken"}}`), "apply", "-f", "-"))(t)
		},
		"stack theirs exists, and is not this": func(o *operator) {
			o.Config.Name = "theirs"
			o.makeStack(t, "theirs", "another", nil)
		},
	} {
		o := newOperator(t, "refused")
		spoil(o)
		wantError(t, o.Deploy(ctx), want)
		if uri := harness.Must(o.ownRepository(ctx, workerImage))(t); uri != "" || o.said.String() != "\n== Checking the account and the cluster\n" {
			t.Errorf("it went on after %q:\n%s", want, &o.said)
		}
	}
}

// inProcessRegistry takes the place of ECR's, and like it wants a login. Every host name leads to it.
func inProcessRegistry(t *testing.T) http.RoundTripper {
	images := registry.New(registry.Logger(log.New(io.Discard, "", 0)))
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if user, _, _ := r.BasicAuth(); user != "AWS" {
			w.Header().Set("WWW-Authenticate", "Basic")
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		images.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	transport := server.Client().Transport.(*http.Transport)
	transport.TLSClientConfig.ServerName = "example.com"
	transport.DialContext = func(context.Context, string, string) (net.Conn, error) {
		return net.Dial("tcp", server.Listener.Addr().String())
	}
	return transport
}

func TestImagesArePushedByDigestToARepositoryOfItsOwn(t *testing.T) {
	t.Parallel()
	o, ctx := newOperator(t, "pusher"), t.Context()
	o.Registry = inProcessRegistry(t)
	index := harness.Must(random.Index(64, 1, 2))(t)
	first := harness.Must(o.push(ctx, map[string]v1.ImageIndex{workerImage: index}))(t)[workerImage]
	if again := harness.Must(o.push(ctx, map[string]v1.ImageIndex{workerImage: index}))(t)[workerImage]; again != first {
		t.Errorf("pushed as %s, and then as %s", first, again)
	}
	login := harness.Must(o.registryLogin(ctx))(t)
	pulled := harness.Must(remote.Head(harness.Must(name.NewDigest(first))(t), remote.WithAuth(login), remote.WithTransport(o.Registry)))(t)
	if pulled.Digest != harness.Must(index.Digest())(t) {
		t.Errorf("%s holds %s", first, pulled.Digest)
	}

	harness.Must(ecr.NewFromConfig(o.AWS).CreateRepository(ctx, &ecr.CreateRepositoryInput{RepositoryName: new("pusher/supplier")}))(t)
	_, err := o.push(ctx, map[string]v1.ImageIndex{supplierImage: index})
	wantError(t, err, "repository pusher/supplier exists, and is not this deployment's")
}

func TestTheReferenceSupplierServesUnderTheAuthorityThatItsClientsHold(t *testing.T) {
	t.Parallel()
	o, ctx := newOperator(t, "served"), t.Context()
	o.Config.SupplierAPI = config.ReferenceSupplier
	s, k := o.Config.Settings(), harness.Must(o.connect(ctx))(t)
	for _, secret := range []string{s.SupplierSecret, s.AuditSecret} {
		harness.Must(secretsmanager.NewFromConfig(o.AWS).CreateSecret(ctx, &secretsmanager.CreateSecretInput{
			Name: &secret, SecretString: new(`{"key": "key-of-` + secret + `"}`),
		}))(t)
	}
	deploy := func(host string) deployment.APISecret {
		harness.Check(t, o.applyManifests(ctx, k, map[string]string{supplierImage: "localhost/supplier:stack"}, outputs{config.OutputSupplierHost: host}))
		return harness.Must(o.readSecret(ctx, s.SupplierSecret))(t)
	}
	// serving returns the address of the pod once it answers a client that holds secret.
	serving := func(host string, secret deployment.APISecret) (address string) {
		roots := x509.NewCertPool()
		roots.AppendCertsFromPEM([]byte(secret.CA))
		client := &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots, ServerName: host}}, Timeout: time.Second}
		harness.Await(t, "the supplier API to serve as "+host, func() bool {
			pods := harness.Must(k.core.Pods(o.supplierNamespace()).List(ctx, metav1.ListOptions{}))(t).Items
			if len(pods) != 1 || pods[0].Status.Phase != corev1.PodRunning {
				return false
			}
			address = pods[0].Status.PodIP
			request := harness.Must(http.NewRequest(http.MethodGet, "https://"+net.JoinHostPort(address, strconv.Itoa(manifest.SupplierPort))+"/audit/requests?prefix=x", nil))(t)
			request.Header.Set("X-Api-Key", secret.Key)
			reply, err := client.Do(request)
			return err == nil && reply.Body.Close() == nil && reply.StatusCode == http.StatusOK
		})
		return address
	}

	first := deploy("one.example")
	serving("one.example", harness.Must(o.readSecret(ctx, s.AuditSecret))(t))
	if again := deploy("one.example"); again != first {
		t.Error("a second deployment changed the key or the authority")
	}
	if moved := deploy("two.example"); moved.CA == first.CA || moved.Key != first.Key {
		t.Error("a new address needs a new authority, and keeps the key")
	}
	address := serving("two.example", harness.Must(o.readSecret(ctx, s.AuditSecret))(t))

	balancer := elb.NewFromConfig(o.AWS)
	targets := harness.Must(balancer.CreateTargetGroup(ctx, &elb.CreateTargetGroupInput{Name: new("served"), TargetType: elbtypes.TargetTypeEnumLambda}))(t).TargetGroups[0].TargetGroupArn
	out := outputs{config.OutputSupplierTargetGroup: *targets}
	brief, cancel := context.WithTimeout(ctx, 300*time.Millisecond)
	defer cancel()
	wantError(t, o.awaitSupplier(brief, k, out), "the reference supplier API to be healthy")
	harness.Must(balancer.RegisterTargets(ctx, &elb.RegisterTargetsInput{TargetGroupArn: targets, Targets: []elbtypes.TargetDescription{{Id: &address}}}))(t)
	harness.Check(t, o.awaitSupplier(ctx, k, out))

	harness.Must(o.check(ctx))(t) // what it made is not taken for someone else's
	harness.Check(t, o.removeObjects(ctx, k))
}

func TestTheCommandLineIsToldWhereTheDeploymentIsAndWhichKeysToTrust(t *testing.T) {
	t.Parallel()
	o := newOperator(t, "told")
	first := outputs{config.OutputSigningKey: o.makeKey(t), config.OutputDecisionKey: o.makeKey(t)}
	anew := outputs{config.OutputSigningKey: o.makeKey(t), config.OutputDecisionKey: first[config.OutputDecisionKey]}
	for _, out := range []outputs{first, first, anew} {
		harness.Check(t, o.writeTarget(t.Context(), out))
	}
	var target deployment.Target
	harness.Check(t, json.Unmarshal(harness.Must(os.ReadFile(o.TargetFile))(t), &target))
	if target.Schema != deployment.TargetSchema || target.InboxBucket != o.Config.Bucket("inbox") {
		t.Errorf("the target is %+v", target)
	}
	for file, want := range map[string]int{"told-reports.pem": 2, "told-decisions.pem": 1} {
		saved := harness.Must(os.ReadFile(filepath.Join(filepath.Dir(o.TargetFile), file)))(t)
		if keys := harness.Must(attest.ParsePublicKeys(saved))(t); len(keys) != want {
			t.Errorf("%s holds %d keys, want %d", file, len(keys), want)
		}
	}
}

func TestTheDemoRunsThroughThePipelineAndReadsAnOrdinaryPod(t *testing.T) {
	t.Parallel()
	o, ctx := newOperator(t, stack.Namespace), t.Context()
	k := harness.Must(o.connect(ctx))(t)
	o.AWS = stack.Admin
	for _, object := range harness.Must(o.manifests(k, nil, nil))(t) {
		if object.GetName() == o.readingsNamespace() || object.GetNamespace() == o.readingsNamespace() {
			harness.Check(t, o.apply(ctx, k, []*unstructured.Unstructured{object}))
		}
	}
	harness.Check(t, o.demo(ctx, k, "localhost/worker:stack"))
	o.wantSaid(t, "recommended: northstar", "the worker:       not measured", `kernel "Linux version`)
	t.Log(&o.said)
}
