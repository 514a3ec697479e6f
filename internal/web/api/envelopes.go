package api

import (
	"context"
	"net/http"
	"path"
	"slices"

	"github.com/bidproof/bidproof/internal/record/history"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/report/bidform"
	"github.com/bidproof/bidproof/internal/stage/admit"
	"github.com/bidproof/bidproof/internal/stage/audit"
	"github.com/bidproof/bidproof/internal/stage/starter"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/casefile"
	"github.com/bidproof/bidproof/internal/web/purchase"
)

// ranking returns a run whose prices may be opened. With no id it returns one that opens nothing.
func (s *Service) ranking(ctx context.Context, tenant string, id run.ID) (*history.Ranking, error) {
	if id == "" {
		return &history.Ranking{}, nil
	}
	_, dir, _, err := s.locate(ctx, tenant, string(id))
	if err != nil {
		return nil, err
	}
	keys, err := s.Backend.Keys(ctx)
	if err != nil {
		return nil, err
	}
	v, err := audit.Openable(ctx, dir, keys)
	if err != nil {
		return nil, err
	}
	return v.Ranking(), nil
}

// Open starts the batch that reads the prices of the bids that passed in a run, from the files of its purchase.
// The purchase then keeps only the digests of the others.
func (s *Service) Open(ctx context.Context, tenant, id string) (*Batch, error) {
	parsed, err := run.ParseID(id)
	if err != nil {
		return nil, errNoRun
	}
	first, err := s.ranking(ctx, tenant, parsed)
	if err != nil {
		return nil, err
	}
	p, err := s.PurchaseOf(ctx, tenant, id)
	if err == nil {
		err = p.Openable(&first.Admission, first.Comparison.Opens)
	}
	if err != nil {
		return nil, err
	}
	batch, err := s.EvaluateWith(ctx, tenant, string(p.ID), run.Options{Opens: parsed})
	if err != nil {
		return nil, err
	}
	_, err = s.Change(ctx, tenant, string(p.ID), func(e *purchase.Edit) error {
		e.Withhold(func(name string) bool { return first.Admission.Seal(name) == "" || first.Comparison.Opens(name) })
		return nil
	})
	return batch, err
}

func (s *Service) postOpening(w http.ResponseWriter, r *http.Request) error {
	batch, err := s.Open(r.Context(), r.PathValue("tenant"), r.PathValue("run"))
	if err != nil {
		return err
	}
	return answer(w, http.StatusAccepted, batch)
}

// withhold wipes from an upload each price file that its case seals, before a backend saves or sends it.
func (s *Service) withhold(ctx context.Context, u *Upload) error {
	data, err := u.contentOf(u.files[u.File])
	if err != nil || !admit.IsCase(u.File, data) {
		return nil //nolint:nilerr // admit reports a file that cannot be read
	}
	c, _ := casefile.Review(u.File, data)
	if !c.Method.TwoEnvelopes() {
		return nil
	}
	first, err := s.ranking(ctx, string(u.tenant), u.Options.Opens)
	if err != nil {
		return err
	}
	for _, source := range c.Sources() {
		f := u.find(source.Name)
		if f == nil || f == u.files[u.File] || first.Comparison.Opens(source.Name) {
			continue
		}
		if _, err := u.content.WriteAt(make([]byte, f.Size), f.Offset); err != nil {
			return err
		}
		f.Withheld = true
	}
	return nil
}

// DownloadScoreSheet gives the blank sheet of one member of a purchase's panel.
func (s *Service) DownloadScoreSheet(w http.ResponseWriter, r *http.Request) error {
	_, _, p, err := s.open(r.Context(), r.PathValue("tenant"), r.PathValue("purchase"), false)
	if err != nil {
		return err
	}
	c, bidders := p.Parsed(), p.Bidders()
	sheets := starter.Sheets(c)
	i := slices.IndexFunc(sheets, func(sheet starter.Sheet) bool { return sheet.Evaluator == c.Evaluator(r.URL.Query().Get("evaluator")) })
	if i < 0 || len(bidders) == 0 || len(c.Suppliers) != p.Case.Len("suppliers") {
		return Refuse(http.StatusNotFound, "there is no such score sheet; first give the purchase its bids, its criteria and its panel")
	}
	for j, b := range bidders {
		if j == len(c.Suppliers) {
			c.Suppliers = append(c.Suppliers, tender.Supplier{ID: b.ID})
		}
		if b.Name != p.Case.Get(b.At+"/source") {
			c.Suppliers[j].Name = b.Name
		}
	}
	data, err := bidform.ScoreSheet(c, sheets[i].Evaluator)
	if err == nil {
		attach(w, path.Base(sheets[i].Name), data)
	}
	return err
}
