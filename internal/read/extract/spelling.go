package extract

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/read/plaintext"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// joinSpellings makes one bid of a name that is spelt otherwise on a later sheet. Within one table that is left to a person.
func (f *file) joinSpellings(c *contract) error {
	const few = 200
	for i := 0; i < len(c.bids) && len(c.bids) <= few; i++ {
		for j := i + 1; j < len(c.bids); j++ {
			a, b := c.bids[i], c.bids[j]
			if !alike(a.name, b.name) || a.sharesItems(b) {
				continue
			}
			if a.table == b.table || len(b.starts) == 0 {
				return refuse(b.at, "%s and %s have no item in common, so they may be one bidder; spell them alike, or tell them apart", notation.Quote(a.name), notation.Quote(b.name))
			}
			a.note(b.at, fmt.Sprintf("%s was taken for the same bidder.", notation.Quote(b.name)))
			a.append(b)
			c.bids, j = slices.Delete(c.bids, j, j+1), j-1
		}
	}
	return nil
}

func (b *bid) keys() map[string]bool {
	keys := map[string]bool{}
	for i := range b.lines {
		keys[keyOf(&b.lines[i])] = true
	}
	for _, f := range b.figures {
		if f.Is == "" {
			keys[keyOf(new(f.asLine()))] = true
		}
	}
	return keys
}

func keyOf(l *offer.Line) string {
	return l.Item + "\x00" + fold(l.Description) + "\x00" + l.Schedule + "\x00" + l.Lot + "\x00" + l.Alternate
}

func (b *bid) sharesItems(other *bid) bool {
	own, theirs := b.keys(), other.keys()
	for key := range theirs {
		if own[key] {
			return true
		}
	}
	return len(own) == 0 || len(theirs) == 0
}

// append adds a later table's lines and figures.
func (b *bid) append(later *bid) {
	n, listed := len(b.lines), b.listed
	for _, f := range later.figures {
		f.after += n
	}
	for _, start := range later.starts {
		b.starts, b.breaks = append(b.starts, start+n), append(b.breaks, start+n)
	}
	for table, last := range later.itemised {
		if b.itemised != nil {
			b.itemised[table] = last + n
		}
	}
	b.lines, b.figures = append(b.lines, later.lines...), append(b.figures, later.figures...)
	b.absorb(later)
	b.proof.Products, b.proof.Slips, b.slips = b.proof.Products+later.proof.Products, b.proof.Slips+later.proof.Slips, b.slips+later.slips
	if len(later.name) > len(b.name) && b.sheet.Positioned {
		b.name = later.name
	}
	b.listed = listed
}

// alike reports whether two names could be one: one starts the other, or they differ by a slip of the keys or a shortened word.
func alike(a, b string) bool {
	x, y := strings.Fields(notation.Words(a)), strings.Fields(notation.Words(b))
	if len(x) > len(y) {
		x, y = y, x
	}
	if len(x) == 0 || len(y)-len(x) > 2 {
		return false
	}
	differing := 0
	for i, word := range x {
		switch other := y[i]; {
		case word == other:
		case plaintext.HasDigit(word+other) || min(len(word), len(other)) < 3 || word[0] != other[0]:
			return false
		case distance(word, other) <= 1+min(len(word), len(other))/6 && (len(word) > 4 || i > 0), i > 0 && word[:3] == other[:3]:
			differing++
		default:
			return false
		}
	}
	return differing <= 1
}

func sharesWord(a, b string) bool {
	x, y := strings.Fields(notation.Words(a)), strings.Fields(notation.Words(b))
	return len(x) > 0 && len(y) > 0 && x[0] == y[0]
}

// distance counts the letters that one word has and the other lacks, whatever their order.
func distance(a, b string) int {
	counts := map[rune]int{}
	for _, r := range a {
		counts[r]++
	}
	for _, r := range b {
		counts[r]--
	}
	more, fewer := 0, 0
	for _, n := range counts {
		more, fewer = more+max(n, 0), fewer+max(-n, 0)
	}
	return max(more, fewer)
}
