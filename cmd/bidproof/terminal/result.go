package terminal

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/money/figure"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/report/memo"
)

// maxListed bounds the lots, the bids of each ranking, the doubts and the flags that are shown. The report has the rest.
const maxListed = 20

// result shows a published run: the verdict, the questions, the ranking with why each loser lost, and what needs attention.
func result(w io.Writer, s *run.Summary) {
	printf(w, "%s\n%s\n\n", strings.TrimSuffix(s.CaseID+": "+s.Description, ": "), memo.Capital(verdict(s)))
	questions(w, s)
	if len(s.Lots) == 0 {
		ranking(w, s, s.Suppliers, s.Winner, s.Leader)
	}
	// The lots with no winner come first, so that they are not the ones left out.
	var open, won []run.LotResult
	lots := ranked(s)
	for _, lot := range lots {
		if lot.Winner == nil {
			open = append(open, lot)
		} else {
			won = append(won, lot)
		}
	}
	for _, lot := range listed(slices.Concat(open, won)) {
		if lot.Winner == nil {
			printf(w, "  Lot %s: %s\n", lot.ID, spoken(lot.Status))
		} else {
			printf(w, "  Lot %s\n", lot.ID)
		}
		ranking(w, s, lot.Suppliers, lot.Winner, lot.Leader)
	}
	more(w, len(lots), "lot")
	sharing(w, s)
	if len(s.Questions) == 0 { // as in a run that was stored without them
		findings(w, "To settle", s.Review, "doubt")
	}
	answers(w, s.Answered)
	findings(w, "Flag", s.Flags, "flag")
}

func findings(w io.Writer, lead string, all []award.Finding, noun string) {
	for _, f := range listed(all) {
		if f.Lot == "" {
			printf(w, "%s (%s): %s\n", lead, string(f.Code), f.Message)
		} else {
			printf(w, "%s (%s) in lot %s: %s\n", lead, string(f.Code), f.Lot, f.Message)
		}
	}
	more(w, len(all), noun)
}

func listed[T any](all []T) []T { return all[:min(len(all), maxListed)] }

func more(w io.Writer, n int, noun string) {
	if n > maxListed {
		printf(w, "The report has %s.\n", figure.Count(n-maxListed, "more "+noun))
	}
}

func spoken(s award.Status) string { return strings.ReplaceAll(string(s), "_", " ") }

// failure says why a run has no report, and where its evidence is.
func failure(w io.Writer, s *run.Summary) {
	fmt.Fprintf(w, "%s: %s: %s\n", Text(s.CaseID), s.Status, Lines(s.Error.Message))
	if s.Status == award.Failed && s.Dir != "" {
		printf(w, "  The evidence so far is in %s\n", nearby(s.Dir))
	}
}

func currency(s *run.Summary) money.Currency {
	if s.Currency == nil {
		return ""
	}
	return *s.Currency
}

func verdict(s *run.Summary) string {
	switch {
	case s.Status == award.TechnicalRanked:
		return "ranked on the marks; the prices are still sealed"
	case s.Status == award.NeedsReview:
		return "needs review: " + lead(s) + figure.Count(cmp.Or(len(s.Questions), len(s.Review)), "question") + " to answer"
	case s.Status == award.NoAward && s.Allocation != nil && s.Allocation.Total == nil:
		return "no award: no allocation keeps every limit"
	case s.Status == award.NoAward && len(s.Lots) > 0:
		return "no award: some lot has no eligible bid"
	case s.Status == award.NoAward:
		return "no award: no bid is eligible"
	}
	who := fmt.Sprintf("a winner for each of %d lots", len(s.Lots))
	if len(s.Lots) == 1 {
		who = "a winner for the only lot"
	}
	if i := slices.IndexFunc(s.Suppliers, func(b award.Standing) bool { return s.Winner != nil && b.ID == *s.Winner }); i >= 0 {
		who = s.Suppliers[i].Name
	}
	if s.Total == nil {
		return "recommended: " + who
	}
	return fmt.Sprintf("recommended: %s, at %s", who, currency(s).Format(*s.Total))
}

// lead names the leader, to go before the count of questions. It is empty where there is none.
func lead(s *run.Summary) string {
	i := slices.IndexFunc(s.Suppliers, func(b award.Standing) bool { return s.Leader != nil && b.ID == *s.Leader })
	switch {
	case i < 0:
		return ""
	case s.Suppliers[i].Price == nil:
		return s.Suppliers[i].Name + " leads, with "
	}
	return s.Suppliers[i].Name + " leads at " + currency(s).Format(*s.Suppliers[i].Price) + ", with "
}

// nearby shortens a path that is below the working folder.
func nearby(path string) string {
	if here, err := os.Getwd(); err == nil {
		if short, err := filepath.Rel(here, path); err == nil && filepath.IsLocal(short) {
			return short
		}
	}
	return path
}
