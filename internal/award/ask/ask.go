// Package ask turns a doubt into a question, and finds the answer that a person gave to it.
package ask

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// A Subject is the bid that a question is about.
type Subject struct {
	ID, Name string
	// Identity returns what the ids of its questions depend on.
	Identity func() string
}

// A Doubt is one thing about a bid that a person can settle.
type Doubt struct {
	Code award.Code
	// About tells it from the bid's other doubts of that code. It goes into the question's id, so it
	// holds names and values from the file or the case, and never our wording.
	About string
	// Shared, if set, takes the bid's place in the id, so that all the bids that raise the doubt get one question.
	Shared string
	// Question follows the doubt's message. A shared one stands alone.
	Question   string
	Quotes     []award.Quote
	MoreQuotes int
	// Options are the answers besides add and exclude, and items the ids that item:ITEM may name.
	Options []award.Option
	Items   []string
	// IsItem, if set, lets an answer name an item that Items has no room for.
	IsItem func(id string) bool
	Most   *money.Decimal
	// Adds offers add. Under a split award an amount can be added only where the doubt is about one part.
	Adds bool
	Part *int
	// Amend and amendCase put a set or item answer into the facts, which are then evaluated afresh.
	Amend     func(*offer.Offer, *award.Reply)
	AmendCase func(*tender.Case, *award.Reply)
}

// Ask returns the answer to a doubt. If there is none, it records the doubt in list, with a message, and returns nil.
// The caller widens its figure for nil, and otherwise leaves it as read: add, exclude and amendments are applied for it.
func (in *Inquiry) Ask(b Subject, list *Reasons, d Doubt, format string, args ...any) *award.Reply {
	message := fmt.Sprintf(format, args...)
	q := in.Question(b, d, message)
	if a := in.Answer(q, d, b.ID); a != nil {
		return a
	}
	list.Add(d.Code, "%s", message)
	list.of(d.Code).Pose(q)
	return nil
}

// Question words a doubt about a bid, and adds the answers that any such doubt takes.
func (in *Inquiry) Question(b Subject, d Doubt, message string) award.Question {
	text, options := d.Question, slices.Clip(d.Options)
	if d.Shared == "" && message != "" {
		text = b.Name + ": " + strings.TrimSuffix(message, ".") + ". " + d.Question
	}
	if d.Adds {
		if !in.Split || d.Part != nil {
			options = append(options, award.Option{Answer: award.AddToPrice + ":" + award.AnAmount, Means: "The price changes by that amount, " + in.Basis + "; a minus sign lowers it"})
		}
		options = append(options, award.Option{Answer: award.AddToPrice + ":" + award.APercent, Means: "The price changes by that percentage"})
	}
	switch {
	case d.AmendCase != nil:
	case d.Shared != "":
		options = append(options, award.Option{Answer: award.Exclude, Means: "Every bid that this applies to is set aside"})
	default:
		options = append(options, award.Option{Answer: award.Exclude, Means: "The bid is set aside"})
	}
	if d.Shared == "" {
		d.Shared = b.Identity()
	}
	d.Question, d.Options = text, options
	return d.Put(b.ID)
}

// Put makes a doubt's question as it stands.
func (d Doubt) Put(suppliers ...string) award.Question {
	q := award.Question{ID: ID(d.Shared, d.Code, d.About), Code: d.Code, Suppliers: suppliers, Text: d.Question,
		Quotes: append([]award.Quote{}, d.Quotes...), MoreQuotes: d.MoreQuotes, Options: d.Options, Items: d.Items, Most: d.Most}
	for _, o := range q.Options {
		if kind, _, _ := strings.Cut(o.Answer, ":"); !slices.Contains(q.Answers, kind) {
			q.Answers = append(q.Answers, kind)
		}
	}
	return q
}

// ID returns that of the question about a doubt, by its bid's identity or what it shares.
func ID(whose string, code award.Code, about string) string {
	return award.Digest(whose, string(code), about)[:idDigits]
}

// idDigits is long enough that a supplier cannot cheaply make a second file whose question has the first one's id.
const idDigits = 12

// AsRead makes the option that changes nothing.
func AsRead(means string) award.Option { return award.Option{Answer: award.AsRead, Means: means} }

// SetTo makes an option that gives a value.
func SetTo(word, means string) award.Option {
	return award.Option{Answer: award.SetValue + ":" + word, Means: means}
}

// MostQuotes is how many passages one question quotes.
const MostQuotes = 12
