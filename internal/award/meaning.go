package award

import (
	"fmt"
	"slices"

	"github.com/bidproof/bidproof/internal/award/phrase"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/tender"
)

// A Frame is the part of a case that gives an answer's value its meaning.
type Frame struct {
	Currency money.Currency
	TaxBasis tender.TaxBasis
	Items    []Item
}

// Meaning returns a digest of what a reply's value stands for, or nothing where no change to the case can change that.
func (f Frame) Meaning(a *Reply) string {
	var parts []string
	if a.amount {
		parts = append(parts, string(f.Currency), string(f.TaxBasis))
	}
	for i := range f.Items {
		if slices.Contains(a.Items, f.Items[i].ID) {
			parts = append(parts, AboutItem(&f.Items[i]))
		}
	}
	if parts == nil {
		return ""
	}
	slices.Sort(parts)
	return Digest(parts...)[:32]
}

// AboutItem is what an answer about an item is bound to.
func AboutItem(i *Item) string {
	return fmt.Sprintf("item %q", []string{i.ID, phrase.SameWords(i.Description), phrase.SameWords(i.Unit)})
}

// Bind returns an answer to one of the comparison's questions with what it means now, so that it lapses when that changes.
func (c *Comparison) Bind(a tender.Answer) tender.Answer {
	if q := c.Question(a.Question); q != nil {
		if reply := q.Parse(a.Answer); reply != nil {
			a.Meant = Frame{c.Currency, c.TaxBasis, c.Items}.Meaning(reply)
		}
	}
	return a
}
