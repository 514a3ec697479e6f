package dashboard

import (
	"cmp"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/web/api"
	"github.com/bidproof/bidproof/internal/web/index"
)

type totalsPage struct {
	index.Totals
	Chart []column
	// Declared is set if a person has given any run its currency.
	Declared bool
}

// Priceless returns the number of awards of which no total is known.
func (p totalsPage) Priceless() int { return p.Total.Unpriced - p.Total.NoCurrency.Awards }

func (s *server) totals(w http.ResponseWriter, r *http.Request) error {
	return s.list(w, r, list{name: "totals", title: "Totals", parameters: api.TotalParameters, body: func(shelf index.Shelf, q api.Query) any {
		totals := shelf.Totals(q.Span, cmp.Or(q.Per, pageUnit))
		chart := chartOf(totals.Periods)
		slices.Reverse(totals.Periods)
		return totalsPage{totals, chart, len(listRuns(shelf, index.Query{Currency: index.DeclaredCurrency, Limit: 1}).Runs) > 0}
	}})
}

// A column is one period's bar. Heights are percentages of the tallest.
type column struct {
	*index.Tally
	Parts []part
}

type part struct {
	Status      award.Status
	Runs        int
	Top, Height float64
}

func chartOf(periods []*index.Tally) (columns []column) {
	const most = 31
	periods = periods[max(0, len(periods)-most):]
	tallest := 1
	for _, t := range periods {
		tallest = max(tallest, t.Runs-t.Repeats())
	}
	for _, t := range periods {
		c, top := column{Tally: t}, 100.0
		for i, runs := range []int{t.Recommended, t.NeedsReview, t.NoAward, t.Invalid, t.Failed, t.Sealed} {
			if height := 100 * float64(runs) / float64(tallest); runs > 0 {
				top -= height
				c.Parts = append(c.Parts, part{api.Statuses()[i], runs, top, height})
			}
		}
		columns = append(columns, c)
	}
	return columns
}

// currenciesSize is how many awards can be given their currency at once.
const currenciesSize = 200

// A declarationForm is what each form that declares something needs.
type declarationForm struct {
	api.Terms
	// Sent is what a refused attempt held.
	Sent url.Values
}

type currenciesPage struct {
	runList
	declarationForm
	// Declared is set where the page lists the currencies that were given, and not those that are missing.
	Declared bool
}

// Ticked reports whether a run starts out chosen: as it was sent, or else if it has no currency.
func (p currenciesPage) Ticked(r *index.Run) bool {
	return slices.Contains(p.Sent["run"], string(r.Tenant)+"/"+string(r.ID)) || len(p.Sent) == 0 && !p.Declared
}

func (s *server) currencies(w http.ResponseWriter, r *http.Request) error {
	return s.list(w, r, list{
		name: "currencies", title: "Awards with no currency", parameters: api.TotalParameters + " currency after",
		body: func(shelf index.Shelf, q api.Query) any {
			declared := q.Currency == index.DeclaredCurrency
			if q.ByDay, q.Limit = true, currenciesSize; !declared {
				q.Currency, q.Per = index.NoCurrency, cmp.Or(q.Per, pageUnit)
			}
			return currenciesPage{listRuns(shelf, q.Query), declarationForm{s.Service.Terms(r.Context()), r.PostForm}, declared}
		},
		post: func(index.Shelf) error { return s.declareCurrency(r) },
	})
}

func (s *server) declareCurrency(r *http.Request) error {
	d, chosen := run.Declaration{By: r.PostForm.Get("by")}, map[string][]run.ID{}
	for _, value := range r.PostForm["run"] {
		tenant, id, _ := strings.Cut(value, "/")
		chosen[tenant] = append(chosen[tenant], run.ID(id))
	}
	if !r.PostForm.Has("undo") {
		if d.Currency = money.Currency(strings.TrimSpace(r.PostForm.Get("currency"))); d.Currency == "" {
			return api.Refuse(http.StatusBadRequest, "give the currency, as a code such as USD or EUR")
		}
	}
	if len(chosen) == 0 {
		return api.Refuse(http.StatusBadRequest, "tick the awards that you mean")
	}
	for _, tenant := range slices.Sorted(maps.Keys(chosen)) {
		d.Runs = chosen[tenant]
		if _, err := s.Service.Declare(r.Context(), tenant, d); err != nil {
			return err
		}
	}
	return nil
}
