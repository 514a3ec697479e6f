package award

import (
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// A Standing is where one bid came. It is a supplier's entry in the result line.
type Standing struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Eligible is nil while a doubt leaves it open.
	Eligible       *bool          `json:"eligible"`
	Rank           *int           `json:"rank"`
	Price          *money.Decimal `json:"price"`
	EvaluatedPrice *money.Decimal `json:"evaluated_price"`
	// Score is the total points under the weighted method, and the price of a point under price_per_point.
	Score    *money.Decimal `json:"score"`
	Failures []Failure      `json:"failures"`
}

// A Failure is one reason for which a bid is not eligible.
type Failure struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
}

// A Bid is a Standing with the working behind it.
type Bid struct {
	Standing
	// Source is the file that holds the offer: the case file, where the buyer entered it.
	Source string `json:"source"`
	// Withdrawn is the buyer's record of how the supplier withdrew.
	Withdrawn string `json:"withdrawn,omitempty"`
	// Currency is the bid's own, in which its Lines, Alternates and money Terms are given.
	Currency money.Currency `json:"currency,omitempty"`
	// Terms are as the supplier stated them. Their places, like those of Lines, are in Source.
	Terms map[string]offer.Term `json:"terms,omitempty"`
	Tests []Test                `json:"tests,omitempty"`
	// Lines, like Currency, Terms, Alternates and Notes, are at the top level only, also under a split award.
	Lines []Line `json:"lines,omitempty"`
	// Unmatched holds the priced lines that are for no item. Their Item is -1.
	Unmatched []Line `json:"unmatched,omitempty"`
	// Levelling is nil where the lines need none, and where no one known factor serves for them all.
	Levelling *Levelling `json:"levelling,omitempty"`
	// Working leads from the stated figures to Price, and on to EvaluatedPrice.
	Working    []Step                   `json:"working,omitempty"`
	Alternates map[string]money.Decimal `json:"alternates,omitempty"`
	Points     []Points                 `json:"points,omitempty"`
	Notes      []Note                   `json:"notes,omitempty"`
}

// A Test holds one bid against one requirement.
type Test struct {
	Requirement string `json:"requirement"`
	// Met is nil where the bid does not say.
	Met *bool `json:"met"`
	// Stated is the bid's value for people: "28 days". It may be the supplier's own text.
	Stated string `json:"stated,omitempty"`
	// Value and Margin are in the requirement's unit. Margin is the room to spare, negative when missed.
	Value  *money.Decimal `json:"value,omitempty"`
	Margin *money.Decimal `json:"margin,omitempty"`
	From   Citation       `json:"from,omitempty"`
}

// A Line is one bid's price for Comparison.Items[Item], in the bid's own currency and the item's unit.
type Line struct {
	Item      int            `json:"item"`
	UnitPrice *money.Decimal `json:"unit_price,omitempty"`
	Amount    money.Decimal  `json:"amount"`
	// Stated is the supplier's own amount, where it differs from the one counted.
	Stated  *money.Decimal `json:"stated,omitempty"`
	Outlier bool           `json:"outlier,omitempty"`
	At      offer.Place    `json:"at,omitempty"`
	// Quoted is nil for a line that is the item's word for word, and was only multiplied out.
	Quoted *Quoted `json:"quoted,omitempty"`
}

// Quoted is a line as its supplier wrote it, and how it became a Line.
type Quoted struct {
	// Text is its quantity, unit and words: "16 each × Task chair".
	Text string `json:"text"`
	// Working leads from its own price, through packs, units, tiers and currencies, to the amount.
	Working string `json:"working,omitempty"`
	Match   Match  `json:"match,omitempty"`
	// Question is the id under which a person can say which item it is for, whether or not that is asked.
	Question string `json:"question,omitempty"`
	// Covers lists the items that its price includes besides.
	Covers []int `json:"covers,omitempty"`
}

// A Match says how a line whose words are not its item's came by that item, or by none.
type Match string

// The matches.
const (
	MatchAlike    Match = "alike"    // its words, number or quantity single the item out
	MatchProposed Match = "proposed" // it is a guess, and a doubt
	MatchAnswered Match = "answered" // a person said so
	MatchNone     Match = "none"     // it fits no item, and is a doubt if it costs anything
	MatchOption   Match = "option"   // it is an alternate of the supplier's own
)

// A Levelling is the factor that takes a bid's discount off its lines, and puts them in the comparison's tax basis and currency.
type Levelling struct {
	Times money.Decimal `json:"times"`
	// Words lists its parts: "less 5% discount".
	Words []string `json:"words"`
}

// A Step is one row of a bid's arithmetic.
type Step struct {
	Kind  StepKind `json:"kind"`
	Label string   `json:"label"` // "Less 10% discount"
	// Total is the running total after this step, rounded for display only.
	Total    money.Decimal  `json:"total"`
	Currency money.Currency `json:"currency,omitempty"`
	From     Citation       `json:"from,omitempty"`
}

// A StepKind says what a Step does. Steps that change nothing are left out, except for answers.
type StepKind string

// The kinds of step, in their order. Those after StepAnswer lead to the evaluated price.
const (
	StepBase       StepKind = "base"
	StepDiscount   StepKind = "discount"
	StepRebate     StepKind = "rebate"
	StepFreight    StepKind = "freight"
	StepTax        StepKind = "tax"
	StepExchange   StepKind = "exchange"
	StepAnswer     StepKind = "answer"
	StepAdjustment StepKind = "adjustment"
	StepLifeCycle  StepKind = "life_cycle"
)

// Points are what one criterion, or "price", gave a bid.
type Points struct {
	Criterion string `json:"criterion"`
	// Raw is the evaluators' mean mark, the term's value, or the evaluated price.
	Raw    money.Decimal `json:"raw"`
	Points money.Decimal `json:"points"`
	From   Citation      `json:"from,omitempty"`
}
