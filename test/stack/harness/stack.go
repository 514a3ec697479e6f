//go:build stack

package harness

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"syscall"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"golang.org/x/sync/errgroup"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/bidproof/bidproof/infra/template"
	"github.com/bidproof/bidproof/internal/explain/model/modeltest"
	"github.com/bidproof/bidproof/internal/gateway/supplierapi"
	"github.com/bidproof/bidproof/internal/record/deployment"
)

// The stack has a network of its own, so its addresses are fixed. Pods reach it at the bridge's.
const (
	bridge        = "10.88.0.1"
	frontAddress  = bridge + ":4566"
	frontURL      = "http://" + frontAddress
	secureAddress = bridge + ":4567"
	secureURL     = "https://" + secureAddress
	motoAddress   = "127.0.0.1:5556"
	minioAddress  = "127.0.0.1:9000"

	// MotoURL and MinIOURL reach those servers past the front.
	MotoURL  = "http://" + motoAddress
	MinIOURL = "http://" + minioAddress
	// MissingImage is in no registry: the front answers for it, with 404.
	MissingImage = "localhost:4566/missing:stack"
)

// A Stack is one deployment.
type Stack struct {
	front
	Template *template.Template
	Target   deployment.Target
	// Settings are what each function reads from its environment in the template.
	Settings  map[deployment.Part]deployment.Settings
	Namespace string
	// Admin and Kube may do anything. Their calls are not audited.
	Admin      aws.Config
	Kube       kubernetes.Interface
	KubeConfig *rest.Config
	// Services answer in place of moto, by signing name.
	Services map[string]http.Handler
	// CAFile holds the authority of the supplier API and of the stack's other TLS servers.
	CAFile string
	// Gateway is the one that pods use.
	Gateway *Gateway
	// Pods follows the workers.
	Pods *Pods

	dir         string
	ctx         context.Context
	cancel      context.CancelFunc
	processes   sync.WaitGroup
	authority   *supplierapi.Authority
	moto, minio http.Handler

	roles         map[string]template.Role
	denials       []template.Statement
	accessEntries []accessEntry
	associations  []association
	functions     map[string]*function
	pollers       map[deployment.Queue]*poller
	principals    sync.Map // access key to *Principal
	podEdits      sync.Map // tenant to func(*corev1.PodSpec)
}

// Start deploys afresh. Even after an error, Stop must be called.
func Start() (*Stack, error) {
	s, err := StartEmpty()
	if err != nil {
		return s, err
	}
	return s, s.take(s.provision, s.deployGateway, s.deployToCluster, s.startPollers)
}

// StartEmpty starts the servers and imports the images, but deploys nothing.
func StartEmpty() (*Stack, error) {
	s := &Stack{
		dir: os.Getenv("STACK_DIR"), Settings: map[deployment.Part]deployment.Settings{},
		functions: map[string]*function{}, pollers: map[deployment.Queue]*poller{},
	}
	s.ctx, s.cancel = context.WithCancel(context.Background())
	if _, err := net.InterfaceByName("cni0"); err != nil || s.dir == "" || os.Getenv("HOME") != s.Path("run") {
		return s, errors.New("these tests run only inside the stack's namespaces; use make test-stack")
	}
	return s, s.take(s.prepare, s.connect, s.listen, s.startServers)
}

func (s *Stack) take(steps ...func() error) error {
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// Stop ends every process that the harness has started. The node is stack.sh's to end.
func (s *Stack) Stop() {
	s.cancel()
	s.processes.Wait()
}

// Path returns a path in the stack's folder: node/ is Kubernetes's, built/ holds the programs, and run/ this deployment's logs.
func (s *Stack) Path(names ...string) string {
	return filepath.Join(append([]string{s.dir}, names...)...)
}

// Program returns the path of the command line, "bidproof", or of a function's binary.
func (s *Stack) Program(name string) string { return s.Path("built", "bin", name) }

func (s *Stack) prepare() (err error) {
	if s.Template, err = template.Load(s.Path("built", "cdk.out")); err != nil {
		return err
	}
	if s.authority, err = supplierapi.NewAuthority(24*time.Hour, bridge, deployment.GatewayName, deployment.BedrockHost(s.Template.Region)); err != nil {
		return err
	}
	s.Admin = aws.Config{
		Region: s.Template.Region, BaseEndpoint: aws.String(frontURL),
		Credentials: credentials.NewStaticCredentialsProvider(adminKey, adminSecret, ""),
	}
	s.CAFile = s.Path("run", "ca.crt")
	return errors.Join(os.RemoveAll(s.Path("run")), os.Mkdir(s.Path("run"), 0o755), os.WriteFile(s.CAFile, s.authority.CA, 0o644))
}

func (s *Stack) listen() error {
	transport := &http.Transport{MaxIdleConnsPerHost: 64, DisableCompression: true}
	s.moto, s.minio = proxy("http", motoAddress, transport), proxy("http", minioAddress, transport)
	s.Services = map[string]http.Handler{
		"lambda": http.HandlerFunc(s.serveInvoke), "eks": http.HandlerFunc(s.describeCluster), "sts": http.HandlerFunc(s.callerIdentity),
		"bedrock": modeltest.Signed(s.Template.Region, s.credentialsOf, modeltest.Bedrock(modeltest.Truthful)),
	}
	glue := map[string]http.Handler{
		"/_stack/authenticate": amend(s.authenticate), "/_stack/mutate": amend(s.mutatePod), "/_stack/credentials": amend(s.podCredentials),
	}
	handler := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { // a ServeMux would clean S3's keys
		if h := glue[r.URL.Path]; h != nil {
			h.ServeHTTP(w, r)
			return
		}
		s.serveAWS(w, r)
	})
	return errors.Join(s.Serve(":4566", false, handler), s.Serve(secureAddress, true, handler), s.Serve(bedrockHost+":443", true, handler))
}

// Serve answers at an address of the stack until it stops. If secure, it does so under CAFile's authority.
func (s *Stack) Serve(address string, secure bool, handler http.Handler) error {
	certificate, err := tls.X509KeyPair(s.authority.Certificate, s.authority.Key)
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	if secure {
		listener = tls.NewListener(listener, &tls.Config{Certificates: []tls.Certificate{certificate}})
	}
	// Each run connects once without a handshake, as the control of its network check.
	server := &http.Server{Handler: handler, ErrorLog: log.New(io.Discard, "", 0)}
	context.AfterFunc(s.ctx, func() { _ = server.Close() })
	go func() { _ = server.Serve(listener) }()
	return nil
}

const adminKey, adminSecret = "stack-admin", "not-a-secret"

func (s *Stack) startServers() error {
	moto := exec.CommandContext(s.ctx, "python", os.Getenv("STACK_MOTO"), "-H", "127.0.0.1", "-p", "5556")
	moto.Env = append(os.Environ(), "MOTO_PORT=4566", "AWS_DEFAULT_REGION="+s.Template.Region)
	const data = "/var/lib/minio" // on the stack's own tmpfs
	minio := exec.CommandContext(s.ctx, "minio", "server", "--quiet", "--address", minioAddress, data)
	minio.Env = append(os.Environ(), "MINIO_ROOT_USER="+adminKey, "MINIO_ROOT_PASSWORD="+adminSecret, "MINIO_REGION="+s.Template.Region,
		"MINIO_UPDATE=off", "MINIO_BROWSER=off", "MINIO_CALLHOME_ENABLE=off", "MINIO_SCANNER_SPEED=slowest", "MINIO_API_REQUESTS_MAX=256")
	if err := os.RemoveAll(data); err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(s.ctx)
	group.Go(func() error { return s.startServer(ctx, "moto", moto, MotoURL+"/moto-api/") })
	group.Go(func() error { return s.startServer(ctx, "minio", minio, MinIOURL+"/minio/health/cluster") })
	group.Go(s.importImages)
	return group.Wait()
}

func (s *Stack) startServer(ctx context.Context, name string, cmd *exec.Cmd, health string) error {
	ctx, stopped := context.WithCancelCause(ctx)
	if err := s.start(name, cmd, func() { stopped(errors.New("it stopped")) }); err != nil {
		return err
	}
	return until(ctx, name+" to start", func() bool {
		reply, err := http.Get(health)
		return err == nil && reply.Body.Close() == nil && reply.StatusCode == http.StatusOK
	})
}

// start runs cmd, with its output in run/NAME.log, and calls ended when it has.
func (s *Stack) start(name string, cmd *exec.Cmd, ended func()) error {
	file, err := os.OpenFile(s.Path("run", name+".log"), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o644)
	if err != nil {
		ended()
		return err
	}
	defer file.Close()
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = file, file, &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	started := make(chan error)
	s.processes.Go(func() {
		// The signal comes when the thread that forked ends, and some tests end threads.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		started <- cmd.Start()
		_ = cmd.Wait() // each caller has its own way to notice
		ended()
	})
	return <-started
}
