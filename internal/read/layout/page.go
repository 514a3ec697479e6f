package layout

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bidproof/bidproof/internal/read/grid"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
	"github.com/bidproof/bidproof/internal/tender/view"
)

// A Box is a rectangle on an upright page, measured from the top left.
type Box struct{ Left, Top, Right, Bottom float64 }

// A Glyph is one character. Its box spans its advance and its font's height.
type Glyph struct {
	Box
	Rune rune
}

// A Page holds glyphs in the order in which they are drawn, and its ruled lines.
type Page struct {
	// Number counts from 1.
	Number int
	Glyphs []Glyph
	Rules  []Box
	// Asides are what the page holds outside its glyphs.
	Asides []grid.Aside
	// Recognised is set where a machine read the glyphs from a picture.
	Recognised bool
	Frame
}

// A Frame is how a page's boxes lie on its picture.
type Frame struct {
	// File counts the PDFs and scans that one file holds, from 1.
	File int
	// Turns is the quarter turns, anticlockwise, that set the page upright. Width and Height are then its size.
	Turns         int
	Width, Height float64
	// Skew is the angle by which a scan was then levelled about its middle, on paper that grew to hold it.
	Skew float64
}

// Paper describes the page for drawing it.
func (p *Page) Paper() view.Paper {
	points := func(length float64) int { return int(max(1, min(math.Round(length), math.MaxUint16))) }
	return view.Paper{File: p.File, Page: p.Number, Turns: p.Turns, Width: points(p.Width), Height: points(p.Height)}
}

// show returns where a box is on the page's picture. One that is off the page has no size.
func (p *Page) show(b Box) view.Box {
	sin, cos := math.Sincos(p.Skew)
	grown := math.Abs(sin)
	dx, dy := (b.Left+b.Right-p.Width-grown*p.Height)/2, (b.Top+b.Bottom-p.Height-grown*p.Width)/2
	x, y := cos*dx-sin*dy+p.Width/2, sin*dx+cos*dy+p.Height/2
	if !(0 < x && x < p.Width && 0 < y && y < p.Height) {
		return view.Box{}
	}
	width, height := b.Right-b.Left, b.Bottom-b.Top+grown*(b.Right-b.Left)
	share := func(length, whole float64) int { return int(max(0, min(1, length/whole)) * view.Whole) }
	return view.Box{Page: p.Number, Left: share(x-width/2, p.Width), Top: share(y-height/2, p.Height), Width: share(width, p.Width), Height: share(height, p.Height)}
}

// Union returns the least box that holds both.
func (b Box) Union(c Box) Box {
	return Box{min(b.Left, c.Left), min(b.Top, c.Top), max(b.Right, c.Right), max(b.Bottom, c.Bottom)}
}

// At returns the page's place.
func (p *Page) At() offer.Place { return offer.Place("page " + strconv.Itoa(p.Number)) }

// A span is a stretch across the page.
type span struct{ left, right float64 }

// overlap is negative for spans that are apart: it is then the gap between them.
func (s span) overlap(t span) float64 { return min(s.right, t.right) - max(s.left, t.left) }

func (s span) union(t span) span { return span{min(s.left, t.left), max(s.right, t.right)} }

// A phrase is a run of words that no wide gap or rule divides.
type phrase struct {
	span
	text    string
	y, size float64
	// drawn is its position in the page's drawing order, in which a cell's lines follow one another.
	drawn          int
	number, struck bool
	// spilledTo is the page on which it was printed, where that is later than its row's.
	spilledTo int
	// ink is where it is printed, and on the page.
	ink Box
	on  *Page
}

// A line is the phrases that stand level, from left to right.
type line struct {
	phrases []phrase
	at      offer.Place
	y, size float64
	page    *Page
	// number is set for a line of plain text.
	number int
}

func (l *line) hasNumber() bool {
	return slices.ContainsFunc(l.phrases, func(p phrase) bool { return p.number })
}

// distance is how far apart two lines are, in heights of a line.
func (l *line) distance(m *line) float64 {
	if l.page != m.page {
		return math.Inf(1)
	}
	return math.Abs(l.y-m.y) / min(l.size, m.size)
}

// Distances, in heights of a line.
const (
	// touching glyphs belong to one word.
	touching = 0.13
	// digitGap is the widest space within a number.
	digitGap = 0.26
	// spaceGap is the widest plain space of a proportional font.
	spaceGap = 0.35
	// wordGap is the widest space within a phrase, and sentenceGap within justified prose.
	wordGap, sentenceGap = 0.62, 1.0
	// leading is the most that one line of a cell or paragraph stands below another.
	leading = 1.45
)

// phrases cuts a page's glyphs at each gap that is no plain space.
func (p *Page) phrases() []phrase {
	upright := slices.DeleteFunc(slices.Clone(p.Rules), func(r Box) bool { return r.Right-r.Left > r.Bottom-r.Top })
	drawsSpaces := p.drawsSpaces() // if so, a gap without one is the edge of a cell
	var all []phrase
	var text []rune
	var now phrase
	spaced, pen := false, 0.0
	flush := func() {
		if now.text = notation.Clean(string(text)); now.text != "" {
			now.drawn, now.struck = len(all), p.strikes(now)
			all = append(all, now)
		}
		text = text[:0]
	}
	for _, g := range p.Glyphs {
		y, size := (g.Top+g.Bottom)/2, max(g.Bottom-g.Top, 0.01)
		if g.Rune == ' ' {
			spaced, pen = true, max(pen, min(g.Right, now.right+wordGap*size))
			continue
		}
		gap := (g.Left - now.right) / size
		// The space that groups digits is often left undrawn.
		if len(text) > 0 && gap > touching && gap < digitGap && unicode.IsDigit(g.Rune) && unicode.IsDigit(text[len(text)-1]) {
			spaced, pen = true, g.Left
		}
		switch {
		case len(text) == 0:
		case math.Abs(y-now.y) > 0.4*max(size, now.size), gap > wordGap, gap < -1, drawsSpaces && (g.Left-pen)/size > 1.5*touching,
			gap > touching && slices.ContainsFunc(upright, func(r Box) bool { return r.Top < y && y < r.Bottom && now.right < r.Right && r.Left < g.Left }):
			flush()
		case size < 0.8*now.size && y < now.y && '0' <= g.Rune && g.Rune <= '9':
			g.Rune = []rune("⁰¹²³⁴⁵⁶⁷⁸⁹")[g.Rune-'0'] // a footnote's mark is no further digit
		case spaced || gap > touching && !drawsSpaces:
			text = append(text, ' ')
		}
		if len(text) == 0 {
			now = phrase{span: span{g.Left, g.Right}, y: y, size: size, ink: g.Box, on: p}
		}
		text, now.right, now.ink = append(text, g.Rune), max(now.right, g.Right), now.ink.Union(g.Box)
		spaced, pen = false, now.right
	}
	flush()
	return all
}

// drawsSpaces reports whether most spaces between words are glyphs. Some typesetters draw none, and of a page
// that a browser printed letter by letter PDFium keeps only a few.
func (p *Page) drawsSpaces() bool {
	drawn, bare := 0, 0
	for i := 1; i < len(p.Glyphs); i++ {
		last, g := p.Glyphs[i-1], p.Glyphs[i]
		switch gap := (g.Left - last.Right) / max(g.Bottom-g.Top, 0.01); {
		case g.Rune == ' ':
			drawn++
		case unicode.IsLetter(last.Rune) && unicode.IsLetter(g.Rune) && gap > 1.5*touching && gap < spaceGap:
			bare++
		}
	}
	return drawn > bare
}

// filledIn reports whether anything is written on a form's run of underscores.
func filledIn(all []phrase) bool {
	return slices.ContainsFunc(all, func(blank phrase) bool {
		return strings.Contains(blank.text, "___") && slices.ContainsFunc(all, func(f phrase) bool {
			return f.drawn != blank.drawn && f.overlap(blank.span) > 0 && math.Abs(f.y-blank.y) < blank.size/2
		})
	})
}

// strikes reports whether a rule runs through the middle of a phrase.
func (p *Page) strikes(f phrase) bool {
	x := (f.left + f.right) / 2
	return slices.ContainsFunc(p.Rules, func(r Box) bool {
		return r.Left < x && x < r.Right && r.Top > f.y-0.15*f.size && r.Bottom < f.y+0.2*f.size && r.Right-r.Left > f.size/2
	})
}

// lines returns a page's lines from the top, without the page's number.
func (p *Page) lines() []*line {
	all := p.phrases()
	if filledIn(all) {
		bare := Page{Number: p.Number, Frame: p.Frame, Rules: p.Rules, Glyphs: slices.DeleteFunc(slices.Clone(p.Glyphs), func(g Glyph) bool { return g.Rune == '_' })}
		all = bare.phrases()
	}
	lines := p.level(all)
	for _, l := range lines {
		l.tidy()
	}
	if n := len(lines); n > 1 && len(lines[n-1].phrases) == 1 && lines[n-1].distance(lines[n-2]) > 2*leading &&
		lines[n-1].phrases[0].text == strconv.Itoa(p.Number) {
		return lines[:n-1]
	}
	return lines
}

// level sorts phrases into lines.
func (p *Page) level(all []phrase) []*line {
	slices.SortStableFunc(all, func(a, b phrase) int { return cmp.Compare(a.y, b.y) })
	var lines []*line
	for _, f := range all {
		if n := len(lines); n == 0 || f.y-lines[n-1].y > 0.35*min(f.size, lines[n-1].size) {
			lines = append(lines, &line{at: p.At(), y: f.y, size: f.size, page: p})
		}
		l := lines[len(lines)-1]
		l.phrases = append(l.phrases, f)
	}
	for _, l := range lines {
		slices.SortStableFunc(l.phrases, byLeft)
	}
	return lines
}

func byLeft(a, b phrase) int { return cmp.Compare(a.left, b.left) }

// tidy marks the numbers, and gives each the sign that an accounting format sets apart from it.
func (l *line) tidy() {
	var kept []phrase
	for _, f := range l.phrases {
		f.number = isFigure(f.text)
		if n := len(kept) - 1; n >= 0 {
			switch last := &kept[n]; {
			case last.text == f.text && f.left-last.left < touching*f.size: // drawn twice, for bold
				continue
			case isSign(last.text) && (f.number || f.text == "-"):
				f.text, kept = last.text+f.text, kept[:n]
				f.number = true
			case isSign(f.text) && f.text != "$" && last.number && f.left-last.right < sentenceGap*f.size && notation.IsNumber(last.text+f.text):
				last.text, last.right = last.text+" "+f.text, f.right
				continue
			}
		}
		kept = append(kept, f)
	}
	l.phrases = kept
}

// isFigure is true of a number, also one with a footnote's mark, and of a mistyped amount. Taken for words, they would lose their row.
func isFigure(text string) bool {
	sign, size := utf8.DecodeRuneInString(text)
	digits := strings.TrimRight(text[size:], "*^†‡")
	mistyped := unicode.Is(unicode.Sc, sign) && digits != "" && !strings.Contains(digits, " ") &&
		unicode.IsDigit(rune(digits[0])) && unicode.IsDigit(rune(digits[len(digits)-1]))
	return mistyped || notation.IsNumber(strings.TrimRight(text, "*^†‡"))
}

func isSign(text string) bool {
	return slices.Contains([]string{"$", "€", "£", "¥", "₹"}, strings.TrimLeft(text, "-("))
}
