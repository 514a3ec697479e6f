// Package plaintext tells figures and sentences in a text. It knows no language, and no format of file.
package plaintext

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/tender/notation"
)

// A Figure is a text that begins with a number.
type Figure struct {
	Numeral, Marks string
	// Tail is what follows the number, such as a unit.
	Tail string
	// Exact is set where a spreadsheet stored the number, so that its mark is a point.
	Exact bool
}

// HasDigit is a quick test that every figure passes.
func HasDigit(text string) bool {
	for i := range len(text) {
		if '0' <= text[i] && text[i] <= '9' {
			return true
		}
	}
	return false
}

// IsPlain reports whether a text is digits, with at most two of them after a point. Most figures are, and mean the same in any style.
func IsPlain(text string) bool {
	point := -1
	for i := range len(text) {
		if text[i] == '.' && point < 0 && i > 0 {
			point = i
		} else if text[i] < '0' || text[i] > '9' {
			return false
		}
	}
	return text != "" && len(text) < 20 && (point < 0 || point == len(text)-2 || point == len(text)-3)
}

// IsMeasure reports whether the figure is bare, or followed only by what could be a unit.
func (f Figure) IsMeasure() bool {
	return len(f.Tail) <= 9 && !HasDigit(strings.TrimRight(f.Tail, "23"))
}

// Amount reads the figure in a file's style.
func (f Figure) Amount(style notation.Style) (notation.Amount, error) {
	if IsPlain(f.Numeral) {
		value, err := money.Parse(f.Numeral)
		return notation.Amount{Value: value}, err
	}
	if f.Exact {
		style.Mark = notation.Point
	}
	return style.Total(f.Numeral)
}

// Float is the figure's rough value, which is enough to propose a reading.
func (f Figure) Float(mark notation.Mark) float64 {
	a, _ := f.Amount(notation.Style{Mark: mark})
	value, _ := strconv.ParseFloat(a.Value.String(), 64)
	return value
}

// IsPercent reports whether the figure has a percent sign.
func (f Figure) IsPercent() bool { return strings.Contains(f.Numeral, "%") }

var cents = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d[.,]\d\d\)?-?$|\d[.,]\d{3}[.,]\d`) })

// LooksLikeMoney reports whether the figure has a currency, or cents.
func (f Figure) LooksLikeMoney() bool {
	a, err := f.Amount(notation.Style{Mark: notation.Point})
	return err == nil && !a.Percent && (a.Money || cents().MatchString(f.Numeral))
}

var numerals = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:\b[A-Z]{3} ?|\b[A-Z]{0,2}\p{Sc} ?|\p{Sc} ?|\bRs\.? ?)?\d+(?:[ \x{a0}\x{202f}]\d{3}\b)*(?:[.,']\d+)*(?: ?%| ?\p{Sc}| \pL{2,7})?`)
})

// Within finds the figures in running text, each with its currency or percent sign.
func Within(text string) (all []Figure) {
	for _, found := range numerals().FindAllString(text, 40) {
		bare := strings.TrimRightFunc(found, func(r rune) bool { return unicode.IsLetter(r) || r == ' ' })
		for _, numeral := range []string{found, bare, strings.TrimLeftFunc(found, unicode.IsLetter), strings.TrimLeftFunc(bare, unicode.IsLetter)} {
			if notation.IsNumber(numeral) {
				all = append(all, Figure{Numeral: strings.TrimSpace(numeral)})
				break
			}
		}
	}
	return all
}

// IsSentence reports whether a text reads as running prose, and not as a title, a name or a label.
func IsSentence(text string) bool {
	if strings.ContainsAny(text, "。！") {
		return true
	}
	words, lower := 0, 0
	for word := range strings.FieldsSeq(text) {
		if first, _ := utf8.DecodeRuneInString(word); unicode.IsLetter(first) {
			words++
			if !unicode.IsUpper(first) {
				lower++
			}
		}
	}
	last := text[strings.LastIndexByte(text, ' ')+1:]
	stop := strings.ContainsAny(text[max(0, len(text)-1):], ".!?") && (len(last) > 5 || lower > 0) && strings.Count(last, ".") < 2
	return words >= 4 && lower*2 > words || words >= 2 && stop && (lower > 0 || words > 3)
}
