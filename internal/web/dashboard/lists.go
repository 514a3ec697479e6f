package dashboard

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/web/api"
	"github.com/bidproof/bidproof/internal/web/index"
)

// pageUnit is what pages count unless asked otherwise: an analyst who mends a case and runs it again has made one award.
const pageUnit = index.PerCase

// A list is a page that shows the index through filters, which are the API's with the tenant among them.
type list struct {
	name, title, parameters string
	// translate, if set, turns the page's own parameters into the API's.
	translate func(url.Values)
	body      func(shelf index.Shelf, q api.Query) any
	// post, if set, takes the page's form. The page comes back with the form as it was sent if that fails.
	post func(shelf index.Shelf) error
}

// list shows a filter that cannot be used beside the form that holds it.
func (s *server) list(w http.ResponseWriter, r *http.Request, l list) error {
	values, err := api.Values(r.URL)
	if err != nil {
		return err
	}
	shelf, err := s.Service.Shelf(r.Context(), cmp.Or(values.Get("tenant"), api.Every))
	if err != nil {
		return err
	}
	if values.Del("tenant"); l.translate != nil {
		l.translate(values)
	}
	p := &page{Title: l.title}
	q, err := api.ParseQuery(values, l.parameters)
	if err == nil {
		if r.Method == http.MethodPost {
			if err = l.post(shelf); err == nil {
				http.Redirect(w, r, r.URL.RequestURI(), http.StatusSeeOther)
				return nil
			}
		}
		p.Body = l.body(shelf, q)
	}
	if err != nil {
		p.Problem = s.Service.Explain(r.Context(), err)
	}
	s.show(w, r, l.name, p)
	return nil
}

// Address returns this page's own.
func (p *page) Address() string { return p.url.RequestURI() }

// Unfiltered returns this page's address with no filter.
func (p *page) Unfiltered() string { return p.url.Path }

// Carry returns the address of another list, with some of this page's parameters.
func (p *page) Carry(path string, names ...string) string {
	return address(path, only(p.url.Query(), names...))
}

func only(values url.Values, names ...string) url.Values {
	kept := url.Values{}
	for _, name := range names {
		if value := values.Get(name); value != "" {
			kept.Set(name, value)
		}
	}
	return kept
}

func address(path string, query url.Values) string {
	return (&url.URL{Path: path, RawQuery: query.Encode()}).String()
}

// day gives the date under which a run is totalled.
func day(r *index.Run) string {
	date, _ := time.Parse(time.DateOnly, r.Day()) // it was written so
	return date.Format("2 Jan 2006")
}

// A runList is one page of runs.
type runList struct {
	Runs []*index.Run
	Next string
}

func listRuns(shelf index.Shelf, q index.Query) runList {
	runs, next := shelf.List(q)
	return runList{runs, next.String()}
}

func (s *server) runs(w http.ResponseWriter, r *http.Request) error {
	return s.list(w, r, list{name: "runs", title: "Runs", parameters: api.RunParameters, translate: asShown, body: func(shelf index.Shelf, q api.Query) any {
		return listRuns(shelf, q.Query)
	}})
}

// asShown makes the status filter mean what the Status column shows, where a decision takes the place of the status.
func asShown(values url.Values) {
	if len(values["status"]) != 1 {
		return
	}
	switch status := values.Get("status"); {
	case slices.Contains(api.DecisionKinds(), run.DecisionKind(status)):
		values.Del("status")
		values.Set("decision", status)
	case status == "superseded":
		values.Del("status")
		values.Set("superseded", "true")
	case slices.Contains(decidable(), award.Status(status)) && values.Get("decided") == "" && values.Get("decision") == "":
		values.Set("decided", "false")
	}
}
