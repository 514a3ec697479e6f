package dashboard_test

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/bidproof/bidproof/internal/host/local"
	"github.com/bidproof/bidproof/internal/host/local/localtest"
	"github.com/bidproof/bidproof/internal/host/local/served"
	"github.com/bidproof/bidproof/internal/record/attest"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store/folder"
	"github.com/bidproof/bidproof/internal/sandbox/sandboxtest"
	"github.com/bidproof/bidproof/internal/web/api"
	"github.com/bidproof/bidproof/internal/web/api/apitest"
	"github.com/bidproof/bidproof/internal/web/dashboard"
	"github.com/bidproof/bidproof/internal/web/index"
)

// hostile is a supplier's name that is both a formula and markup.
const hostile = `=HYPERLINK("x")<img src=x onerror=alert(1)>`

func tie() localtest.Files {
	return localtest.Files{
		"case.yaml":  "case_id: chairs\ncurrency: EUR\nestimate: 10000\nsuppliers:\n  - {id: alder, source: bids/alder.json}\n  - {id: birch, name: Birch, terms: {price: 9600}}\n",
		"alder.json": `{"name": "` + strings.ReplaceAll(hostile, `"`, `\"`) + `", "terms": {"price": 9600}}`,
	}
}

// A rig is a real server over a real folder and sandbox. It holds every answer of the API against the description.
type rig struct {
	*testing.T
	url       string
	folder    *served.Folder
	service   *api.Service
	runner    *local.Runner
	trusted   []attest.PublicKey
	described *apitest.Description
	// header goes with each request.
	header http.Header
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func noCache(run.Tenant) index.Cache { return nil }

func newRig(t *testing.T, c dashboard.Config) *rig {
	backend := &served.Folder{Cache: noCache}
	r := serve(t, c, backend)
	r.folder, r.runner = backend, localtest.Runner(t, local.Config{})
	r.trusted = []attest.PublicKey{must(attest.PublicKeyOf(r.runner.Signer.Public()))}
	backend.Inbox = r.runner.Store.(*folder.Store)
	backend.Store = backend.Inbox
	backend.Trusted = func(context.Context) ([]attest.PublicKey, error) { return r.trusted, nil }
	backend.Signer = func() (attest.Signer, error) { return r.runner.Signer, nil }
	backend.Runner = func(context.Context) (*local.Runner, error) { return r.runner, nil }
	return r
}

func serve(t *testing.T, c dashboard.Config, backend api.Backend) *rig {
	c.Service = &api.Service{Backend: backend, Handover: handoverOf(backend), Log: slog.New(slog.NewTextHandler(t.Output(), nil))}
	viewer := &local.Viewer{RoleDir: sandboxtest.Dir(t)}
	t.Cleanup(viewer.Close)
	c.Service.Viewer.Show = viewer.Show
	if c.Owner == (dashboard.Owner{}) {
		c.Owner.UID = os.Geteuid()
	}
	server := httptest.NewUnstartedServer(dashboard.New(c))
	server.Config.ConnContext = dashboard.ConnContext
	server.Start()
	t.Cleanup(server.Close)
	return &rig{T: t, service: c.Service, url: server.URL, described: apitest.Load(t), header: http.Header{}}
}

type reply struct {
	*http.Response
	body string
}

func (r *rig) send(want int, method, path, contentType, body string) reply {
	r.Helper()
	request := must(http.NewRequestWithContext(r.Context(), method, r.url+path, strings.NewReader(body)))
	request.Header, request.Host = r.header.Clone(), r.header.Get("Host")
	request.Header.Set("Content-Type", contentType)
	response := must(http.DefaultTransport.RoundTrip(request))
	defer response.Body.Close()
	data := must(io.ReadAll(response.Body))
	if response.StatusCode != want {
		r.Fatalf("%s %s answered %d, want %d: %s", method, path, response.StatusCode, want, data)
	}
	if route, ok := strings.CutPrefix(path, "/api"); ok {
		r.described.Check(r, method, route, want, response.Header, data)
	}
	return reply{response, string(data)}
}

func (r *rig) get(want int, path string) reply {
	r.Helper()
	return r.send(want, http.MethodGet, path, "", "")
}

func (r *rig) shows(path string, wanted ...string) {
	r.Helper()
	body := r.get(http.StatusOK, path).body
	for _, want := range wanted {
		if !strings.Contains(body, want) {
			r.Errorf("%s lacks %s:\n%s", path, want, body)
		}
	}
}

func (r *rig) post(want int, tenant, first string, files localtest.Files) reply {
	r.Helper()
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for name, content := range files {
		must(io.WriteString(must(form.CreateFormFile(map[bool]string{true: "case", false: "proposals"}[name == first], name)), content))
	}
	must(0, form.Close())
	return r.send(want, http.MethodPost, "/api/tenants/"+tenant+"/batches", form.FormDataContentType(), body.String())
}

// upload follows a batch to its end.
func (r *rig) upload(tenant, first string, files localtest.Files) []*index.Run {
	r.Helper()
	var b api.Batch
	must(0, json.Unmarshal([]byte(r.post(http.StatusAccepted, tenant, first, files).body), &b))
	for ; !b.Done; time.Sleep(20 * time.Millisecond) {
		must(0, json.Unmarshal([]byte(r.get(http.StatusOK, "/api/tenants/"+tenant+"/batches/"+string(b.ID)).body), &b))
	}
	return b.Runs
}

func route(r *index.Run) string { return "/api/tenants/" + string(r.Tenant) + "/runs/" + string(r.ID) }
