package explanation

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/explain/statement"
	"github.com/bidproof/bidproof/internal/record/evidence"
	"github.com/bidproof/bidproof/internal/report/memo"
	"github.com/bidproof/bidproof/internal/report/prose"
)

// Analysis returns what is published of the turn, and fails if its answer does not pass the gates.
// It takes from the answer only which statements come, and in what order.
func Analysis(c *award.Comparison, e evidence.Turn) (memo.Analysis, error) {
	a := memo.Analysis{Model: e.Model}
	if e.Accepted == nil {
		return a, nil
	}
	s := newSheet(c)
	if err := Breach(s.gate(*e.Accepted)); err != nil {
		return memo.Analysis{}, err
	}
	for _, heading := range statement.Headings {
		var items []prose.Block
		for _, id := range e.Accepted.Statements {
			if said := s.Find(id); said.Heading == heading {
				items = append(items, prose.Block{Kind: prose.Item, Level: 1, Line: linked(strings.TrimSpace(said.Text+" "+said.Detail), said.Bids)})
			}
		}
		if items != nil {
			a.Blocks = append(append(a.Blocks, prose.Block{Kind: prose.Heading, Level: 3, Line: prose.Plain(string(heading))}), items...)
		}
	}
	if bids := s.named(*e.Accepted); bids != nil {
		a.Blocks = append(a.Blocks, prose.Block{Line: prose.Plain(sources(bids))})
	}
	return a, nil
}

// linked makes the first mention of each bid a link to its working.
func linked(text string, bids []*award.Bid) prose.Line {
	line := prose.Plain(text)
	// "Acme East" must be taken before "Acme".
	for _, b := range slices.SortedStableFunc(slices.Values(bids), func(a, b *award.Bid) int { return len(memo.Name(b)) - len(memo.Name(a)) }) {
		mention := regexp.MustCompile(`(?:^| )(` + regexp.QuoteMeta(memo.Name(b)) + `)(?:$|[ ,.;:])`)
		for i, span := range line {
			if at := mention.FindStringSubmatchIndex(span.Text); at != nil && span.Anchor == "" {
				link := prose.Span{Text: span.Text[at[2]:at[3]], Anchor: memo.Anchor(b.ID, ""), Title: prose.Clip(b.Source, memo.MaxSource)}
				line = slices.Replace(line, i, i+1, prose.Span{Text: span.Text[:at[2]]}, link, prose.Span{Text: span.Text[at[3]:]})
				break
			}
		}
	}
	return line
}

// sources names each file once, with the bids that it holds.
func sources(bids []*award.Bid) string {
	var files []string
	names := map[string][]string{}
	for _, b := range bids {
		if names[b.Source] == nil {
			files = append(files, b.Source)
		}
		names[b.Source] = append(names[b.Source], memo.Name(b))
	}
	if len(files) == 1 {
		return "Source: " + prose.Clip(files[0], memo.MaxSource) + "."
	}
	for i, file := range files {
		files[i] = prose.Clip(file, memo.MaxSource) + " (" + strings.Join(names[file], "; ") + ")"
	}
	return "Sources: " + strings.Join(files, ", ") + "."
}
