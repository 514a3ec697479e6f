package work

import (
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/award/match"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// scoringOf returns what the readers of score sheets are told. With two envelopes that owes nothing to a price file,
// so that both runs read the same marks.
func scoringOf(a *run.Admission, bids []offer.File) (s tender.Scoring, err error) {
	if s = a.Case.Scoring(); a.Case.Method.TwoEnvelopes() {
		return s, nil
	}
	facts, _ := a.Facts("")
	if facts.Readings = slices.Clone(bids); a.Case.Tabulation != nil {
		if facts.Readings[0].Tabulations, err = Contracts(a, bids[0]); err != nil {
			return s, err
		}
	}
	if s.Bidders, err = match.Bidders(*facts); err != nil {
		return s, run.AsError(run.InvalidInput, err)
	}
	return s, nil
}

// unusable names each score sheet that could not be read. Unlike a supplier's file, it is the buyer's to mend.
func unusable(sheets []offer.File) error {
	var causes []string
	for _, sheet := range sheets {
		if sheet.Failure != "" {
			causes = append(causes, sheet.Failure)
		}
	}
	if causes == nil {
		return nil
	}
	return run.Errorf(run.InvalidInput, "%s", strings.Join(causes, "\n"))
}
