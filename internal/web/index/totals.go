package index

import (
	"cmp"
	"maps"
	"slices"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// A Unit is what totals count.
type Unit string

const (
	// PerRun counts every run, as does the zero Unit.
	PerRun Unit = "run"
	// PerCase counts the outcome of one run for each case: the latest that is decided, or else the
	// latest that has a report. The number of runs, their failures, time and tokens are still of all.
	PerCase Unit = "case"
)

// A Tally totals the runs whose Day is in a period.
type Tally struct {
	Period      string `json:"period,omitempty"`
	Runs        int    `json:"runs"`
	Recommended int    `json:"recommended"`
	NeedsReview int    `json:"needs_review"`
	NoAward     int    `json:"no_award"`
	// Sealed runs have ranked the technical bids, and wait for their prices to be opened.
	Sealed    int `json:"technical_ranked,omitempty"`
	Invalid   int `json:"invalid"`
	Failed    int `json:"failed"`
	Decided   int `json:"decided"`
	SingleBid int `json:"single_bid"`
	Awards    int `json:"awards"`
	// Unpriced awards name no currency or have no known total, and so are in no Sum.
	Unpriced     int `json:"awards_unpriced"`
	Milliseconds int `json:"milliseconds"`
	ModelTokens  int `json:"model_tokens"`
	// Sums has one entry for each currency, in order.
	Sums []Sum `json:"sums"`
	// NoCurrency adds up the figures of the unpriced awards that lack only a currency.
	NoCurrency Sum `json:"no_currency,omitzero"`
}

// A Sum totals the awards in one currency.
type Sum struct {
	Currency money.Currency `json:"currency"`
	Awards   int            `json:"awards"`
	Awarded  money.Decimal  `json:"awarded"`
	// Compared awards have a budget or an estimate. Baseline is the sum of those, and Saved what is left of it.
	Compared int           `json:"awards_with_baseline"`
	Baseline money.Decimal `json:"baseline"`
	Saved    money.Decimal `json:"saved"`
}

// Reports returns the number of runs that have a report.
func (t Tally) Reports() int { return t.Recommended + t.NeedsReview + t.NoAward + t.Sealed }

// Repeats returns the number of runs whose outcome is left out, since another run stands for their case.
func (t Tally) Repeats() int { return t.Runs - t.Reports() - t.Invalid - t.Failed }

func (t *Tally) counters() [13]*int {
	return [...]*int{
		&t.Runs, &t.Recommended, &t.NeedsReview, &t.NoAward, &t.Sealed, &t.Invalid, &t.Failed,
		&t.Decided, &t.SingleBid, &t.Awards, &t.Unpriced, &t.Milliseconds, &t.ModelTokens,
	}
}

// add adds other, or with a sign of -1 takes it out again.
func (t *Tally) add(other *Tally, sign int) {
	own := t.counters()
	for i, n := range other.counters() {
		*own[i] += sign * *n
	}
	t.NoCurrency.add(other.NoCurrency, sign)
	for _, more := range other.Sums {
		i, found := slices.BinarySearchFunc(t.Sums, more.Currency, func(s Sum, c money.Currency) int { return cmp.Compare(s.Currency, c) })
		if !found {
			t.Sums = slices.Insert(t.Sums, i, Sum{Currency: more.Currency})
		}
		if t.Sums[i].add(more, sign); t.Sums[i].Awards == 0 {
			t.Sums = slices.Delete(t.Sums, i, i+1)
		}
	}
}

// AllSums returns Sums, and then NoCurrency if it counts any award.
func (t Tally) AllSums() []Sum {
	if t.NoCurrency.Awards == 0 {
		return t.Sums
	}
	return append(slices.Clip(t.Sums), t.NoCurrency)
}

func (s *Sum) add(more Sum, sign int) {
	if s.Awards += sign * more.Awards; s.Awards == 0 {
		*s = Sum{}
		return
	}
	move := money.Decimal.Add
	if sign < 0 {
		move = money.Decimal.Sub
	}
	s.Compared += sign * more.Compared
	s.Awarded, s.Baseline, s.Saved = move(s.Awarded, more.Awarded), move(s.Baseline, more.Baseline), move(s.Saved, more.Saved)
}

func one(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

func (r *Run) tally() *Tally {
	t := &Tally{
		Runs:         1,
		Recommended:  one(r.Status == award.Recommended),
		NeedsReview:  one(r.Status == award.NeedsReview),
		NoAward:      one(r.Status == award.NoAward),
		Sealed:       one(r.Status == award.TechnicalRanked),
		Invalid:      one(r.Status == award.Invalid),
		Failed:       one(r.Status == award.Failed),
		Decided:      one(r.Decisions > 0),
		SingleBid:    one(len(r.Bids) == 1),
		Awards:       one(len(r.Winners()) > 0),
		Milliseconds: max(0, int(r.Finished.Sub(r.Started).Milliseconds())),
		ModelTokens:  r.ModelTokens,
	}
	if r.Total == nil {
		t.Unpriced = t.Awards
		return t
	}
	sum := Sum{Currency: r.Currency, Awards: 1, Awarded: *r.Total}
	if r.Saving != nil {
		sum.Compared, sum.Baseline, sum.Saved = 1, r.Saving.Add(sum.Awarded), *r.Saving
	}
	if r.Currency == "" {
		t.Unpriced, t.NoCurrency = 1, sum
	} else {
		t.Sums = []Sum{sum}
	}
	return t
}

// Totals are a span's runs as a whole, and by month, or by day if they lie within 31 days.
type Totals struct {
	Total Tally `json:"total"`
	// Periods are oldest first. One with no run is left out.
	Periods []*Tally `json:"periods"`
}

// The tallies of a unit from one day to another. byMonth reads those of days only in the first month and the last.
const (
	byDay   = `SELECT body, period FROM tallies WHERE per = ?1 AND monthly = 0 AND period BETWEEN ?2 AND ?3`
	byMonth = `SELECT body, period FROM tallies WHERE per = ?1 AND monthly = 1 AND period > substr(?2, 1, 7) AND period < substr(?3, 1, 7)
		UNION ALL SELECT body, substr(period, 1, 7) FROM tallies WHERE per = ?1 AND monthly = 0 AND period BETWEEN ?2 AND substr(?2, 1, 8) || '31'
		UNION ALL SELECT body, substr(period, 1, 7) FROM tallies WHERE per = ?1 AND monthly = 0 AND period BETWEEN substr(?3, 1, 8) AND ?3`
)

// Totals costs as much as it has periods.
func (s Shelf) Totals(span Span, per Unit) Totals {
	from, to := span.days()
	per = cmp.Or(per, PerRun)
	var ends []string
	for b := range s.locked {
		ends = append(ends, b.db.texts(`SELECT period FROM tallies WHERE per = ? AND monthly = 0 ORDER BY period LIMIT 1`, per)...)
		ends = append(ends, b.db.texts(`SELECT period FROM tallies WHERE per = ? AND monthly = 0 ORDER BY period DESC LIMIT 1`, per)...)
	}
	query, periods := byMonth, map[string]*Tally{}
	if len(ends) > 0 && offer.When(max(from, slices.Min(ends))).DaysUntil(offer.When(min(to, slices.Max(ends)))) < 31 {
		query = byDay
	}
	for b := range s.locked {
		for row := range b.db.rows(query, per, from, to) {
			period := row.ColumnText(1)
			periods[period] = cmp.Or(periods[period], &Tally{Period: period, Sums: []Sum{}})
			periods[period].add(body[Tally](row), +1)
		}
	}
	totals := Totals{Total: Tally{Sums: []Sum{}}, Periods: []*Tally{}}
	for _, period := range slices.Sorted(maps.Keys(periods)) {
		totals.Periods = append(totals.Periods, periods[period])
		totals.Total.add(periods[period], +1)
	}
	return totals
}
