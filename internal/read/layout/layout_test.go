package layout_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bidproof/bidproof/internal/read/layout"
)

// printed sets texts as pages, in a font whose letters are all as wide.
func printed(texts ...string) (pages []layout.Page) {
	for i, text := range texts {
		page := layout.Page{Number: i + 1}
		for row, line := range strings.Split(text, "\n") {
			for column, r := range []rune(line) {
				if x, y := 6*float64(column), 20*float64(row); r != ' ' {
					page.Glyphs = append(page.Glyphs, layout.Glyph{Box: layout.Box{Left: x, Top: y, Right: x + 6, Bottom: y + 11}, Rune: r})
				}
			}
		}
		pages = append(pages, page)
	}
	return pages
}

// lastCells gives the place, first cell and last cell of each row that ends in a figure.
func lastCells(pages []layout.Page) string {
	s, err := layout.Sheet(pages)
	if err != nil {
		return err.Error()
	}
	var rows []string
	for _, row := range s.Rows {
		if last := row.Cells[len(row.Cells)-1].Text; strings.HasPrefix(last, "$") {
			rows = append(rows, fmt.Sprint(row.At, ": ", row.Cells[0].Text, " ", last))
		}
	}
	return strings.Join(rows, ", ")
}

func TestColumnsOnLaterPagesRejoinTheirRowsOnlyWhereThatIsCertain(t *testing.T) {
	const (
		items   = "                    Ash\nDescription   Qty   Total\n"
		prices  = "Elm\nRate    Total\n"
		top     = items + "Kerb           10     $11\nPipe           20     $12\nSand           30     $13"
		foot    = items + "Sign           40     $14\nPost           50     $15"
		topElm  = prices + "  $1      $21\n  $2      $22\n  $3      $23"
		footElm = prices + "  $4      $24\n  $5      $25"
		refused = "export it one page wide"
	)
	for name, c := range map[string]struct {
		pages []string
		want  string
	}{
		"down, then across": {[]string{top, foot, topElm, footElm},
			"pages 1 and 3: Kerb $21, pages 1 and 3: Pipe $22, pages 1 and 3: Sand $23, pages 2 and 4: Sign $24, pages 2 and 4: Post $25"},
		"across, then down": {[]string{top, topElm, foot, footElm},
			"pages 1 and 2: Kerb $21, pages 1 and 2: Pipe $22, pages 1 and 2: Sand $23, pages 3 and 4: Sign $24, pages 3 and 4: Post $25"},
		"pages that fit in two ways":  {[]string{top, top, topElm, topElm}, refused},
		"a heading that is not known": {[]string{foot, "\nCrating\n    $4\n    $5"}, "pages 1 and 2: Sign $4, pages 1 and 2: Post $5"},
		"a marked figure":             {[]string{foot, "Elm\nTotal\n  $24*\n  $25"}, "pages 1 and 2: Sign $24*, pages 1 and 2: Post $25"},
		"a page between":              {[]string{foot, "Terms apply", "\nCrating\n    $4\n    $5"}, refused},
		"a figure beside no row":      {[]string{foot, topElm}, "page 2: $1 $21"},
		"headings at another height":  {[]string{top, "\n" + footElm}, "page 2: $4 $24"},
		"a lone total":                {[]string{top, prices + "  $6      $36"}, refused},
	} {
		if got := lastCells(printed(c.pages...)); !strings.Contains(got, c.want) {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestAMarkedOrMistypedFigureKeepsTheNameThatWrapsAroundIt(t *testing.T) {
	for _, figure := range []string{"$7,000.00*", "$7,000,00"} {
		pages := printed("Bidder          Total\nAsh         $8,000.00\nElm\n            " + figure + "\nLtd\nOak         $9,000.00")
		for i, g := range pages[0].Glyphs {
			// The two lines of the name close in on the figure.
			shift := map[float64]float64{40: 14, 80: -14}[g.Top]
			pages[0].Glyphs[i].Top, pages[0].Glyphs[i].Bottom = g.Top+shift, g.Bottom+shift
		}
		if got := lastCells(pages); !strings.Contains(got, "Elm\nLtd "+figure) {
			t.Error(got)
		}
	}
}

func TestAFewDrawnSpacesDoNotPartTheWordsOfASentence(t *testing.T) {
	const sentence = "Assembly on site is charged extra"
	page, x := layout.Page{Number: 1}, 0.0
	for i, r := range sentence {
		width := map[bool]float64{false: 6, true: 3}[r == ' ']
		if r != ' ' || i == len("Assembly") {
			page.Glyphs = append(page.Glyphs, layout.Glyph{Box: layout.Box{Left: x, Right: x + width, Bottom: 11}, Rune: r})
		}
		x += width
	}
	if s, err := layout.Sheet([]layout.Page{page}); err != nil || s.Rows[0].Cells[0].Text != sentence {
		t.Errorf("%+v, %v", s.Rows, err)
	}
}
