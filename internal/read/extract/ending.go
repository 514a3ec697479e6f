package extract

import (
	"slices"

	"github.com/bidproof/bidproof/internal/read/cell"
	"github.com/bidproof/bidproof/internal/read/grid"
	"github.com/bidproof/bidproof/internal/read/plaintext"
	"github.com/bidproof/bidproof/internal/tender/offer"
	"github.com/bidproof/bidproof/internal/tender/reading"
)

// doubtEnding asks about a bid whose last sum is carried to a page that is not there.
func (b *bid) doubtEnding() {
	if n := len(b.figures) - 1; n >= 0 && b.figures[n].Name == reading.Carried && b.figures[n].after == len(b.lines) {
		b.unread.add(offer.Passage{Text: b.figures[n].text + " (nothing follows it)", At: b.figures[n].at, Kind: offer.Unproven})
	}
}

// missingPages returns the number of a printed file's last page, if that says that more follow.
func (f *file) missingPages(g grid.Grid) []offer.Passage {
	for _, s := range g {
		for i := len(s.Rows) - 1; i >= 0 && s.Positioned && s.Rows[i].At == s.Rows[len(s.Rows)-1].At; i-- {
			row := &s.Rows[i]
			if j := slices.IndexFunc(row.Cells, func(c grid.Cell) bool {
				return plaintext.HasDigit(c.Text) && !cell.IsFigure(c) && f.mean(reading.AsPassage, c.Text).Unfinished
			}); j >= 0 {
				return []offer.Passage{{Text: row.Cells[j].Text + " (the file ends with this page)", At: s.RowPlace(row), Kind: offer.Unproven}}
			}
		}
	}
	return nil
}
