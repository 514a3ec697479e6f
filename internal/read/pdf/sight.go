package pdf

import (
	"bytes"
	"image"
	"math"
	"slices"

	"github.com/bidproof/bidproof/internal/read/layout"
)

// There are many ways to hide text, so none is looked for. Dark text on a light ground with nothing over it is seen.
// Any other is drawn, and is seen where that changes the page.

const (
	// clearly is a difference in red, green or blue, out of 255, that needs no proof. faintest is the least that a person sees.
	clearly, faintest = 96, 20
	// mostProofs bounds the drawings of one page. Texts that overlap need one each.
	mostProofs = 8
)

// A proof is the page drawn without text, and drawn with some texts that do not overlap.
type proof struct {
	without, with *image.RGBA
	scale         float64
}

// prove gives a proof to each text that needs one.
func (p *page) prove() {
	paints, doubted := atlas{paper: p.paper}, atlas{paper: p.paper}
	for _, o := range p.paints {
		paints.add(o)
	}
	var proofs []*proof
	region := layout.Box{Left: p.paper.Right, Top: p.paper.Bottom}
	for _, text := range p.texts {
		// A font that is not in the file may have letters which PDFium's stand-in lacks.
		if area(text.box) == 0 && p.call("FPDFFont_GetIsEmbedded", p.call("FPDFTextObj_GetFont", text.ref)) == 1 {
			text.invisible = true
		}
		if text.invisible || obvious(text, &paints) {
			continue
		}
		taken := 0
		for other := range doubted.over(core(text.box, 0.1, 0.1)) {
			if taken = max(taken, slices.Index(proofs, other.proof)+1); taken >= mostProofs-1 {
				break
			}
		}
		if taken = min(taken, mostProofs-1); taken == len(proofs) {
			proofs = append(proofs, &proof{})
		}
		text.proof = proofs[taken]
		doubted.add(text)
		region = region.Union(text.box)
	}
	if len(proofs) == 0 {
		return
	}
	const pixelsPerPoint, mostPixels = 1.5, 8e6
	scale := min(pixelsPerPoint, math.Sqrt(mostPixels/area(p.paper)))
	p.show(func(*object) bool { return false })
	without := p.draw(scale, region)
	for _, proven := range proofs {
		p.show(func(o *object) bool { return o.proof == proven })
		*proven = proof{without, p.draw(scale, region), scale}
	}
	p.show(func(*object) bool { return true })
}

func obvious(text *object, paints *atlas) bool {
	if !text.plain || !contrasts(text.colour, [3]handle{255, 255, 255}) {
		return false
	}
	for paint := range paints.over(core(text.box, 0, 0.25)) {
		if paint.order > text.order || !paint.plain || !contrasts(text.colour, paint.colour) {
			return false
		}
	}
	return true
}

func contrasts(a, b [3]handle) bool {
	return max(apart(a[0], b[0]), apart(a[1], b[1]), apart(a[2], b[2])) >= clearly
}

func apart[T uint8 | handle](a, b T) T { return max(a, b) - min(a, b) }

// show leaves on the page only the texts that fit.
func (p *page) show(fits func(*object) bool) {
	for _, text := range p.texts {
		active := handle(0)
		if fits(text) {
			active = 1
		}
		p.call("FPDFPageObj_SetIsActive", text.ref, active)
	}
}

// pixels returns those that a box touches at a scale, in pixels to the point.
func pixels(b layout.Box, scale float64) image.Rectangle {
	return image.Rectangle{image.Pt(int(scale*b.Left), int(scale*b.Top)), image.Pt(int(scale*b.Right)+1, int(scale*b.Bottom)+1)}
}

// draw returns a region of the page.
func (p *page) draw(scale float64, region layout.Box) *image.RGBA { return p.render(scale, region, 0) }

func (p *page) render(scale float64, region layout.Box, flags handle) *image.RGBA {
	const white, redFirst = 0xffffffff, 0x10
	r := pixels(common(region, p.paper), scale)
	if r.Empty() {
		return &image.RGBA{}
	}
	width, height := handle(r.Dx()), handle(r.Dy())
	bitmap := p.call("FPDFBitmap_Create", width, height, 0)
	if bitmap == 0 {
		p.err = errMemory
	}
	defer p.call("FPDFBitmap_Destroy", bitmap)
	p.call("FPDFBitmap_FillRect", bitmap, 0, 0, width, height, white)
	p.call("FPDF_RenderPageBitmap", bitmap, p.ref, handle(-r.Min.X), handle(-r.Min.Y),
		handle(math.Round(scale*p.paper.Right)), handle(math.Round(scale*p.paper.Bottom)), 0, redFirst|flags)
	drawn := bytes.Clone(p.bytes(p.call("FPDFBitmap_GetBuffer", bitmap), 4*width*height))
	return &image.RGBA{Pix: drawn, Stride: 4 * r.Dx(), Rect: r}
}

// shows reports whether the texts change any pixel in a box.
func (f *proof) shows(b layout.Box) bool {
	r := pixels(b, f.scale).Intersect(f.with.Rect)
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for i := f.with.PixOffset(r.Min.X, y); i < f.with.PixOffset(r.Max.X, y); i++ {
			if i%4 != 3 && apart(f.with.Pix[i], f.without.Pix[i]) >= faintest {
				return true
			}
		}
	}
	return false
}
