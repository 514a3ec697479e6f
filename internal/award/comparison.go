package award

import (
	"github.com/bidproof/bidproof/internal/award/catalog"
	"github.com/bidproof/bidproof/internal/award/phrase"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/offer"
	"github.com/bidproof/bidproof/internal/tender/reading"
)

// Schema names the format of comparison.json.
const Schema = "bidproof/comparison/1"

// Facts are all that a comparison depends on.
type Facts struct {
	Case tender.Case `json:"case"`
	// Readings has one entry for each source. That of Case.Tabulation holds only this case's contract.
	Readings []offer.File `json:"readings,omitempty"`
	// Currency is for the bids' amounts that name none (the --currency flag).
	Currency money.Currency `json:"currency,omitempty"`
	// Unlisted names the files in the case's folder that the case does not mention.
	Unlisted []string `json:"unlisted,omitempty"`
	// Answers are those given so far, oldest first.
	Answers []tender.Answer `json:"answers,omitempty"`
	// Passed holds the passages that people passed in earlier runs.
	Passed []Passed `json:"passed,omitempty"`
	// Availability is by supplier id. It is nil where no supplier API was asked.
	Availability map[string]bool `json:"availability,omitzero"`
	// Searches are the solver's proposals, where the award needs any.
	Searches []Search `json:"searches,omitempty"`
	// NoOrderTerms has a stored run judged as it was made, if it is from before terms on a supplier's whole order were applied,
	// lots were matched and had their own charges and periods, and assumed currencies and revisions were doubted.
	NoOrderTerms bool `json:"-"`
	// Seals is set for a case of two envelopes.
	Seals *Seals `json:"seals,omitempty"`
	// FirstRules has a stored run judged by the rules that it was made under, if it is from before there were questions:
	// only the proposal can state a term, an evaluator may skip a bid, a winner needs no price, and a file has no passages.
	FirstRules bool `json:"-"`
}

// A Status is how a case or a lot ended.
type Status string

// The statuses. A comparison has one of the first four; a run may have any.
const (
	Recommended Status = "recommended"
	NeedsReview Status = "needs_review"
	NoAward     Status = "no_award"
	// TechnicalRanked is the first run of two envelopes, whose marks are final and whose prices are sealed.
	TechnicalRanked Status = "technical_ranked"
	Invalid         Status = "invalid"
	Failed          Status = "failed"
)

// A Comparison is the result of evaluating one case.
type Comparison struct {
	Schema         string          `json:"schema"`
	CaseID         string          `json:"case_id"`
	Description    string          `json:"description,omitempty"`
	Currency       money.Currency  `json:"currency,omitempty"`
	EvaluationDate offer.When      `json:"evaluation_date"`
	TaxBasis       tender.TaxBasis `json:"tax_basis"`
	Method         tender.Method   `json:"method"`
	Estimate       *money.Decimal  `json:"estimate,omitempty"`
	// Requirements are those that every bid is tested against, in the order of Bid.Tests.
	Requirements        []Requirement `json:"requirements,omitempty"`
	AvailabilityChecked bool          `json:"availability_checked"`
	Items               []Item        `json:"items,omitempty"`
	// AlternatesTried holds each run of the alternates in order that was evaluated, longest first. The last is the one that was taken.
	AlternatesTried []Trial `json:"alternates_tried,omitempty"`

	// Outcome is that of the whole case. Under a split award it has no winner and no ranks,
	// and repeats the lots' review and flags.
	Outcome
	Lots []Lot `json:"lots"`
	// Allocation is set where the lots depend on each other, and Scenarios for any split award.
	Allocation *Allocation `json:"allocation,omitempty"`
	Scenarios  []Scenario  `json:"scenarios,omitempty"`
	// Notes are the readers' own, on the files as a whole.
	Notes []Note `json:"notes,omitempty"`
	// Answered holds the answers that the comparison rests on.
	Answered []Answered `json:"answered,omitempty"`
	// Passages lists all that the readers left over, whether or not it was asked about.
	Passages []Passage `json:"passages,omitempty"`
	// Readings has an entry for each file whose format does not say what its fields mean.
	Readings []Reading `json:"readings,omitempty"`
	// Panel has an entry for each bid that has marks, and Rounds one for each that revises another.
	Panel     []Scorecard `json:"panel,omitempty"`
	Rounds    []Rounds    `json:"rounds,omitempty"`
	Envelopes *Envelopes  `json:"envelopes,omitempty"`
}

// A Trial is the award with the first few of the alternates in order.
type Trial struct {
	Alternates []string `json:"alternates"`
	Status     Status   `json:"status"`
	// Lowest is the lowest price among the bids that fail nothing but the budget, and Supplier the id of that bid. Both may be empty.
	Lowest   *money.Decimal `json:"lowest,omitempty"`
	Supplier string         `json:"supplier,omitempty"`
}

// A Reading says who proposed what the parts of a file are, and how far the file bears that out.
type Reading struct {
	Source string         `json:"source"`
	By     reading.Author `json:"by,omitempty"`
	Proof  reading.Proof  `json:"proof"`
}

// A Lot is the outcome for one lot, or for one item under a per-item award.
type Lot struct {
	ID string `json:"id"`
	Outcome
}

// An Outcome is the ranking of the bids for one award.
type Outcome struct {
	Status Status `json:"status"`
	// Winner is a supplier's id, and nil in every status but Recommended.
	Winner *string `json:"recommended_supplier"`
	// Leader is the bid that wins if everything stands as read.
	Leader *string `json:"leader"`
	// Questions settle the entries of Review.
	Questions []Question     `json:"questions"`
	Budget    *money.Decimal `json:"budget,omitempty"`
	// Total is the price of the recommended award: the winner's, or the sum of the lots' winners'.
	Total *money.Decimal `json:"total,omitempty"`
	// Suppliers lists ranked bids first, best first, then the rest by price.
	Suppliers   []Bid        `json:"suppliers"`
	Review      []Finding    `json:"review"`
	Flags       []Finding    `json:"flags"`
	Screens     *Screens     `json:"screens,omitempty"`
	Sensitivity *Sensitivity `json:"sensitivity,omitempty"`
}

// A Code names a failure, a doubt or a flag.
type Code string

// A Finding is a doubt for a person to settle, or a flag that only advises.
type Finding struct {
	Code      Code     `json:"code"`
	Suppliers []string `json:"suppliers"`
	Lot       string   `json:"lot,omitempty"`
	Message   string   `json:"message"`
	// Questions holds the ids of those that settle an entry of the review.
	Questions []string `json:"questions,omitempty"`
}

// A Note is an offer.Note that names its file too.
type Note struct {
	Text string   `json:"text"`
	From Citation `json:"from,omitempty"`
}

// A Citation is a file and a place in it: "cedar.xlsx, sheet Prices, cell E14".
type Citation string

// A Requirement is one test that bids must pass.
type Requirement struct {
	// ID is the case's key (budget, max_delivery_days, deadline), or a term's name.
	ID    string `json:"id"`
	Label string `json:"label"` // "Delivery"
	Rule  string `json:"rule"`  // "at most 30 days"
	// Limit is the bound where it is one number, counted in Unit.
	Limit *money.Decimal `json:"limit,omitempty"`
	Unit  string         `json:"unit,omitempty"` // a currency code, "days", "months" or empty
}

// An Item is a line that every bid prices: the case's, or else one that the bids themselves list.
type Item = catalog.Item

// Screens describe the spread of four or more prices. They are statistics, not money, and
// are JSON numbers. Skew and Kurt are nil where all the prices are equal.
type Screens struct {
	CV   float64  `json:"cv"`
	SPD  float64  `json:"spd"`
	Skew *float64 `json:"skew"`
	Kurt *float64 `json:"kurt"`
}

// Sensitivity says how safe a recommended award is.
type Sensitivity struct {
	// RunnerUp and Margin are empty where only one bid is ranked. Margin is in the method's
	// own measure: money, points, or money per point.
	RunnerUp      string         `json:"runner_up,omitempty"`
	Margin        *money.Decimal `json:"margin,omitempty"`
	MarginPercent *money.Decimal `json:"margin_percent,omitempty"`
	PricesToWin   []PriceToWin   `json:"prices_to_win,omitempty"`
	WeightFlips   []WeightFlip   `json:"weight_flips,omitempty"`
	// Reversals are the losing bids whose removal would change the winner.
	Reversals []Reversal `json:"reversals,omitempty"`
}

// A PriceToWin is the highest price at which a rival would have won. It is nil where none would do.
type PriceToWin struct {
	Supplier string         `json:"supplier"`
	Price    *money.Decimal `json:"price"`
}

// A WeightFlip is the nearest weight of one criterion, or of "price", at which another bid draws level.
type WeightFlip struct {
	Criterion string        `json:"criterion"`
	From      money.Decimal `json:"from"`
	To        money.Decimal `json:"to"`
	Winner    string        `json:"winner"`
}

// A Reversal says who would win without one losing bid. Winner is empty for a tie.
type Reversal struct {
	Without string `json:"without"`
	Winner  string `json:"winner"`
}

// Cite joins a file and a place in it, of which either may be empty.
func Cite(file string, at offer.Place) Citation {
	if file == "" || at == "" {
		return Citation(file + phrase.Clip(string(at), 200))
	}
	return Citation(file + ", " + phrase.Clip(string(at), 200))
}

// The ids of the budget among the requirements, and of the price among the criteria.
const (
	BudgetID = "budget"
	PriceID  = "price"
)
