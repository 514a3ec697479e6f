package dashboard

import (
	"errors"
	"net/http"
	"net/url"
	"path"
	"strconv"
	"strings"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/report/buyer"
	"github.com/bidproof/bidproof/internal/web/api"
)

// A handover is the part of a run's page that gives the award's papers.
type handover struct {
	// Route is the run's address in the API, and Details that of the buyer's form.
	Route, Details string
	Buyer          buyer.Details
	Awarded        bool
}

// handoverOf returns nil for a run that has nothing to hand over yet, or any more.
func (s *server) handoverOf(r *http.Request, p runPage) *handover {
	decided := len(p.Decisions) > 0
	concluded := p.Summary.Status == award.Recommended || p.Summary.Status == award.NoAward
	if p.Verification == nil || !p.Verification.Verified || p.Latest != nil || !decided && (!concluded || p.Decided != nil) {
		return nil
	}
	tenant, id := string(p.Run.Tenant), string(p.Run.ID)
	details, _ := s.Service.Buyer(r.Context(), tenant) // the form says what is wrong with them
	return &handover{path.Join(apiRoot, "tenants", tenant, "runs", id), "/buyer/" + tenant + "?run=" + id, details, len(p.Run.Winners()) > 0}
}

type buyerPage struct {
	// Action is the form's own address, and Back that of the run that it was opened from.
	Action, Back string
	Fields       url.Values
	MayChange    bool
}

func buyerPageOf(r *http.Request, fields url.Values) buyerPage {
	tenant := url.PathEscape(r.PathValue("tenant"))
	p := buyerPage{"/buyer/" + tenant, "/", fields, api.CallerOf(r.Context()).MayDecide}
	if id, err := run.ParseID(r.URL.Query().Get("run")); err == nil {
		p.Action, p.Back = p.Action+"?run="+string(id), path.Join("/runs", tenant, string(id))+"#handover"
	}
	return p
}

const buyerTitle = "The buyer's details"

func (s *server) buyerForm(w http.ResponseWriter, r *http.Request) error {
	d, err := s.Service.Buyer(r.Context(), r.PathValue("tenant"))
	var problem *api.Problem
	if errors.Is(err, buyer.ErrDamaged) {
		problem = s.Service.Explain(r.Context(), err)
	} else if err != nil {
		return err
	}
	fields := url.Values{"name": {d.Name}, "address": {d.Address}, "signatory": {d.Signatory}, "prefix": {d.OCIDPrefix}}
	if d.ChallengeDays > 0 {
		fields.Set("days", strconv.Itoa(d.ChallengeDays))
	}
	s.show(w, r, "buyer", &page{Title: buyerTitle, Body: buyerPageOf(r, fields), Problem: problem})
	return nil
}

func (s *server) setBuyer(w http.ResponseWriter, r *http.Request) (err error) {
	form := r.PostForm
	d := buyer.Details{Name: form.Get("name"), Address: form.Get("address"), Signatory: form.Get("signatory"), OCIDPrefix: form.Get("prefix")}
	if days := strings.TrimSpace(form.Get("days")); days != "" {
		d.ChallengeDays, err = strconv.Atoi(days)
	}
	if err != nil {
		err = api.Refuse(http.StatusBadRequest, "give the days allowed for a challenge as a whole number, such as 10")
	} else {
		_, err = s.Service.SetBuyer(r.Context(), r.PathValue("tenant"), d)
	}
	if body := buyerPageOf(r, form); err != nil {
		s.show(w, r, "buyer", &page{Title: buyerTitle, Body: body, Problem: s.Service.Explain(r.Context(), err)})
	} else {
		http.Redirect(w, r, body.Back, http.StatusSeeOther)
	}
	return nil
}
