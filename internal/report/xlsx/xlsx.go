// Package xlsx writes plain workbooks, row by row. The same calls give the same bytes,
// and no text can become a formula.
package xlsx

import (
	"fmt"
	"strings"
)

const (
	prolog        = `<?xml version="1.0" encoding="UTF-8" standalone="yes"?>` + "\n"
	schemas       = "http://schemas.openxmlformats.org/"
	mainSchema    = schemas + "spreadsheetml/2006/main"
	relations     = schemas + "officeDocument/2006/relationships"
	contentPrefix = "application/vnd.openxmlformats-officedocument.spreadsheetml."
)

// A Book is a workbook being written. The zero value is empty, and needs at least one sheet.
type Book struct {
	sheets []*Sheet
	styles styles
}

// Sheet adds a sheet. Its name must be one that spreadsheets allow, so it is never a user's text.
func (b *Book) Sheet(name string, layout Layout) *Sheet {
	s := &Sheet{name: name, layout: layout, styles: &b.styles}
	s.part = newPart(fmt.Sprintf("xl/worksheets/sheet%d.xml", len(b.sheets)+1), s.head())
	b.sheets = append(b.sheets, s)
	return s
}

// Bytes is Close for a book that is small enough to hold whole.
func (b *Book) Bytes() ([]byte, error) {
	f, err := b.Close()
	if err != nil {
		return nil, err
	}
	return f.Bytes(), nil
}

// Close returns the file. Nothing may be written to the book after it.
func (b *Book) Close() (*File, error) {
	var types, sheets, titles, links strings.Builder
	var worksheets []*part
	for i, s := range b.sheets {
		if s.rows > maxRows || s.columns > maxColumns {
			return nil, fmt.Errorf("the sheet %s has %d rows and %d columns, more than a spreadsheet can hold", s.name, s.rows, s.columns)
		}
		s.endRow()
		s.part.write(s.tail())
		file := strings.TrimPrefix(s.part.name, "xl/")
		fmt.Fprintf(&types, `<Override PartName="/xl/%s" ContentType="%sworksheet+xml"/>`, file, contentPrefix)
		fmt.Fprintf(&sheets, `<sheet name="%s" sheetId="%d" r:id="rId%[2]d"/>`, escape(s.name), i+1)
		fmt.Fprintf(&links, `<Relationship Id="rId%d" Type="%s/worksheet" Target="%s"/>`, i+1, relations, file)
		if s.layout.FrozenRows > 0 {
			repeated := fmt.Sprintf("'%s'!$1:$%d", s.name, s.layout.FrozenRows)
			if s.layout.FrozenColumns > 0 {
				repeated = fmt.Sprintf("'%s'!$A:$%s,%s", s.name, Column(s.layout.FrozenColumns-1), repeated)
			}
			fmt.Fprintf(&titles, `<definedName name="_xlnm.Print_Titles" localSheetId="%d">%s</definedName>`, i, escape(repeated))
		}
		worksheets = append(worksheets, s.part)
	}
	const openLinks = `<Relationships xmlns="` + schemas + `package/2006/relationships">`
	parts := []*part{
		newPart("[Content_Types].xml", `<Types xmlns="`+schemas+`package/2006/content-types">`+
			`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Default Extension="xml" ContentType="application/xml"/>`+
			`<Override PartName="/xl/workbook.xml" ContentType="`+contentPrefix+`sheet.main+xml"/>`+
			`<Override PartName="/xl/styles.xml" ContentType="`+contentPrefix+`styles+xml"/>`+types.String()+`</Types>`),
		newPart("_rels/.rels", openLinks+
			`<Relationship Id="rId1" Type="`+relations+`/officeDocument" Target="xl/workbook.xml"/></Relationships>`),
		newPart("xl/workbook.xml", `<workbook xmlns="`+mainSchema+`" xmlns:r="`+relations+`"><bookViews><workbookView/></bookViews>`+
			element("sheets", sheets.String())+element("definedNames", titles.String())+`<calcPr fullCalcOnLoad="1"/></workbook>`),
		newPart("xl/_rels/workbook.xml.rels", openLinks+links.String()+
			`<Relationship Id="rIdStyles" Type="`+relations+`/styles" Target="styles.xml"/></Relationships>`),
		newPart("xl/styles.xml", b.styles.xml()),
	}
	return finish(append(parts, worksheets...))
}

// element is empty where its content is, since spreadsheets refuse an empty list.
func element(name, content string) string {
	if content == "" {
		return ""
	}
	return "<" + name + ">" + content + "</" + name + ">"
}
