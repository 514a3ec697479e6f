package award

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/award/phrase"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// The kinds of answer.
const (
	AsRead     = "as_read"
	AddToPrice = "add"
	SetValue   = "set"
	ForItem    = "item"
	Exclude    = "exclude"
)

// The words that stand for a value in an option.
const (
	AnAmount  = "AMOUNT"
	APercent  = "PERCENT%"
	ANumber   = "NUMBER"
	ARate     = "RATE"
	ADate     = "DATE"
	ACurrency = "CURRENCY"
	AText     = "TEXT"
	AnItem    = "ITEM"
)

// A Reply is what a person typed, once it is known to fit its question.
type Reply struct {
	tender.Answer
	kind, Value string
	// Number is the value where that is one. percent is set where it was written with its sign.
	Number  money.Decimal
	Percent bool
	// Items are those that an item answer names.
	Items []string
	// amount is set where the value may be a sum of money, and assumes where the answer leaves a bid in the case's currency.
	amount, assumes bool
	// suppliers and most are those of the question.
	suppliers []string
	most      *money.Decimal
}

// Is reports whether a question was answered, and in one way.
func (a *Reply) Is(kind string) bool { return a != nil && a.kind == kind }

// Place is for citing a value that the answer gave.
func (a *Reply) Place() offer.Place { return offer.Place("as answered by " + phrase.Clip(a.By, 100)) }

// AsRead reports whether the answer was that nothing changes.
func (a *Answered) AsRead() bool { return a.Question.Parse(a.Answer.Answer).Is(AsRead) }

// TakesValue reports whether a word in the option stands for a value.
func (o Option) TakesValue() bool {
	_, word, _ := strings.Cut(o.Answer, ":")
	return examples[word] != "" || word == AText || word == AnItem
}

// With returns the answer that an option gives with a value.
func (o Option) With(value string) string {
	if !o.TakesValue() {
		return o.Answer
	}
	kind, word, _ := strings.Cut(o.Answer, ":")
	if word == APercent && !strings.HasSuffix(value, "%") {
		value += "%"
	}
	return kind + ":" + value
}

// Check returns nil if typed answers the question. Its error lists what would.
func (q *Question) Check(typed string) error {
	if q.Parse(typed) != nil {
		return nil
	}
	var list strings.Builder
	for _, o := range q.Options {
		fmt.Fprintf(&list, "\n  %s: %s", o.Answer, o.Means)
		if _, word, _ := strings.Cut(o.Answer, ":"); examples[word] != "" {
			fmt.Fprintf(&list, " (written like %s)", strings.Replace(o.Answer, word, examples[word], 1))
		} else if word == AnItem {
			fmt.Fprintf(&list, " (the items are %s; join several with commas)", phrase.Clip(strings.Join(q.Items, ", "), 400))
		}
	}
	return fmt.Errorf("%s does not answer question %s, which takes:%s", notation.Quote(typed), q.ID, list.String())
}

var examples = map[string]string{AnAmount: "1250.50", APercent: "12%", ANumber: "4.5", ARate: "1.08", ADate: "2026-02-15 or 2026-02-15T14:00:00", ACurrency: "EUR"}

// Parse returns nil for a text that fits none of the options.
func (q *Question) Parse(typed string) *Reply {
	kind, value, _ := strings.Cut(typed, ":")
	a := &Reply{kind: strings.ToLower(strings.TrimSpace(kind)), Value: strings.TrimSpace(value), suppliers: q.Suppliers, most: q.Most}
	digits, percent := strings.CutSuffix(strings.TrimPrefix(a.Value, "+"), "%")
	n, err := money.Parse(strings.TrimSpace(digits))
	numeric := err == nil && money.Plausible(&n)
	if numeric {
		a.Number, a.Percent = n, percent
	}
	for _, o := range q.Options {
		if kind, word, _ := strings.Cut(o.Answer, ":"); kind == a.kind && a.fits(word, numeric, q) {
			a.amount = kind == AddToPrice && !a.Percent || word == AnAmount || word == ANumber && q.Code == TermsMismatch
			a.assumes = kind == AsRead && slices.ContainsFunc(q.Options, func(o Option) bool { return o.Answer == SetValue+":"+ACurrency })
			return a
		}
	}
	return nil
}

// fits reports whether the answer's value is one that an option's word allows, and puts it in its plain form.
func (a *Reply) fits(word string, numeric bool, q *Question) bool {
	adds, bare, items := a.kind == AddToPrice, numeric && !a.Percent, q.Items
	switch word {
	case AnAmount:
		return bare && (adds || a.Number.Sign() >= 0)
	case APercent:
		if adds {
			return a.Percent && a.Number.Cmp(money.FromInt(-100)) >= 0 && a.Number.Cmp(money.FromInt(1000)) <= 0
		}
		return numeric && a.Number.Sign() >= 0 && a.Number.Cmp(money.FromInt(100)) <= 0
	case ANumber:
		return bare && (q.Most == nil || a.Number.Sign() >= 0 && a.Number.Cmp(*q.Most) <= 0)
	case ARate:
		return bare && a.Number.Sign() > 0
	case ADate:
		_, err := offer.ParseWhen(a.Value)
		return err == nil
	case ACurrency:
		c, err := money.ParseCurrency(strings.ToUpper(a.Value))
		a.Value = cmp.Or(string(c), a.Value)
		return err == nil
	case AText:
		return a.Value != "" && len(a.Value) <= 400
	case AnItem:
		if a.Items = []string{a.Value}; !slices.Contains(items, a.Value) {
			a.Items = strings.Split(a.Value, ",")
		}
		for i := range a.Items {
			a.Items[i] = strings.TrimSpace(a.Items[i])
		}
		return !slices.ContainsFunc(a.Items, func(id string) bool { return !slices.Contains(items, id) })
	}
	return a.Value == word
}

// Signature says who gave an answer, and why.
func (a *Reply) Signature() string {
	text := "by " + phrase.Clip(a.By, 100)
	if a.Reason != "" {
		text += ": " + strings.TrimSuffix(phrase.Clip(a.Reason, 400), ".")
	}
	return text
}
