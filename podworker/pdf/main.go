// Bidproof-pdf is the role that reads a PDF or a scan inside the sandbox. It is static, and links no AWS SDK.
//
// `bidproof-pdf compile`, a step of installing it, leaves its engine's machine code in a folder beside it.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"os"

	"github.com/bidproof/bidproof/internal/read"
	"github.com/bidproof/bidproof/internal/read/layout"
	"github.com/bidproof/bidproof/internal/read/pdf"
	"github.com/bidproof/bidproof/internal/read/protocol"
	"github.com/bidproof/bidproof/internal/read/scan"
	"github.com/bidproof/bidproof/internal/sandbox/role"
)

func main() {
	if len(os.Args) == 2 && os.Args[1] == role.Compile {
		self, err := os.Executable()
		if err == nil {
			err = pdf.Compile(self + role.CodeSuffix)
		}
		if err != nil {
			fmt.Fprintln(os.Stderr, "bidproof-pdf: compiling the PDF engine:", err)
			os.Exit(1)
		}
		return
	}
	role.Main(map[string]role.Role{role.PDFReader: role.Handle(readPages)})
}

func readPages(request protocol.Request, input fs.FS) (protocol.Output, error) {
	var found protocol.Recognition
	if words, err := fs.ReadFile(input, role.Words); err == nil {
		if err := json.Unmarshal(words, &found); err != nil {
			return protocol.Output{}, err
		}
	}
	engine, scans := pdf.New(role.PartsDir), &scan.Reader{Words: found.Words, Refusal: found.Refusal}
	data, err := fs.ReadFile(input, role.Source)
	if err != nil {
		return protocol.Output{}, err
	}
	if request.View != nil && request.View.Paper != nil {
		return draw(engine, request, data)
	}
	if request.View != nil && !request.View.Tidy {
		scans.Only, scans.Refusal = request.View.Only, "" // a scan can be looked at without its words
	}
	files := 0
	out := read.Answer(func(data []byte) (pages []layout.Page, err error) {
		if files++; protocol.IsScan(data) {
			pages, err = scans.Pages(data)
		} else {
			pages, err = engine.Pages(data, scans)
		}
		for i := range pages {
			pages[i].File = files
		}
		return pages, err
	}, request, data)
	if len(scans.Wanted) > 0 && found.Refusal == "" {
		return protocol.Output{Pictures: scans.Wanted}, nil
	}
	return out, nil
}

// draw has the file opened only so far as to come to the PDF or the scan that holds the page.
func draw(engine pdf.Engine, request protocol.Request, data []byte) (out protocol.Output, err error) {
	paper, files := *request.View.Paper, 0
	var page image.Image
	err = errors.New("the file has no such page")
	read.Answer(func(data []byte) ([]layout.Page, error) {
		if files++; files == paper.File && protocol.IsScan(data) {
			page, err = scan.Draw(data, paper.Page)
		} else if files == paper.File {
			page, err = engine.Draw(data, paper)
		}
		return nil, errors.ErrUnsupported
	}, request, data)
	if err == nil {
		out.Drawn = scan.Picture(page, paper.Turns)
	}
	return out, err
}
