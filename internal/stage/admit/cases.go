package admit

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"
)

// CaseFiles returns the names that a case is given.
func CaseFiles() []string { return []string{"case.yaml", "case.yml", "case.json"} }

var (
	caseName = regexp.MustCompile(`(?i)^case( ?\(\d+\))*\.(ya?ml|json)$`)
	// caseSavedAs matches such a name with the extension that an editor adds.
	caseSavedAs = regexp.MustCompile(`(?i)^case\.(ya?ml|json)\.`)
	// zippedCase matches a member's name in an archive's list, which is not compressed.
	zippedCase = regexp.MustCompile(`(?i)\.ya?ml|\bcase\.json`)
)

// caseKeys are sets of keys that stand together in a case, and in no bid.
var caseKeys = [][]string{
	{"case_id", "suppliers"}, {"case_id", "tabulation"}, {"case_id", "method"}, {"case_id", "requirements"}, {"case_id", "items"},
	{"suppliers", "source"}, {"method", "envelopes", "criteria"},
}

// How much of a file is searched for those keys, and of an archive's end for its members.
const searchedHead, searchedTail = 4 << 20, 256 << 10

// IsCaseName reports whether a name is one of CaseFiles, in any letter case or as a browser numbers a second download.
func IsCaseName(name string) bool { return caseName.MatchString(path.Base(name)) }

// IsCase tells a case from a tabulation without parsing what may be a supplier's bytes.
func IsCase(name string, data []byte) bool {
	switch strings.ToLower(path.Ext(name)) {
	case ".yaml", ".yml":
		return true
	case ".json":
		return IsCaseName(name) || !isOCDS(narrow(data))
	}
	return false
}

// MayHoldCase reports whether a file that would be taken for a bid may be a case under another name, or an archive of one.
// It only searches the bytes, and they may be a supplier's: so it is ground to stop and ask, and never to use the file.
func MayHoldCase(name string, data []byte) bool {
	switch {
	case IsCaseName(name) || caseSavedAs.MatchString(path.Base(name)):
		return true
	case strings.EqualFold(path.Ext(name), ".zip"):
		return zippedCase.Match(data[max(0, len(data)-searchedTail):])
	}
	text := narrow(data[:min(len(data), searchedHead)])
	return slices.ContainsFunc(caseKeys, func(keys []string) bool {
		return !slices.ContainsFunc(keys, func(key string) bool { return !hasKey(text, key) })
	}) && !isOCDS(text)
}

// narrow lets ASCII be found in UTF-16.
func narrow(data []byte) []byte { return bytes.ReplaceAll(data, []byte{0}, nil) }

func isOCDS(text []byte) bool { return bytes.Contains(text, []byte(`"ocid"`)) }

// hasKey looks for a key where YAML or JSON would have one, and not in the middle of a phrase.
func hasKey(text []byte, key string) bool {
	for {
		before, rest, found := bytes.Cut(text, []byte(key))
		if !found {
			return false
		}
		before = bytes.TrimRight(before, "\"' \t\xff\xfe\xef\xbb\xbf")
		if (len(before) == 0 || bytes.ContainsAny(before[len(before)-1:], "\r\n{,-")) && bytes.HasPrefix(bytes.TrimLeft(rest, `"' `), []byte(":")) {
			return true
		}
		text = rest
	}
}
