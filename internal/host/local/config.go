package local

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"runtime"
	"strings"

	"github.com/bidproof/bidproof/internal/explain/model"
	"github.com/bidproof/bidproof/internal/gateway/supplierapi"
	"github.com/bidproof/bidproof/internal/record/attest"
	"github.com/bidproof/bidproof/internal/record/evidence"
	"github.com/bidproof/bidproof/internal/record/history"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/secret"
	"github.com/bidproof/bidproof/internal/record/store/folder"
	"github.com/bidproof/bidproof/internal/sandbox"
	"github.com/bidproof/bidproof/internal/stage/work"
)

// ModelKeyVariable names the variable that holds the key of an OpenAI-compatible endpoint.
// It is not OPENAI_API_KEY, so that a key meant for one service is not sent to whatever --model-url names.
const ModelKeyVariable = "BIDPROOF_MODEL_KEY"

// NoModel is the name for no model.
const NoModel = "none"

// Config is the choices of `bidproof run`.
type Config struct {
	Options run.Options
	Resume  bool
	Jobs    int
	// Model is empty, or NoModel, where a template explains the award.
	Model, ModelURL string
	Supplier        SupplierConfig
	// RoleDir holds the role binaries. Empty means beside this program.
	RoleDir string
	// KeyFile holds the signing key. Empty means this user's own.
	KeyFile string
	// KeyMade is told if there was no key, so that one was made.
	KeyMade func(file string)
	// Trusted are the other keys whose answers and profiles count.
	Trusted []attest.PublicKey
}

// SupplierConfig names a supplier API and the files that hold its keys.
type SupplierConfig struct{ URL, KeyFile, AuditKeyFile, CAFile string }

// New returns a runner that writes to s. A wrong choice gives a *run.Error of run.InvalidInput.
func New(ctx context.Context, s *folder.Store, c Config) (*Runner, error) {
	if c.Model == NoModel {
		c.Model = ""
	}
	r := &Runner{
		Store: s, Controller: &work.Controller{Attempt: 1}, Options: c.Options, Resume: c.Resume,
		Jobs: cmp.Or(c.Jobs, runtime.GOMAXPROCS(0)), hold: s.Hold, setting: fmt.Sprintf("%q %q %q", c.Model, c.ModelURL, c.Supplier.URL),
	}
	r.past = &history.Past{Reports: s, Keys: func(context.Context) ([]attest.PublicKey, error) {
		own, err := attest.PublicKeyOf(r.Signer.Public())
		return append([]attest.PublicKey{own}, c.Trusted...), err
	}}
	keys, err := r.connect(c.Supplier)
	if err != nil {
		return nil, run.AsError(run.InvalidInput, err)
	}
	for _, name := range []string{ModelKeyVariable, "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN", "AWS_BEARER_TOKEN_BEDROCK"} {
		if c.Model != "" {
			keys = append(keys, os.Getenv(name))
		}
	}
	controller := r.Controller
	controller.Secrets = secret.NewScanner(keys...)
	if c.Model != "" {
		controller.Profile = append(controller.Profile, evidence.Model)
		if controller.Model, err = model.New(ctx, model.Config{
			Spec: c.Model, URL: c.ModelURL, APIKey: os.Getenv(ModelKeyVariable),
			HTTPClient: &http.Client{Transport: controller.Secrets.Guard(http.DefaultTransport)},
		}); err != nil {
			return nil, run.AsError(run.InvalidInput, err)
		}
	}
	if controller.Sandbox, err = sandbox.New(sandbox.Config{Dir: c.RoleDir}); err != nil {
		return nil, run.Errorf(run.SandboxFailed, "%v; have this machine checked (`bidproof doctor`)", err)
	}
	if c.KeyFile == "" {
		if c.KeyFile, err = attest.LocalKeyFile(); err != nil {
			return nil, err
		}
	}
	controller.SecretFiles = append(controller.SecretFiles, c.KeyFile)
	r.Signer, err = attest.SignerAt(c.KeyFile, c.KeyMade)
	return r, err
}

// Close ends the sandbox.
func (r *Runner) Close() { r.Controller.Sandbox.Close() }

// connect sets up the supplier API's two clients, and returns their keys.
func (r *Runner) connect(c SupplierConfig) (keys []string, err error) {
	if c == (SupplierConfig{}) {
		return nil, nil
	}
	if c.URL == "" || c.KeyFile == "" || c.AuditKeyFile == "" {
		return nil, errors.New("a supplier API takes --supplier-api, --supplier-key-file and --supplier-audit-key-file together")
	}
	var ca []byte
	if c.CAFile != "" {
		if ca, err = os.ReadFile(c.CAFile); err != nil {
			return nil, err
		}
	}
	for _, use := range []struct {
		file   string
		client **supplierapi.Client
	}{{c.KeyFile, &r.Controller.Supplier}, {c.AuditKeyFile, &r.Log}} {
		data, err := os.ReadFile(use.file)
		if err != nil {
			return nil, err
		}
		key := strings.TrimSpace(string(data))
		if *use.client, err = supplierapi.NewClient(supplierapi.Config{URL: c.URL, Key: key, CA: ca}); err != nil {
			return nil, err
		}
		keys = append(keys, key)
		r.Controller.SecretFiles = append(r.Controller.SecretFiles, use.file)
	}
	r.Controller.Profile = append(r.Controller.Profile, evidence.SupplierAPI)
	return keys, nil
}
