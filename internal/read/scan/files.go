package scan

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	_ "image/jpeg" // for image.Decode
	"math"
	"slices"

	"golang.org/x/image/draw"
	_ "golang.org/x/image/tiff" // likewise

	"github.com/bidproof/bidproof/internal/read/layout"
	"github.com/bidproof/bidproof/internal/tender/view"
)

// MaxMegapixels bounds each picture in a PNG, JPEG or TIFF file.
const MaxMegapixels = 64

var errDamaged = errors.New("the picture is damaged, or of a kind that is not read; save it as a PDF or PNG file, or ask for another copy")

// Pages reads a PNG, JPEG or TIFF file. Its error names the page and the remedy.
func (r *Reader) Pages(data []byte) (pages []layout.Page, _ error) {
	data = bytes.Clone(data)
	heads, err := r.heads(data)
	if err != nil {
		return nil, err
	}
	for i, head := range heads {
		if pages = append(pages, layout.Page{Number: i + 1}); r.Skips(i + 1) {
			continue
		}
		copy(data, head)
		picture, err := decode(data)
		if err != nil {
			return nil, fmt.Errorf("page %d: %w", i+1, err)
		}
		r.Fill(&pages[i], Grey(picture), 0)
	}
	return pages, nil
}

// Draw returns one page of a PNG, JPEG or TIFF file.
func Draw(data []byte, page int) (image.Image, error) {
	heads, err := new(Reader).heads(data)
	if err != nil || page < 1 || page > len(heads) {
		return nil, errDamaged
	}
	return decode(slices.Concat(heads[page-1], data[len(heads[page-1]):]))
}

// Picture sets a page upright on white paper, and makes it small enough to show.
func Picture(page image.Image, turns int) *view.Picture {
	from := page.Bounds()
	scale := min(1, math.Sqrt(view.MaxPixels/float64(from.Dx()*from.Dy())))
	paper := image.NewRGBA(image.Rect(0, 0, max(1, int(scale*float64(from.Dx()))), max(1, int(scale*float64(from.Dy())))))
	draw.Draw(paper, paper.Rect, image.White, image.Point{}, draw.Src)
	if scale < 1 {
		draw.BiLinear.Scale(paper, paper.Rect, page, from, draw.Over, nil)
	} else {
		draw.Draw(paper, paper.Rect, page, from.Min, draw.Over)
	}
	// The picture is walked from the corner that comes to its top left, by a step across and a step down.
	width, height, corner, across, down := paper.Rect.Dx(), paper.Rect.Dy(), 0, 4, paper.Stride
	for range turns % 4 {
		width, height, corner, across, down = height, width, corner+(width-1)*across, down, -across
	}
	p := &view.Picture{Width: width, Height: height, Pixels: make([]byte, 0, 3*width*height)}
	for y := range height {
		for x := range width {
			p.Pixels = append(p.Pixels, paper.Pix[corner+y*down+x*across:][:3]...)
		}
	}
	return p
}

// heads returns, for each page, the bytes with which the file would begin if that page were its first.
// Only a TIFF file has more than one, and its decoder reads only the first.
func (r *Reader) heads(data []byte) (heads [][]byte, _ error) {
	order, isTIFF := map[string]binary.ByteOrder{"II*\x00": binary.LittleEndian, "MM\x00*": binary.BigEndian}[string(data[:min(len(data), 4)])]
	if !isTIFF {
		return [][]byte{nil}, r.Count()
	}
	const entry = 12 // bytes
	for link := int64(4); link+4 <= int64(len(data)); {
		directory := int64(order.Uint32(data[link:]))
		if directory == 0 && len(heads) > 0 {
			return heads, nil
		}
		if directory+2 > int64(len(data)) {
			break
		}
		if err := r.Count(); err != nil {
			return nil, err
		}
		heads = append(heads, append(bytes.Clone(data[:4]), data[link:link+4]...))
		link = directory + 2 + entry*int64(order.Uint16(data[directory:]))
	}
	return nil, errDamaged
}

func decode(data []byte) (image.Image, error) {
	config, _, err := image.DecodeConfig(bytes.NewReader(data))
	pixels := float64(config.Width) * float64(config.Height)
	if err != nil || pixels == 0 {
		return nil, errDamaged
	}
	if pixels > MaxMegapixels*1e6 {
		return nil, fmt.Errorf("it is over the limit of %d million pixels; scan it at 300 dpi", MaxMegapixels)
	}
	picture, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, errDamaged
	}
	return picture, nil
}

// Grey returns a picture as it looks on white paper, without its colours.
func Grey(picture image.Image) *image.Gray {
	b := picture.Bounds()
	grey, row := image.NewGray(image.Rect(0, 0, b.Dx(), b.Dy())), image.NewRGBA(image.Rect(0, 0, b.Dx(), 1))
	for y := range b.Dy() {
		draw.Draw(row, row.Rect, picture, b.Min.Add(image.Pt(0, y)), draw.Src)
		for x := range b.Dx() {
			c := row.Pix[4*x:][:4]
			grey.Pix[y*grey.Stride+x] = uint8((77*int(c[0])+150*int(c[1])+29*int(c[2]))>>8) + 255 - c[3]
		}
	}
	return grey
}
