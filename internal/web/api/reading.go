package api

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/compare"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/record/history"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/stage/work"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/offer"
	"github.com/bidproof/bidproof/internal/tender/reading"
	"github.com/bidproof/bidproof/internal/tender/view"
	"github.com/bidproof/bidproof/internal/web/purchase"
	"github.com/bidproof/bidproof/internal/web/source"
)

// A Statement is what a person says of one of a purchase's files.
type Statement struct {
	File string
	// Use is Quotation or Tabulation, or empty for the file's present one.
	Use purchase.Use
	// Reading is nil for the one that the purchase holds, or else the one that a run would find.
	Reading *reading.Reading
	// Table, from 0, and Row say which part of the file to show.
	Table, Row int
}

// A Trial is what a file comes to under a reading.
type Trial struct {
	Use     purchase.Use     `json:"use"`
	Reading *reading.Reading `json:"reading"`
	// Failure is set where no bid can be read so. Proof and the rest are set otherwise.
	Failure string         `json:"failure,omitempty"`
	Proof   *reading.Proof `json:"proof,omitempty"`
	// Contracts counts a tabulation's. Bids and Findings are those of the first.
	Contracts int             `json:"contracts,omitempty"`
	Currency  money.Currency  `json:"currency,omitempty"`
	Bids      []TriedBid      `json:"bids,omitempty"`
	Findings  []award.Finding `json:"findings,omitempty"`
	Grid      *source.Grid    `json:"grid"`

	found offer.File
}

// A TriedBid has no price where a doubt leaves that open.
type TriedBid struct {
	Name  string         `json:"name"`
	Lines int            `json:"lines"`
	Price *money.Decimal `json:"price"`
}

// draftFile returns a file that is not sealed, as a run of the purchase would have it read, and that run's admission for it alone.
func (s *Service) draftFile(ctx context.Context, tenant, id string, stated Statement) (f source.File, a *run.Admission, err error) {
	book, desk, p, err := s.open(ctx, tenant, id, false)
	if err != nil {
		return f, nil, err
	}
	switch {
	case p.File(stated.File) == nil:
		return f, nil, purchase.ErrNotFound
	case p.Sealed(stated.File):
		return f, nil, Refuse(http.StatusForbidden, "this file is sealed, so it is shown to nobody")
	case !slices.Contains([]purchase.Use{"", purchase.Quotation, purchase.Tabulation}, stated.Use):
		return f, nil, Refuse(http.StatusBadRequest, "use is %s or %s", purchase.Quotation, purchase.Tabulation)
	}
	own := p.Parsed()
	a = &run.Admission{Origin: run.Origin{Tenant: book.Tenant, Started: time.Now()}, Options: run.Options{Reading: stated.Reading}}
	a.Case = tender.Case{ID: p.Reference(), Method: tender.DefaultMethod(), EvaluationDate: a.Today(), Items: own.Items, Currency: own.Currency, ExchangeRates: own.ExchangeRates}
	if file := (&tender.Source{Name: stated.File}); stated.Use == purchase.Tabulation || stated.Use == "" && p.Table() == stated.File {
		a.Case.Tabulation = file
	} else {
		a.Case.Suppliers = []tender.Supplier{{ID: run.Stem(stated.File), Source: file, Unnamed: true}}
	}
	if name := p.ReadingOf(stated.File); name != "" && stated.Reading == nil {
		data, _ := desk.Read(ctx, p, name) // one that is missing or wrong is the purchase's problem, and is what a person comes to mend
		a.Options.Reading, _ = run.ParseReading(data)
	}
	if a.Options.Reading == nil {
		profiles, err := (&history.Past{Reports: book.Store, Keys: s.Backend.Keys}).Profiles(ctx, book.Tenant)
		if err != nil {
			return f, nil, err
		}
		for _, profile := range profiles {
			a.Profiles = append(a.Profiles, profile.Reading)
		}
	}
	return source.File{
		Tenant: book.Tenant, SHA256: p.File(stated.File).SHA256, Request: work.RequestFor(a, stated.File),
		Data: func(ctx context.Context) ([]byte, error) { return desk.Read(ctx, p, stated.File) },
	}, a, nil
}

// Try reads one of a purchase's files as stated, and records nothing.
func (s *Service) Try(ctx context.Context, tenant, id string, stated Statement) (*Trial, error) {
	f, a, err := s.draftFile(ctx, tenant, id, stated)
	if err != nil {
		return nil, err
	}
	table := tableOf(f.Request.Reading, stated.Table)
	out, err := s.Viewer.Try(ctx, f, view.Target{Sheet: max(table.Sheet, 1), Row: cmp.Or(stated.Row, table.From)})
	if err != nil {
		return nil, s.unshown(ctx, err)
	}
	t := &Trial{Use: purchase.Quotation, Reading: cmp.Or(out.Reading, f.Request.Reading, &reading.Reading{Schema: reading.Schema}), Failure: out.Failure, found: out.File}
	if out.Failure != "" && f.Request.Reading != nil {
		t.Reading = f.Request.Reading
	}
	if f.Request.Tabulation {
		t.Use = purchase.Tabulation
	}
	t.Grid = source.NewGrid(out.Document, tableOf(t.Reading, stated.Table), stated.Row)
	if t.found.Source, t.found.SHA256 = stated.File, f.SHA256; t.Failure == "" {
		t.price(a)
	}
	return t, nil
}

func tableOf(r *reading.Reading, i int) reading.Table {
	if r == nil || i < 0 || i >= len(r.Tables) {
		return reading.Table{From: 1}
	}
	return r.Tables[i]
}

func (t *Trial) price(a *run.Admission) {
	file, contract := t.found, ""
	if t.Contracts = len(file.Tabulations); t.Contracts > 0 {
		file.Tabulations, contract = file.Tabulations[:1], file.Tabulations[0].CaseID
	}
	facts, _ := a.Facts(contract)
	facts.Readings = []offer.File{file}
	c, err := compare.Bids(*facts)
	if err != nil {
		t.Failure = err.Error()
		return
	}
	t.Proof, t.Currency, t.Findings = cmp.Or(file.Proof, &reading.Proof{}), c.Currency, c.Review
	for _, flag := range c.Flags {
		if flag.Code == award.ArithmeticCorrected || flag.Code == award.LinesNotRead {
			t.Findings = append(t.Findings, flag)
		}
	}
	for _, b := range c.Suppliers {
		t.Bids = append(t.Bids, TriedBid{b.Name, len(b.Lines), b.Price})
	}
}

// State has a purchase's runs read a file as stated. A reading by which no bid can be read is refused.
func (s *Service) State(ctx context.Context, tenant, id string, stated Statement) (*purchase.Purchase, error) {
	t, err := s.Try(ctx, tenant, id, stated)
	if err != nil {
		return nil, err
	} else if t.Failure != "" {
		return nil, Refuse(http.StatusBadRequest, "the reading was not kept: %s", t.Failure)
	}
	data, err := json.MarshalIndent(t.Reading, "", "  ")
	if err != nil {
		return nil, err
	}
	return s.Change(ctx, tenant, id, func(e *purchase.Edit) error { return e.State(t.Use, data, &t.found) })
}

// statement reads a request whose body is a reading, or is empty.
func statement(r *http.Request) (stated Statement, _ error) {
	query, err := only(r, "file use table row")
	if err != nil {
		return stated, err
	}
	stated.File, stated.Use = query.Get("file"), purchase.Use(query.Get("use"))
	stated.Table, _ = strconv.Atoi(query.Get("table")) // what is no number shows the start
	stated.Row, _ = strconv.Atoi(query.Get("row"))
	data, err := io.ReadAll(io.LimitReader(r.Body, run.MaxReading+1))
	if err == nil && (len(data) > 0 || r.Method == http.MethodPut) {
		stated.Reading, err = run.ParseReading(data)
	}
	if err != nil {
		return stated, Refuse(http.StatusBadRequest, "the body: %v", err)
	}
	return stated, nil
}

func (s *Service) postReading(w http.ResponseWriter, r *http.Request) error {
	stated, err := statement(r)
	if err != nil {
		return err
	}
	t, err := s.Try(r.Context(), r.PathValue("tenant"), r.PathValue("purchase"), stated)
	if err != nil {
		return err
	}
	return answer(w, http.StatusOK, t)
}

func (s *Service) putReading(w http.ResponseWriter, r *http.Request) error {
	stated, err := statement(r)
	if err == nil {
		_, err = s.State(r.Context(), r.PathValue("tenant"), r.PathValue("purchase"), stated)
	}
	if err != nil {
		return err
	}
	return s.getPurchase(w, r)
}

// unread returns one of the files of a request's purchase, to be looked at.
func (s *Service) unread(r *http.Request, name string) (source.File, error) {
	f, _, err := s.draftFile(r.Context(), r.PathValue("tenant"), r.PathValue("purchase"), Statement{File: name})
	f.Request.Profiles = nil
	f.Scanned = slices.Contains([]string{".pdf", ".tif", ".tiff"}, strings.ToLower(path.Ext(name)))
	return f, err
}

// DraftSource is Source for a file of a purchase, in which nothing is marked.
func (s *Service) DraftSource(r *http.Request) (shown Source, _ error) {
	query, err := only(r, "at sheet row page")
	if err != nil {
		return shown, err
	}
	f, err := s.unread(r, query.Get("at"))
	if err != nil {
		return shown, err
	}
	found, err := s.Viewer.Find(r.Context(), f, true, source.Turned(view.Target{}, query))
	return Source{File: f.Request.Name, Excerpt: found.Excerpt}, s.unshown(r.Context(), err)
}

func (s *Service) getDraftSource(w http.ResponseWriter, r *http.Request) error {
	shown, err := s.DraftSource(r)
	if err != nil {
		return err
	}
	return answer(w, http.StatusOK, shown)
}

func (s *Service) getDraftPicture(w http.ResponseWriter, r *http.Request) error {
	return s.sendPicture(w, r, func(name string) (source.File, error) { return s.unread(r, name) })
}
