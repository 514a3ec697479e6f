package award

import (
	"github.com/bidproof/bidproof/internal/award/phrase"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// A Passage is a part of a file that the readers left over, and what became of it.
type Passage struct {
	// Supplier is an id. It is empty for a passage that is about no one bid.
	Supplier string            `json:"supplier,omitempty"`
	Text     string            `json:"text"`
	At       Citation          `json:"at"`
	Kind     offer.PassageKind `json:"kind,omitempty"`
	Fate     Fate              `json:"fate"`
	// Question is the id of the one that asks about it, or whose answer covers it.
	Question string `json:"question,omitempty"`
}

// A Fate says whether a passage was asked about, and why not.
type Fate string

// The fates.
const (
	FateAsked    Fate = "asked"
	FateAnswered Fate = "answered"
	// FateCommon is for a passage that every bid has.
	FateCommon Fate = "common"
	// FatePassed is for one that a person passed before, for this supplier.
	FatePassed Fate = "passed"
	// FateListed is for prose under method.unread: list.
	FateListed Fate = "listed"
	// FateBehind is for one in a bid that does not lead, and has no figure that could close the gap.
	FateBehind Fate = "behind"
)

// Passed is a passage that a person took as read in a supplier's file. It is a digest, since
// later runs pin it, and their readers have no business with another purchase's words.
type Passed string

// Pass returns the digest of a passage, by its supplier's name and its text.
func Pass(supplier, text string) Passed {
	return Passed(Digest(notation.FoldName(supplier), phrase.SameWords(text))[:32])
}

// Passed returns the prose and hidden passages that this comparison's answers took as read, for Facts.Passed of later runs.
func (c *Comparison) Passed() (all []Passed) {
	confirmed := map[string]bool{}
	for _, a := range c.Answered {
		confirmed[a.Question.ID] = a.AsRead()
	}
	for _, p := range c.Passages {
		if b := c.Bid(p.Supplier); b != nil && p.Fate == FateAnswered && confirmed[p.Question] && PassageCodes[p.Kind] == UnreadContent {
			all = append(all, Pass(b.Name, p.Text))
		}
	}
	return all
}

// PassageCodes holds the code under which each kind of passage is asked about.
var PassageCodes = map[offer.PassageKind]Code{offer.Prose: UnreadContent, offer.Hidden: UnreadContent, offer.Standing: UnclearStanding, offer.Unproven: UnprovenReading}
