// Package source shows the places in suppliers' files that a run cites. Confined roles open the files: this package
// checks what they return, keeps it for a second look, and makes the only picture that a browser is sent.
//
// point.go says which place a figure or a quotation of a run stands for.
package source

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/png"
	"maps"
	"sync"

	"golang.org/x/sync/singleflight"

	"github.com/bidproof/bidproof/internal/read/protocol"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store"
	"github.com/bidproof/bidproof/internal/sandbox"
	"github.com/bidproof/bidproof/internal/tender/view"
)

// maxViewers bounds the memory that roles take at once.
const maxViewers = 2

// The reasons for which nothing is shown. An error that matches ErrNotShown has a message for buyers.
var (
	ErrNoSandbox = errors.New("this server has no working sandbox, and opens no supplier's file outside one")
	ErrNotShown  = errors.New("cannot be shown")
	ErrNoPlace   = errors.New("there is no such place")
)

// A Viewer is safe for concurrent use. The zero Viewer has no sandbox.
type Viewer struct {
	// Show is work.Controller's.
	Show func(ctx context.Context, request protocol.Request, data []byte, words map[string]string) (protocol.Output, error)

	cache   cache
	flights singleflight.Group
	turns   chan struct{}
	once    sync.Once
}

// A File is one that the caller may see.
type File struct {
	Tenant run.Tenant
	SHA256 string
	// Request is what a run's reader of it is told, with the reading that was applied.
	Request protocol.Request
	// Scanned is set where its words may have to be recognised, which takes seconds a page.
	Scanned bool
	// Data is called only if a role must be started.
	Data func(context.Context) ([]byte, error)
}

func (f File) key(asked view.Request) string {
	f.Request.View = &asked
	request, _ := json.Marshal(f.Request) // only plain values
	return fmt.Sprint(f.Tenant, " ", f.SHA256, " ", store.Digest(request))
}

// Found is an excerpt that holds one of several targets.
type Found struct {
	*view.Excerpt
	// Which is that target's position.
	Which int
	// Hasty is set where only one page of a scan was read, and the rest may place the mark better.
	Hasty bool
}

// Find returns the first of the targets that is found exactly, or else the last. With haste, it reads no more of a scan than their page.
func (v *Viewer) Find(ctx context.Context, f File, haste bool, targets ...view.Target) (found Found, _ error) {
	for i, t := range targets {
		var d *view.Document
		var err error
		hasty := haste && f.Scanned && !v.knows(f)
		if hasty {
			d, err = v.onePage(ctx, f, t.Turn())
		} else {
			d, err = v.document(ctx, f, t, func(d *view.Document) bool { return d.Holds(t) })
		}
		if err != nil {
			return found, err
		}
		found = Found{Excerpt: d.Show(t), Which: i}
		found.Hasty = hasty && (t.Figure != nil || t.Quote != "") && (found.Match != view.Exact || i > 0 && !t.Sum)
		if found.Match == view.Exact || t.Sum && found.Match == view.Several {
			break
		}
	}
	return found, nil
}

func (f File) lastKey() string { return "last " + f.key(view.Request{}) }

func (v *Viewer) knows(f File) bool {
	_, ok := get[*view.Document](&v.cache, f.lastKey())
	return ok
}

// onePage has no spots, since a reading counts the rows of all the pages.
func (v *Viewer) onePage(ctx context.Context, f File, page int) (*view.Document, error) {
	f.Request = protocol.Request{Name: f.Request.Name}
	return ask(ctx, v, f, view.Request{Only: page}, func(out protocol.Output) (*view.Document, int, error) {
		size, err := checked(out)
		return out.Document, size + 1, err
	})
}

// document returns the one that was last made of a file, if that will do.
func (v *Viewer) document(ctx context.Context, f File, t view.Target, willDo func(*view.Document) bool) (*view.Document, error) {
	if d, ok := get[*view.Document](&v.cache, f.lastKey()); ok && willDo(d) {
		return d, nil
	}
	if f.Scanned && !v.knows(f) {
		t = view.Target{} // so that all who wait for a scan share its roles; hardly any is large enough to be cut
	}
	return ask(ctx, v, f, view.Request{Target: t}, func(out protocol.Output) (*view.Document, int, error) {
		size, err := checked(out)
		if err != nil {
			return nil, 0, err
		}
		if v.cache.put(f.lastKey(), out.Document, size); !out.Document.Partial() {
			size = 0 // it is not kept twice
		}
		return out.Document, size, nil
	})
}

// checked returns about how many bytes a role's document takes.
func checked(out protocol.Output) (size int, _ error) {
	const perCell = 100
	if out.Document == nil {
		return 0, notShown(out.Failure)
	}
	if err := out.Document.Check(); err != nil {
		return 0, fmt.Errorf("a viewer returned %w", err)
	}
	for _, s := range out.Document.Sheets {
		for _, r := range s.Rows {
			for _, c := range r.Cells {
				size += len(c.Text)
			}
		}
	}
	return size + perCell*out.Document.Size(), nil
}

type notShown string

func (e notShown) Error() string {
	return fmt.Sprintf("%.1000s", cmp.Or(string(e), "the file cannot be shown"))
}
func (notShown) Is(target error) bool { return target == ErrNotShown }

// Picture returns a PNG file of one page of a sheet. Both count from 1.
func (v *Viewer) Picture(ctx context.Context, f File, sheet, page int) ([]byte, error) {
	var d *view.Document
	var err error
	if f.Scanned && !v.knows(f) {
		d, err = v.onePage(ctx, f, max(page, 1))
	} else {
		d, err = v.document(ctx, f, view.Target{}, func(*view.Document) bool { return true })
	}
	if err != nil {
		return nil, err
	}
	if sheet < 1 || sheet > len(d.Sheets) || page < 1 || page > len(d.Sheets[sheet-1].Papers) {
		return nil, ErrNoPlace
	}
	f.Request = protocol.Request{Name: f.Request.Name}
	return ask(ctx, v, f, view.Request{Paper: &d.Sheets[sheet-1].Papers[page-1]}, func(out protocol.Output) ([]byte, int, error) {
		data, err := encode(cmp.Or(out.Drawn, &view.Picture{}))
		return data, len(data), err
	})
}

func encode(p *view.Picture) ([]byte, error) {
	if err := p.Check(); err != nil {
		return nil, fmt.Errorf("a viewer returned %w", err)
	}
	picture := image.NewRGBA(image.Rect(0, 0, p.Width, p.Height))
	for i := range p.Width * p.Height {
		copy(picture.Pix[4*i:], p.Pixels[3*i:3*i+3])
		picture.Pix[4*i+3] = 0xff
	}
	var file bytes.Buffer
	err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, picture)
	return file.Bytes(), err
}

// Try reads a file by its request, and returns what was found with the cells that the reading counts, around a target.
func (v *Viewer) Try(ctx context.Context, f File, t view.Target) (protocol.Output, error) {
	return ask(ctx, v, f, view.Request{Target: t, Tidy: true}, func(out protocol.Output) (protocol.Output, int, error) {
		_, err := checked(out)
		if err == nil && out.Reading != nil && out.Reading.Validate() != nil {
			out.Reading = nil
		}
		return out, 0, err
	})
}

// ask starts one role for all who want the same at once, and lets it end although they have gone. It keeps what take makes
// of the output, unless that has no size.
func ask[T any](ctx context.Context, v *Viewer, f File, asked view.Request, take func(protocol.Output) (value T, size int, err error)) (none T, _ error) {
	key := f.key(asked)
	if value, ok := get[T](&v.cache, key); ok {
		return value, nil
	}
	select {
	case <-ctx.Done():
		return none, ctx.Err()
	case result := <-v.flights.DoChan(key, func() (any, error) {
		out, err := v.run(context.WithoutCancel(ctx), f, asked)
		if err != nil {
			return none, err
		}
		value, size, err := take(out)
		if err == nil && size > 0 {
			v.cache.put(key, value, size)
		}
		return value, err
	}):
		return result.Val.(T), result.Err
	}
}

func (v *Viewer) run(ctx context.Context, f File, asked view.Request) (protocol.Output, error) {
	if v.Show == nil {
		return protocol.Output{}, ErrNoSandbox
	}
	v.once.Do(func() { v.turns = make(chan struct{}, maxViewers) })
	v.turns <- struct{}{}
	defer func() { <-v.turns }()
	data, err := f.Data(ctx)
	if err != nil {
		return protocol.Output{}, err
	}
	key, words := fmt.Sprint("words ", f.Tenant, " ", f.SHA256), map[string]string{}
	if known, ok := get[map[string]string](&v.cache, key); ok && asked.Paper == nil {
		words = maps.Clone(known)
	}
	f.Request.View = &asked
	out, err := v.Show(ctx, f.Request, data, words)
	_, stopped := errors.AsType[*sandbox.StartError](err)
	switch fault, failed := errors.AsType[*sandbox.RoleError](err); {
	case failed:
		return out, notShown(fmt.Sprintf("%s cannot be shown here: %v", f.Request.Name, fault))
	case err == nil:
	case stopped, run.AsError(run.Infrastructure, err).Code == run.SandboxFailed, run.AsError(run.Infrastructure, err).Code == run.CheckFailed:
		return out, errors.Join(ErrNoSandbox, err)
	default:
		return out, err
	}
	size := 0
	for _, table := range words {
		size += len(table)
	}
	if size > 0 {
		v.cache.put(key, words, size)
	}
	return out, nil
}
