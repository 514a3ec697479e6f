package award

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/tender"
)

// A Question asks a person to settle one entry of an outcome's review, or several that are one matter.
type Question struct {
	// ID is the same in every run over the same file.
	ID        string   `json:"id"`
	Code      Code     `json:"code"`
	Suppliers []string `json:"suppliers"`
	Text      string   `json:"text"`
	Quotes    []Quote  `json:"quotes"`
	// MoreQuotes counts the passages that an answer covers besides. Comparison.Passages lists them all.
	MoreQuotes int `json:"more_quotes,omitempty"`
	// Answers lists the kinds of answer that settle it, such as as_read, add and exclude, and Options spells them out.
	Answers []string `json:"answers"`
	Options []Option `json:"options"`
	// Items are the ids that an item answer may name.
	Items []string `json:"items,omitempty"`
	// Most, if set, keeps a NUMBER between 0 and itself.
	Most *money.Decimal `json:"most,omitempty"`
}

// A Quote is a file's own words.
type Quote struct {
	Text string   `json:"text"`
	At   Citation `json:"at"`
}

// An Option is one way to answer a question.
type Option struct {
	// Answer is typed as it stands, but for a word in capitals, which stands for a value: add:AMOUNT.
	Answer string `json:"answer"`
	Means  string `json:"means"`
}

// An Answered is a question together with the answer that settled it.
type Answered struct {
	Question Question      `json:"question"`
	Answer   tender.Answer `json:"answer"`
}

// Question returns the question that has an id, or nil. It is open, or answered, or about the item of a line.
func (c *Comparison) Question(id string) *Question {
	for i := range c.Questions {
		if c.Questions[i].ID == id {
			return &c.Questions[i]
		}
	}
	for i := range c.Answered {
		if c.Answered[i].Question.ID == id {
			return &c.Answered[i].Question
		}
	}
	for i := range c.Suppliers {
		b := &c.Suppliers[i]
		for _, lines := range [][]Line{b.Lines, b.Unmatched} {
			if j := slices.IndexFunc(lines, func(l Line) bool { return l.Quoted != nil && l.Quoted.Question == id && id != "" }); j >= 0 {
				return c.whichItem(b, &lines[j])
			}
		}
	}
	return nil
}

// whichItem words a question that was not put, since no answer to it could change the winner or the match was sure.
func (c *Comparison) whichItem(b *Bid, l *Line) *Question {
	q := &Question{ID: l.Quoted.Question, Code: TermsMismatch, Suppliers: []string{b.ID}, Text: b.Name + ": which item is this line for?",
		Quotes: []Quote{{l.Quoted.Text, Cite(b.Source, l.At)}}, Answers: []string{AsRead, ForItem},
		Options: []Option{{AsRead, "It stays as it is"}, {ForItem + ":" + AnItem, "It is for that item, or for several, as in item:1,2"}}}
	if l.Item >= 0 {
		q.Options = append(q.Options, Option{ForItem + ":none", "It is for no item, and is not counted"})
	}
	for _, item := range c.Items {
		q.Items = append(q.Items, item.ID)
	}
	return q
}

// Digest returns a SHA-256 that no other list of texts shares.
func Digest(parts ...string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", parts))
	return hex.EncodeToString(sum[:])
}
