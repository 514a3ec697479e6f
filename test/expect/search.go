package expect

import (
	"archive/zip"
	"bytes"
	"encoding/base64"
	"encoding/json"
	"io"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var digests = regexp.MustCompile(`[0-9a-f]{12,}`)

// Shows reports whether data holds a number, however its digits are grouped: in plain, in a zip's members or in a signed payload.
func Shows(data []byte, digits string) bool {
	if archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data))); err == nil {
		return slices.ContainsFunc(archive.File, func(member *zip.File) bool { return Shows(Must(io.ReadAll(Must(member.Open()))), digits) })
	}
	var envelope struct{ Payload string }
	if json.Unmarshal(data, &envelope) == nil && envelope.Payload != "" {
		return Shows(Must(base64.StdEncoding.DecodeString(envelope.Payload)), digits)
	}
	number := regexp.MustCompile(`(^|\D)` + strings.Join(strings.Split(digits, ""), `[,. ]?`) + `(\D|$)`)
	return number.Match(digests.ReplaceAll(data, nil))
}

// Showing returns the files below a folder for which Shows is true.
func Showing(t testing.TB, dir, digits string) (names []string) {
	t.Helper()
	files := os.DirFS(dir)
	Must(0, fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && Shows(Must(fs.ReadFile(files, name)), digits) {
			names = append(names, name)
		}
		return err
	}))
	return names
}
