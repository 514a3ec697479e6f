package debrief

import (
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/report/memo"
	"github.com/bidproof/bidproof/internal/report/prose"
)

// A section holds the lots of which a letter says the same, so that sixty items do not take sixty headings.
type section struct {
	text []prose.Block
	lots []string
	// results are those of each lot, under the same labels.
	results [][][2]string
}

// sections covers each lot that the supplier bid for and did not win.
func (d *draft) sections() (all []*section) {
	byText := map[string]*section{}
	for _, e := range d.entries[d.to.ID] {
		if e.winner == e.bid {
			continue
		}
		text := []prose.Block{paragraph(d.outcome(e))}
		var results [][2]string
		if !Withdrawn(d.to) {
			text, results = append(text, d.reasons(e)...), d.results(e)
		}
		key := prose.Markdown(text)
		for _, result := range results {
			key += "\n" + result[0]
		}
		if byText[key] == nil {
			byText[key] = &section{text: text}
			all = append(all, byText[key])
		}
		s := byText[key]
		s.lots, s.results = append(s.lots, e.lot.ID), append(s.results, results)
	}
	return all
}

// lotNames returns "lot A" or "lots A, B".
func lotNames(c *award.Comparison, ids []string) string {
	if len(ids) == 1 {
		return memo.LotName(c, ids[0])
	}
	names := make([]string, len(ids))
	for i, id := range ids {
		names[i] = prose.Clip(id, memo.MaxName)
	}
	return memo.LotNoun(c) + "s " + strings.Join(names, ", ")
}

// blocks gives each lot a row. Where the results are many, those that are the same for every lot are given once.
func (s *section) blocks(c *award.Comparison) (blocks []prose.Block) {
	if c.Split() && len(s.lots) > 0 {
		blocks = append(blocks, heading(2, memo.Capital(lotNames(c, s.lots))))
	}
	blocks = append(blocks, s.text...)
	same, byLot := [][]prose.Line{row("Your bid", "Result")}, [][]prose.Line{row(memo.Capital(memo.LotNoun(c)))}
	for _, id := range s.lots {
		byLot = append(byLot, row(id))
	}
	const mostColumns = 3
	fits := len(s.lots) > 1 && len(s.results[0]) <= mostColumns
	for i, first := range s.results[0] {
		if !fits && !slices.ContainsFunc(s.results, func(other [][2]string) bool { return other[i] != first }) {
			same = append(same, row(first[0], first[1]))
			continue
		}
		byLot[0] = append(byLot[0], row(first[0])...)
		for lot, results := range s.results {
			byLot[lot+1] = append(byLot[lot+1], row(results[i][1])...)
		}
	}
	if len(byLot[0]) > 1 {
		blocks = append(blocks, prose.Block{Kind: prose.Table, Rows: byLot})
	}
	if len(same) > 1 && len(byLot[0]) > 1 {
		blocks = append(blocks, paragraph("For each of these:"))
	}
	if len(same) > 1 {
		blocks = append(blocks, prose.Block{Kind: prose.Table, Rows: same})
	}
	return blocks
}
