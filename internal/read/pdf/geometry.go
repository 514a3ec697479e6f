package pdf

import (
	"iter"

	"github.com/bidproof/bidproof/internal/read/layout"
)

// A matrix is a PDF's: it takes (x, y) to (ax + cy + e, bx + dy + f).
type matrix struct{ a, b, c, d, e, f float64 }

// outMatrix returns the matrix that a call left in out.
func (e *instance) outMatrix() matrix {
	return matrix{e.float(0), e.float(1), e.float(2), e.float(3), e.float(4), e.float(5)}
}

// then returns the matrix that does m and then n.
func (m matrix) then(n matrix) matrix {
	return matrix{
		m.a*n.a + m.b*n.c, m.a*n.b + m.b*n.d, m.c*n.a + m.d*n.c, m.c*n.b + m.d*n.d,
		m.e*n.a + m.f*n.c + n.e, m.e*n.b + m.f*n.d + n.f,
	}
}

// box returns the bounds, once moved, of the rectangle with two opposite corners.
func (m matrix) box(x0, y0, x1, y1 float64) layout.Box {
	extent := func(byX, byY, shift float64) (least, most float64) {
		return min(byX*x0, byX*x1) + min(byY*y0, byY*y1) + shift, max(byX*x0, byX*x1) + max(byY*y0, byY*y1) + shift
	}
	left, right := extent(m.a, m.c, m.e)
	top, bottom := extent(m.b, m.d, m.f)
	return layout.Box{Left: left, Top: top, Right: right, Bottom: bottom}
}

func area(b layout.Box) float64 { return max(b.Right-b.Left, 0) * max(b.Bottom-b.Top, 0) }

func common(a, b layout.Box) layout.Box {
	return layout.Box{Left: max(a.Left, b.Left), Top: max(a.Top, b.Top), Right: min(a.Right, b.Right), Bottom: min(a.Bottom, b.Bottom)}
}

// core returns a box less a share of its width at each side, and of its height at the top and the bottom.
func core(b layout.Box, ofWidth, ofHeight float64) layout.Box {
	x, y := ofWidth*(b.Right-b.Left), ofHeight*(b.Bottom-b.Top)
	return layout.Box{Left: b.Left + x, Top: b.Top + y, Right: b.Right - x, Bottom: b.Bottom - y}
}

// centred reports whether the middle of b lies within another box.
func centred(b, within layout.Box) bool {
	x, y := (b.Left+b.Right)/2, (b.Top+b.Bottom)/2
	return within.Left <= x && x <= within.Right && within.Top <= y && y <= within.Bottom
}

// An atlas finds the objects that overlap a box, by the bands of the page that they cross.
type atlas struct {
	paper layout.Box
	bands [64][]*object
}

func (a *atlas) span(b layout.Box) (first, end int) {
	if b = common(b, a.paper); !(area(b) > 0) {
		return 0, 0
	}
	height := a.paper.Bottom / float64(len(a.bands)-1)
	return int(b.Top / height), int(b.Bottom/height) + 1
}

func (a *atlas) add(o *object) {
	for i, end := a.span(o.box); i < end; i++ {
		a.bands[i] = append(a.bands[i], o)
	}
}

// over may yield an object more than once.
func (a *atlas) over(b layout.Box) iter.Seq[*object] {
	return func(yield func(*object) bool) {
		for i, end := a.span(b); i < end; i++ {
			for _, o := range a.bands[i] {
				if o.box.Left < b.Right && b.Left < o.box.Right && o.box.Top < b.Bottom && b.Top < o.box.Bottom && !yield(o) {
					return
				}
			}
		}
	}
}
