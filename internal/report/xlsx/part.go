package xlsx

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"hash/crc32"
	"io"
)

const (
	// Setting up a compressor costs more than a part of under this size is worth.
	compressFrom = 32 << 10
	zipVersion   = 20
)

// A part is one XML file of the archive. A large one is compressed as it is written, so it is never held whole.
type part struct {
	name string
	// pending is the text that size and sum do not yet cover.
	pending    []byte
	size       uint64
	sum        uint32
	compressor *flate.Writer
	compressed pieces
}

func newPart(name, start string) *part {
	p := &part{name: name}
	p.write(prolog, start)
	return p
}

func (p *part) write(pieces ...string) {
	for _, piece := range pieces {
		p.pending = append(p.pending, piece...)
	}
	if len(p.pending) < compressFrom {
		return
	}
	if p.compressor == nil {
		p.compressor, _ = flate.NewWriter(&p.compressed, flate.BestSpeed) // It fails only for a level that does not exist.
	}
	p.flush()
	p.pending = p.pending[:0]
}

func (p *part) flush() {
	p.size, p.sum = p.size+uint64(len(p.pending)), crc32.Update(p.sum, crc32.IEEETable, p.pending)
	if p.compressor != nil {
		_, _ = p.compressor.Write(p.pending) // Close repeats any error.
	}
}

// pieces holds bytes in blocks, since one buffer that grows needs three times their room.
type pieces struct {
	blocks [][]byte
	size   uint64
}

func (p *pieces) Write(data []byte) (int, error) {
	if len(p.blocks) == 0 || len(p.blocks[len(p.blocks)-1])+len(data) > compressFrom {
		p.blocks = append(p.blocks, make([]byte, 0, compressFrom))
	}
	last := &p.blocks[len(p.blocks)-1]
	*last, p.size = append(*last, data...), p.size+uint64(len(data))
	return len(data), nil
}

func (p *part) close() error {
	if p.flush(); p.compressor == nil {
		return nil
	}
	return p.compressor.Close()
}

// addTo puts the part's sizes in its header, since a reader that streams the archive finds its end by them.
func (p *part) addTo(archive *zip.Writer) error {
	method, body := zip.Store, pieces{[][]byte{p.pending}, p.size}
	if p.compressor != nil {
		method, body = zip.Deflate, p.compressed
	}
	w, err := archive.CreateRaw(&zip.FileHeader{Name: p.name, Method: method, ReaderVersion: zipVersion,
		CRC32: p.sum, UncompressedSize64: p.size, CompressedSize64: body.size})
	for i := 0; i < len(body.blocks) && err == nil; i++ {
		_, err = w.Write(body.blocks[i])
	}
	return err
}

// A File is a finished workbook.
type File struct{ parts []*part }

func finish(parts []*part) (*File, error) {
	for _, p := range parts {
		if err := p.close(); err != nil {
			return nil, err
		}
	}
	return &File{parts}, nil
}

// Render writes the archive, as often as it is called.
func (f *File) Render(w io.Writer) error {
	archive := zip.NewWriter(w)
	for _, p := range f.parts {
		if err := p.addTo(archive); err != nil {
			return err
		}
	}
	return archive.Close()
}

// Bytes returns the archive whole.
func (f *File) Bytes() []byte {
	var out bytes.Buffer
	_ = f.Render(&out) // A buffer takes all that it is given.
	return out.Bytes()
}
