package proposal

import (
	"errors"
	"fmt"
	"slices"

	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
	"github.com/bidproof/bidproof/internal/tender/syntax"
)

// orderTerm returns the term about the order that a name stands for, or "". A capacity that the case names is that of the goods.
func (d *Decoder) orderTerm(name string) string {
	if name == offer.Capacity && slices.Contains(d.Named, name) {
		return ""
	}
	return offer.OrderTerms[name]
}

// bound reads a term that limits the order. Words stay as they are, for the award to ask about.
func (d *Decoder) bound(o *offer.Offer, name string, n *syntax.Node) {
	style := d.StyleAt(n, name != offer.Capacity)
	a, err := style.Total(n.Text)
	if _, ambiguous := errors.AsType[*notation.AmbiguousError](err); ambiguous {
		d.Check(n, err)
	} else if err == nil && a.Value.Sign() < 0 {
		d.Check(n, fmt.Errorf("%s is out of range; it must be zero or more", a.Value))
	} else if d.Check(n, style.Set(o, name, n.Text, n.At())) && (name == offer.MinimumOrder || name == offer.MaximumOrder) {
		least, most := o.Terms[offer.MinimumOrder], o.Terms[offer.MaximumOrder]
		if least.Number != nil && most.Number != nil && least.Currency == most.Currency && least.Number.Cmp(*most.Number) > 0 {
			d.Check(n, fmt.Errorf("the minimum order of %s is above the maximum of %s, so no order fits; correct one", least.Number.Grouped(), most.Number.Grouped()))
		}
	}
}

var stepKeys = []string{"from", "percent"}

// stepsOf returns the entries of a term that is written as steps of a rebate, or as one step, and otherwise nil.
func stepsOf(n *syntax.Node) []*syntax.Node {
	isStep := func(n *syntax.Node) bool { return n.Get("from") != nil || n.Get("percent") != nil }
	if isStep(n) {
		return []*syntax.Node{n}
	}
	if slices.ContainsFunc(n.Items(), isStep) {
		return n.Items()
	}
	return nil
}

func (d *Decoder) rebates(o *offer.Offer, list *syntax.Node) {
	steps := stepsOf(list)
	if len(steps) > offer.MaxRebates {
		d.Check(list, fmt.Errorf("there are %d steps, and the limit is %d; leave out those that no order could reach", len(steps), offer.MaxRebates))
		return
	}
	starts := map[string]*syntax.Node{}
	for i, step := range steps {
		from, percent, ok := d.rebate(step)
		if !ok {
			continue
		}
		if first := starts[from.Number.Trim().String()]; first != nil {
			d.Addf(step, "two rebates are from %s, the other at %s; keep one", from.Number.Grouped(), first.At())
		}
		starts[from.Number.Trim().String()] = step
		fromName, percentName := offer.RebateNames(i + 1)
		d.Check(step, errors.Join(notation.Put(o, fromName, from), notation.Put(o, percentName, percent)))
	}
}

func (d *Decoder) rebate(step *syntax.Node) (from, percent offer.Term, ok bool) {
	before := d.Len()
	for _, n := range step.Entries() {
		if !slices.Contains(stepKeys, n.Key) {
			d.Unknown(n, "a rebate", stepKeys)
		}
	}
	start, rate := step.Get("from"), step.Get("percent")
	if d.Len() == before && (!start.IsScalar() || !rate.IsScalar()) {
		d.Addf(step, "a rebate needs one amount and one percentage, as in {from: 200000, percent: 3}")
	}
	if d.Len() > before {
		return from, percent, false
	}
	amount, err := d.StyleAt(start, true).Total(start.Text)
	if err == nil && (amount.Percent || amount.Value.Sign() < 0) {
		err = fmt.Errorf("%s is out of range; a rebate starts from an amount of zero or more", notation.Quote(start.Text))
	}
	d.Check(start, err)
	share, err := d.StyleAt(rate, false).Amount(rate.Text)
	if err == nil && (share.Money || share.Value.Sign() < 0 || share.Value.Cmp(money.FromInt(100)) > 0) {
		err = fmt.Errorf("%s is out of range; a rebate must be from 0 to 100 percent", notation.Quote(rate.Text))
	}
	d.Check(rate, err)
	return offer.Term{Number: &amount.Value, Currency: amount.Currency, At: start.At()}, offer.Term{Number: &share.Value, Percent: true, At: rate.At()}, d.Len() == before
}
