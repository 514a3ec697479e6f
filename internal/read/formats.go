package read

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/read/grid"
	"github.com/bidproof/bidproof/internal/read/protocol"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// A format reads one kind of file.
type format struct {
	name string
	// extensions are tried when no format recognises the content.
	extensions []string
	// recognises is nil where the content has no sure mark.
	recognises func(*file) bool
	// read's error begins with its place, as in "line 3: ...", where it has one.
	read func(protocol.Request, *file) (offer.File, error)
	// adapt stands in for read where the format is reduced to a grid.
	adapt func(*file) (grid.Grid, error)
}

// formats are tried in order, so binary ones come first. A variable would refer to itself, through a mail's attachments.
func formats() []format {
	return []format{
		{"xlsx", []string{".xlsx", ".xlsm"}, zipped("xl/workbook.xml"), nil, adaptXLSX},
		{"xls", nil, func(f *file) bool { return f.begins(compoundMark) && grid.IsXLS(f.data) }, nil, adaptXLS},
		{"ods", []string{".ods"}, isODS, nil, adaptODS},
		{"docx", []string{".docx", ".docm"}, zipped("word/document"), nil, adaptDOCX},
		{"pdf", []string{".pdf"}, func(f *file) bool { return protocol.IsPDF(f.data) }, nil, adaptPDF},
		{"scan", []string{".png", ".jpg", ".jpeg", ".tif", ".tiff"}, func(f *file) bool { return protocol.IsScan(f.data) }, nil, adaptScan},
		{"mail", []string{".eml"}, isMail, nil, adaptMail},
		{"html", []string{".html", ".htm"}, isHTML, nil, adaptHTML},
		{"xls", nil, isSpreadsheetML, nil, adaptSpreadsheetML},
		// Programs also save delimited text under the name of a workbook.
		{"csv", []string{".csv", ".tsv", ".tab", ".xls"}, nil, nil, adaptCSV},
		{"json", []string{".json", ".jsonl", ".ndjson"}, isJSON, readJSON, nil},
		{"ubl", []string{".xml"}, isXML, readUBL, nil},
		{"yaml", []string{".yaml", ".yml"}, nil, readYAML, nil},
		{"text", []string{".txt", ".text", ".md"}, nil, nil, adaptText},
	}
}

func pick(f *file) (format, error) {
	for _, candidate := range formats() {
		if candidate.recognises != nil && candidate.recognises(f) {
			return candidate, nil
		}
	}
	if err := refuse(f); err != nil {
		return format{}, err
	}
	if text, err := f.text(); err == nil && strings.TrimSpace(text) == "" {
		return format{}, errors.New("it is empty; get a whole copy")
	}
	var known []string
	for _, candidate := range formats() {
		if slices.Contains(candidate.extensions, f.extension) {
			return candidate, nil
		}
		known = append(known, candidate.extensions...)
	}
	return format{}, fmt.Errorf("its kind is unknown; save it as one of %s", strings.Join(known, ", "))
}
