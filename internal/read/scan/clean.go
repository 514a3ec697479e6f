package scan

import (
	"image"

	"github.com/bidproof/bidproof/internal/read/layout"
)

// Lengths in pixels. No letter of ordinary text has a stroke as long as a rule.
const (
	shortestRule, thickestRule = 100, 12
	// tallestLetter bounds a gap in a dark band that a light letter makes.
	tallestLetter = 80
	// fringe is how far a rule blurs.
	fringe = 2
)

// clean takes out the rules, which Tesseract would read as brackets, and returns them.
// It leaves what stands on a dark band as dark text on white.
func clean(p *image.Gray) (rules []layout.Box) {
	level := raster{p.Pix, p.Rect.Dx(), p.Rect.Dy(), 1, p.Stride}
	strokes := level.strokes()
	level.bridge(strokes)
	for _, r := range level.erase(strokes, true) {
		rules = append(rules, inPoints(r))
	}
	upright := raster{p.Pix, p.Rect.Dy(), p.Rect.Dx(), p.Stride, 1}
	for _, r := range upright.erase(upright.strokes(), false) {
		rules = append(rules, inPoints(image.Rect(r.Min.Y, r.Min.X, r.Max.Y, r.Max.X)))
	}
	return rules
}

func inPoints(r image.Rectangle) layout.Box {
	points := func(pixels int) float64 { return float64(pixels) / PixelsPerPoint }
	return layout.Box{Left: points(r.Min.X), Top: points(r.Min.Y), Right: points(r.Max.X), Bottom: points(r.Max.Y)}
}

// A raster is a picture, or its mirror image about the diagonal, so that what is written for level rules finds upright ones too.
type raster struct {
	pix                   []uint8
	width, height, dx, dy int
}

func (v raster) at(x, y int) *uint8 { return &v.pix[x*v.dx+y*v.dy] }

func (v raster) inked(x, y int) bool { return y >= 0 && y < v.height && *v.at(x, y) < dark }

// A stretch is part of one column.
type stretch struct{ top, bottom int }

// strokes returns, for each column, the stretches in which long level runs of ink cross it.
func (v raster) strokes() [][]stretch {
	columns := make([][]stretch, v.width)
	for y := range v.height {
		for from, x := 0, 0; x <= v.width; x++ {
			if x < v.width && *v.at(x, y) < dark {
				continue
			}
			for i := from; x-from >= shortestRule && i < x; i++ {
				if n := len(columns[i]) - 1; n >= 0 && columns[i][n].bottom == y {
					columns[i][n].bottom++
				} else {
					columns[i] = append(columns[i], stretch{y, y + 1})
				}
			}
			from = x + 1
		}
	}
	return columns
}

// bridge joins the stretches between which it is mostly dark: they are the edges of a band that holds light text.
func (v raster) bridge(columns [][]stretch) {
	mostlyDark := func(x int, upper, lower stretch) bool {
		const every = 3
		balance, weight := 0, 2
		if max(upper.bottom-upper.top, lower.bottom-lower.top) > thickestRule { // It is no rule, so less will do.
			weight = 4
		}
		for y := upper.bottom; y < lower.top; y += every {
			for i := max(0, x-shortestRule); i < min(v.width, x+shortestRule); i += every {
				if balance--; v.inked(i, y) {
					balance += weight
				}
			}
		}
		return balance > 0
	}
	for x, column := range columns {
		joined := column[:0]
		for _, s := range column {
			if n := len(joined) - 1; n >= 0 && s.top-joined[n].bottom <= tallestLetter && mostlyDark(x, joined[n], s) {
				joined[n].bottom = s.bottom
			} else {
				joined = append(joined, s)
			}
		}
		columns[x] = joined
	}
}

// erase whitens the thin stretches, and returns the middles of the rules that they make. With bands, it lifts the thick ones.
func (v raster) erase(columns [][]stretch, bands bool) (rules []image.Rectangle) {
	open := map[int]int{} // the last rule that was seen at each height
	for x, column := range columns {
		for _, s := range column {
			if s.bottom-s.top > thickestRule {
				if bands {
					v.lift(x, s)
				}
				continue
			}
			v.rub(x, s)
			middle, rule := (s.top+s.bottom)/2, len(rules)
			for y := middle - fringe; y <= middle+fringe; y++ {
				if i, ok := open[y]; ok && rules[i].Max.X >= x-thickestRule {
					rule = i
				}
			}
			if rule == len(rules) {
				rules = append(rules, image.Rect(x, middle, x, middle))
			}
			open[middle], rules[rule].Max.X = rule, x+1
		}
	}
	return rules
}

// rub whitens a rule in one column, unless a letter crosses it there.
func (v raster) rub(x int, s stretch) {
	if v.inked(x, s.top-fringe) && v.inked(x, s.bottom+fringe-1) {
		return
	}
	for y := max(0, s.top-fringe); y < min(v.height, s.bottom+fringe); y++ {
		if s.top-1 <= y && y <= s.bottom || !v.inked(x, y) {
			*v.at(x, y) = 255
		}
	}
}

// lift whitens a band in one column, and darkens whatever is lighter or darker than its ground.
func (v raster) lift(x int, s stretch) {
	const edge, grain = 3, 24
	ground := (int(*v.at(x, s.top+edge)) + int(*v.at(x, s.bottom-1-edge))) / 2
	for y := max(0, s.top-1); y < min(v.height, s.bottom+1); y++ {
		grey, contrast := int(*v.at(x, y)), 0
		switch {
		case y < s.top+edge || y >= s.bottom-edge:
		case grey > ground+grain:
			contrast = 255 * (grey - ground - grain) / (255 - ground - grain)
		case grey < ground-grain:
			contrast = 255 * (ground - grain - grey) / max(ground-grain, dark/2)
		}
		*v.at(x, y) = uint8(255 - contrast)
	}
}
