package award

import (
	"errors"
	"math/big"

	"github.com/bidproof/bidproof/internal/money"
)

// A Search is what the solver proposed when it was asked one question. Its allocation is checked exactly whenever it is used.
// That there is none, or none under Floor, rests on the solver.
type Search struct {
	// Question is a digest of all that was asked, and For says why it was first asked.
	Question string `json:"question"`
	For      string `json:"for"`
	// Winners holds a supplier's id for each lot, or is nil where nothing was found.
	Winners []string `json:"winners,omitempty"`
	// Finished is false where the search reached its bound on work.
	Finished bool     `json:"finished"`
	Floor    *big.Rat `json:"floor,omitempty"`
}

// ErrUnsolved is matched by the error for facts that lack a search which their award needs.
var ErrUnsolved = errors.New("the facts hold no proposal of the solver's")

// A SolverError means that the solver is missing, failed, or said what is untrue. The case may be sound.
type SolverError struct{ Cause error }

func (e *SolverError) Error() string { return "no award was made, since " + e.Cause.Error() }
func (e *SolverError) Unwrap() error { return e.Cause }

// An Allocation is how a split award is shared out where its lots depend on each other. A lot's own prices are then those
// of its lines alone, and what is paid is in Orders. While the award needs review, it is the best that was found.
type Allocation struct {
	// Total is nil where no allocation was found.
	Total  *money.Decimal `json:"total"`
	Orders []Order        `json:"orders"`
	// Searched is set where the solver had a part in it, or in a scenario.
	Searched bool `json:"searched"`
	// Proven is set where none is better, as read. CouldSave is otherwise the most by which one could be, in the method's own measure.
	Proven    bool           `json:"proven"`
	CouldSave *money.Decimal `json:"could_save,omitempty"`
	// Tied holds allocations that are level in first place, each as a supplier's id for each lot. There may be more.
	Tied   [][]string  `json:"tied,omitempty"`
	Limits []LimitCost `json:"limits,omitempty"`
	Lost   []Loss      `json:"lost,omitempty"`
	// Conflict holds conditions that no allocation meets together.
	Conflict []Condition `json:"conflict,omitempty"`
}

// An Order is what one supplier wins. Price is exactly Order, less Rebate, plus Freight, all in the case's currency and on its tax basis.
type Order struct {
	Supplier      string        `json:"supplier"`
	Lots          []string      `json:"lots"`
	Order         money.Decimal `json:"order"`
	RebatePercent money.Decimal `json:"rebate_percent"`
	Rebate        money.Decimal `json:"rebate"`
	Freight       money.Decimal `json:"freight"`
	Price         money.Decimal `json:"price"`
	SharePercent  money.Decimal `json:"share_percent"`
}

// A Condition is one of the buyer's limits, or a term of one supplier.
type Condition struct {
	// Limit is the key that sets it, and Of the supplier whose term it is.
	Limit string   `json:"limit"`
	Of    string   `json:"of,omitempty"`
	Rule  string   `json:"rule"` // "at most 3 suppliers"
	From  Citation `json:"from,omitempty"`
}

// A LimitCost is how much less would be paid without one limit. Where that is not Proven, it is by the best allocations found.
type LimitCost struct {
	Condition
	Cost   money.Decimal `json:"cost"`
	Proven bool          `json:"proven"`
}

// A Loss is a lot that did not go to the bid ranked first for it.
type Loss struct {
	Lot      string `json:"lot"`
	Supplier string `json:"supplier"`
	// Limit and Of are as in a Condition. Limit may also be freight, rebates or rounding.
	Limit string `json:"limit"`
	Of    string `json:"of,omitempty"`
	// Message names no rival and no rival's figure, so the supplier may read it.
	Message string `json:"message"`
}

// A Scenario is how a split award would end under other limits.
type Scenario struct {
	ID     string `json:"id"`
	Status Status `json:"status"`
	// Total and Suppliers are those of the best allocation found, if it covers every lot.
	Total     *money.Decimal `json:"total"`
	Suppliers []string       `json:"suppliers"`
}
