// Package layout recovers rows and cells from text that has only positions: the pages of a PDF, or plain text set out
// with spaces. It knows no words, and finds no tables.
//
// page.go and text.go make lines of phrases, spill.go rejoins columns that were printed apart, and sheet.go makes the rows.
package layout

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/bidproof/bidproof/internal/read/grid"
	"github.com/bidproof/bidproof/internal/tender/view"
)

// The limits of one file.
const (
	MaxLines = 200_000
	// MaxPhrases is the most separate pieces of text on one line.
	MaxPhrases = 200
)

const useOriginal = "use the spreadsheet or document that this was made from, or enter the figures in the case"

var errLines = fmt.Errorf("it is over the limit of %d lines; keep only the part that holds the bids", MaxLines)

// Sheet returns the text of pages as one sheet, with a row for each line. Its error begins with the place.
func Sheet(pages []Page) (*grid.Sheet, error) {
	printed := make([][]*line, len(pages))
	s := &grid.Sheet{Positioned: true}
	for i := range pages {
		printed[i] = gatherCentred(gatherCells(pages[i].lines()))
		s.Asides, s.Papers = append(s.Asides, pages[i].Asides...), append(s.Papers, pages[i].Paper())
		s.Recognised = s.Recognised || pages[i].Recognised
	}
	whole, err := rejoin(printed)
	if err != nil {
		return nil, err
	}
	const perPoint = 2
	return s, fill(s, slices.Concat(whole...), perPoint)
}

// fill makes a row of each line. A gap in the rows' numbers stands for a wide space or a new page.
func fill(s *grid.Sheet, lines []*line, scale float64) error {
	if len(lines) > MaxLines {
		return errLines
	}
	narrow := func(x float64) uint16 { return uint16(max(0, min(math.Round(x*scale), math.MaxUint16))) }
	left := 0.0
	for _, l := range lines {
		left = min(left, l.phrases[0].left)
	}
	number := 0
	for i, l := range lines {
		if len(l.phrases) > MaxPhrases {
			return fmt.Errorf("%s: a line is over the limit of %d columns; %s", l.at, MaxPhrases, useOriginal)
		}
		if number++; i > 0 && l.distance(lines[i-1]) > leading {
			number++
		}
		row := grid.Row{Number: cmp.Or(l.number, number), At: l.at}
		var boxes []view.Box
		for _, p := range l.phrases {
			if p.on != nil {
				boxes = append(boxes, p.on.show(p.ink))
			}
			from := narrow(p.left - left)
			row.Cells = append(row.Cells, grid.Cell{Text: p.text, Column: from, Across: max(narrow(p.right-left), from+1) - from - 1, Struck: p.struck})
		}
		s.Rows, s.Boxes = append(s.Rows, row), append(s.Boxes, boxes)
	}
	return nil
}

// gatherCells moves the further lines of a cell to the line that holds their row's figures. A cell's lines are drawn one
// after another, so a run of them belongs to a row if that row is drawn around it, or stands between its lines.
func gatherCells(lines []*line) []*line {
	var order []spot
	for _, l := range lines {
		for i := range l.phrases {
			order = append(order, spot{l, i})
		}
	}
	slices.SortFunc(order, func(a, b spot) int { return at(a).drawn - at(b).drawn })
	stacked := func(a, b spot) bool {
		p, q := at(a), at(b)
		return !p.number && !q.number && q.y > p.y+p.size/2 && q.y-p.y < leading*p.size && p.overlap(q.span) > 0 && !a.page.parts(*p, *q)
	}
	for from, to := 0, 1; from < len(order); from, to = to, to+1 {
		for to < len(order) && stacked(order[to-1], order[to]) {
			to++
		}
		if to-from < 2 {
			continue
		}
		home := homeOf(lines, order, from, to)
		if home == nil {
			continue
		}
		whole := *at(order[from])
		for _, s := range order[from+1 : to] {
			whole.text, whole.span, whole.struck = whole.text+"\n"+at(s).text, whole.union(at(s).span), whole.struck || at(s).struck
			whole.ink = whole.ink.Union(at(s).ink)
		}
		for _, s := range order[from:to] {
			at(s).text = ""
		}
		whole.y = home.y
		home.phrases = append(home.phrases, whole)
	}
	return slices.DeleteFunc(lines, func(l *line) bool {
		l.phrases = slices.DeleteFunc(l.phrases, func(p phrase) bool { return p.text == "" })
		slices.SortStableFunc(l.phrases, byLeft)
		return len(l.phrases) == 0
	})
}

// homeOf returns the line of figures that a run of stacked phrases belongs to, or nil.
func homeOf(lines []*line, order []spot, from, to int) *line {
	var homes []*line
	top, foot := at(order[from]), at(order[to-1])
	for _, l := range lines {
		if l.y > top.y-top.size/2 && l.y < foot.y+foot.size/2 && l.hasNumber() {
			homes = append(homes, l)
		}
	}
	if len(homes) != 1 {
		return nil
	}
	home, level := homes[0], slices.ContainsFunc(order[from:to], func(s spot) bool { return s.line == homes[0] })
	before, after := from > 0 && order[from-1].line == home, to < len(order) && order[to].line == home
	if level && (order[from].line != home && !before && !home.page.frames(*top, *foot) || order[to-1].line != home && !after) || !before && !after {
		return nil
	}
	return home
}

// A spot is one phrase of a line.
type spot struct {
	*line
	index int
}

func at(s spot) *phrase { return &s.phrases[s.index] }

// gatherCentred joins the two lines of a cell to the figures that stand halfway between them.
func gatherCentred(lines []*line) []*line {
	const halfway = 0.8
	for i := 1; i+1 < len(lines); i++ {
		over, home, under := lines[i-1], lines[i], lines[i+1]
		if len(over.phrases) == 0 || !home.hasNumber() || over.hasNumber() || under.hasNumber() || home.distance(over) > halfway || home.distance(under) > halfway {
			continue
		}
		over.phrases = slices.DeleteFunc(over.phrases, func(p phrase) bool {
			overlaps := func(q phrase) bool { return p.overlap(q.span) > 0 }
			j := slices.IndexFunc(under.phrases, overlaps)
			if j < 0 || slices.ContainsFunc(home.phrases, overlaps) {
				return false
			}
			p.text, p.span, p.ink = p.text+"\n"+under.phrases[j].text, p.union(under.phrases[j].span), p.ink.Union(under.phrases[j].ink)
			home.phrases, under.phrases = append(home.phrases, p), slices.Delete(under.phrases, j, j+1)
			return true
		})
		slices.SortStableFunc(home.phrases, byLeft)
	}
	return slices.DeleteFunc(lines, func(l *line) bool { return len(l.phrases) == 0 })
}

// parts reports whether a rule runs between two phrases, of which a is the upper.
func (p *Page) parts(a, b phrase) bool {
	x := (max(a.left, b.left) + min(a.right, b.right)) / 2
	return slices.ContainsFunc(p.Rules, func(r Box) bool { return r.Left < x && x < r.Right && a.y < r.Top && r.Bottom < b.y })
}

// frames reports whether rules run just over one phrase and just under another.
func (p *Page) frames(top, foot phrase) bool {
	over, under := top, foot
	over.y, under.y = top.y-leading*top.size, foot.y+leading*foot.size
	return p.parts(over, top) && p.parts(foot, under)
}
