package protocol

import (
	"bytes"
	"slices"
)

// IsPDF looks only at a file's first bytes, so the controller may call it. Mail programs and
// web servers sometimes put a line or two before the mark.
func IsPDF(data []byte) bool {
	before, _, found := bytes.Cut(data[:min(len(data), 1024)], []byte("%PDF-"))
	before = bytes.Trim(before, "\xef\xbb\xbf \t")
	return found && !bytes.HasPrefix(data, []byte("PK\x03\x04")) && (len(before) == 0 || bytes.HasSuffix(before, []byte("\n")))
}

// IsScan reports whether a file begins as a PNG, JPEG or TIFF picture does.
func IsScan(data []byte) bool {
	marks := []string{"\x89PNG", "\xff\xd8\xff", "II*\x00", "MM\x00*"}
	return slices.ContainsFunc(marks, func(mark string) bool { return bytes.HasPrefix(data, []byte(mark)) })
}
