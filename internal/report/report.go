// Package report renders a run for people: as a page, and as a workbook.
// It decides nothing, reads no clock, and gives the same bytes for the same Run.
//
// page.go lists the page's sections in order, and workbook.go the sheets. The files that share
// their names' beginnings write one group of sections, or one sheet. This file has what both need.
package report

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/record/evidence"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/report/memo"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// A Run is the checked fields that documents are rendered from.
type Run struct {
	Admission  *run.Admission
	Facts      *award.Facts
	Comparison *award.Comparison
	Evidence   *run.Evidence
	Summary    *run.Summary
	Analysis   memo.Analysis
}

const (
	unknown     = "not known"
	provisional = "The ranks are provisional until the open questions are settled."
)

var statusLabels = map[award.Status]string{
	award.Recommended: "Recommended", award.NeedsReview: "Needs review", award.NoAward: "No award",
	award.TechnicalRanked: "Ranked on the marks; prices sealed",
}

// Caveats are what every document of the run must say about how it was made. They go by the checks
// that do not apply, which the gates take from the deployment and never from the worker.
func (r *Run) Caveats() []string {
	lacks := func(id evidence.ID) bool {
		return slices.ContainsFunc(r.Evidence.NotApplicable, func(n evidence.NotApplicable) bool { return n.ID == id })
	}
	if inPod := !lacks(evidence.ControllerUID); inPod && lacks(evidence.GuestProven) {
		return []string{"This run was made in a pod with no virtual machine around it. Its sandboxes were measured, but they shared the node's kernel."}
	}
	return nil
}

// lotNoun is what a split award is made by, as a heading.
func (r *Run) lotNoun() string { return memo.Capital(memo.LotNoun(r.Comparison)) }

// contests returns what bids are ranked for: the lots, or else the whole case as a lot with no id.
func (r *Run) contests() []award.Lot {
	if r.Comparison.Split() {
		return r.Comparison.Lots
	}
	return []award.Lot{{Outcome: r.Comparison.Outcome}}
}

// descriptions returns what each lot is for, where its id may be only an item's number.
func (r *Run) descriptions() []string {
	descriptions := make([]string, len(r.Comparison.Lots))
	if r.Comparison.Method.Award != tender.PerItem || len(descriptions) == 0 {
		return descriptions
	}
	lot := 0
	for _, item := range r.Comparison.Items {
		if !item.Counted {
			continue
		}
		if item.ID != "" {
			descriptions[lot] = item.Description
		}
		lot++
	}
	return descriptions
}

// leading is what a lot's winner is called while the award as a whole is not recommended.
const leading = "Best eligible bid"

func (r *Run) lotVerdict(lot *award.Lot) string {
	if lot.Status == award.Recommended && r.Comparison.Status != award.Recommended {
		return leading
	}
	return statusLabels[lot.Status]
}

func (r *Run) verdict(o *award.Outcome, b *award.Bid) string {
	if won(o, b) && r.Comparison.Status != award.Recommended {
		return leading
	}
	return memo.Standing(o, b)
}

func (r *Run) caseFile() string { return cmp.Or(r.Facts.Case.File, r.Admission.File) }

// estimateSource is the case's file, unless the estimate is a tabulation's own.
func (r *Run) estimateSource() string {
	for _, reading := range r.Facts.Readings {
		for _, t := range reading.Tabulations {
			if r.Facts.Case.Estimate == nil && t.Estimate != nil {
				return cite(reading.Source, t.Estimate.At)
			}
		}
	}
	return r.caseFile()
}

func (r *Run) finished() string { return r.Summary.Finished.UTC().Format(time.DateTime) + " UTC" }

func cite(file string, at offer.Place) string {
	if at == "" {
		return file
	}
	return file + ", " + string(at)
}

// priceSource tells a price that stands in a file from one that was worked out from it.
func priceSource(b *award.Bid) string {
	switch {
	case len(b.Working) == 0 || b.Working[0].From == "":
		return b.Source
	case len(b.Working) > 1 && !isAdjustment(b.Working[1]) && b.Working[1].Kind != award.StepAnswer || isSum(b.Working[0]) || b.Price != nil && !b.Price.Equal(b.Working[0].Total):
		return "worked from " + string(b.Working[0].From)
	}
	return string(b.Working[0].From)
}

func isSum(s award.Step) bool { return s.Kind == award.StepBase && strings.HasPrefix(s.Label, "Sum") }

// isAdjustment reports whether a step comes after the price, and leads to the evaluated price.
func isAdjustment(s award.Step) bool {
	return s.Kind == award.StepAdjustment || s.Kind == award.StepLifeCycle
}

func stepSource(s award.Step) string {
	if isSum(s) && s.From != "" {
		return "starting at " + string(s.From)
	}
	return string(s.From)
}

// testSource falls back on the scores, since a pass mark's test is the one that cites no file.
func testSource(t award.Test) string {
	if t.From == "" && strings.HasPrefix(t.Requirement, "min_score_") || t.Requirement == "min_points" {
		return "see the scores"
	}
	return string(t.From)
}

// title writes a term's or a criterion's name as a heading.
func title(name string) string { return memo.Capital(memo.Spaced(name)) }

func won(o *award.Outcome, b *award.Bid) bool { return o.Winner != nil && *o.Winner == b.ID }

// pointsFor returns nil where a bid has no points for a criterion. Only a ranked bid has any for its price.
// They come first, which tells them from those of a buyer's criterion with the same name.
func pointsFor(b *award.Bid, c tender.Criterion) (found *award.Points) {
	if isPrice(c) && (b.Rank == nil || b.EvaluatedPrice == nil) {
		return nil
	}
	for i := range b.Points {
		if b.Points[i].Criterion == c.ID && (found == nil || !isPrice(c)) {
			found = &b.Points[i]
		}
	}
	return found
}

func isPrice(c tender.Criterion) bool { return c.Max == nil && c.Term == "" }

// criteria lists all that earns points, the price first.
func criteria(m tender.Method) []tender.Criterion {
	if m.Type == tender.Weighted && m.Price != nil && m.Price.Weight.Sign() > 0 {
		return append([]tender.Criterion{{ID: "price", Weight: m.Price.Weight}}, m.Criteria...)
	}
	return m.Criteria
}

// scale says how a criterion's value becomes points.
func scale(m tender.Method, c tender.Criterion) string {
	switch {
	case c.Term != "":
		return memo.Spaced(c.Term) + ", from " + plain(*c.Worst) + " (worst) to " + plain(*c.Best) + " (best)"
	case c.Max != nil:
		return "mean mark out of " + plain(*c.Max)
	}
	return "by the " + string(m.Price.Formula) + " formula"
}

func plain(d money.Decimal) string { return d.Trim().Grouped() }

// group names the schedule, lot and alternate that an item is in.
func group(item *award.Item) string {
	var parts []string
	if item.Schedule != "" {
		parts = append(parts, item.Schedule)
	}
	if item.Lot != "" {
		parts = append(parts, "lot "+item.Lot)
	}
	if item.Alternate != "" && item.Alternate != item.Schedule {
		parts = append(parts, alternateName(item.Alternate))
	}
	if !item.Counted {
		parts = append(parts, "not counted")
	}
	return strings.Join(parts, ", ")
}

func alternateName(name string) string {
	if strings.Contains(strings.ToLower(name), "alternat") {
		return name
	}
	return "alternate " + name
}

// outcomeOf words a test's result, and names the class that colours it.
func outcomeOf(t award.Test) (word string, class tone) {
	switch {
	case t.Met == nil:
		return "Open", doubtful
	case *t.Met:
		return "Met", good
	}
	return "Not met", bad
}

// testOf returns a bid's test against the comparison's requirement i.
func testOf(b *award.Bid, i int) award.Test {
	if i < len(b.Tests) {
		return b.Tests[i]
	}
	return award.Test{}
}

func first[T any](all []T, n int) []T { return all[:min(len(all), n)] }
