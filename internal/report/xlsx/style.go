package xlsx

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

const defaultSize = 10

// A Style is how a cell looks. The zero value is plain.
type Style struct {
	// Format is a number format, such as "#,##0.00". A number that is too long for its column is drawn smaller, and not as ###.
	Format string
	// Color and Fill are in hex: "FFF6D5".
	Color, Fill string
	// Align is "left", "center" or "right". Empty leaves it to the value's type.
	Align string
	// Size is the font's, in points.
	Size int
	// Rule draws a line under the cell.
	Bold, Italic, Wrap, Rule bool

	quoted bool
}

func (s Style) size() int { return cmp.Or(s.Size, defaultSize) }

// styles numbers a workbook's styles in the order of their first use. Number 0 is the plain one.
type styles struct {
	ids  map[Style]string
	list []Style
}

func (t *styles) id(s Style) string {
	if t.ids == nil {
		t.ids, t.list = map[Style]string{{}: "0"}, []Style{{}}
	}
	id, known := t.ids[s]
	if !known {
		id = strconv.Itoa(len(t.list))
		t.ids[s], t.list = id, append(t.list, s)
	}
	return id
}

func (t *styles) xml() string {
	// The format reserves the first two fills, and the number formats below 164.
	const firstFill, firstFormat = 2, 164
	t.id(Style{})
	var formats, fonts, fills, cells strings.Builder
	filled, formatted := 0, 0
	for i, s := range t.list {
		format, fill, border := 0, 0, 0
		if s.Format != "" {
			format, formatted = firstFormat+formatted, formatted+1
			fmt.Fprintf(&formats, `<numFmt numFmtId="%d" formatCode="%s"/>`, format, escape(s.Format))
		}
		if s.Fill != "" {
			fill, filled = firstFill+filled, filled+1
			fmt.Fprintf(&fills, `<fill><patternFill patternType="solid"><fgColor rgb="FF%s"/></patternFill></fill>`, s.Fill)
		}
		if s.Rule {
			border = 1
		}
		fmt.Fprintf(&fonts, `<font><b val="%t"/><i val="%t"/><sz val="%d"/><color rgb="FF%s"/><name val="Arial"/></font>`, s.Bold, s.Italic, s.size(), cmp.Or(s.Color, "000000"))
		fmt.Fprintf(&cells, `<xf numFmtId="%d" fontId="%d" fillId="%d" borderId="%d" xfId="0" quotePrefix="%t" `+
			`applyNumberFormat="1" applyFont="1" applyFill="1" applyBorder="1" applyAlignment="1"><alignment horizontal="%s" vertical="top" wrapText="%t" shrinkToFit="%t"/></xf>`,
			format, i, fill, border, s.quoted, cmp.Or(s.Align, "general"), s.Wrap, s.Format != "" && !s.Wrap)
	}
	return `<styleSheet xmlns="` + mainSchema + `">` + element("numFmts", formats.String()) + element("fonts", fonts.String()) +
		`<fills><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill>` + fills.String() + `</fills>` +
		`<borders><border><left/><right/><top/><bottom/></border><border><left/><right/><top/><bottom style="thin"><color rgb="FFBBBBBB"/></bottom></border></borders>` +
		`<cellStyleXfs><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>` + element("cellXfs", cells.String()) +
		`<cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`
}
