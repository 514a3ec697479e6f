package extract

import (
	"errors"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/read/grid"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// seeDate takes note of a value that is labelled as the date of a contract's bids. It bears only on totals, never on an award.
func (c *contract) seeDate(value string) {
	const most = 20
	if value != "" && len(c.dates) < most && !slices.Contains(c.dates, value) {
		c.dates = append(c.dates, value)
	}
}

// seeDateAtTop finds the date of a file's only contract under its label, in the first rows of a sheet.
func (f *file) seeDateAtTop(g grid.Grid) {
	const rows = 10
	if len(f.contracts) != 1 || len(f.contracts[0].dates) > 0 {
		return
	}
	for _, s := range g {
		for i := 1; i < min(len(s.Rows), rows); i++ {
			for _, c := range s.Rows[i].Cells {
				if over := cellOver(&s.Rows[i-1], c); over >= 0 && f.DatesBids(s.Rows[i-1].Cells[over].Text) {
					f.contracts[0].seeDate(c.Text)
				}
			}
		}
	}
}

// bidDate returns the latest of a contract's dates, or nothing if one could be either of two days.
func (f *file) bidDate(c *contract) (latest offer.When) {
	for _, value := range c.dates {
		when, err := f.style.Date(value)
		if either, ok := errors.AsType[*notation.AmbiguousError](err); ok {
			// The file's name may give the day in the order that leaves no doubt.
			named := slices.DeleteFunc(either.Readings, func(day string) bool { return !strings.Contains(fold(f.File), fold(day)) })
			if len(named) != 1 {
				return ""
			}
			when = offer.When(named[0])
		}
		latest = max(latest, when.Date())
	}
	return latest
}
