package dashboard

import (
	"bytes"
	"cmp"
	"html/template"
	"io/fs"
	"maps"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/web/api"
	"github.com/bidproof/bidproof/internal/web/index"
)

type pages map[string]*template.Template

// parsePages joins each file in pages/ with the layout and the parts, whose names start with "base".
func parsePages() pages {
	base := template.Must(template.New("base.html").Funcs(formats()).ParseFS(files, "pages/base*.html"))
	names, _ := fs.Glob(files, "pages/*.html") // the pattern is valid
	all := pages{}
	for _, name := range names {
		all[run.Stem(name)] = template.Must(template.Must(base.Clone()).ParseFS(files, name))
	}
	return all
}

// A page is what the layout shows. Body is for the page's own template.
type page struct {
	Title   string
	Body    any
	Problem *api.Problem
	// Refresh makes the browser load the page again.
	Refresh bool
	// Section names the part of the site that the page is in, where Name does not.
	Section string

	Name   string
	Caller api.Caller
	// Form is the URL's parameters, so that a filter comes back as it was filled in.
	Form    url.Values
	Tenants []run.Tenant
	Waiting int
	Damaged []string
	url     *url.URL
}

// With returns this page's address with one parameter changed.
func (p *page) With(name, value string) string {
	query := p.url.Query()
	if query.Set(name, value); value == "" {
		query.Del(name)
	}
	return strings.TrimSuffix(p.url.Path+"?"+query.Encode(), "?")
}

// Per returns what this page's totals count.
func (p *page) Per() index.Unit { return cmp.Or(index.Unit(p.url.Query().Get("per")), pageUnit) }

// Export returns the address of a CSV file with this page's filters.
func (p *page) Export() string {
	query := p.url.Query()
	tenant := cmp.Or(query.Get("tenant"), api.Every)
	maps.DeleteFunc(query, func(name string, values []string) bool {
		return values[0] == "" || slices.Contains([]string{"tenant", "after", "offset", "limit"}, name)
	})
	if p.Name == "runs" {
		asShown(query)
	} else {
		query.Set("per", string(p.Per()))
	}
	return strings.TrimSuffix(path.Join(apiRoot, "tenants", url.PathEscape(tenant), p.Name+".csv")+"?"+query.Encode(), "?")
}

// Filtered reports whether the address narrows what is shown.
func (p *page) Filtered() bool {
	for name, values := range p.url.Query() {
		if values[0] != "" && name != "per" {
			return true
		}
	}
	return false
}

type section struct{ Name, Path, Label string }

// Nav lists the sections.
func (p *page) Nav() []section {
	return []section{
		{"purchases", "/purchases", "Purchases"},
		{"runs", "/runs", "Runs"},
		{"queue", "/queue", "Queue"},
		{"totals", "/totals", "Totals"},
		{"suppliers", "/suppliers", "Suppliers"},
	}
}

func (p *page) survey(shelf index.Shelf) {
	p.Waiting = shelf.Waiting(award.NeedsReview)
	for _, book := range shelf {
		p.Tenants, p.Damaged = append(p.Tenants, book.Tenant), append(p.Damaged, book.Damaged()...)
	}
}

// show renders first, so that a page is sent whole or not at all.
func (s *server) show(w http.ResponseWriter, r *http.Request, name string, p *page) {
	ctx := r.Context()
	p.Name, p.Caller, p.url, p.Form = name, api.CallerOf(ctx), r.URL, r.URL.Query()
	if shelf, err := s.Service.Books(ctx, api.Every); err == nil { // a page can do without its badge
		p.survey(shelf)
	}
	var out bytes.Buffer
	if err := s.pages[name].Execute(&out, p); err != nil {
		s.Service.Explain(ctx, err).Send(w)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	if p.Problem != nil {
		w.WriteHeader(p.Problem.Status)
	}
	_, _ = w.Write(stamp(out.Bytes(), p.Caller)) // the browser has gone
}
