package prose

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Cell keeps a spreadsheet from taking someone's words in a CSV file for a formula. Where the list separator is a
// semicolon or a tab, a spreadsheet also starts a cell after each of those and each line break.
func Cell[T ~string](s T) string {
	var out strings.Builder
	start := true
	for _, r := range s {
		if start && strings.ContainsAny(norm.NFKC.String(string(r)), "=+-@") {
			out.WriteByte('\'')
		}
		start = strings.ContainsRune(";\t\r\n", r) || start && (r == '"' || unicode.IsSpace(r) || !unicode.IsGraphic(r))
		out.WriteRune(r)
	}
	return out.String()
}
