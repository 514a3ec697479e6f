package match

import (
	"fmt"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/catalog"
	"github.com/bidproof/bidproof/internal/award/phrase"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// ItemQuote writes an item for a question: "item 2: 16 each × Task chair".
func ItemQuote(item *award.Item) string {
	return "item " + phrase.Clip(item.ID, 40) + ": " + phrase.LineQuote(&offer.Line{Item: item.ID, Description: item.Description, Quantity: &item.Quantity, Unit: item.Unit})
}

// IsPassage reports in which of two ways a difference between bids is put to a person. In a free-form file, and wherever it may be only
// one of wording, it is a passage, which joins the one question about all that the leader's file leaves over.
// A declared bid has no such question, so there it is a doubt of its own.
func (b *Bid) IsPassage(d catalog.Difference) bool {
	switch d.Kind {
	case catalog.Wording, catalog.Figures:
		return true
	case catalog.Fewer, catalog.Lacking:
		return !b.Listed.Declared
	}
	return false
}

// SideBySide quotes a bid's line beside what it is compared with.
func (e *Field) SideBySide(d catalog.Difference) string {
	switch {
	case d.Line == nil:
		return fmt.Sprintf("No such line | %s: %s", e.listed[d.Rival].Name, phrase.LineQuote(d.Other))
	case d.Other != nil:
		return fmt.Sprintf("%s | %s: %s", phrase.LineQuote(d.Line), e.listed[d.Rival].Name, phrase.LineQuote(d.Other))
	case catalog.Blank(d.Line):
		return phrase.LineQuote(d.Line) + " | has no price"
	case d.Kind == catalog.Apart || d.Kind == catalog.OddLot:
		return phrase.LineQuote(d.Line) + ": " + phrase.LineText(*d.Line)
	case e.Catalog.Derived:
		return phrase.LineQuote(d.Line) + ": " + phrase.LineText(*d.Line) + " | in no other bid"
	}
	return phrase.LineQuote(d.Line) + " | " + ItemQuote(&e.Catalog.Items[d.Item])
}

// AboutItems is what an answer about some of the case's items is bound to. Items that were drawn from the bids bind nothing.
func (e *Field) AboutItems(items ...int) (about string) {
	for _, item := range items {
		if !e.Catalog.Derived && item != catalog.NoItem {
			about += " for " + award.AboutItem(&e.Catalog.Items[item])
		}
	}
	return about
}

// AboutDifference is what an answer about a difference is bound to: the bid's own side and the case's item, so that it outlives a change of rivals.
func (e *Field) AboutDifference(d catalog.Difference) string {
	return ownSide(d) + e.AboutItems(d.Item)
}

func ownSide(d catalog.Difference) string {
	switch {
	case d.Line == nil:
		return "no line for " + phrase.SameWords(phrase.LineQuote(d.Other))
	case d.Kind != catalog.Wording:
		return "unlike " + phrase.AboutLine(d.Line)
	}
	return phrase.AboutLine(d.Line)
}
