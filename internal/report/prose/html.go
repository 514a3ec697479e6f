package prose

import (
	"fmt"
	"html"
	"strings"
)

// HTML writes blocks as a fragment of a page.
func HTML(blocks []Block) string {
	var out strings.Builder
	open := 0 // lists
	closeTo := func(depth int) {
		for ; open > depth; open-- {
			out.WriteString("</li></ul>\n")
		}
	}
	for _, block := range blocks {
		if block.Kind != Item {
			closeTo(0)
		}
		switch block.Kind {
		case Paragraph:
			out.WriteString("<p>" + spans(block.Line) + "</p>\n")
		case Heading:
			fmt.Fprintf(&out, "<h%d>%s</h%[1]d>\n", block.Level, spans(block.Line))
		case Item:
			depth := max(block.Level, 1)
			if closeTo(depth); open == depth {
				out.WriteString("</li>\n")
			} else {
				open++
				out.WriteString("<ul>\n")
			}
			out.WriteString("<li>" + spans(block.Line))
		case Table:
			out.WriteString(table(block.Rows))
		}
	}
	closeTo(0)
	return out.String()
}

func table(rows [][]Line) string {
	var out strings.Builder
	out.WriteString("<table>\n")
	start, end := `<th scope="col">`, "</th>"
	for _, row := range rows {
		out.WriteString("<tr>")
		for _, cell := range row {
			out.WriteString(start + spans(cell) + end)
		}
		out.WriteString("</tr>\n")
		start, end = "<td>", "</td>"
	}
	return out.String() + "</table>\n"
}

func spans(line Line) string {
	var out strings.Builder
	for _, span := range line {
		text := html.EscapeString(Visible(span.Text))
		if span.Anchor != "" {
			text = `<a href="#` + html.EscapeString(span.Anchor) + `" title="` + html.EscapeString(Clean(span.Title)) + `">` + text + "</a>"
		}
		if span.Strong {
			text = "<strong>" + text + "</strong>"
		}
		out.WriteString(text)
	}
	return out.String()
}
