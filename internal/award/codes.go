package award

import (
	"slices"
)

// The reasons for which a bid is not eligible.
const (
	OverBudget           Code = "over_budget"
	LateDelivery         Code = "late_delivery"
	InsufficientWarranty Code = "insufficient_warranty"
	Unavailable          Code = "unavailable"
	LateBid              Code = "late_bid"
	Expired              Code = "expired"
	InsufficientValidity Code = "insufficient_validity"
	Incomplete           Code = "incomplete"
	RequirementNotMet    Code = "requirement_not_met"
	BelowMinScore        Code = "below_min_score"
	ArithmeticError      Code = "arithmetic_error"
	OutsideOrderTerms    Code = "outside_order_terms"
	Excluded             Code = "excluded"
	Withdrawn            Code = "withdrawn"
)

// The doubts. One that cannot change the winner is reported as a flag, under the same code.
const (
	Tie                     Code = "tie"
	UnreadableProposal      Code = "unreadable_proposal"
	MissingTerm             Code = "missing_term"
	TermsMismatch           Code = "terms_mismatch"
	MissingExchangeRate     Code = "missing_exchange_rate"
	UnknownTaxRate          Code = "unknown_tax_rate"
	UnitMismatch            Code = "unit_mismatch"
	DuplicateBid            Code = "duplicate_bid"
	UncountedCost           Code = "uncounted_cost"
	ArithmeticChangesWinner Code = "arithmetic_changes_winner"
	AwardOverBudget         Code = "award_over_budget"
	MissingMark             Code = "missing_mark"
	NotProvenBest           Code = "not_proven_best"
	UnreadScores            Code = "unread_scores"
	UnreadContent           Code = "unread_content"
	UnclearStanding         Code = "unclear_standing"
	UnprovenReading         Code = "unproven_reading"
)

// The flags that only ever advise. The publish stage adds ExplanationRejected.
const (
	SingleBid           Code = "single_bid"
	IdenticalPrices     Code = "identical_prices"
	AbnormallyLow       Code = "abnormally_low"
	Unbalanced          Code = "unbalanced"
	LowestBidExcluded   Code = "lowest_bid_excluded"
	OnlyValidBid        Code = "only_valid_bid"
	ArithmeticCorrected Code = "arithmetic_corrected"
	ScopeNotCompared    Code = "scope_not_compared"
	DeadlineNotTested   Code = "deadline_not_tested"
	LinesNotRead        Code = "lines_not_read"
	LimitsConflict      Code = "limits_conflict"
	UnlistedFile        Code = "unlisted_file"
	EvaluatorDecides    Code = "evaluator_decides"
	PricesOpenedBefore  Code = "prices_opened_before"
	ExplanationRejected Code = "explanation_rejected"
)

// A Kind says where in a result a code belongs.
type Kind string

// The kinds of code.
const (
	KindFailure Kind = "failure"
	KindReview  Kind = "review"
	KindFlag    Kind = "flag"
)

// A CodeInfo explains one code to a buyer. It holds no figure and no supplier's text.
type CodeInfo struct {
	Code  Code   `json:"code"`
	Kind  Kind   `json:"kind"`
	Label string `json:"label"`
	// Action says what the buyer should do, in whole sentences.
	Action string `json:"action"`
}

// Info returns c's entry in Codes. A code from a later version is a flag labelled with its own name.
func (c Code) Info() CodeInfo {
	for _, info := range Codes {
		if info.Code == c {
			return info
		}
	}
	return CodeInfo{Code: c, Kind: KindFlag, Label: string(c)}
}

// Codes lists every code, in the order in which findings are reported. It must not be changed.
var Codes = []CodeInfo{
	{OverBudget, KindFailure, "Over budget", "Tell the supplier. If every bid is over, raise the budget or reduce the scope and invite new bids."},
	{LateDelivery, KindFailure, "Delivery too slow", "Tell the supplier. Relax the limit only if you relax it for every bidder."},
	{InsufficientWarranty, KindFailure, "Warranty too short", "Tell the supplier. Lower the minimum only if you lower it for every bidder."},
	{Unavailable, KindFailure, "Supplier unavailable", "Check that the supplier API knows the supplier by this id, and run the case again if its answer changes."},
	{LateBid, KindFailure, "Submitted late", "Check the time against your record of receipt, and keep that record on file."},
	{Expired, KindFailure, "Offer expired", "If your rules allow it, ask for an extension in writing and enter it as a revised offer."},
	{InsufficientValidity, KindFailure, "Validity too short", "If your rules allow it, ask for a longer validity and enter it as a revised offer."},
	{Incomplete, KindFailure, "Items not priced", "Check the original for the missing prices. If part of a bid is acceptable, award by lot or by item."},
	{RequirementNotMet, KindFailure, "Requirement not met", "Check the stated value in the original, then tell the supplier which requirement it missed."},
	{BelowMinScore, KindFailure, "Below the pass mark", "Keep the evaluators' reasons on file, since the supplier may ask for them."},
	{ArithmeticError, KindFailure, "Figures do not add up", "Check the figures in the original, and that your tender said such bids would be rejected."},
	{OutsideOrderTerms, KindFailure, "Outside its own terms", "Tell the supplier. If your rules allow it, ask whether it would waive the term, and enter that as a revised offer."},
	{Excluded, KindFailure, "Set aside", "Keep the evidence for the reason on file, and tell the supplier."},
	{Withdrawn, KindFailure, "Withdrawn", "Keep the supplier's notice on file, and acknowledge it."},

	{Tie, KindReview, "Tie for first place", "Apply the tie rule that your tender announced, and name the supplier, or the allocation, that comes first."},
	{UnreadableProposal, KindReview, "Proposal unreadable", "Get a readable copy. Or read it yourself, and give its price as the answer, or enter the offer in the case in place of its file."},
	{MissingTerm, KindReview, "Term not stated", "Ask the supplier to state it in writing, and give the value as the answer or add it to the supplier's entry in the case."},
	{TermsMismatch, KindReview, "Statements conflict", "Look at the places that the question names, and answer which is right. Or correct the case's entry, or name the right file."},
	{MissingExchangeRate, KindReview, "No exchange rate", "Give the rate that your tender prescribes as the answer, or add it to the case's exchange rates."},
	{UnknownTaxRate, KindReview, "Tax rate unknown", "Ask the supplier for its tax rate, and give it as the answer."},
	{UnitMismatch, KindReview, "Units differ", "Ask for a price in the item's own unit and quantity, and give the amount as the answer."},
	{DuplicateBid, KindReview, "Duplicate bid or line", "Ask which one stands. Accept what stands as it was read, and set aside an offer that does not."},
	{UncountedCost, KindReview, "Cost not counted", "Decide whether you would pay it. Add what it comes to, or leave it out."},
	{ArithmeticChangesWinner, KindReview, "Correction changes the winner", "Check which figures your tender says govern. Accept the corrected price, or add the difference."},
	{AwardOverBudget, KindReview, "Award over budget", "Approve the total as it stands. Or raise the budget in the case, or decide which lots or items to leave out."},
	{MissingMark, KindReview, "Mark not given", "Get the evaluator's mark, and set it or add it to the case. Or let the marks that were given stand."},
	{NotProvenBest, KindReview, "Not proven the best", "Accept the best allocation found. Or make the search smaller, with larger lots or fewer bids."},
	{UnreadScores, KindReview, "Score sheet not understood", "Read the passages. Say that they change no mark, or correct the sheet or the case and evaluate again."},
	{UnreadContent, KindReview, "Text not understood", "Read the passages. Say that they change nothing, give what they add or take off, or set the bid aside."},
	{UnclearStanding, KindReview, "May not be a valid bid", "Let it stand if it is a bid that can win, and set it aside if it is not."},
	{UnprovenReading, KindReview, "Figures not proven", "Hold the prices against the original. Accept them if they match; if not, give the price or get a better copy."},

	{SingleBid, KindFlag, "Only one bid", "Record why the price is fair, from an estimate or earlier prices, or invite more bids."},
	{IdenticalPrices, KindFlag, "Identical prices", "Look for an innocent cause, such as a list price. If there is none, follow your rules on suspected collusion."},
	{AbnormallyLow, KindFlag, "Abnormally low price", "Before awarding, ask the supplier to explain the price and to confirm that it covers the whole scope."},
	{Unbalanced, KindFlag, "Unbalanced line prices", "Check your quantities for these lines, and whether the bid would shift payment forward."},
	{LowestBidExcluded, KindFlag, "Lowest bid not eligible", "Check the reason again and keep its evidence, since this is the likeliest ground for a challenge."},
	{OnlyValidBid, KindFlag, "Only one eligible bid", "Check that the requirements were no narrower than the need, and record why the price is fair."},
	{ArithmeticCorrected, KindFlag, "Arithmetic corrected", "Have the supplier confirm the corrected figures before you sign."},
	{ScopeNotCompared, KindFlag, "Scope not compared", "Check that every proposal covers all that you need, or list the items in the case."},
	{DeadlineNotTested, KindFlag, "Deadline not tested", "Check these bids against your record of receipt, or enter in the case when each was submitted."},
	{LinesNotRead, KindFlag, "Only totals were read", "Check the winning bid's lines in the original, since a slip or a missing item there was not looked for."},
	{LimitsConflict, KindFlag, "Limits cannot be met", "Ease one of the limits that are named, or ask a supplier to ease its term, and evaluate again."},
	{EvaluatorDecides, KindFlag, "One evaluator decides", "Have the panel discuss where that evaluator's marks differ, and record the reasons or a consensus."},
	{PricesOpenedBefore, KindFlag, "Prices were opened before", "Compare the two runs, and record why any mark changed after prices could be seen."},
	{UnlistedFile, KindFlag, "File not in the case", "If it is a bid, add it to the case and run again. Otherwise take it out of the case's files."},
	{ExplanationRejected, KindFlag, "Model's explanation rejected", "Use the memo as it is: the template wrote it and the award is unaffected. The rejected text is in the evidence."},
}

// SortFindings groups findings by code, in the order of Codes.
func SortFindings(findings []Finding) {
	position := func(c Code) int { return slices.IndexFunc(Codes, func(info CodeInfo) bool { return info.Code == c }) }
	slices.SortStableFunc(findings, func(a, b Finding) int { return position(a.Code) - position(b.Code) })
}
