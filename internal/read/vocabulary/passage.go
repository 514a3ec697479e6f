package vocabulary

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/bidproof/bidproof/internal/read/plaintext"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
	"github.com/bidproof/bidproof/internal/tender/reading"
)

// A saying is one way in which a sentence states a term.
type saying struct {
	term, fixed string
	pattern     func() *regexp.Regexp
	// cues are words of which a match must hold one, so that most patterns are never compiled.
	cues []string
}

var sayings = sync.OnceValue(func() (all []saying) {
	count := `(?:\d+|` + strings.Join(known().numbers, "|") + `)`
	slots := strings.NewReplacer(
		"{amount}", `(?P<value>(?:[A-Z]{3} ?|[A-Z]{0,2}\p{Sc} ?)\d(?:[\d.,]*\d)?|\d[\d., ]*(?:\p{Sc}|(?-i:[A-Z]{3})\b))`,
		"{period}", `(?P<value>\b`+count+`(?: \(\d+\))?(?: ?(?:-|–|to) ?\d+)?[ -](?:(?:business|working|calendar) )?\pL+)`,
		"{date}", `(?P<value>\d{1,4}[./-] ?\d{1,2}[./-] ?\d{2,4}|\d{1,2}\pL{0,2}\.? \pL+\.? \d{4}|\pL+\.? \d{1,2}\pL{0,2},? \d{4})`,
		"{currency}", `(?P<value>(?-i:[A-Z]{3})\b)`,
		"{rate}", `(?P<rate>\d[\d.,]* ?%)`,
	)
	literals := regexp.MustCompile(`\{\w+\}|\\p?\w|\pL{3,}`)
	for _, entry := range known().says {
		s := saying{pattern: sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)` + slots.Replace(entry[1])) })}
		s.term, s.fixed, _ = strings.Cut(entry[0], "=")
		s.cues = slices.DeleteFunc(literals.FindAllString(entry[1], -1), func(word string) bool { return strings.ContainsAny(word[:1], `{\`) })
		all = append(all, s)
	}
	return all
})

// passage finds the terms that a sentence states, and whether the rest of it is harmless.
func passage(text string) reading.Meaning {
	states, rest, lower := map[string]string{}, text, strings.ToLower(text)
	for _, s := range sayings() {
		if slices.ContainsFunc(s.cues, func(cue string) bool { return strings.Contains(lower, cue) }) {
			rest = s.take(rest, states)
		}
	}
	m := reading.Meaning{InWords: split(rest).has("spelt"), Unfinished: isUnfinished(split(text))}
	if len(states) > 0 && split(rest).has("hedge") {
		return m
	}
	if len(states) > 0 {
		m.States = states
	}
	if isHarmless(rest) {
		m.Is = reading.IsHarmless
	}
	return m
}

// isUnfinished finds "Page 1 of 2" and "Seite 1/2".
func isUnfinished(w words) bool {
	for i := 0; i+2 < len(w); i++ {
		rest := w[i+2:]
		page, err := strconv.Atoi(w[i+1])
		pages, _ := strconv.Atoi(rest[min(rest.starts("page.of"), len(rest)-1)])
		if err == nil && w[i:i+1].is("page.word") {
			return page < pages
		}
	}
	return false
}

// take records what the saying finds in a text, and returns the text without it.
func (s saying) take(text string, states map[string]string) string {
	m := s.pattern().FindStringSubmatch(text)
	if m == nil || states[s.term] != "" {
		return text
	}
	found := map[string]string{s.term: s.fixed}
	for i, name := range s.pattern().SubexpNames() {
		if term := map[string]string{"value": s.term, "rate": offer.TaxRate}[name]; term != "" && m[i] != "" {
			found[term] = strings.TrimSpace(m[i])
		}
	}
	if strings.HasSuffix(s.term, "_days") || strings.HasSuffix(s.term, "_months") {
		if _, ok := notation.Period(found[s.term], notation.Days, notation.Longer); !ok {
			return text
		}
	}
	for term, value := range found {
		states[term] = value
	}
	return strings.Replace(text, m[0], ", ", 1)
}

var segmentEdges = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[;·|•●]|[,.]? [-–—/] |, |\b\d\) `) })

// isHarmless reports whether each part of a text is a greeting, a letterhead, a reference or a way to pay.
func isHarmless(text string) bool {
	text = contact().ReplaceAllString(text, " ")
	all := split(text)
	paying := all.has("paying")
	for _, f := range plaintext.Within(text) {
		if f.LooksLikeMoney() || f.IsPercent() && !paying {
			return false
		}
	}
	if paying && isPayment(all) || len(all) < 5 && isAddress(text, all) {
		return true
	}
	addressed := false
	for _, segment := range segmentEdges().Split(text, -1) {
		segment = strings.TrimSpace(segment)
		w := split(segment)
		party := w.starts("label.party")
		switch proper := len(w) <= 7 && !plaintext.IsSentence(strings.TrimRight(segment, ".")); {
		case isAddress(segment, w):
			addressed = true
		case isPlain(w), proper && addressed && len(w) <= 3 && !plaintext.HasDigit(segment) && isTitled(segment):
		case proper && hasForm(segment, w) && (endsInForm(w) || w.starts("firm.first") > 0 && len(w) < 6), proper && party > 1, party == 1 && proper && strings.Contains(segment, ":"):
		default:
			return false
		}
	}
	return true
}

func isPayment(w words) bool {
	ordinal := func(word string) bool { return len(word) <= 4 && plaintext.HasDigit(word) }
	return slices.DeleteFunc(slices.Clone(w), ordinal).only("paying", "payment", "plain")
}

func endsInForm(w words) bool {
	return slices.ContainsFunc([]int{1, 2, 3, 4}, func(n int) bool { return n < len(w) && w[len(w)-n:].is("firm.form") })
}

func isTitled(text string) bool {
	return !slices.ContainsFunc(strings.Fields(text), func(word string) bool { return word == strings.ToLower(word) })
}

// isPlain reports whether the words are all plain. Numbers, codes and dates are so only after a reference's label, or alone.
func isPlain(w words) bool {
	const code = 2 // letters
	referring := true
	for i := 0; i < len(w); i++ {
		label := max(w[i:].starts("label.reference"), w[i:].starts("label.date"), w[i:].starts("column.case"))
		plain := w[i:].starts("plain")
		switch {
		case label > 0 && label >= plain:
			i, referring = i+label-1, true
		case referring && (plaintext.HasDigit(w[i]) || w[i:i+1].is("calendar") || len(w[i]) <= code+2 && i+1 < len(w) && plaintext.HasDigit(w[i+1]) && i > 0):
		case plain > 0:
			i, referring = i+plain-1, false
		default:
			return false
		}
	}
	return true
}
