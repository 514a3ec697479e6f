package vocabulary

import (
	"regexp"
	"strings"
	"sync"

	"github.com/bidproof/bidproof/internal/read/plaintext"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/reading"
)

// The roles of headings whose meaning depends on the other columns. No reading holds them.
const (
	// SomePrice is of a unit, a line or the bid, and SomeTotal of a line or the bid.
	SomePrice reading.Role = "some_price"
	SomeTotal reading.Role = "some_total"
)

// A Heading is what a column's heading says.
type Heading struct {
	Role reading.Role
	// Rank orders the columns that fit one role. The lowest is read.
	Rank int
	// Rest is what a heading of prices says besides, which may be a bidder's name.
	Rest string
}

// IsMoney reports whether the column holds prices.
func (h Heading) IsMoney() bool {
	return h.Role.IsMoney() || h.Role == SomePrice || h.Role == SomeTotal
}

var headings = sync.OnceValue(func() map[string]Heading {
	all := map[string]Heading{}
	for _, role := range append([]reading.Role{SomePrice, SomeTotal}, reading.Roles...) {
		for phrase, tier := range known().lists["column."+string(role)] {
			all[strings.ReplaceAll(phrase, " ", "")] = Heading{Role: role, Rank: tier}
		}
	}
	return all
})

func (w words) heading() Heading { return headings()[strings.Join(w, "")] }

var brackets = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\s*[(\[（][^)\]）]*[)\]）]`) })

// ReadHeading returns the zero Heading for a text that is none.
func ReadHeading(text string) Heading {
	const longest = 300
	if text = notation.Clean(text); len(text) > longest || text == "" {
		return Heading{}
	}
	if h := split(text).heading(); h.Role != "" {
		return h
	}
	if h := bareHeading(text); h.Role != "" {
		return h
	}
	if h := withName(text); h.Role != "" {
		if bareHeading(h.Rest).IsMoney() {
			h.Rest = ""
		}
		return h
	}
	first, _, _ := strings.Cut(brackets().ReplaceAllString(text, ""), "/")
	if h := bareHeading(first); !h.IsMoney() || first != text && !strings.Contains(text, "/") {
		return h
	}
	return Heading{}
}

// bareHeading looks past a currency, a tax basis and a scale.
func bareHeading(text string) Heading {
	m, w := decorations(text)
	h := w.heading()
	if m.Per != 0 && h.Role == SomePrice {
		h.Role = reading.UnitPrice
	}
	return h
}

// withName reads "Ash unit price" and "Total (Elm Paving)".
func withName(text string) Heading {
	fields := strings.Fields(strings.ReplaceAll(text, "_", " "))
	const most = 4
	for n := min(most, len(fields)-1); n > 0; n-- {
		head, tail := strings.Join(fields[:n], " "), strings.Join(fields[n:], " ")
		rest, last := strings.Join(fields[:len(fields)-n], " "), strings.Join(fields[len(fields)-n:], " ")
		if h := bareHeading(last); h.IsMoney() && strings.Count(last, "(") == strings.Count(last, ")") {
			h.Rest = strings.TrimRight(rest, " -–:/")
			return h
		}
		if h := bareHeading(head); h.IsMoney() && (strings.ContainsAny(tail[:1], "(-") || strings.HasSuffix(head, ":") || name(tail).Is == reading.IsFirm && h.Role == reading.UnitPrice) {
			h.Rest = strings.Trim(tail, " -()")
			return h
		}
	}
	return Heading{}
}

// MayNameContracts reports whether an unknown heading has a word for a contract in it, as "JobFederalID" does.
func MayNameContracts(text string) bool {
	w := split(text)
	return len(w) > 1 && w.has("contract") && !w.is("label.reference")
}

// DatesBids reports whether a heading or a label is that of the day on which bids were due or opened.
func DatesBids(text string) bool { return split(text).is("bids.date") }

// Contract finds a contract's id in a title. Its label's rank tells the contract's own id from a project's.
func Contract(text string) (label, id string, rank int) {
	fields := strings.Fields(text)
	const most = 3
	for i := 1; i < len(fields) && i < 12; i++ {
		id = strings.Trim(fields[i], "#:,;.()")
		for n := min(most, i); n > 0 && plaintext.HasDigit(id) && len(id) > 1; n-- {
			w := split(strings.Join(fields[i-n:i], " "))
			if h := w.heading(); h.Role == reading.Case {
				return strings.Join(w, " "), id, h.Rank
			}
		}
	}
	return "", "", 0
}
