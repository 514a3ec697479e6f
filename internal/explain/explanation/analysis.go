package explanation

import (
	"fmt"
	"strings"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/report/memo"
	"github.com/bidproof/bidproof/internal/report/prose"
)

// Analysis returns what is published of the turn. It fills in the very blocks that the gates read, so that
// what is shown is what was checked, and fails if they do not pass. Each figure links to its memo.Anchor.
func Analysis(c *award.Comparison, e Record) (memo.Analysis, error) {
	if e.Accepted == nil {
		return memo.Analysis{Model: e.Model}, nil
	}
	g := newSheet(c).inspect(*e.Accepted)
	if len(g.rejections) > 0 {
		return memo.Analysis{}, fmt.Errorf("the model's explanation does not pass the gates: %s", g.rejections[0])
	}
	blocks, top := g.script.blocks, 6
	for _, block := range blocks {
		if block.Kind == prose.Heading {
			top = min(top, block.Level)
		}
	}
	for i := range blocks {
		block := &blocks[i]
		if block.Line = g.filled(block.Line); block.Kind == prose.Heading {
			block.Level = min(block.Level-top+3, 6)
		}
		for _, row := range block.Rows {
			for j := range row {
				row[j] = g.filled(row[j])
			}
		}
	}
	return memo.Analysis{Model: e.Model, Blocks: blocks}, nil
}

func (g *gate) filled(line prose.Line) (out prose.Line) {
	for _, span := range line {
		var text strings.Builder
		flush := func() {
			out = append(out, prose.Span{Text: text.String(), Strong: span.Strong, Emphasis: span.Emphasis})
			text.Reset()
		}
		for _, r := range span.Text {
			i, ok := g.script.token(r)
			if !ok {
				text.WriteRune(r)
				continue
			}
			flush()
			ref := g.script.references[i]
			value := prose.Span{Text: ref.value, Strong: span.Strong, Emphasis: span.Emphasis}
			if before := strings.TrimRight(out.String(), " "); ref.class == aLot && (before == "" || strings.HasSuffix(before, ".")) {
				value.Text = memo.Capital(value.Text)
			}
			if ref.class == aFigure {
				value.Anchor, value.Title = g.origin(ref)
			}
			out = append(out, value)
		}
		flush()
	}
	return out
}

func (g *gate) origin(r *reference) (anchor, title string) {
	lot, title := "", "The case"
	if r.supplier != "" {
		title = memo.Name(g.c.Bid(r.supplier))
	}
	if r.lot != nil {
		lot, title = r.lot.ID, title+", "+memo.LotName(g.c, r.lot.ID)
	}
	if r.from != "" {
		title += ": " + prose.Clip(string(r.from), memo.MaxDescription)
	}
	return memo.Anchor(r.supplier, lot), title
}
