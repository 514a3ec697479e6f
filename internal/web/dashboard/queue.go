package dashboard

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/web/api"
	"github.com/bidproof/bidproof/internal/web/index"
)

// queueSize is small because each run in the queue is read from the store.
const queueSize = 20

// decidable lists the statuses of runs that wait for a decision, the most pressing first.
func decidable() []award.Status {
	return []award.Status{award.NeedsReview, award.TechnicalRanked, award.NoAward, award.Recommended}
}

type queueTab struct {
	Status  award.Status
	Waiting int
}

type queuePage struct {
	Status award.Status
	Tabs   []queueTab
	Forms  []decisionForm
	Next   string
	// LeavesOut is set if undecided runs of this status are superseded.
	LeavesOut bool
	// Done is the run that was decided a moment ago, and Open the index of the form that follows it.
	Done *index.Run
	Open int
}

// afterDeciding returns where a decision leads: to the next run of the queue, if that is where it was made.
func afterDeciding(decided *index.Run, queue string) string {
	if queue == "" {
		return runURL(decided)
	}
	sent, _ := url.ParseQuery(queue) // what cannot be read is left out
	query := only(sent, "status", "tenant", "after")
	query.Set("done", string(decided.ID))
	return address("/queue", query)
}

func (s *server) queue(w http.ResponseWriter, r *http.Request) error {
	return s.list(w, r, list{
		name: "queue", title: "Queue", parameters: "status after",
		translate: func(values url.Values) { values.Del("done") },
		body:      func(shelf index.Shelf, q api.Query) any { return s.queuePage(r.Context(), r.URL.Query(), shelf, q) },
	})
}

func (s *server) queuePage(ctx context.Context, sent url.Values, shelf index.Shelf, q api.Query) (p queuePage) {
	for _, book := range shelf {
		if done := book.Listed(run.ID(sent.Get("done"))); done != nil && done.Decisions > 0 {
			p.Done = done
		}
	}
	for _, status := range decidable() {
		if waiting := shelf.Waiting(status); waiting > 0 || status != award.TechnicalRanked || status == q.Status {
			p.Tabs = append(p.Tabs, queueTab{status, waiting})
		}
	}
	if first := slices.IndexFunc(p.Tabs, func(t queueTab) bool { return t.Waiting > 0 }); first >= 0 && (q.Status == "" || p.Done != nil && shelf.Waiting(q.Status) == 0) {
		q.Status = p.Tabs[first].Status
	}
	p.Status = cmp.Or(q.Status, p.Tabs[0].Status)
	p.LeavesOut = shelf.Undecided(p.Status) > shelf.Waiting(p.Status)
	waiting := index.Query{Status: p.Status, Decided: new(false), Superseded: new(false), After: q.After, Limit: queueSize}
	found := listRuns(shelf, waiting)
	if p.Done != nil && len(found.Runs) == 0 {
		waiting.After = index.Cursor{}
		found = listRuns(shelf, waiting)
	}
	if p.Done != nil && p.Done.Status == p.Status {
		p.Open = max(0, slices.IndexFunc(found.Runs, func(r *index.Run) bool { return r.Cursor().Compare(p.Done.Cursor()) < 0 }))
	}
	here := only(sent, "tenant")
	if here.Set("status", string(p.Status)); waiting.After.String() != "" {
		here.Set("after", waiting.After.String())
	}
	for _, entry := range found.Runs {
		book := shelf[slices.IndexFunc(shelf, func(b *index.Book) bool { return b.Tenant == entry.Tenant })]
		summary, signed, _ := book.Report(ctx, entry.ID) // its own page says what is wrong
		if !signed {
			summary = nil
		}
		p.Forms = append(p.Forms, decisionForm{Terms: s.Service.Terms(ctx), Run: entry, Summary: summary, Queue: here.Encode()})
	}
	p.Next = found.Next
	return p
}
