package propose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/read/cell"
	"github.com/bidproof/bidproof/internal/read/grid"
	"github.com/bidproof/bidproof/internal/read/plaintext"
	"github.com/bidproof/bidproof/internal/read/vocabulary"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/reading"
)

// single lists the roles that one column of a table has.
var single = []reading.Role{
	reading.Case, reading.Title, reading.Supplier, reading.Currency, reading.Item, reading.PartNumber, reading.Description, reading.Quantity,
	reading.Unit, reading.Lot, reading.Alternate, reading.Schedule, reading.Section, reading.Per, reading.FromQuantity,
}

// giveRoles says what each lane holds.
func (d *draft) giveRoles(before *draft) error {
	for i, role := range []reading.Role{reading.Description, reading.Quantity, reading.UnitPrice, reading.Amount} {
		for _, l := range d.lanes {
			if l.At.Left == cell.RunningDescription+i {
				l.known = vocabulary.Heading{Role: role, Rank: byPerson}
			}
		}
	}
	for _, t := range d.triples {
		headed := slices.ContainsFunc(d.lanes, func(l *lane) bool {
			return l.known.Role == reading.Quantity && l.known.Rank != byArithmetic && l.figures > 0
		})
		if t.quantity != onItemRow && d.lanes[t.quantity].known.Rank != byPerson && (!headed || d.lanes[t.quantity].known.Role == reading.Quantity || d.sheet.Positioned) {
			d.lanes[t.quantity].known = vocabulary.Heading{Role: reading.Quantity, Rank: byArithmetic}
		}
	}
	for _, role := range single {
		if err := d.choose(role); err != nil {
			return err
		}
	}
	if d.Tabulation && !d.has(reading.Supplier) {
		d.findSupplier()
	}
	var err error
	if d.Tabulation && !d.has(reading.Supplier) {
		err = d.findBidders(before)
	} else {
		d.findPrices()
	}
	d.describeItems()
	for _, l := range d.lanes {
		if l.Role == "" {
			l.Role = d.otherRole(l)
		}
	}
	return err
}

// fitting returns the lanes that have no role yet and whose heading has one of the roles, the likeliest first.
func (d *draft) fitting(roles ...reading.Role) (all []*lane) {
	for _, role := range roles {
		for _, l := range d.lanes {
			if l.Role == "" && l.known.Role == role && l.known.Rest == "" {
				all = append(all, l)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b *lane) int {
		return cmp.Or(min(a.known.Rank, 0)-min(b.known.Rank, 0), min(b.filled, 1)-min(a.filled, 1),
			slices.Index(roles, a.known.Role)-slices.Index(roles, b.known.Role), a.known.Rank-b.known.Rank)
	})
	return all
}

func (d *draft) choose(role reading.Role) error {
	all := slices.DeleteFunc(d.fitting(role), func(l *lane) bool {
		switch {
		case l.known.Rank == byPerson:
			return false
		case role == reading.Supplier:
			// "Supplier, Ash, Elm" has the bidders across the top.
			return l.share(func(v string) bool {
				m := d.mean(reading.AsLabel, v)
				return !m.Partly && (m.Is.IsSum() || m.Is.IsCharge() || m.Is == reading.IsTerm)
			}) > 0.5 ||
				l.known.Rank > 0 && (!d.Tabulation || len(d.triples) > 1)
		case role == reading.Per:
			return l.figures == 0 || l.index == 0
		}
		return role == reading.Unit && slices.ContainsFunc(d.triples, func(t triple) bool { return t.price == l.index }) || role == reading.Case && !d.Tabulation
	})
	if len(all) == 0 {
		return nil
	}
	if len(all) > 1 && role == reading.Supplier && all[0].known.Rank == all[1].known.Rank && !slices.Equal(all[0].values, all[1].values) {
		firms := func(l *lane) float64 { return l.share(func(v string) bool { return !plaintext.HasDigit(v) }) }
		switch a, b := firms(all[0]), firms(all[1]); {
		case a == b && d.Tabulation:
			return fmt.Errorf("%s: %s and %s could both be the supplier; say which it is (`--column supplier=HEADER`)",
				d.sheet.RowPlace(&d.sheet.Rows[d.header]), notation.Quote(all[0].Heading), notation.Quote(all[1].Heading))
		case b > a:
			all = all[1:]
		}
	}
	all[0].Role = role
	return nil
}

// findSupplier looks for the bidders' names, or their keys, in a column whose heading does not say so.
func (d *draft) findSupplier() {
	var best *lane
	if len(d.triples) == 1 && d.triples[0].quantity == onItemRow && d.triples[0].price > 0 {
		best = d.lanes[0]
	}
	most := 0.5
	for _, l := range d.lanes {
		firms := l.share(func(v string) bool { return d.mean(reading.AsName, v).Is == reading.IsFirm && !plaintext.IsSentence(v) })
		// A trade's name is as often an item's.
		sure := l.share(vocabulary.HasLegalForm) > 0.3
		free := l.Role == "" && l.known.Role == "" || l.Role == reading.Description && (len(d.triples) == 1 && d.triples[0].quantity == onItemRow || !l.isUnique(nil) && firms > 0.9)
		if free && firms >= most && sure && (len(d.triples) < 2 || !l.isUnique(nil)) {
			best, most = l, firms
		}
	}
	if best != nil {
		best.Role = reading.Supplier
	}
}

// isUnique reports whether no value stands twice in one contract.
func (l *lane) isUnique(contract *lane) bool {
	seen := map[string]bool{}
	for n, v := range l.values {
		k := rowKey(n, []*lane{l, contract})
		if v != "" && seen[k] {
			return false
		}
		seen[k] = true
	}
	return true
}

// findPrices finds the prices of a table in which each row is one supplier's.
func (d *draft) findPrices() {
	d.findContracts()
	supplier, contract := d.lane(reading.Supplier), d.lane(reading.Case)
	if item := d.lane(reading.Item); d.Tabulation && item != nil && item.known.Rank > 3 && item.follows(supplier, contract) {
		item.Role = "" // a rank, or the bidder's number
	}
	several := supplier != nil && (!supplier.isUnique(contract) || slices.Contains(supplier.values, ""))
	// "Net price" says nothing of a unit, unless there are items.
	rated := slices.ContainsFunc(d.fitting(reading.UnitPrice), func(l *lane) bool { return !d.isBarePrice(l) })
	itemised := d.has(reading.Quantity) || d.has(reading.Lot) || d.has(reading.Item) && d.Tabulation || d.has(reading.FromQuantity) ||
		len(d.triples) > 0 || rated || (supplier == nil || several) && (d.has(reading.Description) || d.has(reading.Item))
	if !itemised && supplier != nil {
		d.findWholeBids()
		return
	}
	d.takeProduct()
	if d.has(reading.Quantity) || d.has(reading.FromQuantity) || d.ListsItems && len(d.fitting(reading.Amount, vocabulary.SomeTotal)) == 0 ||
		len(d.fitting(reading.Amount, vocabulary.SomeTotal)) > 0 {
		d.give(reading.UnitPrice, reading.UnitPrice, vocabulary.SomePrice)
	}
	d.give(reading.UnitPrice, reading.UnitPrice)
	for _, l := range d.fitting(reading.Price, vocabulary.SomeTotal) {
		// A bid's total is the same on each of its rows.
		if several && l.follows(supplier, contract) && !slices.Contains(l.values, "") && !d.has(reading.Price) && (d.has(reading.UnitPrice) || d.has(reading.Amount) || len(d.fitting(reading.Amount)) > 0) {
			l.Role = reading.Price
		}
	}
	d.give(reading.Amount, reading.Amount, vocabulary.SomeTotal)
	if !d.has(reading.UnitPrice) {
		d.give(reading.Amount, vocabulary.SomePrice, reading.Price)
	}
	for _, l := range d.fitting(reading.Discount) {
		l.Role = reading.Discount
	}
}

func (d *draft) isBarePrice(l *lane) bool {
	return d.Tabulation && !d.ListsItems && !d.has(reading.Description) && l.known.Rank == 0 && d.mean(reading.AsLabel, l.Heading).Is == "" && !d.mean(reading.AsLabel, l.Heading).Partly
}

// takeProduct gives the roles of the triple that is the bidder's own, and not an estimate's.
func (d *draft) takeProduct() {
	rank := func(t triple) int {
		if d.lanes[t.price].known.Rest != "" || d.Tabulation && d.lanes[t.price].follows(d.lane(reading.Item), d.lane(reading.Description), d.lane(reading.Case)) {
			return -1
		}
		return d.likeness(t)
	}
	if len(d.triples) == 0 || slices.ContainsFunc(d.lanes, func(l *lane) bool { return l.known.Rank == byPerson && l.known.IsMoney() }) {
		return
	}
	t := slices.MaxFunc(d.triples, func(a, b triple) int { return rank(a) - rank(b) })
	if d.lanes[t.price].known.Rest == "" || len(d.fitting(reading.UnitPrice, vocabulary.SomePrice)) == 0 {
		d.lanes[t.price].Role, d.lanes[t.amount].Role = reading.UnitPrice, reading.Amount
	}
}

// give gives a role, unless a lane has it, to the likeliest lane with one of the headings.
func (d *draft) give(role reading.Role, headings ...reading.Role) {
	if all := d.fitting(headings...); len(all) > 0 && !d.has(role) {
		all[0].Role = role
	}
}

// findWholeBids finds the prices of a table with one row for each bid.
func (d *draft) findWholeBids() {
	for _, l := range d.lanes {
		m := d.mean(reading.AsLabel, l.Heading)
		switch {
		case (l.Role == reading.Alternate || l.Role == reading.Schedule) && l.isNumeric() && (l.money > 0 || l.share(func(v string) bool { return len(v) > 1 }) > 0):
			l.Role = reading.Price
		case l.Role == reading.Description || l.Role == reading.Item:
			l.Role = ""
		case l.known.Rank == byPerson && l.known.IsMoney():
			for _, other := range d.lanes {
				if other.known.IsMoney() || other.Role.IsMoney() {
					other.Role = reading.Ignore
				}
			}
			l.Role = reading.Price
			return
		case l.Role != "" || m.Is == reading.IsDerived || m.Is == reading.IsEstimate || m.Is.IsCharge() || l.share(func(v string) bool { return strings.Contains(v, "%") }) > 0.5:
		case l.known.Role == reading.RevisedPrice:
			l.Role = reading.RevisedPrice
		case l.known.IsMoney() && l.known.Rest == "", m.Is.IsSum(), m.Part != reading.Part{} && l.isNumeric():
			l.Role = reading.Price
		}
	}
	if slices.ContainsFunc(d.lanes, func(l *lane) bool { return l.Role.IsMoney() }) {
		return
	}
	// With no known heading, the likeliest column of amounts beside the names is the bids. Any other will be asked about, unless they explain it.
	large := func(v string) bool {
		f, ok := cell.Parse(grid.Cell{Text: v})
		return ok && !f.IsPercent() && f.Float(d.mark) >= 100 && v[0] != '0'
	}
	amounts := slices.DeleteFunc(slices.Clone(d.lanes), func(l *lane) bool {
		return l.Role != "" || l.share(large) <= 0.5 || l.follows() && l.filled > 1 || d.otherRole(l) != ""
	})
	if slices.Reverse(amounts); len(amounts) > 0 {
		slices.MaxFunc(amounts, func(a, b *lane) int { return cmp.Or(min(a.money, 1)-min(b.money, 1), a.figures-b.figures) }).Role = reading.Price
	}
}

// findContracts holds the column of contracts against the bidders, and finds one under an unusual heading.
func (d *draft) findContracts() {
	supplier := d.lane(reading.Supplier)
	if supplier == nil || !d.Tabulation {
		return
	}
	own := func(l *lane) bool { return l.follows(supplier) && supplier.follows(l) && !l.follows() }
	if l := d.lane(reading.Case); l != nil && l.known.Rank > 1 && own(l) {
		l.Role = reading.Ignore // each bidder's own number
	}
	for _, l := range d.lanes {
		if (l.Role == "" && l.share(isID) == 1 || l.Role == reading.Title) && !d.has(reading.Case) && vocabulary.MayNameContracts(l.Heading) && !l.follows() && !own(l) {
			l.Role = reading.Case
		}
	}
}

// isID reports whether a value could be a contract's: one word that is no date and no amount.
func isID(value string) bool {
	_, err := notation.Style{Order: notation.MonthFirst}.Date(value)
	f, isFigure := cell.Parse(grid.Cell{Text: value})
	return err != nil && (!isFigure || !f.LooksLikeMoney() && !strings.Contains(value, ".")) && (plaintext.HasDigit(value) && len(value) < 25 || len(value) < 4)
}

// describeItems finds the items' words and numbers where the headings did not.
func (d *draft) describeItems() {
	if !d.has(reading.UnitPrice) && !d.has(reading.Amount) {
		return
	}
	wordy := func(l *lane) float64 {
		return l.share(func(v string) bool { return strings.Contains(v, " ") || !plaintext.HasDigit(v) })
	}
	length := func(l *lane) int { return len(strings.Join(l.values, "")) }
	free := slices.DeleteFunc(slices.Clone(d.lanes), func(l *lane) bool {
		return l.Role != "" || l.Bidder != "" || l.filled == 0 || l.known.Role == "" && d.mean(reading.AsLabel, l.Heading).Is != "" ||
			!slices.Contains([]reading.Role{"", reading.Item, reading.Description, reading.Per}, l.known.Role)
	})
	item := d.lane(reading.Item)
	if item != nil && !d.has(reading.Description) && wordy(item) > 0.5 && (!d.Tabulation || d.sheet.Positioned) {
		item.Role, item = reading.Description, nil
	}
	texts := slices.DeleteFunc(slices.Clone(free), func(l *lane) bool { return l.isNumeric() || wordy(l) < 0.5 || l.filled*2 < d.items() })
	if len(texts) > 0 && !d.has(reading.Description) && (item == nil || wordy(item) < 0.5) {
		slices.MaxFunc(texts, func(a, b *lane) int { return length(a) - length(b) }).Role = reading.Description
	}
	description, quantity := d.lane(reading.Description), d.lane(reading.Quantity)
	for _, l := range free {
		short := l.share(func(v string) bool { return len(v) <= 8 && !cell.IsFigure(grid.Cell{Text: v}) }) == 1
		switch {
		case l.Role != "":
		case quantity != nil && !d.has(reading.Unit) && short && (l.index-quantity.index)*(l.index-quantity.index) == 1 && (l.Heading == "" || quantity.known.Rank == byArithmetic && d.heading(quantity.Heading).Role == ""):
			l.Role = reading.Unit
		case l.known.Role == reading.Per && !d.has(reading.Unit) && short:
			l.Role = reading.Unit
		case l.known.Role == reading.Description && wordy(l) > 0.5:
			l.Role = reading.Description
		case wordy(l) > 0.5 || l.known.Role == "" && (l.money > 0 || l.filled*4 < len(d.sample)*3 || strings.Contains(strings.Join(l.values, ""), "%")):
		case !d.has(reading.Item) && description != nil && l.index < description.index && (d.has(reading.Supplier) && !l.follows(d.lane(reading.Supplier)) || l.isUnique(nil)):
			l.Role = reading.Item
		case !d.has(reading.PartNumber) && (l.known.Role == reading.Item || l.known.Role == reading.Description) && !d.Tabulation:
			l.Role = reading.PartNumber
		}
	}
}

// items counts the sampled rows that may be items: those with a quantity, where there is a column for one.
func (d *draft) items() int {
	if quantity := d.lane(reading.Quantity); quantity != nil && !d.Tabulation {
		return quantity.filled
	}
	return len(d.sample)
}

// otherRole is the role of a lane that is neither an item's nor a price.
func (d *draft) otherRole(l *lane) reading.Role {
	switch role := l.known.Role; {
	case role == reading.Term, role == reading.Ignore, role == reading.Status, role == reading.Responsive, role == reading.Remarks,
		role == reading.Estimate && !d.has(reading.UnitPrice) && d.has(reading.Supplier):
		return role
	case !d.Tabulation && (role == reading.Item || role == reading.Case || role == reading.PartNumber):
		return reading.Ignore
	}
	m := d.mean(reading.AsLabel, l.Heading)
	answers := l.share(func(v string) bool { _, ok := notation.Bool(v); return ok && !plaintext.HasDigit(v) }) > 0
	switch is := m.Is; {
	case is == reading.IsTerm, is.IsCharge():
		return reading.Term
	case is == reading.IsHarmless && l.share(plaintext.IsSentence) == 0, is == reading.IsDerived && !m.Partly && !answers, is == reading.IsEstimate:
		return reading.Ignore
	}
	return ""
}
