package tender

import "time"

// An Answer is what a person said to one question. The question's id depends on the digest of the file that
// it is about, so the answer lapses when that file changes.
type Answer struct {
	Question string `json:"question"`
	// Answer is as the person typed it: as_read, add:900, add:12%, set:24, item:2 or exclude.
	Answer string    `json:"answer"`
	By     string    `json:"by"`
	Reason string    `json:"reason,omitempty"`
	Given  time.Time `json:"given"`
	// Meant is a digest of what the answer's value stood for when it was given: an amount's currency, tax basis and quantities,
	// a mark's scale, or the items that it names. The answer lapses when that changes.
	Meant string `json:"meant,omitempty"`
	// SetsAside holds a digest for each bid that the answer excludes, so that none comes back unasked if its question goes.
	SetsAside []string `json:"sets_aside,omitempty"`
}
