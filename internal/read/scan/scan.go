// Package scan reads pictures of pages. It runs no recogniser itself: it cleans each picture and asks for its words,
// and the controller starts the reader again once a confined Tesseract has found them.
//
// files.go decodes picture files, straighten.go and clean.go prepare a picture, and words.go places what was found.
package scan

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"image"
	"image/png"

	"github.com/bidproof/bidproof/internal/read/grid"
	"github.com/bidproof/bidproof/internal/read/layout"
)

const (
	// MaxPages is the most pages of one file that are recognised.
	MaxPages = 50
	// PixelsPerPoint is the scale at which Tesseract reads best: 300 to the inch.
	PixelsPerPoint = 300.0 / 72
	// MostPixels is about an A3 page. A larger one is made smaller.
	MostPixels = 18e6
)

// A Reader serves one file, with any attachments.
type Reader struct {
	// Words holds Tesseract's table for each picture that was wanted earlier.
	Words map[string]string
	// Refusal, if set, says why nothing can be recognised, and what to do.
	Refusal string
	// Only, where set, is the one page that is read.
	Only int
	// Wanted gathers the pictures, as PNG files, whose words are needed. While it holds any, the pages are incomplete.
	Wanted map[string][]byte
	pages  int
}

// Count is called for each page before any is drawn, so that a file with too many is refused at once.
func (r *Reader) Count() error {
	if r.Refusal != "" {
		return errors.New("it is a scan or a picture, or its fonts do not say which letters they draw, and " + r.Refusal)
	}
	if r.pages++; r.pages > MaxPages {
		return fmt.Errorf("it is over the limit of %d scanned pages in a file; keep only the pages that hold the bids, or ask for the original file", MaxPages)
	}
	return nil
}

// Skips reports whether a page, counted from 1, is left blank.
func (r *Reader) Skips(page int) bool { return r.Only != 0 && page != r.Only }

// Confidences, out of 100. A page that reads worse than fair may lie on its side, and one worse than poor holds no text.
const fair, poor = 75, 50

// Fill gives a page what a picture of it shows. It is most likely upright after turns quarter turns anticlockwise.
func (r *Reader) Fill(page *layout.Page, picture *image.Gray, turns int) {
	picture = whitened(resize(picture))
	best, ok := r.read(picture, turns)
	if ok && best.confidence() < fair && len(best.words) > 0 {
		for more := 1; more < 4; more++ {
			if other, _ := r.read(picture, turns+more); other.sure() > best.sure() {
				best = other
			}
		}
	}
	page.Frame = best.frame
	if best.confidence() >= poor {
		page.Glyphs, page.Rules, page.Recognised = best.glyphs(), best.rules, true
	} else {
		best.words = nil
	}
	if ok && best.hasOtherMarks() {
		text := "Marks on this page, such as handwriting or a picture, were not recognised."
		page.Asides = append(page.Asides, grid.Aside{Text: text, At: page.At(), Unread: true})
	}
}

// A sheet is a picture that was made ready for Tesseract, with the rules that were taken out and the words that were found.
type sheet struct {
	*image.Gray
	frame layout.Frame
	rules []layout.Box
	words []word
}

func (r *Reader) read(picture *image.Gray, turns int) (s sheet, known bool) {
	s.Gray, s.frame = straighten(picture, turns)
	s.rules = clean(s.Gray)
	key := fmt.Sprintf("%dx%x", s.Stride, sha256.Sum256(s.Pix))
	table, known := r.Words[key]
	if s.words = parseWords(table, s.Rect); !known {
		var file bytes.Buffer
		_ = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, s.Gray) // A buffer takes any picture that has a pixel.
		if r.Wanted == nil {
			r.Wanted = map[string][]byte{}
		}
		r.Wanted[key] = file.Bytes()
	}
	return s, known
}
