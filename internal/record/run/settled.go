package run

import (
	"time"

	"github.com/bidproof/bidproof/internal/award"
)

// A Settled run is one whose award stands: all that letters, orders and notices are made from.
type Settled struct {
	Summary    *Summary
	Facts      *award.Facts
	Comparison *award.Comparison
	// Awards maps each awarded lot, or WholeAward, to its supplier.
	Awards map[string]string
	// Decision is the last one. It is nil where the award is only recommended.
	Decision *Decision
	// Earlier are the decisions that it overrode.
	Earlier []Decision
}

// Date returns when the award was decided, or else recommended.
func (s *Settled) Date() time.Time {
	if s.Decision != nil {
		return s.Decision.At
	}
	return s.Summary.Finished
}

// Lots returns a comparison's lots, or the whole as its only lot.
func Lots(c *award.Comparison) []award.Lot {
	if c.Split() {
		return c.Lots
	}
	return []award.Lot{{ID: WholeAward, Outcome: c.Outcome}}
}
