package memo

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/money/figure"
	"github.com/bidproof/bidproof/internal/report/prose"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/notation"
)

// The most characters of others' text that a memo shows and a model is given.
const (
	MaxName        = 80
	MaxSource      = 160
	MaxDescription = 300
	maxMessage     = 700
)

// Name returns a bid's supplier as a memo names it: on one line, and cut to a bounded length.
func Name(b *award.Bid) string {
	return cmp.Or(prose.Clip(b.Name, MaxName), prose.Clip(b.ID, MaxName), "an unnamed supplier")
}

// LotName returns "lot A", or "item A" under a per-item award.
func LotName(c *award.Comparison, id string) string {
	return LotNoun(c) + " " + prose.Clip(id, MaxName)
}

// LotNoun returns "lot", or "item" under a per-item award.
func LotNoun(c *award.Comparison) string {
	if c.Method.Award == tender.PerItem {
		return "item"
	}
	return "lot"
}

func nameOf(o *award.Outcome, id string) string {
	if b := o.Bid(id); b != nil {
		return Name(b)
	}
	return prose.Clip(id, MaxName)
}

// Score writes a score, or a difference of scores, in the method's own measure.
func Score(c *award.Comparison, score money.Decimal) string {
	if c.Method.Type == tender.PricePerPoint && !c.Sealed() {
		return c.Currency.Format(score) + " a point"
	}
	return figure.Quantity(score, "points")
}

// series joins the first limit items as "a, b and 3 more".
func series(items []string, limit int) string {
	if len(items) > limit {
		items = append(items[:limit:limit], fmt.Sprint(len(items)-limit, " more"))
	}
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}

// meaning says in a few words what a code is, for the middle of a sentence: "over budget".
func meaning(code award.Code) string { return strings.ToLower(code.Info().Label) }

// Capital gives text a capital letter.
func Capital(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + text[size:]
}

// stop ends text with one full stop, also where its last word is "Inc.".
func stop(text string) string {
	if text == "" || strings.HasSuffix(text, ".") {
		return text
	}
	return text + "."
}

// Message returns a failure's or a finding's message as one clean sentence of bounded length.
func Message(text string) string { return stop(prose.Clip(notation.Plain(text), maxMessage)) }

func join(sentences ...string) string { return prose.Clean(strings.Join(sentences, " ")) }

// Spaced writes a term's or a criterion's name as words.
func Spaced(name string) string { return strings.ReplaceAll(name, "_", " ") }

// Series is series, for other packages.
func Series(items []string, limit int) string { return series(items, limit) }
