package extract

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"

	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/read/cell"
	"github.com/bidproof/bidproof/internal/read/grid"
	"github.com/bidproof/bidproof/internal/read/plaintext"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
	"github.com/bidproof/bidproof/internal/tender/reading"
)

// describe reads what a row says of its item.
func (t *table) describe(g *group) (line offer.Line, err error) {
	line = offer.Line{Item: t.text(reading.Item), Part: notation.Clean(t.cell(g, reading.PartNumber).Text), Unit: notation.Clean(t.cell(g, reading.Unit).Text)}
	for i, c := range t.Columns {
		if c.Role == reading.Description && t.cells[i].Text != "" {
			line.Description = strings.TrimSpace(line.Description + " " + notation.Clean(t.cells[i].Text))
		}
	}
	if head, rest, ok := strings.Cut(line.Description, " "); ok && t.sheet.Positioned && !t.has(reading.Item) && t.Tabulation && strings.Trim(head, "0123456789.-") == "" && len(head) > 5 {
		line.Item, line.Description = head, rest
	}
	if line.Description == "" && !t.Tabulation && !plaintext.HasDigit(line.Item) {
		line.Description = line.Item
	}
	c := t.quantity(g)
	if c.Text == line.Unit {
		line.Unit = ""
	}
	if f, ok := cell.Parse(c); ok {
		line.Unit = cmp.Or(line.Unit, f.Tail, strings.TrimLeft(f.Marks, "²³"))
		if line.Quantity, err = t.number(c, f); err == nil && strings.HasPrefix(f.Numeral, "(") {
			line.Quantity = new(line.Quantity.Abs()) // a lump sum
		}
	} else if c.Kind == grid.Broken || plaintext.HasDigit(c.Text) && !t.sheet.Positioned {
		err = untrusted(c, t.place(c))
	} else if t.mean(reading.AsValue, c.Text).Is == reading.IsPrice {
		line.Quantity = new(money.FromInt(1))
	}
	if f, ok := cell.Parse(t.cell(g, reading.Per)); ok && err == nil {
		line.Per, err = t.number(t.cell(g, reading.Per), f)
	}
	return line, err
}

// readLine reads one bidder's price for an item.
func (t *table) readLine(b *bid, g *group) error {
	line, err := t.describe(g)
	if err != nil {
		return err
	}
	if t.has(reading.Supplier) && t.Tabulation {
		if line.Item == "" && line.Description == "" {
			line.Item, line.Description, line.Unit = t.item.Item, t.item.Description, cmp.Or(line.Unit, t.item.Unit)
			line.Quantity = cmp.Or(line.Quantity, t.item.Quantity)
			t.used[fold(t.item.text)] = true
		} else if t.item.Item != line.Item || t.item.Description != line.Description {
			t.item = heldItem{line, cmp.Or(line.Description, line.Item)}
		}
	}
	if err := t.price(b, g, &line); err != nil {
		return err
	}
	_, itemised := b.itemised[t.id]
	unpriced := line.UnitPrice == nil && line.Amount == nil
	switch value, remarks := worth(&line), t.text(reading.Remarks); {
	case line.Quantity != nil && line.Quantity.Sign() == 0 && (value == nil || value.Sign() == 0):
		return nil // none is wanted
	case value != nil && value.Sign() == 0 && len(remarks) > 3 && notation.NoBid(remarks):
		line.UnitPrice, line.Amount = nil, nil
	case t.Tabulation:
	case unpriced && !t.declines() && (!t.ListsItems || line.Item == "" && t.has(reading.Item)), // a part of a bundle
		!unpriced && value == nil && !itemised && len(b.lines) > 0 && worth(&b.lines[0]) != nil: // a list of rates after the offer
		b.unread.add(offer.Passage{Text: cell.Text(t.row.Cells), At: line.At})
		return nil
	}
	tag := t.placeLine(&line)
	if err := t.readOthers(b, g, &line); err != nil {
		return err
	}
	if tag.Is == reading.IsFreight && worth(&line) != nil && !t.Tabulation && !t.ListsItems {
		b.add(t, figure{label: line.Description, Meaning: tag, value: *worth(&line), valued: true, at: line.At, text: cell.Text(t.row.Cells)})
		return nil
	}
	if value := worth(&line); tag.Is == reading.IsDiscount && value != nil && value.Sign() > 0 {
		words := fmt.Sprintf("%s: %s (added to the price, and no total shows whether it should be taken off)", line.Description, value.Grouped())
		b.unproven = append(b.unproven, offer.Passage{Text: words, At: line.At, Amount: new(value.Add(*value))})
	}
	b.addLine(t, line, tag.Alternate != "")
	t.last = append(t.last, b)
	return nil
}

// price reads a line's unit price and amount, and holds one against the other.
func (t *table) price(b *bid, g *group, line *offer.Line) (err error) {
	price, amount := t.cell(g, reading.UnitPrice), t.cell(g, reading.Amount)
	if line.UnitPrice, err = t.amount(b, price, t.column(g, reading.UnitPrice)); err != nil {
		return err
	}
	if amount.Text != grid.Uncalculated {
		if line.Amount, err = t.amount(b, amount, t.column(g, reading.Amount)); err != nil {
			return err
		}
	} else if t.column(g, reading.UnitPrice) < 0 {
		return untrusted(amount, t.place(amount))
	}
	line.Currency, line.At = b.lastCurrency, t.place(cmp.Or(price, amount))
	if line.UnitPrice == nil {
		if line.Amount != nil && line.Amount.Sign() == 0 && t.column(g, reading.UnitPrice) >= 0 && !notation.Free(amount.Text) {
			line.Amount = nil // a formula made that zero
		}
		// Words in place of a price, such as "see item 4", may mean that there is nothing more to pay. They were put to be asked about.
		if words := cmp.Or(price, amount).Text; line.Amount == nil && (t.Tabulation || t.ListsItems) && !notation.NoBid(words) && words != grid.Uncalculated && t.mean(reading.AsValue, words).Is == "" {
			line.Amount = &money.Decimal{}
		}
		return nil
	}
	if line.Amount != nil && t.row.At == "" {
		line.AmountAt = t.place(amount)
	}
	if per := t.headings[t.column(g, reading.UnitPrice)].Per; per > 0 {
		line.Per = new(money.FromInt(per))
	} else if strings.ContainsAny(price.Text, " /") {
		f, _ := cell.Parse(price)
		line.Per = cmp.Or(perOf(f.Tail), line.Per)
	}
	if f, ok := cell.Parse(t.cell(g, reading.FromQuantity)); ok {
		from, err := t.number(t.cell(g, reading.FromQuantity), f)
		line.Tiers = []offer.Tier{{From: *from, UnitPrice: *line.UnitPrice, At: line.At}}
		return err
	}
	t.prove(b, g, line)
	return nil
}

// partOfRow returns the part that a row's own columns, or the headings above it, put it in.
func (t *table) partOfRow() reading.Part {
	for _, role := range []reading.Role{reading.Section, reading.Schedule} {
		if text := t.text(role); text != "" {
			m := t.mean(reading.AsLabel, text)
			if m.Partly && m.Alternate == "Alternate" || !t.enter(m) {
				if t.part = (reading.Part{}); role == reading.Schedule {
					t.part.Schedule = text
				}
			}
		}
	}
	part := t.part
	part.Lot = cmp.Or(t.text(reading.Lot), part.Lot)
	if text := t.text(reading.Alternate); !notation.NoBid(text) && text != "0" {
		m := t.mean(reading.AsLabel, text)
		if yes, ok := notation.Bool(text); ok && yes || strings.EqualFold(text, "x") {
			part.Alternate = "Alternate"
		} else if !ok && !m.Base {
			part.Alternate = cmp.Or(m.Alternate, text)
		}
	}
	return part
}

// placeLine puts a line in its lot, schedule or alternate, and returns what the item's own words say.
func (t *table) placeLine(line *offer.Line) (tag reading.Meaning) {
	part := t.partOfRow()
	for _, text := range []string{line.Item, line.Description} {
		if strings.ContainsFunc(text, unicode.IsLetter) {
			if m := t.mean(reading.AsItem, text); m.Is != "" || m.Alternate != "" {
				tag = m
			}
		}
	}
	if part.Alternate != "" {
		tag.Alternate = ""
	}
	line.Lot, line.Schedule, line.Alternate = part.Lot, part.Schedule, cmp.Or(part.Alternate, tag.Alternate)
	if line.Item == "" && line.Description == "" {
		if line.Item = line.Lot; !t.Tabulation && !t.ListsItems { // a rival's "1" is then this one's "Lot 1"
			line.Item = cmp.Or(t.mean(reading.AsLabel, line.Lot).Lot, line.Lot)
		}
	}
	if part.Deduct || tag.Deduct {
		line.UnitPrice, line.Amount = negative(line.UnitPrice), negative(line.Amount)
	}
	return tag
}

func negative(d *money.Decimal) *money.Decimal {
	if d == nil {
		return nil
	}
	return new(d.Abs().Neg())
}
