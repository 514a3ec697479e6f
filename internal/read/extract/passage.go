package extract

import (
	"cmp"
	"fmt"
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

// passage gives words the most by which their figures could lower a bid. An amount below the dearest unit price may be for each unit.
func (f *file) passage(words string, at offer.Place, b *bid) offer.Passage {
	p := offer.Passage{Text: words, At: at}
	for _, figure := range plaintext.Within(words) {
		a, err := figure.Amount(notation.Style{Mark: cmp.Or(f.style.Mark, notation.Point)})
		switch {
		case err != nil:
		case a.Percent && (p.Percent == nil || a.Value.Cmp(*p.Percent) > 0):
			p.Percent = &a.Value
		case figure.LooksLikeMoney():
			if value := b.most(a.Value.Abs()); value.Sign() > 0 && (p.Amount == nil || value.Cmp(*p.Amount) > 0) {
				p.Amount = &value
			}
		}
	}
	if p.Amount == nil && p.Percent == nil && f.mean(reading.AsPassage, words).InWords {
		p.Percent = &hundred
	}
	return p
}

func (b *bid) most(amount money.Decimal) money.Decimal {
	const lines = 1000
	most := amount
	for i := 0; b != nil && i < min(len(b.lines), lines); i++ {
		if l := &b.lines[i]; extended(l) != nil && amount.Cmp(*l.UnitPrice) < 0 {
			if each := amount.Mul(*l.Quantity); each.Cmp(most) > 0 {
				most = each
			}
		}
	}
	return most
}

// unseen returns what the file holds outside its rows, on hidden sheets, and in the messages that it quotes.
func (f *file) unseen(g grid.Grid, b *bid) (all []offer.Passage) {
	all = f.missingPages(g)
	add := func(words string, at offer.Place, hidden bool) {
		if p := f.passage(words, at, b); f.mean(reading.AsPassage, words).Is != reading.IsHarmless || f.mean(reading.AsPassage, words).States != nil {
			if hidden {
				p.Kind = offer.Hidden
			}
			all = append(all, p)
		}
	}
	for _, s := range g {
		for _, a := range s.Asides {
			// What heads every page of a tabulation is a title like any other.
			if margin := a.Margin || a.Hidden && a.Row == 0 && !plaintext.HasDigit(a.Text); !f.Tabulation || !margin || a.Unread || f.saysMore(a.Text) {
				add(a.Text, a.At, a.Hidden)
			}
		}
		for i := 0; (s.Hidden || s.Quoted) && !f.read[s] && i < len(s.Rows); i++ {
			row := &s.Rows[i]
			// A tabulation's hidden lists and blank forms cannot favour a bid.
			if text := cell.Text(row.Cells); !f.Tabulation || f.saysMore(text) && (len(row.Cells) < 3 || f.namesBidder(text)) || f.hasPrice(row) ||
				len(row.Cells) > 1 && cell.IsFigure(row.Cells[len(row.Cells)-1]) && !f.items[fold(row.Cells[0].Text)] && strings.Trim(row.Cells[len(row.Cells)-1].Text, "0.,$ ") != "" && !cell.IsFigure(row.Cells[0]) {
				add(text, s.RowPlace(row), s.Hidden)
			}
		}
	}
	return all
}

// passages is a list that stops growing at mostPassages, and holds each text once.
type passages struct {
	list []offer.Passage
	seen map[string]bool
	more int
}

func (p *passages) add(passage offer.Passage) {
	const longest = 600
	if passage.Text = notation.Clean(passage.Text); p.seen[passage.Text+passage.Topic] {
		return
	}
	if runes := []rune(passage.Text); len(runes) > longest {
		passage.Text = string(runes[:longest]) + "…"
	}
	if len(p.list) >= mostPassages && passage.Kind == offer.Prose && passage.Amount == nil && passage.Percent == nil || len(p.list) >= 2*mostPassages {
		p.more++
		return
	}
	if p.seen == nil {
		p.seen = map[string]bool{}
	}
	p.seen[passage.Text+passage.Topic], p.list = true, append(p.list, passage)
}

func (p *passages) all() []offer.Passage {
	if p.more == 0 {
		return p.list
	}
	return append(slices.Clip(p.list), offer.Passage{Text: fmt.Sprintf("(and %d further passages: read the file itself)", p.more), At: p.list[len(p.list)-1].At})
}
