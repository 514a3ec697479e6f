package notation

import (
	"slices"
	"strings"
	"unicode"
)

func firmWordsOf(name string) []string {
	return strings.Fields(strings.TrimPrefix(Words(strings.ReplaceAll(name, "&", " and ")), "the "))
}

// SameFirm reports whether two names start alike, and differ only in words that one shortens, and a last that it leaves out, such as a legal form.
func SameFirm(a, b string) bool {
	fewer, more := firmWordsOf(a), firmWordsOf(b)
	if len(fewer) > len(more) {
		fewer, more = more, fewer
	}
	if len(more) == len(fewer)+1 && isLongerWord(more[len(fewer)]) {
		more = more[:len(fewer)]
	}
	return FoldName(a) == FoldName(b) || len(fewer) > 0 && fewer[0] == more[0] && slices.EqualFunc(fewer, more, func(x, y string) bool {
		return x == y || isLongerWord(x) && isLongerWord(y) && (shortens(x, y) || shortens(y, x))
	})
}

// FirstWord is the same for any two names of the SameFirm, but for their spaces.
func FirstWord(name string) string { return append(firmWordsOf(name), "")[0] }

// isLongerWord is false for a number or a letter, which tell one bidder from the next.
func isLongerWord(word string) bool {
	return len(word) > 1 && !strings.ContainsFunc(word, unicode.IsDigit)
}

// shortens reports whether short starts as long does, and has only its letters, in their order.
func shortens(short, long string) bool {
	if short[0] != long[0] {
		return false
	}
	for _, r := range short {
		var found bool
		if _, long, found = strings.Cut(long, string(r)); !found {
			return false
		}
	}
	return true
}

// Unrelated reports whether neither of two names holds the word with which the other starts.
func Unrelated(a, b string) bool {
	starts := func(name, other string) bool {
		return strings.Contains(" "+Words(other), " "+FirstWord(name))
	}
	return !starts(a, b) && !starts(b, a)
}
