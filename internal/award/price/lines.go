package price

import (
	"cmp"
	"maps"
	"math/big"
	"slices"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/ask"
	"github.com/bidproof/bidproof/internal/award/catalog"
	"github.com/bidproof/bidproof/internal/award/phrase"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/money/rat"
	"github.com/bidproof/bidproof/internal/money/span"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// pricedLines is an offer's lines after matching and pricing, in the bid's own currency.
type pricedLines struct {
	ItemLines, Unmatched []award.Line
	Alternates           map[string]money.Decimal
	// tallies has an entry for each part in which something is priced.
	tallies map[int]*tally
	priced  map[int]bool
	// strays counts the lines for no item, or for either of two. Each might be an item that the offer lacks.
	strays int
	// Lump is the stated price of an offer that prices no line, and total the sum of the counted lines.
	Lump  span.Span
	Total money.Decimal
	// Misstated is by how much the stated total exceeds the stated amounts, and misstatement says so.
	Misstated    money.Decimal
	misstatement ask.Reasons
}

// A tally is the sum of one offer's lines for one part.
type tally struct {
	// sum holds the lines that are beyond doubt, by their unit prices, and rest the others.
	sum  money.Decimal
	rest span.Span
	// drift is what the stated amounts add to the sum.
	drift money.Decimal
	// needed counts the items that must have a price, and do.
	needed, lines int
	// open is set where the lines may not cover the part, and unknown where their sum may not be its price.
	open, unknown bool
	// rated is the sum of the lines that have a tax rate of their own, and rebased the same on the case's tax basis.
	rated, rebased *big.Rat
	unrated        bool
	at             offer.Place
	doubts, slips  ask.Reasons
	// excluded and maybeExcluded are the source's marks for this part alone.
	excluded, maybeExcluded *offer.Note
	// timed holds the lines that have periods of their own.
	timed  []*offer.Line
	waived []waiver
}

// base returns the tally under an arithmetic policy.
func (t *tally) base(policy tender.Arithmetic) span.Span {
	if t.unknown {
		return span.Anything()
	}
	if policy == tender.ExtendedGoverns {
		return span.Exactly(t.sum.Add(t.drift).Rat()).Plus(t.rest)
	}
	return span.Exactly(t.sum.Rat()).Plus(t.rest)
}

// scopes are the stated amounts of an offer's lines, in the groups that its total may or may not include.
type scopes struct {
	base, taken, untaken, stray money.Decimal
	inexact                     int
	unknown                     bool
}

func (e *pricer) priceLines(v *Version, m catalog.Matching) {
	v.Lump = span.Anything()
	if len(v.Lines) == 0 {
		e.readLump(v)
		return
	}
	anyPriced := slices.ContainsFunc(v.Lines, func(l offer.Line) bool { return !catalog.Blank(&l) })
	if n := v.number(offer.Price); !anyPriced && !e.Split() && n != nil && n.Sign() > 0 {
		v.Lump = *e.termAmount(v, offer.Price)
	}
	v.tallies, v.priced = map[int]*tally{}, make(map[int]bool, len(v.Lines))
	var s scopes
	p := e.place(v, m)
	order, matched := make([]int, 0, len(v.Lines)), p.ItemOf
	for i, item := range matched {
		if item == catalog.NoItem && !catalog.Blank(&v.Lines[i]) {
			e.priceStray(v, p, i, &s)
		}
	}
	e.reopen(v, p)
	for i, item := range matched {
		if item != catalog.NoItem && !catalog.Blank(&v.Lines[i]) {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return matched[a] - matched[b] })
	v.ItemLines = make([]award.Line, 0, len(order))
	for len(order) > 0 {
		n := 1
		for n < len(order) && matched[order[n]] == matched[order[0]] {
			n++
		}
		e.priceItem(v, p, matched[order[0]], order[:n], &s)
		order = order[n:]
	}
	for _, i := range slices.Sorted(maps.Keys(p.covers)) {
		e.cover(v, &v.Lines[i], matched[i], p.covers[i])
	}
	e.askAboutScope(v, m.Differences)
	e.tieCharges(v, matched)
	e.checkTotal(v, s)
}

func (e *pricer) readLump(v *Version) {
	t, stated := v.Terms[offer.Price]
	v.declined = stated && t.Number == nil && t.Bool == nil && notation.NoBid(t.Text)
	if v.declined {
		return
	}
	if price := e.termAmount(v, offer.Price); price != nil {
		v.Lump = *price
		return
	}
	v.Open = true
	if !v.bid.SetAside() {
		e.missing(v, offer.Price, "price", award.AnAmount)
	}
}

// record lists a line in the result and adds it to the scope that it belongs to.
func (e *pricer) record(v *Version, index int, x extension, quoted *award.Quoted, s *scopes) {
	if x.doubtful != nil && x.doubtful.Shown == nil {
		s.unknown = true
		return
	}
	s.unknown = s.unknown || x.answered
	line := award.Line{Item: index, UnitPrice: x.unitPrice, Amount: x.amount, Stated: x.stated, At: x.at, Quoted: quoted}
	if x.stated != nil && e.Method.Arithmetic == tender.ExtendedGoverns {
		line.Amount, line.Stated = *x.stated, nil
	}
	v.ItemLines = append(v.ItemLines, line)

	item, scope := &e.Catalog.Items[index], &s.base
	if item.Alternate != "" {
		v.addAlternate(item.Alternate, line.Amount)
		scope = &s.untaken
		if item.Counted {
			scope = &s.taken
		}
	}
	if item.Counted {
		v.Total = v.Total.Add(line.Amount)
	}
	s.add(scope, x)
}

func (s *scopes) add(scope *money.Decimal, x extension) {
	*scope = scope.Add(*cmp.Or(x.stated, &x.amount))
	if x.inexact {
		s.inexact++
	}
}

func (v *Version) addAlternate(name string, amount money.Decimal) {
	if v.Alternates == nil {
		v.Alternates = map[string]money.Decimal{}
	}
	v.Alternates[name] = v.Alternates[name].Add(amount)
}

// strayAmount multiplies out a line by its own quantity.
func (e *pricer) strayAmount(v *Version, l *offer.Line) extension {
	item := award.Item{Item: tender.Item{Quantity: *cmp.Or(l.Quantity, &money.Decimal{})}}
	x, o := e.multiplyOut(v, pairing{Line: l, item: &item, slot: catalog.Slot{Unquantified: l.Quantity == nil}, converts: true})
	if o != nil {
		return unknownAmount(l)
	}
	return x
}

// priceStray handles a line for no item: an alternate of the supplier's own, or else a cost that may count.
// An answer may give it an item after all.
func (e *pricer) priceStray(v *Version, p *placement, i int, s *scopes) {
	l := &v.Lines[i]
	x := e.strayAmount(v, l)
	amount, taken, settled := x.value(), e.Catalog.Taken(l.Alternate), false
	if x.stated != nil {
		amount = amount.Or(span.Exactly(x.stated.Rat()))
	}
	// A line that costs nothing matters only if it is an item that the bid seems to lack.
	if taken && !p.placed[i] && (!amount.IsZero() || len(p.Free) > 0 && !v.bid.Listed.Declared) {
		d := e.lineDoubt(v, award.UncountedCost, l, p.Matching, nil)
		d.Question, d.Adds, d.Options = "Is it for an item, or would it change what you pay?", true, slices.Insert(d.Options, 0, ask.AsRead("The price stands without it"))
		if !e.Catalog.Derived {
			p.questions[i] = ask.ID(v.bid.Identity(), d.Code, d.About)
		}
		switch a := e.ask(v.bid, &v.Doubts, d, "the line for %s (%s) matches no item of the case and was not counted (%s)",
			phrase.ItemName(l.Item, l.Description), phrase.LineText(*l), v.bid.Cite(l.At)); {
		case a == nil:
			v.strays, v.extra = v.strays+1, v.extra.Plus(span.Perhaps(amount))
			p.strayGoods = p.strayGoods || l.Quantity != nil || l.UnitPrice != nil
		case a.Is(award.ForItem):
			p.placed[i] = true
			e.give(v, p, i, e.itemsOf(a))
			return
		default:
			settled = true
		}
	}
	if amount.Shown != nil {
		quoted := e.quoted(v, p, i, x.working)
		if settled {
			quoted.Match = award.MatchAnswered
		}
		v.Unmatched = append(v.Unmatched, award.Line{Item: catalog.NoItem, UnitPrice: x.unitPrice, Amount: x.amount, At: l.At, Quoted: quoted})
	}
	s.unknown = s.unknown || amount.Shown == nil
	if taken {
		s.add(&s.stray, x)
		return
	}
	if s.add(&s.untaken, x); amount.Shown != nil {
		v.addAlternate(l.Alternate, x.amount)
	}
}

// checkTotal holds the stated total against the stated amounts. A total may leave out alternates and
// stray lines or include them, and may have been added up before its lines were rounded.
func (e *pricer) checkTotal(v *Version, s scopes) {
	t := v.Terms[offer.Price]
	if t.Number == nil || !money.Plausible(t.Number) || s.unknown || len(v.ItemLines) == 0 || cmp.Or(t.Currency, v.Currency) != v.Currency {
		return
	}
	places := v.Currency.Places()
	total, nearest := t.Number.Round(places), s.base
	for _, sum := range []money.Decimal{s.base, s.base.Add(s.taken), s.base.Add(s.taken).Add(s.untaken)} {
		for _, sum := range []money.Decimal{sum, sum.Add(s.stray)} {
			if total.Sub(sum).Abs().Cmp(total.Sub(nearest).Abs()) < 0 {
				nearest = sum
			}
		}
	}
	gap := total.Sub(nearest.Round(places))
	if slack := rat.Mul(rat.Unit(places), big.NewRat(int64(s.inexact+1)/2, 1)); gap.Abs().Rat().Cmp(slack) <= 0 {
		return
	}
	v.Misstated = gap
	v.misstatement.Add(award.ArithmeticCorrected, "the total is stated as %s, but the lines add up to %s (%s)",
		v.Currency.Format(total), v.Currency.Format(nearest), v.bid.Cite(t.At))
}
