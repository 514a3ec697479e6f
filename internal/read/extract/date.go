package extract

import (
	"errors"
	"slices"
	"strings"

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
