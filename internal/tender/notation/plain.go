package notation

import (
	"regexp"
)

// technical also matches a quotation, so that what a supplier or a buyer wrote is passed over whole.
var technical = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|` + " \\(`[^`]*`(?:[a-z, ]+`[^`]*`)*\\)")

// Plain returns a message as a page shows it. A message gives a flag, a command or a key of the case
// only in backticks within round brackets, for those who work in a terminal, and Plain drops those.
func Plain(message string) string {
	return technical.ReplaceAllStringFunc(message, func(match string) string {
		if match[0] == '"' {
			return match
		}
		return ""
	})
}
