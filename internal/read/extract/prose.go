package extract

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/read/cell"
	"github.com/bidproof/bidproof/internal/read/grid"
	"github.com/bidproof/bidproof/internal/read/plaintext"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
	"github.com/bidproof/bidproof/internal/tender/reading"
)

// accountForLoose reads what stands outside a tabulation's tables: its legends, its titles, and what must be asked about.
func (f *file) accountForLoose(g grid.Grid) {
	if len(f.contracts) == 0 {
		return
	}
	general := &contract{}
	if len(f.contracts) == 1 {
		general = f.contracts[0]
	}
	f.loose = slices.DeleteFunc(f.loose, func(r looseRow) bool { return f.takeLegends(r) || f.isRepeat(r) })
	describing := false
	for _, s := range f.statements() {
		c := general
		if s.contract != nil && slices.Contains(f.contracts, s.contract) && (s.table == nil || !s.table.has(reading.Case)) {
			c = s.contract
		}
		// A description runs on to the next label, under which it is indented.
		if describing = s.Is == reading.IsTitle || describing && s.label == "" && s.title && s.sheet.Positioned && !f.namesBidder(s.value.Text); describing {
			c.title = cmp.Or(c.title, notation.Clean(s.value.Text))
		} else {
			f.accountFor(c, s)
		}
	}
	for _, p := range f.unseen(g, nil) {
		general.unread.add(p)
	}
	for _, s := range g {
		if f.read[s] && f.mean(reading.AsValue, s.Name).Is == reading.IsExcluded {
			general.unread.add(offer.Passage{Text: s.Name, At: s.Part("its name"), Kind: offer.Standing})
		}
	}
	for _, c := range f.contracts {
		if len(c.dates) == 0 && len(general.dates) == 1 {
			c.dates = general.dates
		}
		for i := 0; c != general && i < len(general.unread.list); i++ {
			c.unread.add(general.unread.list[i])
		}
	}
}

// takeLegends keeps a row that begins with a footnote's mark.
func (f *file) takeLegends(r looseRow) bool {
	const mostLegends = 50 // of one mark, which is asked about anyway if it has two
	var found [][2]string
	for _, c := range r.row.Cells {
		for piece := range strings.Lines(strings.ReplaceAll(c.Text, "  ", "\n")) {
			piece = strings.TrimSpace(piece)
			words := strings.TrimLeft(piece, cell.Marks)
			if sign := piece[:len(piece)-len(words)]; sign != "" && !strings.HasSuffix(piece, sign) || sign != "" && words == "" {
				found = append(found, [2]string{sign, strings.TrimLeft(words, " =:-")})
			} else if n := len(found); n > 0 {
				found[n-1][1] = strings.TrimSpace(found[n-1][1] + " " + piece)
			} else if piece != "" {
				return false
			}
		}
	}
	for _, l := range found {
		// A legend that marks no bid says nothing, unless it is more than a known one.
		marked := slices.ContainsFunc(f.contracts, func(c *contract) bool {
			return slices.ContainsFunc(c.bids, func(b *bid) bool { return slices.ContainsFunc(b.marks, func(m mark) bool { return m.sign == l[0] }) })
		})
		if verdict := f.mean(reading.AsValue, l[1]); !marked && (verdict.Is == "" || verdict.Partly || f.namesBidder(l[1])) {
			return false
		}
	}
	for _, l := range found {
		if len(f.legends[l[0]]) < mostLegends && !slices.ContainsFunc(f.legends[l[0]], func(other legend) bool { return other.words == l[1] && other.sheet == r.sheet }) {
			f.legends[l[0]] = append(f.legends[l[0]], legend{l[1], r.sheet, r.sheet.RowPlace(r.row)})
		}
	}
	return len(found) > 0
}

// isRepeat reports whether a row only says again what the tables gave, or belongs to lines that were given up for their totals.
func (f *file) isRepeat(r looseRow) bool {
	text := cell.Text(r.row.Cells)
	if f.used[fold(text)] && fold(text) != "" || fold(text) == "" && !r.row.Hidden {
		return true
	}
	if f.items == nil {
		f.items = map[string]bool{}
		for _, c := range f.contracts {
			for _, b := range c.bids[:min(len(c.bids), 1)] {
				for i := range b.lines[:min(len(b.lines), 5000)] {
					f.items[fold(b.lines[i].Description)], f.items[fold(b.lines[i].Item)] = true, true
				}
			}
		}
	}
	if f.namesBidder(text) || f.mayBeABid(r.row) || plaintext.IsSentence(text) && strings.HasSuffix(text, ".") {
		return false
	}
	priced := f.hasPrice(r.row)
	return len(r.row.Cells) > 1 && f.items[fold(r.row.Cells[0].Text)] && (!priced || r.sheet.Positioned) && fold(r.row.Cells[0].Text) != "" ||
		r.sheet.Positioned && priced && len(r.row.Cells) > 2 && slices.ContainsFunc(f.contracts, (*contract).isListed)
}

// isListed reports whether a list of the file gives every bidder's total, so that a stray row of figures can hide no bid.
func (c *contract) isListed() bool {
	return len(c.bids) > 0 && !slices.ContainsFunc(c.bids, func(b *bid) bool { return !b.listed })
}

// hasPrice reports whether a row has an amount that is none of the sums which were read.
func (f *file) hasPrice(row *grid.Row) bool {
	return slices.ContainsFunc(row.Cells, func(c grid.Cell) bool {
		figure, ok := cell.Parse(c)
		return ok && f.isNewAmount(figure) && (hasCurrency(figure) || figure.LooksLikeMoney() && c.Column == row.Cells[len(row.Cells)-1].Column)
	})
}

func (f *file) isNewAmount(figure plaintext.Figure) bool {
	a, err := figure.Amount(f.style)
	return err != nil || a.Value.Sign() != 0 && !slices.ContainsFunc(f.contracts[:min(len(f.contracts), 50)], func(c *contract) bool {
		return slices.ContainsFunc(c.sums, func(sum money.Decimal) bool { return near(sum, a.Value, 1) })
	})
}

func (f *file) namesBidder(words string) bool {
	if f.names == nil {
		f.names = &contract{}
		seen := map[string]bool{}
		for _, c := range f.contracts {
			for _, b := range c.bids {
				if !seen[b.name] && len(seen) < 2000 {
					seen[b.name], f.names.bids = true, append(f.names.bids, b)
				}
			}
		}
	}
	return f.names.named(words)
}

// named reports whether words hold a bidder's name, or its first two words.
func (c *contract) named(words string) bool {
	words = " " + notation.Words(words) + " "
	return slices.ContainsFunc(c.bids, func(b *bid) bool {
		if b.called == "" {
			fields := strings.Fields(notation.Words(b.name))
			b.called = " " + strings.Join(fields[:min(len(fields), 2)], " ") + " "
		}
		return len(b.called) > 4 && strings.Contains(words, b.called)
	})
}

// accountFor uses one label or passage of a tabulation, or finds it harmless, or asks about it.
func (f *file) accountFor(c *contract, s statement) {
	words := notation.Clean(s.text())
	value, isFigure := cell.Parse(s.value)
	m := f.mean(reading.AsPassage, words)
	verdict := f.mean(reading.AsValue, words).Is == reading.IsExcluded
	if when, err := f.style.Date(s.value.Text); err == nil && s.label != "" {
		c.doubtLate(when, words, s.at)
	}
	if f.DatesBids(s.label) {
		c.seeDate(s.value.Text)
	}
	switch {
	case s.Is == reading.IsEstimate && isFigure:
		if a, err := value.Amount(f.style); err == nil && c.estimate == nil {
			c.estimate = &offer.Figure{Value: a.Value, At: s.at}
		}
	case s.Is == reading.IsWinner && f.award(c, s), isFigure && value.Tail == "" && value.Marks == "" && f.restates(c, s.label, value):
	case f.namesBidder(words):
		if !slices.ContainsFunc(f.names.bids, func(b *bid) bool {
			return s.title && fold(s.value.Text) == fold(b.name) && (s.Is == reading.IsBidder || s.label == "")
		}) {
			c.unread.add(offer.Passage{Text: words, At: s.at, Kind: offer.Standing})
		}
	case verdict:
		c.unread.add(offer.Passage{Text: words, At: s.at, Kind: offer.Standing})
	case m.Is == reading.IsHarmless && f.stateForAll(c, m.States, s.at), fold(words) == "" || s.value.Kind == grid.Broken:
	case s.Is != "" && !s.Partly && (s.Is == reading.IsDerived || s.Is == reading.IsHarmless || s.Is == reading.IsDate || s.Is == reading.IsContract) && !plaintext.IsSentence(s.value.Text):
		if a, err := value.Amount(f.style); isFigure && err == nil && len(c.aside) < mostPassages {
			c.aside = append(c.aside, &figure{label: s.label, Meaning: s.Meaning, value: a.Value, valued: true, shown: s.value.Text, at: s.at})
		}
	case s.Is == reading.IsTerm && s.title && f.stateForAll(c, map[string]string{s.Name: s.value.Text}, s.at):
	case plaintext.IsSentence(words) && (s.label == "" || plaintext.IsSentence(s.value.Text)), isFigure && hasCurrency(value) && f.isNewAmount(value):
		c.unread.add(offer.Passage{Text: words, At: s.at})
	case f.isTitle(s):
		if s.title {
			f.title = cmp.Or(f.title, words)
		}
		f.decorate(c, f.mean(reading.AsLabel, words), words, s.at)
	default:
		c.unread.add(offer.Passage{Text: words, At: s.at})
	}
}

// restates reports whether a name and a figure are a bidder with its own total.
func (f *file) restates(c *contract, name string, total plaintext.Figure) bool {
	a, err := total.Amount(f.style)
	return err == nil && slices.ContainsFunc(c.bids, func(b *bid) bool { return fold(b.name) == fold(name) && b.comesTo(a.Value) })
}

// saysMore reports whether words are a sentence, name a bidder, give a verdict or state an amount, as no title does.
func (f *file) saysMore(words string) bool {
	return plaintext.IsSentence(words) || f.namesBidder(words) || f.mean(reading.AsValue, words).Is == reading.IsExcluded ||
		slices.ContainsFunc(plaintext.Within(words), func(figure plaintext.Figure) bool { return hasCurrency(figure) || figure.IsPercent() })
}

// isTitle reports whether words that are no sentence stand where they are the same for every bid: over a table, between its items, or on each page.
func (f *file) isTitle(s statement) bool {
	if cell.IsFigure(s.value) && looksLikeMoney(s.value) && f.isNewAmount(plaintext.Figure{Numeral: s.value.Text}) && !slices.ContainsFunc(f.contracts, (*contract).isListed) {
		return false
	}
	if s.Is == "" && s.label != "" && f.isLikeABid(s.value) || f.mayBeABid(s.row) {
		return false
	}
	if s.title || f.isFurniture(s.sheet, cell.Text(s.row.Cells)) || s.table != nil && !s.table.listing && s.table.isAmongItems(s.row) {
		return true
	}
	if m := f.mean(reading.AsLabel, s.value.Text); s.Is.IsSum() && !plaintext.HasDigit(s.value.Text) || m.Is.IsSum() && !m.Partly && s.label == "" || cell.IsFigure(s.value) && (s.label == "" || s.Is.IsSum()) && !f.isNewAmount(plaintext.Figure{Numeral: s.value.Text}) {
		return true
	}
	// A sheet that has no prices but lists the items is the form that was sent out.
	return !f.read[s.sheet] && f.isForm(s.sheet) || s.sheet.Positioned && s.table == nil && slices.ContainsFunc(f.contracts, (*contract).isListed)
}

// isLikeABid reports whether a cell is a new figure of about the size of the first contract's bids, as a ceiling or a floor would be.
func (f *file) isLikeABid(c grid.Cell) bool {
	figure, ok := cell.Parse(c)
	if !ok || !figure.IsMeasure() || figure.IsPercent() || !f.isNewAmount(figure) {
		return false
	}
	a, err := figure.Amount(f.style)
	return err == nil && slices.ContainsFunc(f.contracts[0].bids, func(b *bid) bool {
		return a.Value.Add(a.Value).Cmp(b.total()) > 0 && b.total().Add(b.total()).Cmp(a.Value) > 0
	})
}

// mayBeABid reports whether a row has a firm's name and a figure like a bid's.
func (f *file) mayBeABid(row *grid.Row) bool {
	return slices.ContainsFunc(row.Cells, f.isLikeABid) && slices.ContainsFunc(row.Cells, func(c grid.Cell) bool { return f.mean(reading.AsName, c.Text).Is == reading.IsFirm })
}

func (f *file) isForm(s *grid.Sheet) bool {
	if _, known := f.forms[s]; !known {
		f.forms[s] = slices.ContainsFunc(s.Rows, func(r grid.Row) bool {
			return len(r.Cells) > 2 && (f.items[fold(r.Cells[0].Text)] || f.items[fold(r.Cells[1].Text)])
		})
	}
	return f.forms[s]
}

// decorate takes a currency or a tax basis from a title. A scale there is asked about, since it may be meant for any column.
func (f *file) decorate(c *contract, m reading.Meaning, words string, at offer.Place) {
	if m.Scale != 0 || m.Currency != "" && !c.declare(notation.CurrencyName, string(m.Currency)) || m.Basis != "" && !c.declare(offer.TaxIncluded, map[string]string{"net": "no", "gross": "yes"}[m.Basis]) {
		c.unread.add(offer.Passage{Text: words, At: at, Kind: offer.Standing})
	}
	for _, b := range c.bids {
		b.basis = cmp.Or(b.basis, m.Basis)
	}
}

// declare records what a title says of all prices. It fails where another title has said otherwise, so that neither is about all of them.
func (c *contract) declare(term, value string) bool {
	if c.declared == nil {
		c.declared = map[string]string{}
	}
	c.declared[term] = cmp.Or(c.declared[term], value)
	return fold(c.declared[term]) == fold(value)
}

// stateForAll gives every bid the terms that a title states for all. It fails for one that would change a price.
func (f *file) stateForAll(c *contract, states map[string]string, at offer.Place) bool {
	for _, name := range slices.Sorted(maps.Keys(states)) {
		canonical, _ := notation.TermName(name)
		if canonical == offer.Price || canonical == offer.Freight {
			return false
		}
		if canonical != notation.CurrencyName && canonical != offer.TaxIncluded && canonical != offer.TaxRate {
			continue
		}
		if !c.declare(canonical, states[name]) {
			c.unread.add(offer.Passage{Text: labelled(name, states[name]) + " (an earlier title says otherwise, and was taken for all bids)", At: at, Kind: offer.Unproven})
			continue
		}
		for _, b := range c.bids {
			_ = f.hinted(b, false).Set(&b.stated, name, states[name], at) // A bid's own goes first.
		}
	}
	return true
}

// award sets apart every bid that is as low as the one that the file says has won. It fails where that is no bid's name.
func (f *file) award(c *contract, s statement) bool {
	i := slices.IndexFunc(c.bids, func(b *bid) bool { return fold(b.name) == fold(s.value.Text) })
	if i < 0 {
		i = slices.IndexFunc(c.bids, func(b *bid) bool { return alike(b.name, s.value.Text) && len(s.value.Text) <= len(b.name) })
	}
	for j, b := range c.bids {
		if b.ranked = b.ranked || j == i; i >= 0 && j != i && b.total().Cmp(c.bids[i].total()) <= 0 {
			b.apart("", s.text(), s.at)
		}
	}
	return i >= 0
}
