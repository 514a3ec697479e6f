package prose

import (
	"strings"
	"unicode"
)

// Markdown writes blocks as GitHub-flavoured Markdown.
func Markdown(blocks []Block) string {
	var out strings.Builder
	depth := 0 // of the last item
	for i, block := range blocks {
		if i > 0 && (block.Kind != Item || blocks[i-1].Kind != Item) {
			out.WriteByte('\n')
			depth = 0
		}
		switch block.Kind {
		case Paragraph:
			out.WriteString(opening(block.Line) + "\n")
		case Heading:
			text := strings.ReplaceAll(inline(block.Line), "#", `\#`)
			out.WriteString(strings.Repeat("#", block.Level) + " " + text + "\n")
		case Item:
			depth = min(max(block.Level, 1), depth+1)
			out.WriteString(strings.Repeat("    ", depth-1) + "- " + opening(block.Line) + "\n")
		case Table:
			writeTable(&out, block.Rows)
		case Lines:
			var lines []string
			for _, row := range block.Rows {
				if text := opening(row[0]); text != "" {
					lines = append(lines, text)
				}
			}
			out.WriteString(strings.Join(lines, "  \n") + "\n")
		}
	}
	return out.String()
}

func writeTable(out *strings.Builder, rows [][]Line) {
	for i, row := range rows {
		for _, cell := range row {
			out.WriteString("| " + inline(cell) + " ")
		}
		out.WriteString("|\n")
		if i == 0 {
			out.WriteString(strings.Repeat("|---", len(row)) + "|\n")
		}
	}
}

// opening writes a line where its first characters could start a heading or a list.
func opening(line Line) string {
	text := inline(line)
	rest := strings.TrimLeft(text, "0123456789")
	digits := text[:len(text)-len(rest)]
	if rest != "" && (digits == "" && strings.Contains("#+-=", rest[:1]) || digits != "" && strings.Contains(".)", rest[:1])) {
		return digits + `\` + rest
	}
	return text
}

func inline(line Line) string {
	var out strings.Builder
	for len(line) > 0 {
		// Spans of one style are escaped together, since markup could straddle them.
		n := 1
		for n < len(line) && line[n].Strong == line[0].Strong {
			n++
		}
		text := escape(line[:n].String())
		if core := strings.TrimSpace(text); line[0].Strong && core != "" {
			text = strings.Replace(text, core, "**"+core+"**", 1)
		}
		out.WriteString(text)
		line = line[n:]
	}
	return strings.TrimSpace(out.String())
}

// escape leaves alone what is harmless where it stands, so that the file also reads well unrendered.
func escape(text string) string {
	runes := []rune("   " + Visible(text) + " ")
	var out strings.Builder
	for i := 3; i < len(runes)-1; i++ {
		r, before, after := runes[i], runes[i-1], runes[i+1]
		markup := false
		switch r {
		case '\\', '`', '*', '[', ']', '<', '>', '|', '~', '$', '@', '{', '}':
			markup = true
		case '_':
			markup = !alphanumeric(before) || !alphanumeric(after)
		case '&':
			markup = after != ' '
		case ':':
			markup = after == '/'
		case '.':
			markup = strings.EqualFold(string(runes[i-3:i]), "www")
		}
		if markup {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

func alphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
