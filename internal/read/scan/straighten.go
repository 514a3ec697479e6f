package scan

import (
	"image"
	"math"
	"slices"

	"github.com/bidproof/bidproof/internal/read/layout"
)

// dark is the grey under which a pixel is ink, once the paper is white.
const dark = 190

// straighten returns a copy of a picture that is turned anticlockwise by quarter turns, with its lines level.
func straighten(picture *image.Gray, turns int) (*image.Gray, layout.Frame) {
	width, height := float64(picture.Rect.Dx()), float64(picture.Rect.Dy())
	if turns%2 == 1 {
		width, height = height, width
	}
	picture = warp(picture, 1, float64(turns)*math.Pi/2, width, height)
	frame := layout.Frame{Turns: turns % 4, Width: width / PixelsPerPoint, Height: height / PixelsPerPoint, Skew: skew(picture)}
	if grown := math.Abs(math.Sin(frame.Skew)); grown != 0 {
		picture = warp(picture, 1, frame.Skew, width+grown*height, height+grown*width)
	}
	return picture, frame
}

// resize brings a picture's letters to the size of ordinary print at 300 dpi. Files seldom state their scale truly.
func resize(p *image.Gray) *image.Gray {
	const smallest, usual, largest, mostEnlarged = 20, 28, 40, 4 // pixels
	width, height, scale := float64(p.Rect.Dx()), float64(p.Rect.Dy()), 1.0
	if size := letterSize(whitened(p)); size > 0 && size < smallest || size > largest {
		scale = min(usual/float64(size), mostEnlarged)
	}
	if scale = min(scale, math.Sqrt(MostPixels/(width*height))); scale == 1 {
		return p
	}
	return warp(p, scale, 0, scale*width, scale*height)
}

// letterSize returns the median length of the blots of ink that could be letters, or 0 if they are few.
// Each counts by its length, so that specks count for little.
func letterSize(p *image.Gray) int {
	const speck, longest, fewest = 4, 200, 20
	var lengths []int
	seen, sum := make([]bool, len(p.Pix)), 0
	var open []image.Point
	visit := func(x, y int) {
		if i := y*p.Stride + x; image.Pt(x, y).In(p.Rect) && p.Pix[i] < dark && !seen[i] {
			seen[i], open = true, append(open, image.Pt(x, y))
		}
	}
	for i, grey := range p.Pix {
		if grey >= dark || seen[i] {
			continue
		}
		var blot image.Rectangle
		for visit(i%p.Stride, i/p.Stride); len(open) > 0; {
			at := open[0]
			open, blot = open[1:], blot.Union(image.Rect(at.X, at.Y, at.X+1, at.Y+1))
			visit(at.X-1, at.Y)
			visit(at.X+1, at.Y)
			visit(at.X, at.Y-1)
			visit(at.X, at.Y+1)
		}
		// Letters that touch make a blot that is long one way only.
		if length := min(max(blot.Dx(), blot.Dy()), 3*min(blot.Dx(), blot.Dy())/2); speck < length && length < longest {
			lengths, sum = append(lengths, length), sum+length
		}
	}
	slices.Sort(lengths)
	for _, length := range lengths {
		if sum -= 2 * length; sum <= 0 && len(lengths) >= fewest {
			return length
		}
	}
	return 0
}

// warp scales a picture and turns it anticlockwise about its middle. It counts in whole numbers, so that all processors agree.
func warp(from *image.Gray, scale, angle, width, height float64) *image.Gray {
	const one = 1 << 16
	to := image.NewGray(image.Rect(0, 0, max(1, int(width)), max(1, int(height))))
	cos, sin := int(math.Round(one*math.Cos(angle)/scale)), int(math.Round(one*math.Sin(angle)/scale))
	w, h := from.Rect.Dx(), from.Rect.Dy()
	at := func(x, y int) int {
		if uint(x) >= uint(w) || uint(y) >= uint(h) {
			if x < -1 || x > w || y < -1 || y > h {
				return 255
			}
			x, y = max(0, min(x, w-1)), max(0, min(y, h-1)) // An edge stays as dim as its paper.
		}
		return int(from.Pix[y*from.Stride+x])
	}
	for row := range to.Rect.Dy() {
		dx, dy := 1-to.Rect.Dx(), 2*row+1-to.Rect.Dy()
		u, v := (cos*dx-sin*dy+(w-1)*one)/2, (sin*dx+cos*dy+(h-1)*one)/2
		for i := row * to.Stride; i < (row+1)*to.Stride; i, u, v = i+1, u+cos, v+sin {
			x, y, right, down := u>>16, v>>16, u>>8&255, v>>8&255
			if right|down == 0 {
				to.Pix[i] = uint8(at(x, y))
				continue
			}
			upper, lower := at(x, y)*(256-right)+at(x+1, y)*right, at(x, y+1)*(256-right)+at(x+1, y+1)*right
			to.Pix[i] = uint8((upper*(256-down) + lower*down) >> 16)
		}
	}
	return to
}

// whitened returns a copy whose paper is white however it was lit, as is any light shading.
func whitened(picture *image.Gray) *image.Gray {
	const block, dimmest = 256, 96
	p := &image.Gray{Pix: slices.Clone(picture.Pix), Stride: picture.Stride, Rect: picture.Rect}
	for top := 0; top < p.Rect.Dy(); top += block {
		for left := 0; left < p.Rect.Dx(); left += block {
			var rows [][]uint8
			paper := uint8(dimmest)
			for y := top; y < min(top+block, p.Rect.Dy()); y++ {
				row := p.Pix[y*p.Stride:][left:min(left+block, p.Rect.Dx())]
				rows, paper = append(rows, row), max(paper, slices.Max(row))
			}
			var levels [256]uint8
			for v := range levels {
				levels[v] = uint8(min(255, v*255*4/(3*int(paper))))
			}
			for _, row := range rows {
				for x, v := range row {
					row[x] = levels[v]
				}
			}
		}
	}
	return p
}

// skew returns the angle, clockwise and of at most 5 degrees, at which the ink falls most sharply into lines.
func skew(p *image.Gray) (angle float64) {
	const steps, step, every = 100, math.Pi / 180 / 20, 4
	// Only the lower edges of the ink count, so that a dark area does not outweigh the text.
	var edges []image.Point
	for y := range p.Rect.Dy() - 1 {
		for x := 0; x < p.Rect.Dx(); x += every {
			if i := y*p.Stride + x; p.Pix[i] < dark && p.Pix[i+p.Stride] >= dark {
				edges = append(edges, image.Pt(x, y))
			}
		}
	}
	margin, sharpest := p.Rect.Dx()/10+1, 0
	lines := make([]int, p.Rect.Dy()+2*margin)
	for n := range 2*steps + 1 {
		trial := float64((n+1)/2*(1-n%2*2)) * step // 0, -1, 1, -2, 2, ...
		slope, sharpness := int(math.Round(math.Tan(trial)*(1<<16))), 0
		clear(lines)
		for _, e := range edges {
			lines[(margin+e.Y-e.X*slope>>16)/2]++
		}
		for _, count := range lines {
			sharpness += count * count
		}
		if sharpness > sharpest+sharpest/200 {
			angle, sharpest = trial, sharpness
		}
	}
	return angle
}
