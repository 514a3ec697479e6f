package source

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/bidproof/bidproof/internal/read"
	"github.com/bidproof/bidproof/internal/read/protocol"
	"github.com/bidproof/bidproof/internal/sandbox"
	"github.com/bidproof/bidproof/internal/tender/offer"
	"github.com/bidproof/bidproof/internal/tender/view"
)

func fileOf(name, content string) File {
	return File{SHA256: name, Request: protocol.Request{Name: name}, Data: func(context.Context) ([]byte, error) { return []byte(content), nil }}
}

func TestASecondLookStartsNoRoleAndALargeSheetComesInStretches(t *testing.T) {
	started := 0
	v := &Viewer{Show: func(_ context.Context, request protocol.Request, data []byte, _ map[string]string) (protocol.Output, error) {
		started++
		return read.Answer(nil, request, data), nil
	}}
	const rows = view.MaxCells / 20
	f := fileOf("large.csv", strings.Repeat("a"+strings.Repeat(",b", 29)+"\n", rows))
	for i, look := range []struct{ line, roles int }{{200, 1}, {200, 1}, {900, 1}, {rows, 2}, {rows - 500, 2}, {200, 2}} {
		place := offer.Place(fmt.Sprintf("line %d, column C", look.line))
		e, err := v.Find(t.Context(), f, true, view.Target{At: place})
		if err != nil {
			t.Fatal(err)
		}
		if e.At != place || len(e.Tables[0].Rows) > 100 || started != look.roles || e.Earlier == 0 || (e.Later == 0) != (look.line == rows) {
			t.Errorf("look %d marks %s among %d rows, between %d and %d, after %d roles", i, e.At, len(e.Tables[0].Rows), e.Earlier, e.Later, started)
		}
	}
	f.Tenant = "other"
	if _, err := v.Find(t.Context(), f, true, view.Target{At: "line 200"}); err != nil || started != 3 {
		t.Errorf("another tenant was served from the first one's look: %v", err)
	}
}

func TestWhatARoleReturnsIsNotTrusted(t *testing.T) {
	paper := []view.Paper{{File: 1, Page: 1, Width: 10, Height: 10}}
	paged := func(rows ...view.Row) *view.Document {
		return &view.Document{Sheets: []view.Sheet{{Kind: view.Pages, Papers: paper, Rows: rows}}}
	}
	one := &view.Picture{Width: 1, Height: 1, Pixels: []byte{1, 2, 3}}
	cell := func(c view.Cell) *view.Document { return paged(view.Row{Number: 1, Cells: []view.Cell{c}}) }
	for name, out := range map[string]protocol.Output{
		"":                  {Document: paged(), Drawn: one},
		"no document":       {Drawn: one},
		"no sheet":          {Document: &view.Document{}, Drawn: one},
		"rows out of order": {Document: paged(view.Row{Number: 2}, view.Row{Number: 1}), Drawn: one},
		"too many cells":    {Document: paged(view.Row{Number: 1, Cells: make([]view.Cell, view.MaxCells)}), Drawn: one},
		"a long cell":       {Document: cell(view.Cell{Text: strings.Repeat("x", view.MaxText+1)}), Drawn: one},
		"a box on no page":  {Document: cell(view.Cell{Box: &view.Box{Page: 2}}), Drawn: one},
		"a stray spot":      {Document: &view.Document{Sheets: paged().Sheets, Spots: []view.Spot{{Sheet: 1}}}, Drawn: one},
		"no picture":        {Document: paged()},
		"a picture's file":  {Document: paged(), Drawn: &view.Picture{Width: 1, Height: 1, Pixels: []byte("\x89PNG\r\n")}},
		"a huge picture":    {Document: paged(), Drawn: &view.Picture{Width: 1 << 32, Height: 1 << 32}},
	} {
		v := &Viewer{Show: func(context.Context, protocol.Request, []byte, map[string]string) (protocol.Output, error) {
			return out, nil
		}}
		if picture, err := v.Picture(t.Context(), fileOf("a.pdf", ""), 1, 1); (err == nil) != (name == "") || (picture == nil) != (name != "") {
			t.Errorf("%q gave %d bytes and %v", name, len(picture), err)
		}
	}
}

func TestAFailureIsTheFilesOrTheSandboxs(t *testing.T) {
	for cause, want := range map[error]error{
		&sandbox.RoleError{Role: "viewer", Fault: sandbox.OverMemory}: ErrNotShown,
		&sandbox.StartError{Message: "no namespaces"}:                 ErrNoSandbox,
	} {
		v := &Viewer{Show: func(context.Context, protocol.Request, []byte, map[string]string) (protocol.Output, error) {
			return protocol.Output{}, cause
		}}
		if _, err := v.Find(t.Context(), fileOf("a.csv", ""), true, view.Target{}); !errors.Is(err, want) {
			t.Errorf("%v gave %v", cause, err)
		}
	}
}

func TestTheCacheDropsWhatWasUsedLongestAgo(t *testing.T) {
	var c cache
	c.put("a", 1, maxCached/3)
	c.put("b", 2, maxCached/3)
	get[int](&c, "a")
	c.put("c", 3, maxCached/2)
	_, hasA := get[int](&c, "a")
	if _, hasB := get[int](&c, "b"); !hasA || hasB || c.size > maxCached {
		t.Errorf("it has a: %t, b: %t, in %d bytes", hasA, hasB, c.size)
	}
}
