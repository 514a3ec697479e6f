package pdf

import (
	"fmt"
	"slices"

	"github.com/bidproof/bidproof/internal/read/grid"
	"github.com/bidproof/bidproof/internal/read/layout"
	"github.com/bidproof/bidproof/internal/tender/notation"
)

// A page is one page while it is being read. Its boxes are measured from its top left corner, before any turn.
type page struct {
	*file
	index, ref handle
	// space takes the PDF's own coordinates to the page's, and paper is the page's box in those.
	space matrix
	paper layout.Box
	// rotation is the quarter turns, clockwise, by which a viewer turns it.
	rotation handle

	annotations []annotation
	drawing
	glyphs []glyph
	// tiny is the size of text under which it is hidden.
	tiny float64
	// scanned is set where its text must be recognised.
	scanned bool
	result  *layout.Page
}

// run opens the page for some steps.
func (p *page) run(steps ...func() error) error {
	defer func() { p.call("FPDF_ClosePage", p.ref) }()
	for _, step := range append([]func() error{p.load}, steps...) {
		if err := step(); p.err != nil {
			return errDamaged
		} else if err != nil {
			return err
		}
	}
	return nil
}

func overLimit(limit int, unit string) error {
	return fmt.Errorf("it is over the limit of %d %s; remove the page if it holds no prices, or export it again", limit, unit)
}

func (p *page) load() error {
	if p.ref = p.call("FPDF_LoadPage", p.doc, p.index); p.ref == 0 {
		return errDamaged
	}
	if rotation := p.count("FPDFPage_GetRotation", p.ref); rotation != 0 {
		p.rotation = rotation
		p.call("FPDFPage_SetRotation", p.ref, 0)
	}
	p.call("FPDF_GetPageBoundingBox", p.ref, p.out)
	p.space = matrix{a: 1, d: -1, e: -p.float(0), f: p.float(1)}
	if p.paper = p.space.box(p.float(0), p.float(1), p.float(2), p.float(3)); !(area(p.paper) > 0) {
		return errDamaged
	}
	return nil
}

// finish sorts what was found into glyphs, rules and asides.
func (p *page) finish() error {
	p.result.Number = int(p.index) + 1
	p.setAside(true, func(g glyph) bool { return g.hidden })
	if p.scanned = p.needsRecognition(); p.scanned {
		p.keepComments()
		return nil
	}
	turns := p.mainTurns()
	upright := p.turn(p.paper, turns)
	p.result.Frame = layout.Frame{Turns: turns, Width: upright.Right, Height: upright.Bottom}
	for _, a := range p.annotations {
		if err := p.apply(a, turns); err != nil {
			return err
		}
	}
	p.setAside(false, func(g glyph) bool { return g.turns == slanted })
	const logoShapes = 150
	if p.pictured > 0 && !grid.IsLogo(p.pictured, 1) || p.shapes > logoShapes {
		p.result.Asides = append(p.result.Asides, grid.Picture(p.result.At()))
	}

	// Text that is not set as most of it is goes far below the rest.
	const apart = 1e5
	slices.SortStableFunc(p.glyphs, func(a, b glyph) int { return a.turns - b.turns })
	p.result.Glyphs = make([]layout.Glyph, len(p.glyphs))
	for i, g := range p.glyphs {
		box, shift := p.turn(g.Box, g.turns), float64((g.turns-turns+4)%4)*apart
		box.Top, box.Bottom = box.Top+shift, box.Bottom+shift
		p.result.Glyphs[i] = layout.Glyph{Box: box, Rune: g.Rune}
	}
	for _, rule := range p.rules {
		p.result.Rules = append(p.result.Rules, p.turn(rule, turns))
	}
	return nil
}

// mainTurns returns the quarter turns at which most of the text is set.
func (p *page) mainTurns() int {
	var counts [slanted + 1]int
	for _, g := range p.glyphs {
		counts[g.turns]++
	}
	return slices.Index(counts[:], slices.Max(counts[:slanted]))
}

// setAside takes the glyphs that fit out of the page's, and makes an aside of each line of them.
func (p *page) setAside(hidden bool, fits func(glyph) bool) {
	for _, line := range p.take(fits) {
		p.addAside(line, hidden)
	}
}

func (p *page) take(fits func(glyph) bool) (lines []string) {
	var line []rune
	flush := func() {
		if len(line) > 0 {
			lines, line = append(lines, string(line)), line[:0]
		}
	}
	p.glyphs = slices.DeleteFunc(p.glyphs, func(g glyph) bool {
		taken := fits(g)
		// PDFium takes each letter of slanted text for a line, if it is placed by itself.
		if !taken || g.after == '\n' && g.turns != slanted {
			flush()
		}
		if taken {
			if g.after == ' ' {
				line = append(line, ' ')
			}
			line = append(line, g.Rune)
		}
		return taken
	})
	flush()
	return lines
}

func (p *page) addAside(text string, hidden bool) {
	if text = notation.Clean(text); text != "" {
		p.result.Asides = append(p.result.Asides, grid.Aside{Text: text, At: p.result.At(), Hidden: hidden})
	}
}

// addUnread says what could not be read.
func (p *page) addUnread(text string) {
	if text != "" {
		p.result.Asides = append(p.result.Asides, grid.Aside{Text: text, At: p.result.At(), Unread: true})
	}
}

// turn returns a box as it lies once the page is turned so that text set at n quarter turns is upright.
// A turn of -n takes it back.
func (p *page) turn(b layout.Box, n int) layout.Box {
	width, height := p.paper.Right, p.paper.Bottom
	if n < 0 && n%2 != 0 {
		width, height = height, width
	}
	for range (n + 4) % 4 {
		b = layout.Box{Left: b.Top, Right: b.Bottom, Top: width - b.Right, Bottom: width - b.Left}
		width, height = height, width
	}
	return b
}
