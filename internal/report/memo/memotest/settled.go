package memotest

import (
	"time"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/record/run"
)

// Day is when a Settled run was made.
var Day = time.Date(2026, time.March, 25, 9, 0, 0, 0, time.UTC)

// Settled returns a run that goes as recommended, or by the last of some overriding decisions, whose reason is INTERNAL.
func Settled(facts award.Facts, c *award.Comparison, decisions ...map[string]string) *run.Settled {
	s := &run.Settled{Summary: &run.Summary{Finished: Day}, Facts: &facts, Comparison: c, Awards: map[string]string{}}
	s.Summary.RunID, s.Summary.Purchase = "abcdefabcdefabcdefab", "fedcbafedcbafedcbafe"
	for _, lot := range run.Lots(c) {
		if lot.Winner != nil {
			s.Awards[lot.ID] = *lot.Winner
		}
	}
	for i, awards := range decisions {
		if s.Decision != nil {
			s.Earlier = append(s.Earlier, *s.Decision)
		}
		s.Awards, s.Decision = awards, &run.Decision{Number: i + 1, Kind: run.Overrides, Awards: awards, Reason: "INTERNAL", At: Day}
	}
	return s
}
