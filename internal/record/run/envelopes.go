package run

import (
	"fmt"
	"slices"

	"github.com/bidproof/bidproof/internal/award"
)

// An Opening names the run whose prices this one opens, and pins it by the SHA-256 of its attestation.
type Opening struct {
	Run         ID     `json:"run_id"`
	Attestation string `json:"attestation"`
	// Marks is MarksIn that run's facts. The same sheets give others only to a reader that lies, or that has been upgraded.
	Marks string `json:"marks"`
}

// MarksIn returns a digest of the marks that were read from score sheets.
func MarksIn(facts *award.Facts) string {
	var all []string
	for _, file := range facts.Readings {
		for i := 0; file.ScoreSheet != nil && i < len(file.ScoreSheet.Scores); i++ {
			if s := file.ScoreSheet.Scores[i]; s.Mark != nil {
				all = append(all, award.Digest(s.Supplier, s.Criterion, s.Evaluator, s.Mark.Trim().String()))
			}
		}
	}
	return award.Digest(slices.Sorted(slices.Values(all))...)
}

// Seal returns the digest of a price file that stays unread, or "".
func (a *Admission) Seal(name string) string {
	if i := slices.IndexFunc(a.Sealed, func(in Input) bool { return in.Name == name }); i >= 0 {
		return a.Sealed[i].SHA256
	}
	return ""
}

func (a *Admission) seals() *award.Seals {
	if !a.Case.Method.TwoEnvelopes() {
		return nil
	}
	s := &award.Seals{Files: map[string]string{}, OpenedBefore: string(a.OpenedBefore)}
	if a.Opening != nil {
		s.Opens = string(a.Opening.Run)
	}
	for _, in := range a.Sealed {
		s.Files[in.Name] = in.SHA256
	}
	return s
}

// Follows fails unless a has each file of the run that it opens, unchanged, and no other but readings.
func (a *Admission) Follows(first *Admission) error {
	was, now := slices.Concat(first.Inputs, first.Sealed), slices.Concat(a.Inputs, a.Sealed)
	now = slices.DeleteFunc(now, func(in Input) bool { return in.Reading })
	if len(now) != len(was) {
		return fmt.Errorf("it has %d files, and run %s has %d", len(now), first.Batch, len(was))
	}
	for i, in := range now {
		// The case may have been given under another name.
		if !slices.ContainsFunc(was, func(then Input) bool { return then.SHA256 == in.SHA256 && (then.Name == in.Name || i == 0) }) {
			return fmt.Errorf("%s is not the file that run %s signed", in.Name, first.Batch)
		}
	}
	return nil
}
