package notation

import (
	"slices"
	"strings"
	"unicode"
)

// SameFirm reports whether two names differ at most in a last word, such as a legal form, that one leaves out or shortens.
func SameFirm(a, b string) bool {
	short, long := strings.Fields(Words(a)), strings.Fields(Words(b))
	if len(strings.Join(short, "")) > len(strings.Join(long, "")) {
		short, long = long, short
	}
	n := len(long) - 1
	if n < 1 || len(short) < n || len(short) > n+1 || !slices.Equal(short[:n], long[:n]) || !isLongerWord(long[n]) {
		return FoldName(a) == FoldName(b)
	}
	return len(short) == n || isLongerWord(short[n]) && shortens(short[n], long[n])
}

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
		first, _, _ := strings.Cut(Words(name), " ")
		return strings.Contains(" "+Words(other), " "+first)
	}
	return !starts(a, b) && !starts(b, a)
}
