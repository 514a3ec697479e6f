package extract

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/read/cell"
	"github.com/bidproof/bidproof/internal/read/grid"
	"github.com/bidproof/bidproof/internal/read/plaintext"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
	"github.com/bidproof/bidproof/internal/tender/reading"
)

// readStatement uses what one label or sentence of a quotation says, or asks about it.
func (f *file) readStatement(b *bid, s statement) error {
	value, isFigure := cell.Parse(s.value)
	if isFigure && value.Tail != "" {
		basis := f.mean(reading.AsLabel, value.Tail)
		if isFigure = basis.Basis != "" && (basis.Is == "" || basis.Is == reading.IsTerm) && !strings.Contains(value.Tail, ",") && len(value.Tail) < 30; isFigure {
			s.Basis = basis.Basis
		}
	}
	monetary := s.Is.IsSum() || s.Is.IsCharge() || s.Is == reading.IsFee || s.Is == reading.IsPayment || s.Is == reading.IsDerived
	switch {
	case s.row.Hidden:
		b.unread.add(offer.Passage{Text: s.text(), At: s.at, Kind: offer.Hidden, Percent: f.passage(s.text(), s.at, b).Percent, Amount: f.passage(s.text(), s.at, b).Amount})
	case f.stateOrderTerm(b, s):
	case s.label == "" && !isFigure:
		return f.readSentence(b, s, s.value.Text)
	case s.value.Text == "" || s.value.Text == grid.Uncalculated || fold(s.value.Text) == "":
		if s.Is == "" && s.label != "" {
			return f.readSentence(b, s, s.label)
		}
	case isFigure && (monetary || s.Is == "" && (value.LooksLikeMoney() || value.Exact || s.table != nil)):
		return f.addAmount(b, s, value)
	case s.Is.IsSum() && !s.Partly:
		return f.readPriceWithWords(b, s)
	default:
		return f.readLabelled(b, s)
	}
	return nil
}

// stateOrderTerm reads "Minimum order: $1,500" or "All or none", and reports whether the statement is one of those and no more.
// A bound that names no currency may count units. It is read only where that would shut the bid out anyway, and stays a passage too.
func (f *file) stateOrderTerm(b *bid, s statement) bool {
	label, value := s.label, notation.Clean(s.value.Text)
	if label == "" {
		label, value, _ = strings.Cut(value, ":")
	}
	spelling, _ := notation.TermName(label)
	name := offer.OrderTerms[spelling]
	if name == "" || s.value.Struck {
		return false
	}
	style := f.hinted(b, s.value.Kind == grid.Number)
	amount, err := style.Total(value)
	switch _, answer := notation.Bool(value); {
	case name == offer.AllOrNone && (answer || s.label == "" && value == ""):
		value = cmp.Or(value, "yes")
	case name != offer.MinimumOrder && name != offer.MaximumOrder, err != nil, amount.Percent, amount.Value.Sign() < 0:
		return false
	case !amount.Money:
		if b.unread.add(offer.Passage{Text: s.text(), At: s.at}); name == offer.MaximumOrder || !f.ListsItems || amount.Value.Cmp(f.Quantities) <= 0 {
			return !slices.Contains(f.Terms, spelling)
		}
	}
	if slices.Contains(f.Terms, spelling) && style.Set(&b.stated, spelling, value, s.at) != nil {
		return false
	}
	return style.Set(&b.stated, name, value, s.at) == nil
}

func (f *file) addAmount(b *bid, s statement, value plaintext.Figure) error {
	if s.value.Struck {
		return untrusted(s.value, s.at)
	}
	a, err := f.parse(value, func() offer.Place { return s.at })
	if err != nil && s.Is.IsSum() {
		return err
	} else if err != nil {
		b.unread.add(f.passage(s.text(), s.at, b))
		return nil
	}
	figure := figure{label: strings.TrimSpace(s.label + " " + s.rate), Meaning: s.Meaning, text: s.text(), shown: s.value.Text, at: s.at, sheet: s.sheet, number: s.row.Number}
	switch lot := s.Is == reading.IsFreight && s.Lot != ""; {
	case lot:
		if b.stated.FreightByLot == nil {
			b.stated.FreightByLot = map[string]offer.Figure{}
		}
		name := s.Lot
		if n := len(s.label) - len(name); n >= 0 && strings.EqualFold(s.label[n:], name) {
			name = s.label[n:] // as it is written
		}
		b.stated.FreightByLot[name] = offer.Figure{Value: a.Value, At: s.at}
		return nil
	case a.Percent || s.Is.IsCharge() && isRate(s.label) && !a.Money:
		figure.rate = &a.Value
	default:
		figure.value, figure.valued, figure.currency = scaled(a.Value, s.Scale), true, cmp.Or(a.Currency, s.Currency)
		if s.Is.IsSum() {
			b.seeCurrency(a, value, reading.Meaning{})
		} else {
			figure.Currency = ""
		}
	}
	b.addLoose(figure)
	return nil
}

// readPriceWithWords reads "Total: $9,000.00, delivered within ten days".
func (f *file) readPriceWithWords(b *bid, s statement) error {
	text := s.value.Text
	found := plaintext.Within(text)
	if s.value.Kind == grid.Broken {
		return untrusted(s.value, s.at)
	}
	if len(found) == 0 || !strings.HasPrefix(text, found[0].Numeral) || !strings.ContainsAny(text[len(found[0].Numeral):][:1], ",;(") {
		if notation.NoBid(text) {
			b.put(offer.Price, offer.Term{Text: text, At: s.at})
			return nil
		}
		return f.readSentence(b, s, s.text())
	}
	s.value.Text = found[0].Numeral
	if err := f.addAmount(b, s, found[0]); err != nil {
		return err
	}
	return f.readSentence(b, s, strings.Trim(text[len(found[0].Numeral):], ",; "))
}

// readLabelled reads a label whose value is no amount.
func (f *file) readLabelled(b *bid, s statement) error {
	value := notation.Clean(s.value.Text)
	switch {
	case s.Partly:
		return f.readSentence(b, s, s.text())
	case s.Is == reading.IsTerm, s.Is.IsCharge():
		f.state(b, nameOf(s.label, s.Meaning), s.label, s.value, s.at)
	case s.Is == reading.IsBidder && !plaintext.IsSentence(value):
		name, rest, _ := strings.Cut(value, ", ")
		if f.mean(reading.AsName, name).Is != reading.IsFirm || len(rest) < 6 {
			name, rest = value, ""
		}
		if s.sheet.Positioned && f.mean(reading.AsName, name).Is != reading.IsFirm && len(s.row.Cells) > 1 {
			return f.readSentence(b, s, s.text())
		}
		if b.name == "" || !b.listed {
			b.name, b.at, b.listed = name, s.at, true
		}
		return f.readSentence(b, s, rest)
	case s.Is == reading.IsDate:
		if when, err := f.style.Date(value); err == nil && b.stated.Submitted == nil {
			b.stated.Submitted = &offer.Moment{When: when, At: s.at}
		} else if err != nil {
			return f.readSentence(b, s, s.text())
		}
	case s.Is == reading.IsHarmless && s.Name == "" && f.isIdentifier(value):
	case s.Is == reading.IsRemark, s.Is == reading.IsTitle:
		return f.readSentence(b, s, value)
	default:
		return f.readSentence(b, s, s.text())
	}
	return nil
}

// isIdentifier reports whether a value could be no more than a name, a number or a code.
func (f *file) isIdentifier(value string) bool {
	const longest = 4 // words that are not numbers
	words := slices.DeleteFunc(strings.Fields(value), plaintext.HasDigit)
	return len(words) <= longest && !plaintext.IsSentence(value) && !slices.ContainsFunc(plaintext.Within(value), func(f plaintext.Figure) bool { return hasCurrency(f) || f.IsPercent() }) &&
		!slices.ContainsFunc(words, func(word string) bool {
			return word == strings.ToLower(word) && word != strings.ToUpper(word) && !strings.Contains(word, "@")
		})
}

// readSentence takes the terms that a sentence states. Unless the rest of it is harmless, it is asked about too.
func (f *file) readSentence(b *bid, s statement, words string) error {
	if fold(words) == "" {
		return nil
	}
	m := f.mean(reading.AsPassage, words)
	for _, name := range slices.Sorted(maps.Keys(m.States)) {
		value := grid.Cell{Text: m.States[name]}
		if amount, ok := cell.Parse(value); name == offer.Price && ok {
			s.label, s.value, s.Meaning = "Price", value, reading.Meaning{Is: reading.IsTotal}
			if err := f.addAmount(b, s, amount); err != nil {
				return err
			}
		} else if err := f.hinted(b, false).Set(&b.stated, name, value.Text, s.at); err != nil {
			m.Is = ""
		}
	}
	head, _, _ := strings.Cut(strings.NewReplacer(" · ", " - ", ", ", " - ").Replace(words), " - ")
	if b.name == "" && s.label == "" && s.row.Number <= 3 && f.mean(reading.AsName, head).Is == reading.IsFirm && !plaintext.IsSentence(head) && m.Is == reading.IsHarmless {
		b.name, b.at = head, s.at // the letterhead
	}
	if heading := f.mean(reading.AsLabel, words); s.table != nil && heading.Part != (reading.Part{}) && !heading.Partly {
		return nil
	}
	if m.Is != reading.IsHarmless && fold(words) != fold(b.name) {
		b.unread.add(f.passage(words, s.at, b))
	}
	return nil
}
