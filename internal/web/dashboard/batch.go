package dashboard

import (
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/bidproof/bidproof/internal/web/api"
)

// patience is how long after an upload its page waits for a deployment to admit it.
const patience = 5 * time.Minute

func batchURL(b *api.Batch) string {
	return fmt.Sprintf("/batches/%s/%s?sent=%d", b.Tenant, b.ID, time.Now().Unix())
}

var errUnknownBatch = api.Refuse(http.StatusNotFound,
	"the deployment shows no upload with this id; if it was sent and is only held up, its run will appear under Runs")

func (s *server) batch(w http.ResponseWriter, r *http.Request) error {
	batch, err := s.Service.Batch(r.Context(), r.PathValue("tenant"), r.PathValue("batch"))
	sent, _ := strconv.ParseInt(r.URL.Query().Get("sent"), 10, 64) // without it, nothing was just sent
	switch {
	case err != nil:
		return err
	case batch.Unknown && time.Since(time.Unix(sent, 0)).Abs() > patience:
		return errUnknownBatch
	case !batch.Done:
		s.show(w, r, "batch", &page{Title: "Evaluating", Body: batch, Refresh: true})
	case len(batch.Runs) == 1 && r.URL.Query().Has("grid") && batch.Runs[0].Error == nil:
		http.Redirect(w, r, runURL(batch.Runs[0])+"/levelling?"+r.URL.Query().Get("grid"), http.StatusSeeOther)
	case len(batch.Runs) == 1:
		http.Redirect(w, r, runURL(batch.Runs[0]), http.StatusSeeOther)
	default:
		http.Redirect(w, r, "/runs?batch="+string(batch.ID), http.StatusSeeOther)
	}
	return nil
}
