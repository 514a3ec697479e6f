package dashboard

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"path"
	"slices"

	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/web/api"
	"github.com/bidproof/bidproof/internal/web/index"
	"github.com/bidproof/bidproof/internal/web/purchase"
)

const purchasesPerPage = 25

// thenField says where a purchase's form leads once it is saved: "evaluate", "stay", or another form's name.
const thenField = "then"

func purchaseURL(p *purchase.Purchase) string {
	return path.Join("/purchases", string(p.Tenant), string(p.ID))
}

type purchasesPage struct {
	api.Terms
	// Tenant is the one that a new purchase will belong to.
	Tenant    run.Tenant
	Purchases []*api.Standing
	Next      string
}

// home is the purchases, unless the address asks for runs or the store has only those.
func (s *server) home(runs handler) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		if r.URL.RawQuery != "" {
			return runs(w, r)
		}
		shelf, err := s.Service.Books(r.Context(), api.Every)
		if found, _, _ := s.Service.Purchases(r.Context(), api.Every, "", 1); len(found) == 0 && (err != nil || len(shelf) > 0) {
			return runs(w, r)
		}
		return s.purchases(w, r)
	}
}

func (s *server) purchases(w http.ResponseWriter, r *http.Request) error {
	return s.showPurchases(w, r, r.URL.Query().Get("tenant"), nil)
}

// showPurchases shows what it can, since it is the first screen.
func (s *server) showPurchases(w http.ResponseWriter, r *http.Request, tenant string, problem error) error {
	ctx := r.Context()
	body := purchasesPage{Terms: s.Service.Terms(ctx), Tenant: cmp.Or(run.Tenant(tenant), api.CallerOf(ctx).Tenant)}
	if body.Tenant == api.Every {
		body.Tenant = run.DefaultTenant
	}
	found, next, err := s.Service.Purchases(ctx, cmp.Or(tenant, api.Every), r.URL.Query().Get("after"), purchasesPerPage)
	p := &page{Title: "Purchases"}
	if problem == nil && !errors.Is(err, body.NoUpload) {
		problem = err
	}
	if problem != nil {
		p.Problem = s.Service.Explain(ctx, problem)
	}
	body.Purchases, body.Next = found, string(next)
	p.Body = body
	s.show(w, r, "purchases", p)
	return nil
}

func (s *server) startPurchase(w http.ResponseWriter, r *http.Request) error {
	tenant := r.PathValue("tenant")
	if len(filesOf(r)) == 0 && r.PostForm.Get(thenField) != "stay" {
		return s.showPurchases(w, r, tenant, api.Refuse(http.StatusBadRequest, "no file came with the form; choose the files"))
	}
	p, err := s.Service.Start(r.Context(), tenant, func(e *purchase.Edit) error { return e.Add(filesOf(r)) })
	if err != nil {
		return s.showPurchases(w, r, tenant, err)
	}
	http.Redirect(w, r, purchaseURL(p), http.StatusSeeOther)
	return nil
}

type purchasePage struct {
	*api.Standing
	api.Terms
	// Sheet is the form that is open, and Rules are all but that of the bids.
	Sheet    *purchase.Sheet
	Rules    []*purchase.Sheet
	Problems []purchase.Placed
	// Unsaved is what a form held that was opened too long ago.
	Unsaved []string
	// Rival is a run that the purchase did not make, and that its next would replace.
	Rival *index.Run
}

// Troubled reports whether a form has a problem to show.
func (p purchasePage) Troubled(form string) bool {
	return slices.ContainsFunc(p.Problems, func(placed purchase.Placed) bool { return placed.Form == form })
}

// FileURL is where one of the purchase's files is downloaded.
func (p purchasePage) FileURL(name string) string { return p.apiURL("files/" + name) }

// CaseURL is where its case is.
func (p purchasePage) CaseURL() string { return p.apiURL("case") }

func (p purchasePage) apiURL(rest string) string {
	return (&url.URL{Path: path.Join(apiRoot, "tenants", string(p.Tenant), "purchases", string(p.ID), rest)}).EscapedPath()
}

// Only returns the purchase's run, where it has just one.
func (p purchasePage) Only() *index.Run {
	if len(p.Runs) == 1 {
		return p.Runs[0]
	}
	return nil
}

func (s *server) openPurchase(r *http.Request) (*purchasePage, error) {
	standing, err := s.Service.Purchase(r.Context(), r.PathValue("tenant"), r.PathValue("purchase"))
	if err != nil {
		return nil, err
	}
	sheets, problems := standing.Sheets()
	i := slices.IndexFunc(sheets, func(s *purchase.Sheet) bool { return s.Name == cmp.Or(r.PathValue("form"), sheets[0].Name) })
	if i < 0 {
		return nil, errNoPage
	}
	return &purchasePage{Standing: standing, Terms: s.Service.Terms(r.Context()), Sheet: sheets[i], Rules: sheets[1:], Problems: problems}, nil
}

func (s *server) purchase(w http.ResponseWriter, r *http.Request) error {
	body, err := s.openPurchase(r)
	if err == nil {
		s.showPurchase(w, r, body, nil)
	}
	return err
}

func (s *server) showPurchase(w http.ResponseWriter, r *http.Request, body *purchasePage, problem error) {
	body.Rival = s.Service.Rival(r.Context(), body.Standing)
	name, p := "purchase", &page{Title: body.Title(), Body: body, Section: "purchases"}
	if body.Sheet.Name != purchase.BidsForm().Name {
		if name, p.Title = "form-"+body.Sheet.Name, body.Sheet.Title+" · "+p.Title; s.pages[name] == nil {
			name = "form"
		}
	}
	if problem != nil {
		p.Problem = s.Service.Explain(r.Context(), problem)
	}
	s.show(w, r, name, p)
}

func (s *server) savePurchase(w http.ResponseWriter, r *http.Request) error {
	ctx, tenant, id, sent := r.Context(), r.PathValue("tenant"), r.PathValue("purchase"), r.PostForm
	body, err := s.openPurchase(r)
	if err != nil {
		return err
	}
	form := body.Sheet.Form
	if _, err := s.Service.Change(ctx, tenant, id, func(e *purchase.Edit) error { return form.Save(e, sent, filesOf(r)) }); err != nil {
		if errors.Is(err, purchase.ErrStale) {
			body.Unsaved = body.Sheet.Differences(sent, filesOf(r))
		} else {
			body.Sheet.Keep(sent)
		}
		s.showPurchase(w, r, body, err)
		return nil
	}
	saved, err := s.openPurchase(r)
	if errors.Is(err, errNoPage) { // the form no longer applies
		r.SetPathValue("form", "")
		saved, err = s.openPurchase(r)
	}
	if err != nil {
		return err
	}
	next, then := purchaseURL(saved.Purchase), sent.Get(thenField)
	switch {
	case slices.ContainsFunc(saved.Rules, func(s *purchase.Sheet) bool { return s.Name == then }):
		next = path.Join(next, then)
	case then == "stay" || sent.Has(purchase.RemoveField) || saved.Troubled(form.Name):
		next = path.Join(next, r.PathValue("form"))
	case then == "evaluate" && len(saved.Problems)+len(saved.Refused) == 0:
		batch, err := s.Service.Evaluate(ctx, tenant, id)
		if err != nil {
			s.showPurchase(w, r, saved, err)
			return nil
		}
		next = batchURL(batch)
	}
	http.Redirect(w, r, next, http.StatusSeeOther)
	return nil
}

func (s *server) deletePurchase(w http.ResponseWriter, r *http.Request) error {
	err := s.Service.Delete(r.Context(), r.PathValue("tenant"), r.PathValue("purchase"))
	if err == nil {
		http.Redirect(w, r, "/purchases", http.StatusSeeOther)
	}
	return err
}

// revise leads from a run to its purchase, or makes the run again in the place of an earlier one that it corrects.
func (s *server) revise(w http.ResponseWriter, r *http.Request) error {
	ctx, tenant := r.Context(), r.PathValue("tenant")
	p, err := s.Service.PurchaseOf(ctx, tenant, r.PathValue("run"))
	if err != nil {
		return err
	}
	next := purchaseURL(p)
	if r.PostForm.Has("items") {
		next += "/items"
	}
	if earlier, err := run.ParseID(r.PostForm.Get("replaces")); err == nil {
		batch, err := s.Service.EvaluateWith(ctx, tenant, string(p.ID), run.Options{Replaces: earlier})
		if err != nil {
			return err
		}
		next = batchURL(batch)
	}
	http.Redirect(w, r, next, http.StatusSeeOther)
	return nil
}
