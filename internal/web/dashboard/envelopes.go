package dashboard

import (
	"net/http"
	"net/url"
)

// ScoreSheetURL is where an evaluator's blank sheet is downloaded.
func (p purchasePage) ScoreSheetURL(evaluator string) string {
	return p.apiURL("score-sheet") + "?" + url.Values{"evaluator": {evaluator}}.Encode()
}

// openPrices shows a refusal on the purchase's page where there is one, since that is where it is mended.
func (s *server) openPrices(w http.ResponseWriter, r *http.Request) error {
	ctx, tenant, id := r.Context(), r.PathValue("tenant"), r.PathValue("run")
	batch, refused := s.Service.Open(ctx, tenant, id)
	if refused == nil {
		http.Redirect(w, r, batchURL(batch), http.StatusSeeOther)
		return nil
	}
	p, err := s.Service.PurchaseOf(ctx, tenant, id)
	if err != nil {
		return refused
	}
	r.SetPathValue("purchase", string(p.ID))
	body, err := s.openPurchase(r)
	if err == nil {
		s.showPurchase(w, r, body, refused)
	}
	return err
}
