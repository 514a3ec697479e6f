package ask

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/phrase"
)

// A Reason is all that one code has to say about one bid.
type Reason struct {
	Code     award.Code
	Examples []string
	Count    int
	// Questions settle a doubt. Any beyond mostQuestions are put once these are answered.
	Questions []award.Question
}

const mostQuestions = 10

// Pose adds a question that settles the doubt, unless it is there already.
func (r *Reason) Pose(q award.Question) {
	if len(r.Questions) < mostQuestions && !slices.ContainsFunc(r.Questions, func(other award.Question) bool { return other.ID == q.ID }) {
		r.Questions = append(r.Questions, q)
	}
}

// Reasons holds one reason for each code, so that a thousand bad lines make one finding.
type Reasons []Reason

// Add records one instance of a code. Only the first few are spelt out.
func (rs *Reasons) Add(code award.Code, format string, args ...any) {
	r := rs.of(code)
	if len(r.Examples) < phrase.MostExamples {
		text := fmt.Sprintf(format, args...)
		if slices.Contains(r.Examples, text) {
			return
		}
		r.Examples = append(r.Examples, text)
	}
	r.Count++
}

// Include adds all the instances and questions of the others.
func (rs *Reasons) Include(others ...Reasons) {
	for _, other := range others {
		for _, o := range other {
			for _, text := range o.Examples {
				rs.Add(o.Code, "%s", text)
			}
			r := rs.of(o.Code)
			r.Count += o.Count - len(o.Examples)
			for _, q := range o.Questions {
				r.Pose(q)
			}
		}
	}
}

func (rs *Reasons) of(code award.Code) *Reason {
	i := slices.IndexFunc(*rs, func(r Reason) bool { return r.Code == code })
	if i < 0 {
		i, *rs = len(*rs), append(*rs, Reason{Code: code})
	}
	return &(*rs)[i]
}

// Has reports whether there is any instance of a code.
func (rs Reasons) Has(code award.Code) bool {
	return slices.ContainsFunc(rs, func(r Reason) bool { return r.Code == code })
}

// Text joins the instances, with a full stop.
func (r Reason) Text() string {
	text := strings.Join(r.Examples, "; ")
	if more := r.Count - len(r.Examples); more > 0 {
		text += fmt.Sprintf("; and %d more", more)
	}
	return strings.TrimSuffix(text, ".") + "."
}

// Sentence is text with a capital. Every reason starts with a word of ours, in ASCII.
func (r Reason) Sentence() string {
	text := r.Text()
	return strings.ToUpper(text[:1]) + text[1:]
}

// About reports the reason under a bid's name.
func (r Reason) About(b Subject) award.Finding {
	return award.Finding{Code: r.Code, Suppliers: []string{b.ID}, Message: b.Name + ": " + r.Text()}
}
