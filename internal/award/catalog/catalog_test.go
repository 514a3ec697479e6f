package catalog_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bidproof/bidproof/internal/award/catalog"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// linesOf reads "id|description|quantity unit|amount; ...". A description that ends in "?" is an alternative,
// and one with "#" has a part number after it.
func linesOf(text string) (lines []offer.Line) {
	for row := range strings.SplitSeq(text, "; ") {
		cells := append(strings.Split(row, "|"), "100")
		l := offer.Line{Item: cells[0]}
		l.Description, l.Part, _ = strings.Cut(cells[1], "#")
		if description, optional := strings.CutSuffix(l.Description, "?"); optional {
			l.Description, l.Alternate = description, "option"
		}
		if quantity, unit, _ := strings.Cut(cells[2], " "); quantity != "" {
			l.Quantity, l.Unit = new(money.MustParse(quantity)), unit
		}
		if cells[3] != "" {
			l.Amount = new(money.MustParse(cells[3]))
		}
		lines = append(lines, l)
	}
	return lines
}

func TestLinesAreMatchedToTheCasesItems(t *testing.T) {
	const office, gloves = "1|Laptop|20; 2|Docking station|20", "1|Nitrile gloves M, box of 200|300; 2|Nitrile gloves L, box of 200|300"
	// want has each line's items: "?" marks a guess, "~" a sure match whose words differ, and "-" no item.
	for _, c := range []struct {
		name, items, lines, want string
		declared                 bool
	}{
		{"by words against the number", office, "1|Vesk G5 docking station|20; 2|Vesk 840 laptop|20", "2~ 1~", false},
		{"also where the id is declared", office, "1|Vesk G5 dock|20; 2|Vesk 840 laptop|20", "2~ 1~", true},
		{"in any order and spelling", office, "7|station, docking|20; 8|LAPTOPS|20", "2 1", false},
		{"a number alone is a guess", office, "1|Vesk G5|20; 2|Vesk 840|20", "1? 2?", false},
		{"unless it is declared", office, "1|Vesk G5|20; 2|Vesk 840|20", "1 2", true},
		{"a declared id stands although the words name another item too", "1|Laptop|20; 2|Cable|20", "1|Vesk 840 with cable|20; 2|Cable, 2 m|20", "1 2", true},
		{"but not against words that fit an item with no line", office, "1|Vesk G5 dock|20", "2?", true},
		{"a buyer's code is no line number", "LT|Laptop|20; DK-2|Dock|20", "LT|Vesk 840|20; 2|Vesk G5#DK-2|20", "LT~ DK-2~", false},
		{"a code beside another item's very words is a guess", "LT|Laptop|20; DK|Dock|20", "LT|Dock|20", "DK?", true},
		{"a quantity that only one item has", "1|Chair|24; 2|Desk|12", "1|Bureau|12; 2|Siège|24", "2~ 1~", false},
		{"a size tells items apart", gloves, "1|Gloves nitrile size L (200)|300; 2|Gloves nitrile size M (200)|300", "2~ 1~", false},
		{"and without it they are guesses", gloves, "1|Nitrile gloves, medium|300; 2|Nitrile gloves, large|300", "1? 2?", false},
		{"an item whose name is in another's", "1|Laptop|20; 2|Laptop bag|20", "1|Targ laptop bag|20; 2|Vesk laptop|20", "2~ 1~", false},
		{"a line that names two items takes the one that is left", office, "1|Docking station for laptop|20; 2|Vesk laptop|20", "2~ 1~", false},
		{"or else covers both", office, "1|Vesk laptop with docking station|20", "1+2?", false},
		{"two lines that fit one item are not both counted", "1|Laptop|20", "1|Vesk laptop|20; 2|Laptop bag|20", "1? -", false},
		{"unless they share its quantity", "1|Chair|24", "1|Chair, red|10; 2|Chair, blue|14", "1~ 1~", false},
		{"also with a line that is word for word", "1|Chair|24", "1|Chair|10; 2|Chair, blue|14", "1~ 1~", false},
		{"an alternative is passed over", "1|Desk|10", "1|Desk in oak?|10; 2|Desk in ash|10", "- 1~", false},
		{"but may stand in for a missing line", "1|Desk|10", "1|Desk in oak?|10", "1?", false},
		{"a fee is for no item", office, "1|Laptop|20; |Environmental fee|", "1 -", false},
		{"another quantity is shown", "1|Chair|24", "1|Chair|16", "1~", false},
		{"compounds", "1|Regal|14; 2|Werkbank|14", "1|Werkbänke 1500 mm|14; 2|Schwerlastregal|14", "2~ 1~", false},
		{"a script with no spaces", "1|椅子|10; 2|書庫|10", "1|書庫3段|10; 2|事務用椅子|10", "2~ 1~", false},
		{"Cyrillic endings", "1|Стол|10; 2|Кресло|10", "1|Кресла офисные|10; 2|Столы|10", "2~ 1", false},
	} {
		var tendered tender.Case
		for _, l := range linesOf(c.items) {
			tendered.Items = append(tendered.Items, tender.Item{ID: l.Item, Description: l.Description, Quantity: *l.Quantity})
		}
		b := &catalog.Bid{Lines: linesOf(c.lines), Declared: c.declared}
		catalog.New(&tendered, []*catalog.Bid{b}, false)
		got := make([]string, len(b.Lines))
		for i, item := range b.ItemOf {
			if got[i] = "-"; item != catalog.NoItem {
				got[i] = tendered.Items[item].ID
			}
			if guess := b.Guesses[i]; guess != nil {
				for _, also := range guess[1:] {
					got[i] += "+" + tendered.Items[also].ID
				}
				got[i] += "?"
			}
			for _, d := range b.Differences {
				if d.Line == &b.Lines[i] {
					got[i] += "~"
				}
			}
		}
		if got := strings.Join(got, " "); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestQuotationsAreHeldAgainstEachOther(t *testing.T) {
	kinds := map[catalog.DifferenceKind]string{catalog.Wording: "wording", catalog.Fewer: "fewer", catalog.Figures: "figures", catalog.Lacking: "lacking", catalog.Extra: "extra"}
	// want has the differences of the first bid, and after a slash the second's.
	for _, c := range []struct {
		name, first, second, want string
		items                     int
	}{
		{"the same goods under own numbers", "1|Desk 1600 x 800|12; 2|Chair, mesh|24", "10|Mesh chairs|24; 20|DESK 1600x800|12", "/", 2},
		{"own words", "|Task chair|24; |Mobile pedestal|12; |Desk 1600|12", "|Desk, oak|12; |Office chair|24; |Under-desk pedestal|12",
			"wording(Office chair) wording(Under-desk pedestal) wording(Desk, oak) / wording(Desk 1600) wording(Task chair) wording(Mobile pedestal)", 3},
		{"another language", "|Chair|24 each", "|Židle|24 ks", "wording(Židle) / wording(Chair)", 1},
		{"a part number", "|Toner#TN-820|4; |Drum#DR-820|4", "|Tambor#DR-820|4; |Cartucho#TN-820|4", "wording(Cartucho) wording(Tambor) / wording(Drum) wording(Toner)", 2},
		{"one more word", "|Laptop (off-lease)|12", "|Laptop|12", "wording(Laptop) / wording(Laptop (off-lease))", 1},
		{"a word that only looks alike", "|Sterile swab|12", "|Unsterile swab|12", "wording(Unsterile swab) / wording(Sterile swab)", 1},
		{"or is one letter apart", "|Sodium nitrite|12", "|Sodium nitrate|12", "wording(Sodium nitrate) / wording(Sodium nitrite)", 1},
		{"figures that change places", "|RAM 8, SSD 64|12", "|RAM 64, SSD 8|12", "wording(RAM 64, SSD 8) / wording(RAM 8, SSD 64)", 1},
		{"a short quantity", "|Chair|16", "|Chair|24", "fewer(Chair) / wording(Chair)", 2},
		{"a smaller unit", "|Salt|5 kg", "|Salt|5 tonne", "fewer(Salt) / wording(Salt)", 2},
		{"the same quantity in another unit", "|Salt|5000 kg", "|Salt|5 tonne", "/", 2},
		{"a smaller box", "|Gloves, box of 100|300", "|Gloves, box of 200|300", "figures(Gloves, box of 200) / figures(Gloves, box of 100)", 1},
		{"figures as two countries write them", "|Cable 2.5 mm, 1,000 m|3", "|Cable 2,5 mm, 1000 m|3", "/", 1},
		{"missing goods", "|Fence|420", "|Fence|420; |Gate|2", "lacking(Gate) / wording()", 2},
		{"goods left blank", "|Fence|420; |Gate|2|", "|Fence|420; |Gate|2", "lacking() /", 2},
		{"a fee", "|Laptop|20", "|Laptop|20; |Environmental fee||5", "/ extra()", 2},
		{"a bare amount too large to be a fee", "|Cable|20", "|Cable|20; |Server||900", "lacking(Server) / wording()", 2},
		{"a credit", "|Truck|2; |Less trade-in||-30", "|Truck|2", "wording() /", 2},
		{"a bundle", "|Laptop with dock|20", "|Laptop|20; |Dock|20", "wording(Dock) wording(Laptop) / wording() wording(Laptop with dock)", 2},
		{"an option", "|Desk|10", "|Desk|10; |Desk in oak?|10", "/", 2},
	} {
		bids := []*catalog.Bid{{Lines: linesOf(c.first)}, {Lines: linesOf(c.second)}}
		items := catalog.New(&tender.Case{Method: tender.DefaultMethod()}, bids, false).Items
		var got []string
		for _, b := range bids {
			for _, d := range b.Differences {
				other := ""
				if d.Other != nil {
					other = d.Other.Description
				}
				got = append(got, fmt.Sprintf("%s(%s)", kinds[d.Kind], other))
			}
			got = append(got, "/")
		}
		if got := strings.Join(got[:len(got)-1], " "); got != c.want || len(items) != c.items {
			t.Errorf("%s:\n got %s in %d items\nwant %s in %d", c.name, got, len(items), c.want, c.items)
		}
	}
}
