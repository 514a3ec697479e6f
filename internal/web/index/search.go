package index

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/bidproof/bidproof/internal/tender/notation"
)

const (
	// leastPart is the fewest letters that are looked for inside a longer word.
	leastPart = 3
	// mostNumbers is the most numbers that are looked up one by one. For more, FTS5 gathers every run that has one.
	mostNumbers = 64
)

// A term is the words that were written with no space between them, such as those of B-43355-A.
type term []string

// termsOf reads the text of a run and that of a search alike. Initials are one word, however they are spaced.
func termsOf(text string) (terms []term) {
	afterInitials := false
	for field := range strings.FieldsSeq(text) {
		words := wordsOf(field)
		if len(words) == 0 {
			continue
		}
		initials := !slices.ContainsFunc(words, func(word string) bool { return utf8.RuneCountInString(word) > 1 || kindOf(word) != letter })
		switch {
		case initials && afterInitials:
			terms[len(terms)-1][0] += strings.Join(words, "")
		case initials:
			terms = append(terms, term{strings.Join(words, "")})
		default:
			terms = append(terms, words)
		}
		afterInitials = initials
	}
	return terms
}

type kind int

const (
	letter kind = iota
	digit
	// An ideograph is a word of its own, since its script has no spaces.
	ideograph
)

// kindOf returns that of a text's first character.
func kindOf(text string) kind {
	switch r, _ := utf8.DecodeRuneInString(text); {
	case '0' <= r && r <= '9':
		return digit
	case r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana):
		return ideograph
	}
	return letter
}

// wordsOf parts letters from digits, and drops case, accents and leading zeros.
func wordsOf(text string) (words []string) {
	plain := strings.Map(func(r rune) rune {
		if '\u0300' <= r && r <= '\u036f' {
			return -1
		}
		return r
	}, norm.NFD.String(text))
	for word := range strings.FieldsSeq(notation.Words(plain)) {
		start := 0
		for i := range word {
			if i > 0 && (kindOf(word[i:]) != kindOf(word[start:]) || kindOf(word[i:]) == ideograph) {
				words, start = append(words, word[start:i]), i
			}
		}
		words = append(words, word[start:])
	}
	for i, word := range words {
		words[i] = strings.TrimLeft(word[:len(word)-1], "0") + word[len(word)-1:]
	}
	return words
}

// spell returns the words under which a text is found. O'Brien is also found as OBrien.
func spell(text string) (words []string) {
	for _, t := range termsOf(text) {
		if words = append(words, t...); len(t) > 1 && !slices.ContainsFunc(t, func(word string) bool { return kindOf(word) != letter }) {
			words = append(words, strings.Join(t, ""))
		}
	}
	return words
}

// texts returns what a search looks in: first all that the run says of itself, and then each name of a bidder.
func (r *Run) texts() []string {
	texts := []string{r.CaseID + " " + r.Description}
	if r.Error != nil {
		texts[0] += " " + r.Error.Message
	}
	for _, bid := range r.Bids {
		if texts = append(texts, bid.Name); bid.SameAs != "" {
			texts = append(texts, bid.SameAs)
		}
	}
	return texts
}

func (r *Run) words() (words []string) {
	for _, text := range r.texts() {
		words = append(words, spell(text)...)
	}
	return words
}

// learn keeps every word that any run has had, so that a search can find the words that hold its own.
func (d *database) learn(words map[string]bool) {
	var fresh []string
	for word := range words {
		if d.do(`INSERT OR IGNORE INTO words VALUES (?) RETURNING 1`, word) && kindOf(word) == letter {
			fresh = append(fresh, word)
		}
	}
	d.do(`INSERT INTO parts SELECT value FROM json_each(?) WHERE value IS NOT NULL`, &fresh)
}

// stands reports whether a word of a search stands for a word of a run: letters for any part of one, digits for its start.
// One digit, or a word that is too short to be a part, stands only for itself.
func stands(word, whole string) bool {
	switch kind := kindOf(word); {
	case kind == letter && utf8.RuneCountInString(word) >= leastPart:
		return strings.Contains(whole, word)
	case kind == digit && len(word) > 1:
		return strings.HasPrefix(whole, word)
	}
	return word == whole
}

// expression returns FTS5's for the runs that have a word for which this one stands, or nothing if none has. A word holds no quote.
func (d *database) expression(word string) string {
	var wholes []string
	switch kind := kindOf(word); {
	case kind == letter && utf8.RuneCountInString(word) >= leastPart:
		wholes = d.texts(`SELECT word FROM parts WHERE parts MATCH ?`, `"`+word+`"`)
	case kind == digit && len(word) > 1:
		if wholes = d.texts(`SELECT word FROM words WHERE word >= ?1 AND word < ?1 || ':' LIMIT ?2`, word, mostNumbers); len(wholes) == mostNumbers {
			return `"` + word + `"*`
		}
	default:
		wholes = d.texts(`SELECT word FROM words WHERE word = ?`, word)
	}
	if len(wholes) == 0 {
		return ""
	}
	return `("` + strings.Join(wholes, `" OR "`) + `")`
}

// holds reports whether a text has every term, each with its words in a row.
func holds(text string, terms ...term) bool {
	words := spell(text)
	row := strings.Join(slices.Concat(termsOf(text)...), "")
	return !slices.ContainsFunc(terms, func(t term) bool {
		return !strings.Contains(row, strings.Join(t, "")) || slices.ContainsFunc(t, func(word string) bool {
			return !slices.ContainsFunc(words, func(whole string) bool { return stands(word, whole) })
		})
	})
}

// anyHolds reports whether one of the texts has every term.
func anyHolds(texts []string, terms ...term) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return holds(text, terms...) })
}
