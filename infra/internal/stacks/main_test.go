package stacks

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aws/jsii-runtime-go"

	"github.com/bidproof/bidproof/infra/internal/config"
	"github.com/bidproof/bidproof/infra/template"
)

// A synthesized deployment is shared by every test, since each synthesis takes seconds.
type synthesized struct {
	*template.Template
	cfg *config.Config
	dir string
	// zones are those that deploy would have found.
	zones []string
}

// The example, the same with the reference supplier API, a new cluster with every option, and an existing one with none.
var example, reference, hardened, existing synthesized

func TestMain(m *testing.M) {
	for name, value := range map[string]string{ // synthesis calls nothing, and must find nothing to call
		"AWS_EC2_METADATA_DISABLED": "true", "AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test", "AWS_ENDPOINT_URL": "http://127.0.0.1:9",
	} {
		_ = os.Setenv(name, value)
	}
	reference.zones = []string{"us-east-1d", "us-east-1b"}
	dir, err := os.MkdirTemp("", "stacks")
	for file, into := range map[string]*synthesized{
		"deployment.example.yaml": &example, "testdata/reference.yaml": &reference,
		"testdata/hardened.yaml": &hardened, "testdata/existing.yaml": &existing,
	} {
		if err == nil {
			err = into.from(filepath.Join("..", "..", file), filepath.Join(dir, filepath.Base(file)))
		}
	}
	code := 1
	if err != nil {
		fmt.Println(err)
	} else {
		code = m.Run()
	}
	jsii.Close()
	_ = os.RemoveAll(dir)
	os.Exit(code)
}

func (s *synthesized) from(file, dir string) (err error) {
	if s.cfg, err = config.Load(file); err != nil {
		return err
	}
	s.dir = dir
	if err := WritePlaceholders(filepath.Join(dir, "functions")); err != nil {
		return err
	}
	if err := Synthesize(s.cfg, Artifacts{Functions: filepath.Join(dir, "functions"), Zones: s.zones}, dir); err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	s.Template, err = template.Load(dir)
	return err
}

// existingWith synthesizes the existing cluster's file with one text replaced.
func existingWith(t *testing.T, old, text string) (s synthesized) {
	t.Helper()
	data, err := os.ReadFile("../../testdata/existing.yaml")
	file := filepath.Join(t.TempDir(), "changed.yaml")
	if err == nil {
		err = os.WriteFile(file, []byte(strings.Replace(string(data), old, text, 1)), 0o600)
	}
	if err == nil {
		err = s.from(file, t.TempDir())
	}
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func each() []synthesized { return []synthesized{example, reference, hardened, existing} }

// all fails where there is none, since a rule would then hold for nothing.
func all[T any](t *testing.T, s synthesized, resourceType string) map[string]T {
	t.Helper()
	found := allOrNone[T](t, s, resourceType)
	if len(found) == 0 {
		t.Fatalf("%s has no %s", s.cfg.Name, resourceType)
	}
	return found
}

func allOrNone[T any](t *testing.T, s synthesized, resourceType string) map[string]T {
	t.Helper()
	found, err := template.All[T](s.Template, "AWS::"+resourceType)
	if err != nil {
		t.Fatal(err)
	}
	return found
}

// one returns the only resource of a type whose logical id starts with prefix.
func one[T any](t *testing.T, s synthesized, resourceType, prefix string) T {
	t.Helper()
	var found []T
	for id, properties := range all[T](t, s, resourceType) {
		if strings.HasPrefix(id, prefix) {
			found = append(found, properties)
		}
	}
	if len(found) != 1 {
		t.Fatalf("%s has %d of %s %s*, not one", s.cfg.Name, len(found), resourceType, prefix)
	}
	return found[0]
}

func (s synthesized) roles(t *testing.T) map[string]template.Role {
	t.Helper()
	roles, err := s.Roles()
	if err != nil {
		t.Fatal(err)
	}
	return roles
}

func (s synthesized) role(t *testing.T, what string) template.Role {
	t.Helper()
	role, ok := s.roles(t)[s.cfg.RoleARN(what)]
	if !ok {
		t.Fatalf("there is no role %s", what)
	}
	return role
}

// object takes "BUCKET/KEY", with the bucket by its short name.
func (s synthesized) object(path string) string {
	what, key, _ := strings.Cut(path, "/")
	return "arn:aws:s3:::" + s.cfg.Bucket(what) + "/" + key
}

type (
	keys       = map[string]string
	withPolicy struct{ PolicyDocument template.Policy }
)

func request(action, resource string, context keys) template.Request {
	return template.Request{Action: action, Resource: resource, Context: context}
}
