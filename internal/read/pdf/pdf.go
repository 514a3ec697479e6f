// Package pdf takes the glyphs and rules out of a PDF, with PDFium compiled to WebAssembly, and accounts for all else
// in it as asides. It knows no words. It is large, so only bidproof-pdf links it.
//
// compile.go and instance.go run PDFium. page.go reads a page in steps: annotation.go what was typed over it,
// drawing.go its objects, sight.go which of its text a person sees, text.go its glyphs, and scanned.go a page that has none to trust.
package pdf

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/bidproof/bidproof/internal/read/grid"
	"github.com/bidproof/bidproof/internal/read/layout"
	"github.com/bidproof/bidproof/internal/read/scan"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/view"
)

// The limits of one file.
const (
	MaxPages = 1000
	// MaxGlyphs and MaxObjects are for one page.
	MaxGlyphs  = 200_000
	MaxObjects = 200_000
	// MaxNesting is how deep a page's drawings may hold one another.
	MaxNesting = 32
	// MaxMemory is all that PDFium may hold.
	MaxMemory = 1 << 30
)

// errDamaged stands for every fault of PDFium's own, whose words would not help a buyer.
var errDamaged = fmt.Errorf("the PDF is damaged, or needs more than the limit of %d MiB of memory; export it again, or ask for another copy", MaxMemory>>20)

var plain = New("")

// Pages reads a PDF with an engine that is compiled once for the process, and refuses a scan.
func Pages(data []byte) ([]layout.Page, error) {
	return plain.Pages(data, &scan.Reader{Refusal: "only bidproof-pdf reads those"})
}

// start returns a file that is yet to be opened, in an instance of its own.
func (e Engine) start(data []byte) (*file, error) {
	go e.load() //nolint:errcheck // It is called again below.
	if unpackedSize(data) > grid.MaxUnpacked {
		return nil, fmt.Errorf("it is over the limit of %d MiB unpacked; keep only the pages that hold the bids", grid.MaxUnpacked>>20)
	}
	code, err := e.load()
	f := &file{}
	if err == nil {
		f.instance, err = start(code)
	}
	if err != nil {
		return nil, fmt.Errorf("the PDF engine did not start (%w); have this machine checked (`bidproof doctor`)", err)
	}
	return f, nil
}

// Draw returns a page as a person sees it, with its comments and the values of its form.
func (e Engine) Draw(data []byte, paper view.Paper) (image.Image, error) {
	f, err := e.start(data)
	if err != nil {
		return nil, err
	}
	defer f.close()
	count, err := f.open(data)
	if err != nil || paper.Page < 1 || paper.Page > int(count) {
		return nil, cmp.Or(err, errDamaged)
	}
	var picture *image.RGBA
	p := &page{file: f, index: handle(paper.Page - 1)}
	err = p.run(func() error {
		const annotations = 1
		// A pixel more each way is drawn, so the scale leaves room for that.
		picture = p.render(math.Sqrt(0.9*view.MaxPixels/area(p.paper)), p.paper, annotations)
		return nil
	})
	return picture, err
}

// Pages returns every page, turned so that its text is upright. Its error names the page and the remedy.
func (e Engine) Pages(data []byte, scans *scan.Reader) ([]layout.Page, error) {
	f, err := e.start(data)
	if err != nil {
		return nil, err
	}
	defer f.close()
	count, err := f.open(data)
	if err != nil {
		return nil, err
	}
	pages := make([]layout.Page, count)
	var scanned []*page
	for i := range count {
		p := &page{file: f, index: i, result: &pages[i]}
		if err = p.run(p.readAnnotations, p.readObjects, p.readText, p.finish); p.scanned {
			scanned, err = append(scanned, p), cmp.Or(err, scans.Count())
		}
		if err != nil {
			return nil, fmt.Errorf("page %d: %w", i+1, err)
		}
	}
	for _, p := range slices.DeleteFunc(scanned, func(p *page) bool { return scans.Skips(p.result.Number) }) {
		if err := p.run(func() error { p.recognise(scans); return nil }); err != nil {
			return nil, fmt.Errorf("page %d: %w", p.index+1, err)
		}
	}
	if pages[0].Asides = append(pages[0].Asides, f.attachments()...); f.err != nil {
		return nil, errDamaged
	}
	return pages, nil
}

// A file is a PDF that is open in an instance of its own.
type file struct {
	*instance
	doc, form handle
}

func (f *file) open(data []byte) (pages handle, err error) {
	const needsPassword, unknownCipher = 4, 5
	if f.doc = f.call("FPDF_LoadMemDocument", f.put(data), size(data), 0); f.doc == 0 {
		if cause := f.call("FPDF_GetLastError"); cause == needsPassword || cause == unknownCipher {
			return 0, errors.New("it is protected by a password; open it and save a copy without one")
		}
		return 0, errDamaged
	}
	// PDFium mends a file that was cut short, and what it then shows may be an earlier version or only a part.
	const trailer = 4096
	whole := bytes.Contains(data[max(0, len(data)-trailer):], []byte("%%EOF"))
	switch pages = f.count("FPDF_GetPageCount", f.doc); {
	case pages == 0 || !whole:
		return 0, errDamaged
	case pages > MaxPages:
		return 0, fmt.Errorf("it is over the limit of %d pages; keep only the pages that hold the bids", MaxPages)
	}
	// The form finds a value that several boxes share. This is version 1 of FPDF_FORMFILLINFO, with no callbacks.
	f.form = f.call("FPDFDOC_InitFormFillEnvironment", f.doc, f.put(append([]byte{1}, make([]byte, 255)...)))
	return pages, nil
}

// attachments names the files that the PDF carries.
func (f *file) attachments() (asides []grid.Aside) {
	for i := range f.count("FPDFDoc_GetAttachmentCount", f.doc) {
		if attachment := f.call("FPDFDoc_GetAttachment", f.doc, i); !f.isTwin(attachment) {
			name := notation.Quote(notation.Clean(f.text("FPDFAttachment_GetName", attachment)))
			asides = append(asides, grid.Aside{Text: "The attached file " + name + " was not read.", At: "attachments", Unread: true})
		}
	}
	return asides
}

// twins are the root elements with which Factur-X, ZUGFeRD, Order-X and UBL repeat a document for machines.
var twins = []string{"CrossIndustryInvoice", "CrossIndustryDocument", "SCRDMCCBDACIOMessageStructure", "Invoice"}

func (f *file) isTwin(attachment handle) bool {
	const largest = 16 << 20
	if f.call("FPDFAttachment_GetFile", attachment, 0, 0, f.out) == 0 || f.uint(0) == 0 || f.uint(0) > largest {
		return false
	}
	length := f.uint(0)
	buffer := f.allocate(length)
	defer f.call("free", buffer)
	f.call("FPDFAttachment_GetFile", attachment, buffer, length, f.out)
	for decoder := xml.NewDecoder(bytes.NewReader(f.bytes(buffer, length))); ; {
		token, err := decoder.RawToken()
		if root, ok := token.(xml.StartElement); ok || err != nil {
			return slices.Contains(twins, root.Name.Local)
		}
	}
}
