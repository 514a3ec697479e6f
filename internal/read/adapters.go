package read

import (
	"errors"
	"strings"

	"github.com/bidproof/bidproof/internal/read/docx"
	"github.com/bidproof/bidproof/internal/read/grid"
	"github.com/bidproof/bidproof/internal/read/layout"
	"github.com/bidproof/bidproof/internal/read/protocol"
	"github.com/bidproof/bidproof/internal/read/webpage"
)

func adaptXLSX(f *file) (grid.Grid, error) { return grid.XLSX(f.data) }

func adaptXLS(f *file) (grid.Grid, error) { return grid.XLS(f.data) }

func adaptODS(f *file) (grid.Grid, error) { return grid.ODS(f.data) }

// isODS looks at the media type that such a file begins with, since a text document may hold a spreadsheet.
func isODS(f *file) bool {
	return f.begins(zipMark) && strings.Contains(string(f.data[:min(len(f.data), 200)]), "opendocument.spreadsheet")
}

func isSpreadsheetML(f *file) bool {
	return isXML(f) && strings.Contains(f.head(), "urn:schemas-microsoft-com:office:spreadsheet")
}

func adaptSpreadsheetML(f *file) (grid.Grid, error) {
	text, err := f.text()
	if err != nil {
		return nil, err
	}
	return grid.SpreadsheetML(text)
}

func adaptDOCX(f *file) (grid.Grid, error) { return docx.Read(f.data) }

func adaptHTML(f *file) (grid.Grid, error) { return webpage.Read(f.data) }

func adaptCSV(f *file) (grid.Grid, error) {
	text, err := f.text()
	if err != nil {
		return nil, err
	}
	return grid.CSV(text)
}

func adaptPDF(f *file) (grid.Grid, error) {
	if !protocol.IsPDF(f.data) {
		return nil, errors.New("it is not a PDF, whatever its name says, or its start is damaged; ask for another copy")
	}
	return adaptPages(f)
}

func adaptScan(f *file) (grid.Grid, error) {
	if !protocol.IsScan(f.data) {
		return nil, errors.New("it is not a picture, whatever its name says, or its start is damaged; ask for another copy")
	}
	return adaptPages(f)
}

func adaptPages(f *file) (grid.Grid, error) {
	if f.pages == nil {
		return nil, errors.New("it is a PDF or a picture, which only bidproof-pdf reads")
	}
	pages, err := f.pages(f.data)
	if err != nil {
		return nil, err
	}
	s, err := layout.Sheet(pages)
	return grid.Grid{s}, err
}

func adaptText(f *file) (grid.Grid, error) {
	text, err := f.text()
	if err != nil {
		return nil, err
	}
	if g, err := grid.CSV(text); err == nil && !strings.Contains(text, "|") && isExport(g[0]) {
		return g, nil
	}
	s, err := layout.Lines(text)
	return grid.Grid{s}, err
}

// isExport reports whether a separator parts most rows of a text into as many short fields, as no sentence or amount does.
func isExport(s *grid.Sheet) bool {
	const longest = 6 // words
	rows := s.Rows[:min(len(s.Rows), 200)]
	widths, header := map[uint16]int{}, false
	for _, row := range rows {
		last, words := row.Cells[len(row.Cells)-1], true
		for _, c := range row.Cells {
			words = words && strings.Count(c.Text, " ") < longest && !strings.ContainsAny(c.Text[:1], "0123456789") && !strings.Contains(c.Text, "  ")
		}
		if header = header || words && len(row.Cells) > 1; header && last.Column > 0 && !strings.Contains(last.Text, "  ") {
			widths[last.Column]++
		}
		if n := widths[last.Column]; n > 1 && n*2 > len(rows) {
			return true
		}
	}
	return false
}
