//go:build stack

package harness

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"os/exec"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bidproof/bidproof/internal/gateway/client"
	"github.com/bidproof/bidproof/internal/gateway/dynamo"
	"github.com/bidproof/bidproof/internal/gateway/policy"
	"github.com/bidproof/bidproof/internal/gateway/token"
	"github.com/bidproof/bidproof/internal/record/deployment"
)

const (
	// TokenKey is what the launcher and the gateway share.
	TokenKey token.Key = "stack-token-key-0123456789abcdef0123456789"
	// node.sh makes the first address, and gives Bedrock's name to the second.
	gatewayHost, bedrockHost = "10.88.0.254", "127.0.0.2"
)

// A Gateway is one of the template's tasks, under its command and its role.
type Gateway struct {
	Address string
	Role    *Principal
	// Stop kills one that StartGateway started, and returns when it has ended.
	Stop func()
}

type task struct {
	TaskRoleArn          string
	ContainerDefinitions []container
}

type container struct {
	Image                  string
	Command                []string
	ReadonlyRootFilesystem bool
	LinuxParameters        struct{ Capabilities corev1.Capabilities }
	PortMappings           []struct{ ContainerPort int }
}

// gatewayTask returns the template's container, and a new session of its role.
func (s *Stack) gatewayTask() (c container, role *Principal, _ error) {
	err := each(s, "AWS::ECS::TaskDefinition", func(_ string, t task) (err error) {
		c = t.ContainerDefinitions[0]
		role, err = s.Assume(s.ctx, t.TaskRoleArn, nil)
		return err
	})()
	return c, role, err
}

// StartGateway starts one more, as a process, over the same table and secrets.
func (s *Stack) StartGateway(address string) (*Gateway, error) {
	c, role, err := s.gatewayTask()
	if err != nil {
		return nil, err
	}
	ctx, kill := context.WithCancel(s.ctx)
	running, ended := context.WithCancel(context.Background())
	cmd := exec.CommandContext(ctx, s.Program("gateway"), append(c.Command, "-listen", address)...)
	cmd.Env = append(s.Environment(role), "SSL_CERT_FILE="+s.CAFile)
	g := &Gateway{address, role, func() { kill(); <-running.Done() }}
	return g, errors.Join(s.start("gateway", cmd, ended), listening(running, address))
}

func listening(ctx context.Context, address string) error {
	return until(ctx, "the gateway to listen", func() bool {
		conn, err := net.Dial("tcp", address)
		return err == nil && conn.Close() == nil
	})
}

// runGatewayImage has the kubelet stand in for Fargate, and serves the load balancer's address.
func (s *Stack) runGatewayImage(address string) (*Gateway, error) {
	c, role, err := s.gatewayTask()
	if err != nil {
		return nil, err
	}
	// A node that stayed up still has the last deployment's.
	if _, err := s.Kubectl(nil, "delete", "pod", "gateway", "--now", "--ignore-not-found"); err != nil {
		return nil, err
	}
	pods := s.Kube.CoreV1().Pods(metav1.NamespaceDefault)
	if _, err := pods.Create(s.ctx, s.gatewayPod(c, role), metav1.CreateOptions{}); err != nil {
		return nil, err
	}
	err = until(s.ctx, "the gateway's image to start", func() bool {
		pod, err := pods.Get(s.ctx, "gateway", metav1.GetOptions{})
		return err == nil && pod.Status.Phase != corev1.PodPending
	})
	if err != nil {
		return nil, err
	}
	running, ended := context.WithCancel(s.ctx)
	follow := exec.CommandContext(s.ctx, "kubectl", "--kubeconfig", s.Path("node", "kubeconfig"), "logs", "--follow", "gateway")
	target := fmt.Sprint("127.0.0.1:", c.PortMappings[0].ContainerPort)
	return &Gateway{Address: address, Role: role}, errors.Join(s.start("gateway", follow, ended), listening(running, target), s.passThrough(address, target))
}

// gatewayPod leaves the user and the entry point to the image. The host, whose network it shares, is the stack's namespace.
func (s *Stack) gatewayPod(c container, role *Principal) *corev1.Pod {
	const ca = "/etc/stack-ca.crt"
	env := []corev1.EnvVar{{Name: "SSL_CERT_FILE", Value: ca}}
	for _, variable := range s.Environment(role) {
		name, value, _ := strings.Cut(variable, "=")
		env = append(env, corev1.EnvVar{Name: name, Value: value})
	}
	return &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "gateway"}, Spec: corev1.PodSpec{
		HostNetwork: true, RestartPolicy: corev1.RestartPolicyNever, AutomountServiceAccountToken: new(false),
		Containers: []corev1.Container{{
			Name: "gateway", Image: c.Image, ImagePullPolicy: corev1.PullNever, Args: c.Command, Env: env,
			// With no request, the workers would starve it.
			Resources: corev1.ResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("250m")}},
			SecurityContext: &corev1.SecurityContext{
				RunAsNonRoot: new(true), ReadOnlyRootFilesystem: &c.ReadonlyRootFilesystem, Capabilities: &c.LinuxParameters.Capabilities,
			},
			VolumeMounts: []corev1.VolumeMount{{Name: "ca", MountPath: ca, ReadOnly: true}},
		}},
		Volumes: []corev1.Volume{{Name: "ca", VolumeSource: corev1.VolumeSource{HostPath: &corev1.HostPathVolumeSource{Path: s.CAFile}}}},
	}}
}

// passThrough joins each connection at address to one with target, until the stack stops.
func (s *Stack) passThrough(address, target string) error {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	context.AfterFunc(s.ctx, func() { _ = listener.Close() })
	pipe := func(to, from net.Conn) {
		_, _ = io.Copy(to, from) // either end sees a failure as a closed connection
		_ = to.Close()
	}
	go func() {
		for caller, err := listener.Accept(); err == nil; caller, err = listener.Accept() {
			if server, err := net.Dial("tcp", target); err != nil {
				_ = caller.Close()
			} else {
				go pipe(server, caller)
				go pipe(caller, server)
			}
		}
	}()
	return nil
}

// Pass returns what the launcher would stage for a grant.
func (s *Stack) Pass(g token.Grant) (client.Pass, error) {
	minted, err := TokenKey.Mint(g)
	return client.Pass{Token: minted, CA: string(s.authority.CA)}, err
}

// CreateTable makes a table with the keys of the template's.
func (s *Stack) CreateTable(name string) error {
	return each(s, "AWS::DynamoDB::Table", func(_ string, t struct {
		KeySchema            []types.KeySchemaElement
		AttributeDefinitions []types.AttributeDefinition
		BillingMode          types.BillingMode
	}) error {
		_, err := dynamodb.NewFromConfig(s.Admin).CreateTable(s.ctx, &dynamodb.CreateTableInput{
			TableName: &name, KeySchema: t.KeySchema, AttributeDefinitions: t.AttributeDefinitions, BillingMode: t.BillingMode,
		})
		return err
	})()
}

// deployGateway does the jobs of ECS and of the deploy tool.
func (s *Stack) deployGateway() error {
	settings := s.Settings[deployment.Launch]
	s.Target.GatewayTable = settings.GatewayTable()
	text, err := policy.Standard(settings, s.Template.Region, []netip.Prefix{netip.MustParsePrefix(bridge + "/32"), netip.MustParsePrefix(bedrockHost + "/32")})
	pair, _ := json.Marshal(deployment.TLSSecret{Certificate: string(s.authority.Certificate), Key: string(s.authority.Key)})
	if err := errors.Join(err, s.CreateTable(s.Target.GatewayTable), s.createSecret(settings.TLSSecret(), pair),
		dynamo.New(s.Admin, s.Target.GatewayTable).Update(s.ctx, dynamo.Revision{Text: string(text), Version: 1, Standard: true})); err != nil {
		return err
	}
	s.Gateway, err = s.runGatewayImage(settings.Gateway)
	return err
}

// credentialsOf gives the model's server what it needs to check a signature.
func (s *Stack) credentialsOf(accessKey string) aws.Credentials {
	if p := s.principal(accessKey); p != nil {
		return p.Credentials
	}
	return aws.Credentials{}
}
