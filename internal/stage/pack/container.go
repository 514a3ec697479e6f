package pack

import (
	"archive/zip"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// The zip format's marks, and the sizes of its fixed parts.
const (
	localMark, listMark, endMark = "PK\x03\x04", "PK\x01\x02", "PK\x05\x06"
	localSize, endSize           = 30, 22
	hasDescriptor                = 8
	unicodePath                  = 0x7075
)

// oneReading demands that every program unpacks the same files. Package zip reads only the list at the end of an archive,
// where others go by the header before each member, or by a second name, or find members that the list leaves out.
func oneReading(file io.ReaderAt, size int64, archive *zip.Reader) error {
	read := func(at int64, n int) string {
		part := make([]byte, n)
		n, _ = file.ReadAt(part, at) // what is short matches nothing
		return string(part[:n])
	}
	starts := map[*zip.File]int64{}
	for _, f := range archive.File {
		starts[f], _ = f.DataOffset() // zero is no member's
	}
	at := int64(0)
	for _, f := range slices.SortedFunc(slices.Values(archive.File), func(a, b *zip.File) int { return cmp.Compare(starts[a], starts[b]) }) {
		head := []byte(read(at, localSize))
		if len(head) < localSize || string(head[:4]) != localMark {
			return errStray
		}
		field := func(offset int) int { return int(binary.LittleEndian.Uint16(head[offset:])) }
		method, name, extra := field(8), field(26), field(28)
		if at += localSize; at+int64(name+extra) != starts[f] {
			return errStray
		}
		if method != int(f.Method) || read(at, name) != f.Name || renames(f.Extra, f.Name) || renames([]byte(read(at+int64(name), extra)), f.Name) {
			return fmt.Errorf("%.200q would be unpacked as another file; do not unpack the pack", f.Name)
		}
		at = starts[f] + int64(f.CompressedSize64)
		if f.Flags&hasDescriptor != 0 {
			for _, length := range []int64{12, 16, 20, 24} {
				if next := read(at+length, 4); next == localMark || next == listMark {
					at += length
					break
				}
			}
		}
	}
	if read(at, 4) != listMark || !strings.HasPrefix(read(size-endSize, endSize), endMark) {
		return errStray
	}
	return nil
}

var errStray = errors.New("the pack has something before, between or after its files; ask for it as it was made, and do not unpack this one")

// renames reports whether a member's extra fields give it another name.
func renames(extra []byte, name string) bool {
	const header, beforeName = 4, 5
	for len(extra) >= header {
		end := min(header+int(binary.LittleEndian.Uint16(extra[2:])), len(extra))
		if binary.LittleEndian.Uint16(extra) == unicodePath && string(extra[min(header+beforeName, end):end]) != name {
			return true
		}
		extra = extra[end:]
	}
	return false
}
