// Package index answers a dashboard's questions about a store's runs. It holds nothing that the
// store does not. It holds each summary against its attestation, but only a run's own page checks signatures.
//
// A Book is one tenant's index, in the SQLite database of database.go. scan.go fills it from the store, through
// ledger.go, and snapshot.go keeps it between starts. A Shelf of books answers in list.go, totals.go and suppliers.go.
package index

import (
	"cmp"
	"slices"
	"time"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/stage/audit"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// A Run is a summary cut down to what lists and totals need. Its award is that of the last
// decision, or else the recommended one. One that a Book gives must not be changed.
type Run struct {
	ID          run.ID       `json:"run_id"`
	Batch       run.ID       `json:"batch_id"`
	Tenant      run.Tenant   `json:"tenant"`
	CaseID      string       `json:"case_id"`
	Description string       `json:"description,omitempty"`
	Status      award.Status `json:"status"`
	Started     time.Time    `json:"started"`
	Finished    time.Time    `json:"finished"`
	// BidDate is the day of the bids, where the files give one.
	BidDate  offer.When     `json:"bid_date,omitempty"`
	Currency money.Currency `json:"currency,omitempty"`
	// CurrencyBy is who declared the currency of a run whose files name none.
	CurrencyBy string `json:"currency_declared_by,omitempty"`
	// Total is nil unless something is awarded and each awarded price is known.
	Total *money.Decimal `json:"total,omitempty"`
	// Saving is the budget, or else the estimate, less Total. An award of only some lots has none.
	Saving *money.Decimal `json:"saving,omitempty"`
	Basis  string         `json:"saving_against,omitempty"`
	Bids   []Bid          `json:"bids,omitempty"`
	// Codes are those of the doubts and the flags.
	Codes       []award.Code     `json:"codes,omitempty"`
	Error       *run.Error       `json:"error,omitempty"`
	Decisions   int              `json:"decisions"`
	Decision    run.DecisionKind `json:"decision,omitempty"`
	ModelTokens int              `json:"model_tokens"`
	// Purchases are the run's own and then those that it continues. A run with no report has none.
	Purchases []run.ID `json:"-"`
	// Superseded is set by a Book, if a later run replaces this one; for a decided run, a later decided one.
	Superseded bool `json:"superseded,omitempty"`
	// Damaged is set where the run's attestation does not list this summary, or a decision was changed or removed.
	Damaged bool `json:"damaged,omitempty"`

	repeat bool // another run stands for the case where cases are counted
}

// Day is the one under which a run is totalled.
func (r *Run) Day() string { return cmp.Or(string(r.BidDate), r.Started.Format(time.DateOnly)) }

// A Bid is one supplier's part in a run. One that neither won nor lost still waits on a review.
type Bid struct {
	Name string `json:"name"`
	// SameAs is the firm of which a person declared Name to be a spelling.
	SameAs string       `json:"same_as,omitempty"`
	Won    bool         `json:"won"`
	Lost   []award.Code `json:"lost,omitempty"`
	// Why is the first failure of a bid that lost, or what kept a lot from it.
	Why string `json:"why,omitempty"`
	// Price is that of its best offer, over all the lots that it priced. An award in lots has no Rank.
	Price *money.Decimal `json:"price,omitempty"`
	Rank  int            `json:"rank,omitempty"`
	// Lots, LotsWon and Awarded are set for an award in lots.
	Lots    int            `json:"lots,omitempty"`
	LotsWon int            `json:"lots_won,omitempty"`
	Awarded *money.Decimal `json:"awarded,omitempty"`
}

// firm is the same for every spelling of the bidder's name.
func (b Bid) firm() string { return supplierKey(cmp.Or(b.SameAs, b.Name)) }

// The reasons for losing that are not failures.
const (
	Outranked award.Code = "outranked"
	NotChosen award.Code = "not_chosen"
	// NotAllocated is for a bid that was first for a lot, which a limit or a supplier's terms gave to another.
	NotAllocated award.Code = "not_allocated"
)

// Lots returns a summary's lots, or the whole as its only lot.
func Lots(s *run.Summary) []run.LotResult {
	if len(s.Lots) > 0 {
		return s.Lots
	}
	return []run.LotResult{{ID: run.WholeAward, Status: s.Status, Winner: s.Winner, Leader: s.Leader, Suppliers: s.Suppliers}}
}

// Of returns what the index keeps of a run.
func Of(s *run.Summary, decisions []audit.Decision) *Run {
	r := &Run{
		ID: s.RunID, Batch: s.Batch, Tenant: s.Tenant, CaseID: s.CaseID, Description: s.Description, Status: s.Status,
		Started: s.Started.UTC(), Finished: s.Finished.UTC(), BidDate: s.BidDate, Error: s.Error, Decisions: len(decisions), ModelTokens: s.ModelTokens,
	}
	if s.Currency != nil {
		r.Currency = *s.Currency
	}
	for _, finding := range slices.Concat(s.Review, s.Flags) {
		r.Codes = including(r.Codes, finding.Code)
	}
	awards := map[string]string{}
	for _, lot := range Lots(s) {
		if lot.Winner != nil && s.Status == award.Recommended {
			awards[lot.ID] = *lot.Winner
		}
	}
	if r.Decisions > 0 {
		last := decisions[r.Decisions-1]
		r.Decision, awards = last.Kind, last.Awards
	}
	r.judge(s, awards)
	if s.Allocation == nil {
		r.price(s, awards)
	} else {
		r.allocate(s, awards, s.Allocation.Orders)
	}
	if s.Published() {
		r.Purchases = s.Identify().Purchases()
	}
	return r
}

func (r *Run) price(s *run.Summary, awards map[string]string) {
	var total money.Decimal
	priced := 0
	for _, lot := range Lots(s) {
		for _, bid := range lot.Suppliers {
			if bid.ID == awards[lot.ID] && bid.Price != nil {
				total, priced = total.Add(*bid.Price), priced+1
			}
		}
	}
	if priced > 0 && priced == len(awards) {
		r.setTotal(s, total, priced)
	}
}

func (r *Run) setTotal(s *run.Summary, total money.Decimal, lots int) {
	r.Total = &total
	switch {
	case lots < len(Lots(s)):
	case s.Budget != nil:
		r.Saving, r.Basis = new(s.Budget.Sub(total)), "budget"
	case s.Estimate != nil:
		r.Saving, r.Basis = new(s.Estimate.Sub(total)), "estimate"
	}
}

// judge counts a supplier once, however many lots or offers it has. Winning any lot is a win.
func (r *Run) judge(s *run.Summary, awards map[string]string) {
	place := map[string]int{}
	for _, lot := range Lots(s) {
		counted := map[string]bool{}
		for _, standing := range bestFirst(lot.Suppliers, awards[lot.ID]) {
			name, won := cmp.Or(standing.Name, standing.ID), awards[lot.ID] == standing.ID
			key := supplierKey(name)
			if _, seen := place[key]; !seen {
				place[key] = len(r.Bids)
				r.Bids = append(r.Bids, Bid{Name: name})
			}
			bid := &r.Bids[place[key]]
			if !counted[key] {
				counted[key] = true
				bid.enter(standing, won, len(s.Lots) > 0)
			}
			if bid.Won = bid.Won || won; bid.Won {
				bid.Lost, bid.Why = nil, ""
			} else if bid.Lost = including(bid.Lost, r.reasons(lot, standing)...); bid.Why == "" && len(standing.Failures) > 0 {
				bid.Why = standing.Failures[0].Message
			}
		}
	}
}

// bestFirst puts the winner first, and then the others by their rank.
func bestFirst(standings []award.Standing, winner string) []award.Standing {
	order := func(s award.Standing) int { return one(s.ID != winner) * *cmp.Or(s.Rank, new(len(standings)+1)) }
	return slices.SortedStableFunc(slices.Values(standings), func(a, b award.Standing) int { return order(a) - order(b) })
}

// enter adds the supplier's best offer for one lot, or for the whole.
func (b *Bid) enter(s award.Standing, won, inLots bool) {
	b.Price = plus(b.Price, s.Price)
	if !inLots {
		b.Rank = *cmp.Or(s.Rank, new(0))
		return
	}
	if b.Lots += one(s.Price != nil); won {
		b.LotsWon, b.Awarded = b.LotsWon+1, plus(b.Awarded, s.Price)
	}
}

func plus(a, b *money.Decimal) *money.Decimal {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	return new(a.Add(*b))
}

func (r *Run) reasons(lot run.LotResult, bid award.Standing) (codes []award.Code) {
	for _, failure := range bid.Failures {
		codes = append(codes, failure.Code)
	}
	switch {
	case len(codes) > 0, r.Status != award.Recommended && r.Decisions == 0:
		return codes
	case lot.Winner != nil && *lot.Winner != bid.ID, bid.Rank != nil && *bid.Rank > 1:
		return []award.Code{Outranked}
	}
	return []award.Code{NotChosen}
}

func supplierKey(name string) string { return cmp.Or(notation.FoldName(name), name) }

func including(codes []award.Code, more ...award.Code) []award.Code {
	for _, code := range more {
		if !slices.Contains(codes, code) {
			codes = append(codes, code)
		}
	}
	return codes
}

// Winners returns the names of the suppliers that are awarded something.
func (r *Run) Winners() (names []string) {
	for _, bid := range r.Bids {
		if bid.Won {
			names = append(names, bid.Name)
		}
	}
	return names
}
