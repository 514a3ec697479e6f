// Package word writes a letter as a Word document. The same letter gives the same bytes, and no text can become markup or a field.
package word

import (
	"archive/zip"
	"bytes"
	_ "embed"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"time"

	"github.com/bidproof/bidproof/internal/report/prose"
)

// MediaType is that of the file.
const MediaType = contentPrefix + "document"

const (
	schemas       = "http://schemas.openxmlformats.org/"
	relations     = schemas + "officeDocument/2006/relationships"
	contentPrefix = "application/vnd.openxmlformats-officedocument.wordprocessingml."
	namespaces    = ` xmlns:w="` + schemas + `wordprocessingml/2006/main" xmlns:r="` + relations + `"`
	// margin, like every length here, is in twentieths of a point.
	margin = 1304
)

//go:embed styles.xml
var styles string

// A Paper is the size of a page.
type Paper struct{ width, height int }

// The sizes of paper.
var (
	A4       = Paper{11906, 16838}
	USLetter = Paper{12240, 15840}
)

// A Letter is one document.
type Letter struct {
	Paper Paper
	// Sender is the letterhead: a name, and then the lines of an address.
	Sender []string
	Blocks []prose.Block
	// Footer stands on each page, beside its number.
	Footer string
}

// Bytes returns the file.
func (l Letter) Bytes() ([]byte, error) {
	const openLinks = `<Relationships xmlns="` + schemas + `package/2006/relationships">`
	types, links := `<Override PartName="/word/document.xml" ContentType="`+MediaType+`.main+xml"/>`, ""
	for _, part := range []string{"styles", "numbering", "footer", "settings"} {
		types += fmt.Sprintf(`<Override PartName="/word/%s.xml" ContentType="%s%[1]s+xml"/>`, part, contentPrefix)
		links += fmt.Sprintf(`<Relationship Id="%s" Type="%s/%[1]s" Target="%[1]s.xml"/>`, part, relations)
	}
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, part := range [][2]string{
		{"[Content_Types].xml", `<Types xmlns="` + schemas + `package/2006/content-types">` +
			`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>` +
			`<Default Extension="xml" ContentType="application/xml"/>` + types + `</Types>`},
		{"_rels/.rels", openLinks + `<Relationship Id="document" Type="` + relations + `/officeDocument" Target="word/document.xml"/></Relationships>`},
		{"word/_rels/document.xml.rels", openLinks + links + `</Relationships>`},
		{"word/document.xml", root("document", "<w:body>"+l.body()+"</w:body>")},
		{"word/styles.xml", styles},
		{"word/numbering.xml", root("numbering", bullets)},
		{"word/footer.xml", root("ftr", l.footer())},
		{"word/settings.xml", root("settings", `<w:compat><w:compatSetting w:name="compatibilityMode" w:uri="http://schemas.microsoft.com/office/word" w:val="15"/></w:compat>`)},
	} {
		w, err := archive.CreateHeader(&zip.FileHeader{Name: part[0], Method: zip.Deflate, Modified: time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)})
		if err == nil {
			_, err = io.WriteString(w, xml.Header+part[1])
		}
		if err != nil {
			return nil, errors.Join(err, archive.Close())
		}
	}
	err := archive.Close()
	return out.Bytes(), err
}

const bullets = `<w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:numFmt w:val="bullet"/><w:lvlText w:val="•"/>` +
	`<w:pPr><w:ind w:left="425" w:hanging="283"/></w:pPr></w:lvl></w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>`

func root(name, content string) string {
	return "<w:" + name + namespaces + ">" + content + "</w:" + name + ">"
}

func (l Letter) footer() string {
	field := func(name string) string {
		return `<w:fldSimple w:instr="` + name + `">` + runs(prose.Plain("1")) + `</w:fldSimple>`
	}
	return paragraph("Footer", "", runs(prose.Plain(l.Footer+" · Page "))+field("PAGE")+runs(prose.Plain(" of "))+field("NUMPAGES"))
}

const keepWithNext = "<w:keepNext/>"

func (l Letter) body() string {
	var out strings.Builder
	if len(l.Sender) > 0 {
		head := `<w:r><w:rPr><w:rStyle w:val="Sender"/></w:rPr>` + text(l.Sender[0]) + `</w:r>`
		for _, line := range l.Sender[1:] {
			head += lineBreak + runs(prose.Plain(line))
		}
		out.WriteString(paragraph("Letterhead", "", head))
	}
	for i, block := range l.Blocks {
		properties := ""
		if i > 0 && l.Blocks[i-1].Kind == prose.Table {
			properties = `<w:spacing w:before="240"/>`
		}
		// What leads to a list, a table or a signature stays on its page.
		if block.Kind == prose.Paragraph && i+1 < len(l.Blocks) && l.Blocks[i+1].Kind > prose.Heading {
			properties = keepWithNext + properties
		}
		switch block.Kind {
		case prose.Paragraph:
			out.WriteString(paragraph("Normal", properties, runs(block.Line)))
		case prose.Heading:
			out.WriteString(paragraph(fmt.Sprint("Heading", block.Level), "", runs(block.Line)))
		case prose.Item:
			out.WriteString(paragraph("ListBullet", properties, runs(block.Line)))
		case prose.Table:
			out.WriteString(table(block.Rows, l.Paper.width-2*margin))
		case prose.Lines:
			var lines []string
			for _, row := range block.Rows {
				lines = append(lines, runs(row[0]))
			}
			out.WriteString(paragraph("Normal", "<w:keepLines/>"+properties, strings.Join(lines, lineBreak)))
		}
	}
	fmt.Fprintf(&out, `<w:sectPr><w:footerReference w:type="default" r:id="footer"/><w:pgSz w:w="%d" w:h="%d"/>`+
		`<w:pgMar w:top="1134" w:right="%d" w:bottom="1134" w:left="%[3]d" w:header="567" w:footer="567" w:gutter="0"/></w:sectPr>`,
		l.Paper.width, l.Paper.height, margin)
	return out.String()
}

var figure = regexp.MustCompile(`^([A-Z]{3} )?-?\d`)

// table sets its last column to the right, and any other after the first that starts with a figure. A short one stays on one page.
func table(rows [][]prose.Line, width int) string {
	const short = 12
	var out strings.Builder
	column := width / len(rows[0])
	fmt.Fprintf(&out, `<w:tbl><w:tblPr><w:tblStyle w:val="Figures"/><w:tblW w:w="%d" w:type="dxa"/><w:tblLayout w:type="fixed"/></w:tblPr><w:tblGrid>%s</w:tblGrid>`,
		width, strings.Repeat(fmt.Sprintf(`<w:gridCol w:w="%d"/>`, column), len(rows[0])))
	for i, row := range rows {
		style, repeated, kept := "Cell", "", ""
		if i == 0 {
			style, repeated = "CellHeading", "<w:tblHeader/>"
		}
		if i == 0 || len(rows) <= short && i+1 < len(rows) {
			kept = keepWithNext
		}
		out.WriteString("<w:tr><w:trPr><w:cantSplit/>" + repeated + "</w:trPr>")
		for j, cell := range row {
			properties := kept
			if j > 0 && (j+1 == len(row) || len(rows) > 1 && figure.MatchString(rows[1][j].String())) {
				properties += `<w:jc w:val="right"/>`
			}
			fmt.Fprintf(&out, `<w:tc><w:tcPr><w:tcW w:w="%d" w:type="dxa"/></w:tcPr>%s</w:tc>`, column, paragraph(style, properties, runs(cell)))
		}
		out.WriteString("</w:tr>")
	}
	return out.String() + "</w:tbl>"
}

const lineBreak = "<w:r><w:br/></w:r>"

func paragraph(style, properties, content string) string {
	return `<w:p><w:pPr><w:pStyle w:val="` + style + `"/>` + properties + "</w:pPr>" + content + "</w:p>"
}

func runs(line prose.Line) string {
	var out strings.Builder
	for _, span := range line {
		out.WriteString("<w:r>")
		if span.Strong {
			out.WriteString("<w:rPr><w:b/></w:rPr>")
		}
		out.WriteString(text(span.Text) + "</w:r>")
	}
	return out.String()
}

func text(s string) string {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(prose.Visible(s))) // a Builder takes every write
	return `<w:t xml:space="preserve">` + escaped.String() + "</w:t>"
}
