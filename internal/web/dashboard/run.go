package dashboard

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/stage/audit"
	"github.com/bidproof/bidproof/internal/web/api"
	"github.com/bidproof/bidproof/internal/web/index"
)

type decisionForm struct {
	api.Terms
	Run     *index.Run
	Summary *run.Summary
	// Earlier are the run's decisions so far.
	Earlier []audit.Decision
	// Sent is what a refused attempt held.
	Sent url.Values
	// Queue is the parameters of the page of the queue from which the form was reached, if it was.
	Queue string
}

// Chosen reports whether an option starts out selected: as it was sent, or else as last decided, or else
// as recommended. Deciding one lot again must not undo what was decided for the others.
func (f decisionForm) Chosen(lot run.LotResult, supplier string) bool {
	if sent := f.Sent["award"]; len(sent) > 0 {
		return slices.Contains(sent, lot.ID+"="+supplier)
	}
	if n := len(f.Earlier); n > 0 {
		return cmp.Or(f.Earlier[n-1].Awards[lot.ID], audit.None) == supplier
	}
	return lot.Winner != nil && *lot.Winner == supplier
}

type runPage struct {
	*api.Detail
	Form              decisionForm
	Documents, Inputs []string
	index.Lineage
	Handover *handover
}

// Has reports whether the run has a file.
func (p runPage) Has(name string) bool { return slices.Contains(p.Files, name) }

// Awarded reports whether the last decision gives a lot to a supplier.
func (p runPage) Awarded(lot run.LotResult, supplier string) bool {
	return len(p.Decisions) > 0 && p.Decisions[len(p.Decisions)-1].Awards[lot.ID] == supplier
}

// Leader is the name of the bid that leads the whole award, or empty.
func (p runPage) Leader() string {
	if p.Summary.Leader == nil {
		return ""
	}
	return bidder(p.Summary, *p.Summary.Leader)
}

// Leads reports whether a supplier leads a lot that needs review.
func (runPage) Leads(lot run.LotResult, supplier string) bool {
	return lot.Status == award.NeedsReview && lot.Leader != nil && *lot.Leader == supplier
}

func (s *server) run(w http.ResponseWriter, r *http.Request) error { return s.showRun(w, r, nil) }

func (s *server) showRun(w http.ResponseWriter, r *http.Request, problem *api.Problem) error {
	body, err := s.openRun(r, r.PathValue("run"))
	if err == nil {
		body.Handover = s.handoverOf(r, body)
		s.show(w, r, "run", &page{Title: body.Run.CaseID, Body: body, Problem: problem})
	}
	return err
}

func (s *server) openRun(r *http.Request, id string) (runPage, error) {
	ctx, tenant := r.Context(), r.PathValue("tenant")
	detail, err := s.Service.Run(ctx, tenant, id)
	if err != nil {
		return runPage{}, err
	}
	body := runPage{Detail: detail, Form: decisionForm{
		Terms: s.Service.Terms(ctx), Run: detail.Run, Summary: detail.Summary, Earlier: detail.Decisions, Sent: r.PostForm, Queue: r.FormValue("queue"),
	}}
	for _, name := range detail.Files {
		if strings.HasPrefix(name, run.InputsDir+"/") {
			body.Inputs = append(body.Inputs, name)
		} else {
			body.Documents = append(body.Documents, name)
		}
	}
	shelf, _ := s.Service.Shelf(ctx, tenant) // a run can be read even where the index cannot be brought up to date
	for _, book := range shelf {
		body.Lineage = book.Lineage(detail.Run.ID)
	}
	return body, nil
}

func (s *server) decide(w http.ResponseWriter, r *http.Request) error {
	ctx, tenant, id, form := r.Context(), r.PathValue("tenant"), r.PathValue("run"), r.PostForm
	detail, err := s.Service.Run(ctx, tenant, id)
	if err != nil {
		return err
	}
	choice := audit.Choice{Awards: form["award"], By: form.Get("by"), Reason: strings.ReplaceAll(form.Get("reason"), "\r\n", "\n")}
	if form.Has("seen") {
		seen, err := strconv.Atoi(form.Get("seen"))
		if err != nil {
			return api.Refuse(http.StatusBadRequest, "the form could not be read; send it again")
		}
		choice.Seen = &seen
	}
	_, err = s.Service.Decide(ctx, tenant, id, choice)
	if err != nil {
		return s.showRun(w, r, s.Service.Explain(ctx, err))
	}
	http.Redirect(w, r, afterDeciding(detail.Run, form.Get("queue")), http.StatusSeeOther)
	return nil
}
