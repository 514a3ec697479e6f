// Package dashboard is `bidproof serve`: the pages, the API under /api, and the guards in front of both.
// Every page works without its script.
//
// server.go has the routes and the guards, forms.go guards every form, and signin.go and owner.go say who calls. The other files fill the
// templates in pages/.
package dashboard

import (
	"cmp"
	"embed"
	"io/fs"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/web/api"
)

//go:embed assets pages
var files embed.FS

const apiRoot = "/api"

var headers = map[string]string{
	"Content-Security-Policy":      "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; img-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
	"X-Content-Type-Options":       "nosniff",
	"Referrer-Policy":              "same-origin",
	"Cross-Origin-Resource-Policy": "same-origin",
	"Cache-Control":                "no-store",
}

// Config is the choices of `bidproof serve`.
type Config struct {
	Service *api.Service
	// Tenant, if set, is the only one that is served.
	Tenant run.Tenant
	// Tokens names the file of grants. Without one, only the Owner is admitted, who may do anything.
	Tokens string
	Owner  Owner
	// Hosts are the names that the server answers to, beside localhost and any IP address.
	Hosts []string
}

type server struct {
	Config
	sessions sessions
	pages    pages
	repeats  repeats
}

// A handler shows a page, or returns the error to show in its place.
type handler func(http.ResponseWriter, *http.Request) error

// New returns the handler of every page and route.
func New(c Config) http.Handler {
	s := &server{Config: c, pages: parsePages()}
	private := http.NewServeMux()
	private.Handle(apiRoot+"/", http.StripPrefix(apiRoot, c.Service.Handler()))
	for pattern, page := range map[string]handler{
		"GET /{$}":                                   s.home(s.runs),
		"GET /queue":                                 s.queue,
		"GET /totals":                                s.totals,
		"GET /totals/currencies":                     s.currencies,
		"POST /totals/currencies":                    s.currencies,
		"GET /suppliers":                             s.suppliers,
		"GET /suppliers/firm":                        s.firm,
		"POST /suppliers/firm":                       s.firm,
		"GET /runs":                                  s.runs,
		"GET /purchases":                             s.purchases,
		"GET /upload":                                s.purchases,
		"POST /purchases/{tenant}":                   s.startPurchase,
		"GET /purchases/{tenant}/{purchase}":         s.purchase,
		"POST /purchases/{tenant}/{purchase}":        s.savePurchase,
		"GET /purchases/{tenant}/{purchase}/{form}":  s.purchase,
		"POST /purchases/{tenant}/{purchase}/{form}": s.savePurchase,
		"POST /purchases/{tenant}/{purchase}/delete": s.deletePurchase,
		"POST /runs/{tenant}/{run}/open":             s.openPrices,
		"POST /runs/{tenant}/{run}/purchase":         s.revise,
		"GET /batches/{tenant}/{batch}":              s.batch,
		"GET /runs/{tenant}/{run}":                   s.run,
		"POST /runs/{tenant}/{run}/decide":           s.decide,
		"POST /runs/{tenant}/{run}/answer":           s.answer,
		"GET /runs/{tenant}/{run}/levelling":         s.levelling,
		"POST /runs/{tenant}/{run}/levelling":        s.changeMatches,
		"GET /buyer/{tenant}":                        s.buyerForm,
		"POST /buyer/{tenant}":                       s.setBuyer,

		"GET /runs/{tenant}/{run}/answered/{batch}":   s.answered,
		"GET /runs/{tenant}/{run}/questions":          s.questions,
		"GET /runs/{tenant}/{run}/source":             s.source,
		"POST /runs/{tenant}/{run}/reading":           s.reread,
		"GET /purchases/{tenant}/{purchase}/reading":  s.reading,
		"POST /purchases/{tenant}/{purchase}/reading": s.stateReading,
		"GET /purchases/{tenant}/{purchase}/source":   s.draftSource,

		// The API's own routes, whose refusals a person sees too.
		"GET " + apiRoot + "/tenants/{tenant}/runs/{run}/pack":                      c.Service.DownloadPack,
		"GET " + apiRoot + "/tenants/{tenant}/runs/{run}/letters":                   c.Service.DownloadLetters,
		"GET " + apiRoot + "/tenants/{tenant}/runs/{run}/export":                    c.Service.DownloadExport,
		"GET " + apiRoot + "/tenants/{tenant}/runs/{run}/files/{name...}":           c.Service.Download,
		"GET " + apiRoot + "/tenants/{tenant}/purchases/{purchase}/score-sheet":     c.Service.DownloadScoreSheet,
		"GET " + apiRoot + "/tenants/{tenant}/purchases/{purchase}/files/{name...}": c.Service.DownloadDraft,

		"/": func(http.ResponseWriter, *http.Request) error { return errNoPage },
	} {
		private.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			if err := page(w, r); err != nil {
				s.refuse(w, r, err)
			}
		})
	}
	public := http.NewServeMux()
	public.Handle("/", s.authenticate(private))
	public.Handle("GET /assets/{file}", http.FileServerFS(files))
	public.Handle("GET /assets/site.css", joined("text/css", "assets/style.css", "assets/*.css"))
	public.Handle("GET /assets/site.js", joined("text/javascript", "assets/*.js"))
	public.HandleFunc("GET /favicon.ico", func(w http.ResponseWriter, r *http.Request) { http.ServeFileFS(w, r, files, "assets/icon.svg") })
	if c.Tokens != "" || c.Owner.Token != "" {
		public.HandleFunc("GET /signin", s.signInForm)
		public.HandleFunc("POST /signin", s.signIn)
		public.HandleFunc("POST /signout", s.signOut)
	}
	return s.guard(public)
}

// joined serves the assets that match the patterns as one file, each of them once.
func joined(kind string, patterns ...string) http.HandlerFunc {
	var all []byte
	taken := map[string]bool{}
	for _, pattern := range patterns {
		names, _ := fs.Glob(files, pattern) // the patterns are valid
		for _, name := range names {
			if data, _ := files.ReadFile(name); !taken[name] { // it is embedded
				all, taken[name] = append(all, data...), true
			}
		}
	}
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", kind+"; charset=utf-8")
		_, _ = w.Write(all) // the browser has gone
	}
}

var errNoPage = api.Refuse(http.StatusNotFound, "there is no such page; check the address")

func (s *server) guard(next http.Handler) http.Handler {
	origins := http.NewCrossOriginProtection()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, value := range headers {
			w.Header().Set(name, value)
		}
		switch {
		case !s.answersTo(r.Host):
			(&api.Problem{Status: http.StatusMisdirectedRequest, Message: "this server does not answer to that name; have whoever runs it add the name (`--host NAME`)"}).Send(w)
		case origins.Check(r) != nil:
			s.refuse(w, r, api.Refuse(http.StatusForbidden, "another site's page may not write here"))
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// answersTo stops another site from pointing its own name at this server. An address is no such name.
func (s *server) answersTo(host string) bool {
	if name, _, err := net.SplitHostPort(host); err == nil {
		host = name
	}
	_, err := netip.ParseAddr(strings.Trim(host, "[]"))
	same := func(name string) bool { return strings.EqualFold(name, host) }
	return err == nil || same("localhost") || slices.ContainsFunc(s.Hosts, same)
}

// isAPI is false for a browser that opens one of the API's addresses as a page.
func isAPI(r *http.Request) bool {
	return strings.HasPrefix(r.URL.Path, apiRoot+"/") && (r.Method != http.MethodGet || r.Header.Get("Sec-Fetch-Mode") != "navigate")
}

var problemTitles = map[int]string{
	http.StatusForbidden: "Not allowed", http.StatusNotFound: "Not found", http.StatusServiceUnavailable: "Not ready yet",
}

func (s *server) refuse(w http.ResponseWriter, r *http.Request, err error) {
	if p := s.Service.Explain(r.Context(), err); isAPI(r) {
		p.Send(w)
	} else {
		s.show(w, r, "problem", &page{Title: cmp.Or(problemTitles[p.Status], "That did not work"), Problem: p})
	}
}
