package admit

import (
	"path"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/record/run"
)

// notBids are patterns for the lower-case names of files that are never a proposal.
var notBids = []string{".*", "~$*", "readme*", "thumbs.db", "desktop.ini", "bid-form.xlsx", "*.reading.json"}

// mayBeBid reports whether a file in a case's folder could be a proposal.
func mayBeBid(name string) bool {
	base := strings.ToLower(path.Base(name))
	return !slices.Contains(CaseFiles(), path.Base(name)) && !slices.ContainsFunc(notBids, func(pattern string) bool {
		matched, _ := path.Match(pattern, base) // the patterns are well formed
		return matched
	})
}

// Bids returns, in order, those of a folder's files that could be proposals for its case.
func Bids(names []string) []string { return unlisted(&run.Admission{}, names) }

// unlisted returns the files that lie where bids do, and that the case does not name.
// A subfolder that holds a case is that case's.
func unlisted(a *run.Admission, names []string) (left []string) {
	listed, elsewhere := map[string]bool{}, map[string]bool{}
	for _, name := range names {
		if dir := path.Dir(name); dir != "." && slices.Contains(CaseFiles(), path.Base(name)) {
			elsewhere[dir] = true
		}
	}
	for _, in := range slices.Concat(a.Inputs, a.Sealed) {
		listed[in.Name] = true
	}
	for _, name := range names {
		mine := !listed[name] && mayBeBid(name)
		for dir := path.Dir(name); mine && dir != "." && dir != "/"; dir = path.Dir(dir) {
			mine = !elsewhere[dir]
		}
		if mine {
			left = append(left, strings.ToValidUTF8(name, "\uFFFD"))
		}
	}
	slices.Sort(left)
	return left
}
