package ask

import (
	"slices"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/phrase"
)

// A QuestionList holds each question once, in the order in which they were first put.
type QuestionList struct {
	all   []award.Question
	index map[string]int
}

// Add returns the question's position. One that is there already gains the suppliers, and their quotes.
func (l *QuestionList) Add(q award.Question) int {
	i, known := l.index[q.ID]
	if !known {
		if l.index == nil {
			l.index = map[string]int{}
		}
		q.Suppliers, q.Quotes = slices.Clip(q.Suppliers), slices.Clip(q.Quotes)
		l.index[q.ID], l.all = len(l.all), append(l.all, q)
		return len(l.all) - 1
	}
	first, before := &l.all[i], len(l.all[i].Suppliers)
	for _, id := range q.Suppliers {
		if !slices.Contains(first.Suppliers, id) {
			first.Suppliers = append(first.Suppliers, id)
		}
	}
	for _, quote := range q.Quotes {
		if len(first.Suppliers) > before && len(first.Quotes) < phrase.MostExamples && !slices.Contains(first.Quotes, quote) {
			first.Quotes = append(first.Quotes, quote)
		}
	}
	return i
}

// InOrderOf returns the questions in the order of the findings that they settle.
func (l *QuestionList) InOrderOf(review []award.Finding) []award.Question {
	ordered, seen := []award.Question{}, map[string]bool{}
	for _, f := range review {
		for _, id := range f.Questions {
			if !seen[id] {
				seen[id], ordered = true, append(ordered, l.all[l.index[id]])
			}
		}
	}
	return ordered
}
