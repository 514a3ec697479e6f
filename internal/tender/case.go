// Package tender holds the case: the buyer's instruction for one award.
// Package casefile decodes and validates it. A Case here is always valid, with its defaults filled in.
package tender

import (
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// MaxBids is the most bids that one case may hold.
const MaxBids = 2000

// A Case says what is being bought, who bid, and how the winner is chosen.
type Case struct {
	// File is the name of the case file, for citing. It is empty for a bare tabulation.
	File        string `json:"file,omitempty"`
	ID          string `json:"case_id"`
	Description string `json:"description,omitempty"`
	// Currency is empty where the case names none; evaluation then takes it from the bids.
	Currency money.Currency `json:"currency,omitempty"`
	// EvaluationDate is empty until the admit stage fixes it.
	EvaluationDate offer.When                       `json:"evaluation_date,omitempty"`
	Deadline       offer.When                       `json:"deadline,omitempty"`
	Estimate       *money.Decimal                   `json:"estimate,omitempty"`
	TaxBasis       TaxBasis                         `json:"tax_basis,omitempty"`
	ExchangeRates  map[money.Currency]money.Decimal `json:"exchange_rates,omitempty"`
	Requirements   Requirements                     `json:"requirements,omitzero"`
	Items          []Item                           `json:"items,omitempty"`
	Lots           []Lot                            `json:"lots,omitempty"`
	Method         Method                           `json:"method"`
	// LimitsAt is the place of the method's limits.
	LimitsAt  offer.Place `json:"limits_at,omitempty"`
	Scenarios []Scenario  `json:"scenarios,omitempty"`
	Suppliers []Supplier  `json:"suppliers,omitempty"`
	// Tabulation is a file that holds all the bids. Suppliers then only adds to them, by name.
	Tabulation *Source `json:"tabulation,omitempty"`
	// Panel names the evaluators. Where it is empty, whoever gave a mark is one.
	Panel       []string    `json:"panel,omitempty"`
	ScoreSheets []*Source   `json:"score_sheets,omitempty"`
	Consensus   []Consensus `json:"consensus,omitempty"`
}

// A TaxBasis says whether prices are compared with tax. Empty leaves it to the bids.
type TaxBasis string

// The tax bases.
const (
	Net   TaxBasis = "net"
	Gross TaxBasis = "gross"
)

// Requirements are the bounds, all inclusive, that an eligible bid must keep.
type Requirements struct {
	Budget *money.Decimal `json:"budget,omitempty"`
	// BudgetCurrency is set only where it may differ from the case's, as with budget_usd.
	BudgetCurrency    money.Currency    `json:"budget_currency,omitempty"`
	MaxDeliveryDays   *money.Decimal    `json:"max_delivery_days,omitempty"`
	MinWarrantyMonths *money.Decimal    `json:"min_warranty_months,omitempty"`
	MinValidityDays   *money.Decimal    `json:"min_validity_days,omitempty"`
	Terms             []TermRequirement `json:"terms,omitempty"`
}

// A TermRequirement bounds a term of the buyer's choosing.
type TermRequirement struct {
	Term   string         `json:"term"`
	Min    *money.Decimal `json:"min,omitempty"`
	Max    *money.Decimal `json:"max,omitempty"`
	Equals *offer.Term    `json:"equals,omitempty"`
}

// An Item is one thing to be priced.
type Item struct {
	ID          string        `json:"id"`
	Description string        `json:"description,omitempty"`
	Quantity    money.Decimal `json:"quantity"`
	Unit        string        `json:"unit,omitempty"`
	Lot         string        `json:"lot,omitempty"`
	Alternate   string        `json:"alternate,omitempty"`
}

// A Lot is a group of items that can be awarded alone.
type Lot struct {
	ID     string         `json:"id"`
	Budget *money.Decimal `json:"budget,omitempty"`
}

// A Source is a file that the case names, relative to its folder.
type Source struct {
	Name   string `json:"name"`
	SHA256 string `json:"sha256,omitempty"`
	// Reading names the file that says how this one is read.
	Reading string      `json:"reading,omitempty"`
	At      offer.Place `json:"at,omitempty"`
}

// A Supplier is the buyer's entry for one bid.
type Supplier struct {
	ID     string      `json:"id"`
	Name   string      `json:"name,omitempty"`
	At     offer.Place `json:"at,omitempty"`
	Source *Source     `json:"source,omitempty"`
	// Technical is the proposal that the evaluators read.
	Technical *Source `json:"technical,omitempty"`
	// Unnamed is set where the entry gave no id, so that ID comes from its name or its file's.
	// The source's own id then cannot disagree with it.
	Unnamed bool `json:"unnamed,omitempty"`
	// Entered is what the buyer typed. With no Source it is the offer; with one, the two must agree.
	Entered *offer.Offer `json:"entered,omitempty"`
	// Scores holds each evaluator's mark, by criterion.
	Scores            map[string][]Mark `json:"scores,omitempty"`
	PenaltyPercent    money.Decimal     `json:"penalty_percent,omitzero"`
	PreferencePercent money.Decimal     `json:"preference_percent,omitzero"`
	// NoPenalty and NoPreference are set where a revision gives one as 0, and so does not keep the earlier entry's.
	NoPenalty    bool   `json:"no_penalty,omitempty"`
	NoPreference bool   `json:"no_preference,omitempty"`
	Excluded     string `json:"excluded,omitempty"`
	Withdrawn    string `json:"withdrawn,omitempty"`
	Supersedes   string `json:"supersedes,omitempty"`
}
