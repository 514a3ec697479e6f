package vocabulary

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/bidproof/bidproof/internal/read/plaintext"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/reading"
)

// rankOrID matches what stands before a name in a ranking: "(1) ", "2. " or "00139 - ".
var rankOrID = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:\(\d{1,3}\)|#?\d{1,2}[.)] |[\w-]*\d{3}\w* - |-\pL+- - )\s*`)
})

// name tells a firm from an estimate, a statistic, a rank and an address.
func name(text string) reading.Meaning {
	bare := rankOrID().ReplaceAllString(text, "")
	if before, after, ok := strings.Cut(bare, ": "); ok && (isRank(split(before)) || split(before).is("column.supplier")) {
		bare = after
	}
	m := reading.Meaning{Name: bare}
	w := split(bare)
	decorated, plain := decorations(bare)
	form := hasForm(bare, w)
	before, after, dashed := strings.Cut(strings.NewReplacer(" – ", " - ", " — ", " - ", ": ", " - ").Replace(bare), " - ")
	switch {
	case dashed && split(after).is("value.excluded"):
		return reading.Meaning{Is: reading.IsExcluded, Name: before}
	case form && dashed && split(before).has("name.estimate") && !hasForm(before, split(before)):
		m.Is = reading.IsEstimate
	case form && !endsInForm(w) && (dashed && endsInForm(split(before)) || w.has("value.excluded")) || form && w.has("name.estimate"):
		m.Is, m.Partly = reading.IsFirm, true
	case form && w.starts("label.party") > 1:
		m.Is = reading.IsHarmless // the buyer, after "Bill to"
	case form:
		m.Is = reading.IsFirm
	case len(w) == 0 || isRank(w) || w.is("column.supplier") || bare != text && len(w) == 1 && plaintext.HasDigit(bare):
		m.Is = reading.IsRank
	case w.has("name.estimate") || w.has("name.budget") && plain.only("name.budget", "name.filler"):
		m.Is = reading.IsEstimate
	case w.has("name.derived") && plain.only("name.derived", "name.filler") || len(w) > 1 && len(w[0]) == 4 && isNumeral(w[0]) && w.only("name.filler"):
		m.Is = reading.IsDerived
	case w.is("value.excluded"):
		m.Is = reading.IsExcluded
	case isAddress(bare, w) || isContact(bare):
		m.Is = reading.IsHarmless
	case len(w) > 1 && (w[1:].has("firm.trade") || len(w) == 2 && w[:1].is("name.number") && len(w[1]) == 1):
		m.Is = reading.IsFirm
	}
	for _, remark := range brackets().FindAllString(bare, -1) {
		inner, rest := decorations(remark)
		switch {
		case split(remark).is("value.excluded"):
			return reading.Meaning{Is: reading.IsExcluded, Name: strings.Replace(bare, remark, "", 1)}
		case inner.Currency != "" && len(rest) == 0:
			m.Currency = decorated.Currency
		case !rest.only("firm.form") && strings.HasSuffix(bare, remark):
			m.Partly = true
		}
	}
	return m
}

func hasForm(text string, w words) bool {
	if n := w.starts("firm.first"); len(w) > 1 && w[1:].has("firm.form") || n > 0 && n < len(w) {
		return true
	}
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.Is(unicode.Han, r) }) &&
		slices.ContainsFunc(phrases("firm.form"), func(form string) bool { return form[0] > unicode.MaxASCII && strings.Contains(text, form) })
}

// isRank reports whether the words only number a bidder, as "Bidder No. 2" does.
func isRank(w words) bool {
	rest, found := w.cut("name.number")
	return (found || len(w) == 1 && len(w[0]) < 4 && isNumeral(w[0])) && rest.only("part.filler")
}

var (
	postcode = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\b[A-Z]{2},? \d{5}(?:-\d{4})?$|\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}$|^(?:[A-Z]{1,2}[- ])?(?:\d{5}|\d{3} \d\d|\d{4}-\d{3}) \p{Lu}`)
	})
	contact = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`<?[\w.+-]+@[\w.-]+\w>?|(?:https?://|www\.)\S+|\(?\+?\d{3}\)?[ .-]\d{3}[ .-]\d{4}\b|\b0\d{2,4} \d{3} ?\d{3,4}\b|\b\d{3}-\d{4}\b`)
	})
)

func isAddress(text string, w words) bool {
	const longest = 8
	street := w.has("street") || slices.ContainsFunc(w, func(word string) bool {
		return slices.ContainsFunc(phrases("street.ending"), func(ending string) bool { return strings.HasSuffix(word, ending) })
	})
	return len(w) <= longest && !plaintext.IsSentence(text) && (street && plaintext.HasDigit(text) || postcode().MatchString(text))
}

func isContact(text string) bool {
	return contact().MatchString(text) && split(contact().ReplaceAllString(text, "")).only("label.reference")
}

// value reads what is said of one bid.
func value(text string) reading.Meaning {
	w := split(text)
	switch n := w.starts("value.excluded"); {
	case strings.HasSuffix(text, "?") || len(w) == 0:
	case n == len(w):
		return reading.Meaning{Is: reading.IsExcluded}
	// A verdict may go on to give its ground, as in "Non-responsive to the insurance requirement".
	case n > 0 && (w[n:].starts("value.ground") > 0 || strings.Contains(text, ";")) && !w[n:].has("hedge") && !w.has("value.undone"):
		return reading.Meaning{Is: reading.IsExcluded}
	case w.is("value.harmless"):
		return reading.Meaning{Is: reading.IsHarmless}
	case w.is("value.winner"):
		return reading.Meaning{Is: reading.IsHarmless, Name: string(reading.IsWinner)}
	case w.is("value.lump"):
		return reading.Meaning{Is: reading.IsPrice}
	case notation.NoBid(text):
	case w.only("period", "calendar"):
		return reading.Meaning{Is: reading.IsTerm}
	case w.has("value.excluded"):
		return reading.Meaning{Is: reading.IsExcluded, Partly: true}
	}
	return reading.Meaning{}
}

// HasLegalForm reports whether a name says that it is a company's.
func HasLegalForm(text string) bool { return hasForm(text, split(text)) }

// EndsInLegalForm reports whether a name is whole, so that the next line is no part of it.
func EndsInLegalForm(text string) bool { return endsInForm(split(text)) }

// MayBeName reports whether a text says more than a title or a label does.
func MayBeName(text string) bool {
	w := split(text)
	return !isPlain(w) && w.heading().Role == "" && !plaintext.IsSentence(text) && !w.only("period") && !strings.Contains(text, ": ")
}

// IsFiller reports whether words change nothing about the label that they stand beside.
func IsFiller(text string) bool {
	w := split(text)
	return w.only("filler") && !w.has("name.budget")
}

// MentionsUnitPrices reports whether a title says that the figures under it are unit prices.
func MentionsUnitPrices(text string) bool { return split(text).has("title.unit_prices") }
