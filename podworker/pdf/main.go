// Bidproof-pdf is the role that reads a PDF or a scan inside the sandbox. It is static, and links no AWS SDK.
//
// `bidproof-pdf compile`, a step of installing it, leaves its engine's machine code in a folder beside it.
package main

import (
	"encoding/json"
	"fmt"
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
	file := read.With(func(data []byte) ([]layout.Page, error) {
		if protocol.IsScan(data) {
			return scans.Pages(data)
		}
		return engine.Pages(data, scans)
	}, request, data)
	if len(scans.Wanted) > 0 {
		return protocol.Output{Pictures: scans.Wanted}, err
	}
	return protocol.Output{File: file}, err
}
