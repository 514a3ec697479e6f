package extract

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/read/cell"
	"github.com/bidproof/bidproof/internal/read/plaintext"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
	"github.com/bidproof/bidproof/internal/tender/reading"
)

// keepIgnored keeps an amount or a tick from a column that its heading alone makes harmless, such as a list price or an amount awarded.
func (t *table) keepIgnored(b *bid) {
	for i, c := range t.cells {
		role, is := t.Columns[i].Role, t.headings[i].Is
		if role != reading.Ignore && role != reading.Estimate || t.by == reading.Person || is != reading.IsHarmless && is != reading.IsDerived && is != reading.IsEstimate {
			continue
		}
		g := &figure{label: t.Columns[i].Heading, Meaning: t.headings[i], shown: c.Text, at: t.place(c)}
		f, ok := cell.Parse(c)
		if value, err := t.amount(nil, c, i); ok && err == nil && value != nil {
			// A whole number under a reference's heading is more often a code.
			g.value, g.valued, g.spare = *value, true, f.LooksLikeMoney() || is != reading.IsHarmless
		}
		if g.valued || is == reading.IsDerived && c.Text != "" && !plaintext.HasDigit(c.Text) && !notation.NoBid(c.Text) {
			b.aside = append(b.aside, g)
		}
	}
}

// wholePrices returns the figures that could each be taken for the price of all of a bid.
func (b *bid) wholePrices() (all []*figure) {
	for _, f := range b.figures {
		if f.valued && f.Is.IsSum() && (f.listed && !f.namesOnePart() || slices.ContainsFunc(b.steps, f.value.Equal)) {
			all = append(all, f)
		}
	}
	for _, f := range b.aside {
		if f.Is.IsSum() || f.value.Add(f.value).Cmp(b.total()) > 0 && b.total().Add(b.total()).Cmp(f.value) > 0 {
			all = append(all, f)
		}
	}
	if len(b.lines) == 1 && b.lines[0].Quantity == nil && b.lines[0].UnitPrice != nil && b.lines[0].Amount != nil {
		l := &b.lines[0]
		all = append(all, &figure{label: "The price beside the amount", value: *l.UnitPrice, shown: l.UnitPrice.Grouped(), at: l.At, spare: true})
	}
	return all
}

// compared is what the award will hold against the other bids, unless the case says to count tax.
func (b *bid) compared() money.Decimal { return b.total().Add(b.charged) }

// doubtSecondPrices sets apart each bid that a rival is behind by the prices that are compared, and ahead of by others that the file gives.
func (f *file) doubtSecondPrices(c *contract) {
	type priced struct {
		*figure
		bid      *bid
		compared money.Decimal
	}
	var unused []string
	under := map[string][]priced{}
	for _, b := range c.standing() {
		for _, g := range b.wholePrices() {
			if g.value.Sign() <= 0 {
				continue
			}
			if under[g.label] = append(under[g.label], priced{g, b, b.compared()}); (g.spare || g.taxed && !f.StatesTaxBasis) && !slices.Contains(unused, g.label) {
				unused = append(unused, g.label)
			}
		}
	}
	for _, label := range unused {
		all := under[label]
		slices.SortStableFunc(all, func(a, b priced) int { return a.value.Cmp(b.value) })
		for _, own := range all {
			i := slices.IndexFunc(all, func(rival priced) bool {
				if cmp.Or(rival.bid.own, rival.bid.named) != cmp.Or(own.bid.own, own.bid.named) { // No rate is known here, so any smaller step may do.
					return rival.value.Mul(own.compared).Round(0).Cmp(own.value.Mul(rival.compared).Mul(nearlyAll)) < 0
				}
				return rival.bid != own.bid && rival.value.Cmp(own.value) < 0 && rival.compared.Cmp(own.compared) >= 0
			})
			if i < 0 {
				continue
			}
			remedy := "These figures were not compared."
			if own.taxed {
				remedy = "Prices were compared without tax, since the case does not say whether it counts (`tax_basis`)."
			}
			own.bid.unread.add(offer.Passage{Text: fmt.Sprintf("%s, and %s for %s. %s", labelled(label, own.shown), all[i].shown, all[i].bid.name, remedy), At: own.at, Kind: offer.Standing})
		}
	}
}

// nearlyAll leaves room for rounding.
var nearlyAll = money.MustParse("0.999")
