package audit

import (
	"cmp"
	"encoding/json"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/money/figure"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// A Change is one thing that differs between two runs.
type Change struct {
	What   string `json:"what"`
	Before string `json:"before"`
	After  string `json:"after"`
}

const nothing = "nothing"

// rows are a run's facts as labelled values, so that any two runs can be compared row by row.
type rows struct {
	labels []string
	values map[string]string
}

func (r *rows) add(label, value string) {
	if r.values == nil {
		r.values = map[string]string{}
	}
	if _, repeated := r.values[label]; repeated {
		r.values[label] += "; " + value
	} else if value != "" {
		r.labels, r.values[label] = append(r.labels, label), value
	}
}

func changes(a, b rows) (all []Change) {
	for _, label := range a.labels {
		if a.values[label] != b.values[label] {
			all = append(all, Change{label, a.values[label], cmp.Or(b.values[label], nothing)})
		}
	}
	for _, label := range b.labels {
		if _, known := a.values[label]; !known {
			all = append(all, Change{label, nothing, b.values[label]})
		}
	}
	return all
}

func deref[T any](p *T) (v T) {
	if p != nil {
		v = *p
	}
	return v
}

func number(d *money.Decimal) string {
	if d == nil {
		return ""
	}
	return d.Trim().Grouped()
}

// changesIn lists what differs between two runs in each of the views given.
func changesIn(a, b *Run, views ...func(*Run) rows) []Change {
	all := []Change{}
	for _, view := range views {
		all = append(all, changes(view(a), view(b))...)
	}
	return all
}

// labelled yields the outcome of the whole case and then each lot's, with the start of their rows' labels.
func labelled(c *award.Comparison) iter.Seq2[string, *award.Outcome] {
	return func(yield func(string, *award.Outcome) bool) {
		more := yield("", &c.Outcome)
		for i := 0; more && i < len(c.Lots); i++ {
			more = yield("lot "+c.Lots[i].ID+", ", &c.Lots[i].Outcome)
		}
	}
}

// outcome is what the arithmetic decided.
func outcome(published *Run) (r rows) {
	c := &published.Comparison
	for prefix, lot := range labelled(c) {
		r.add(prefix+"status", string(lot.Status))
		r.add(prefix+"recommended supplier", deref(lot.Winner))
		r.add(prefix+"total", figure.Amount(c.Currency, lot.Total))
		for _, bid := range lot.Suppliers {
			label := prefix + bid.ID + ", "
			r.add(label+"standing", standing(bid.Eligible))
			r.add(label+"price", figure.Amount(c.Currency, bid.Price))
			if number(bid.EvaluatedPrice) != number(bid.Price) {
				r.add(label+"evaluated price", cmp.Or(figure.Amount(c.Currency, bid.EvaluatedPrice), "unknown"))
			}
			r.add(label+"score", number(bid.Score))
			if bid.Rank != nil {
				r.add(label+"rank", fmt.Sprint(*bid.Rank))
			}
		}
	}
	return r
}

func standing(eligible *bool) string {
	switch {
	case eligible == nil:
		return "undecided"
	case *eligible:
		return "eligible"
	}
	return "not eligible"
}

// winners are part of the outcome, since people read a name and not an id.
func winners(published *Run) (r rows) {
	for prefix, lot := range labelled(&published.Comparison) {
		r.add(prefix+"the winner's name", deref(lot.WinningBid()).Name)
	}
	return r
}

// reasons are the codes that explain the outcome.
func reasons(published *Run) (r rows) {
	for prefix, lot := range labelled(&published.Comparison) {
		r.add(prefix+"review", findings(lot.Review))
		r.add(prefix+"flags", findings(lot.Flags))
		for _, bid := range lot.Suppliers {
			r.add(prefix+bid.ID+", failures", codes(bid.Failures, func(f award.Failure) award.Code { return f.Code }))
		}
	}
	return r
}

func findings(all []award.Finding) string {
	return codes(all, func(f award.Finding) award.Code { return f.Code })
}

func codes[T any](all []T, code func(T) award.Code) string {
	var names []string
	for _, one := range all {
		names = append(names, string(code(one)))
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), ", ")
}

func files(published *Run) (r rows) {
	for _, in := range slices.Concat(published.Admission.Inputs, published.Admission.Sealed) {
		r.add(in.Name, fmt.Sprintf("%.12s", cmp.Or(in.SHA256, "too large")))
	}
	return r
}

// needs are the case's requirements as values, which every release reads alike.
func needs(published *Run) (r rows) {
	asked := published.Facts.Case.Requirements
	r.add("deadline", string(published.Facts.Case.Deadline))
	r.add("budget", figure.Amount(cmp.Or(asked.BudgetCurrency, published.Comparison.Currency), asked.Budget))
	r.add("max_delivery_days", number(asked.MaxDeliveryDays))
	r.add("min_warranty_months", number(asked.MinWarrantyMonths))
	r.add("min_validity_days", number(asked.MinValidityDays))
	for _, t := range asked.Terms {
		r.add("required "+t.Term+", min", number(t.Min))
		r.add("required "+t.Term+", max", number(t.Max))
		r.add("required "+t.Term, term(deref(t.Equals)))
	}
	return r
}

// requirements are the needs in the words of the run's own release, and of its report.
func requirements(published *Run) (r rows) {
	for _, q := range published.Comparison.Requirements {
		r.add(q.Label, q.Rule)
	}
	return r
}

// rules are the rest of what the buyer asked for.
func rules(published *Run) (r rows) {
	c, tender := &published.Comparison, &published.Facts.Case
	r.add("evaluation date", string(c.EvaluationDate))
	r.add("currency", string(c.Currency))
	r.add("panel", strings.Join(tender.Panel, ", "))
	r.add("tax basis", string(c.TaxBasis))
	r.add("estimate", figure.Amount(c.Currency, c.Estimate))
	for _, currency := range slices.Sorted(maps.Keys(tender.ExchangeRates)) {
		r.add("rate of "+string(currency), number(new(tender.ExchangeRates[currency])))
	}
	for _, lot := range c.Lots {
		r.add("budget of lot "+lot.ID, figure.Amount(c.Currency, lot.Budget))
	}
	var method map[string]json.RawMessage
	data, _ := json.Marshal(c.Method) // it was decoded from JSON
	_ = json.Unmarshal(data, &method)
	for _, key := range slices.Sorted(maps.Keys(method)) {
		r.add("method, "+key, strings.ReplaceAll(string(method[key]), `"`, ""))
	}
	for _, item := range c.Items {
		r.add("item "+itemName(item), strings.TrimSpace(number(&item.Quantity)+" "+item.Unit))
	}
	for _, s := range tender.Suppliers {
		r.add(s.ID+", set aside for", s.Excluded)
		if adjustment := s.PenaltyPercent.Sub(s.PreferencePercent); adjustment.Sign() != 0 {
			r.add(s.ID+", added for ranking", number(&adjustment)+"%")
		}
	}
	return r
}

func itemName(item award.Item) string {
	return strings.Join(strings.Fields(item.Schedule+" "+item.ID+" "+item.Description), " ")
}

// offers are what the suppliers and the evaluators said.
func offers(published *Run) (r rows) {
	c := &published.Comparison
	for _, bid := range c.Suppliers {
		r.add(bid.ID+", bid", bid.Source)
		r.add(bid.ID+", name", bid.Name)
		for _, name := range slices.Sorted(maps.Keys(bid.Terms)) {
			r.add(bid.ID+", "+name, term(bid.Terms[name]))
		}
		for _, line := range bid.Lines {
			if line.Item >= 0 && line.Item < len(c.Items) {
				r.add(bid.ID+", item "+itemName(c.Items[line.Item]), number(&line.Amount))
			}
		}
		if available, asked := published.Facts.Availability[bid.ID]; asked {
			r.add(bid.ID+", available", fmt.Sprint(available))
		}
	}
	r.marks(&published.Facts.Facts)
	return r
}

// marks adds what the evaluators said, and which offers were revised or withdrawn.
func (r *rows) marks(facts *award.Facts) {
	mark := func(supplier, criterion, by string, value *money.Decimal, comment string) {
		label := supplier + ", marks for " + criterion
		if by != "" {
			label = supplier + ", mark from " + by + " for " + criterion
		}
		if value != nil {
			r.add(label, number(value))
		}
		if comment != "" {
			r.add(label+", comment", comment)
		}
	}
	for _, s := range facts.Case.Suppliers {
		r.add(s.ID+", revises", s.Supersedes)
		r.add(s.ID+", withdrawn", s.Withdrawn)
		for _, criterion := range slices.Sorted(maps.Keys(s.Scores)) {
			for _, m := range s.Scores[criterion] {
				mark(s.ID, criterion, m.By, &m.Value, m.Comment)
			}
		}
	}
	for _, file := range facts.Readings {
		for _, s := range deref(file.ScoreSheet).Scores {
			mark(s.Supplier, s.Criterion, s.Evaluator, s.Mark, s.Comment)
		}
	}
	for _, c := range facts.Case.Consensus {
		r.add(c.Supplier+", consensus for "+c.Criterion, number(&c.Score)+" ("+c.Reason+")")
	}
}

func term(t offer.Term) string {
	if t.Bool != nil {
		return fmt.Sprint(*t.Bool)
	}
	return cmp.Or(strings.TrimSpace(string(t.Currency)+" "+number(t.Number)), t.Text)
}
