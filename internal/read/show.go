package read

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/read/cell"
	"github.com/bidproof/bidproof/internal/read/extract"
	"github.com/bidproof/bidproof/internal/read/grid"
	"github.com/bidproof/bidproof/internal/read/layout"
	"github.com/bidproof/bidproof/internal/read/propose"
	"github.com/bidproof/bidproof/internal/read/protocol"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
	"github.com/bidproof/bidproof/internal/tender/reading"
	"github.com/bidproof/bidproof/internal/tender/view"
)

// Answer does what a request asks: it reads the bids, or with a View it sets the file out for people. It never panics.
func Answer(pages Pager, request protocol.Request, data []byte) (out protocol.Output) {
	if request.View == nil {
		return protocol.Output{File: With(pages, request, data)}
	}
	defer func() {
		if cause := recover(); cause != nil {
			out = protocol.Output{File: failure(request, damaged(cause))}
		}
	}()
	var papers []view.Paper
	f := newFile(request.Name, data, func(data []byte) ([]layout.Page, error) {
		all, err := pages(data)
		for i := range all {
			papers = append(papers, all[i].Paper())
		}
		return all, err
	})
	var g grid.Grid
	format, err := pick(f)
	if format.adapt != nil {
		g, err = format.adapt(f)
	}
	switch text, binary := f.text(); {
	case request.View.Tidy && (err != nil || g == nil):
		return protocol.Output{File: failure(request, cmp.Or(err, errNoGrid))}
	case request.View.Tidy:
		out = try(request, g)
	case err == nil && g != nil:
		out.Document = show(request, g)
	// What cannot be read can often still be looked at.
	case papers != nil && format.name != "mail":
		out.Document = &view.Document{Sheets: []view.Sheet{{Kind: view.Pages, Papers: papers}}}
	case binary == nil && !protocol.IsPDF(data):
		out.Document = &view.Document{Sheets: []view.Sheet{{Kind: view.Lines, Rows: typed(nil, strings.Split(text, "\n"))}}}
	default:
		return protocol.Output{File: failure(request, cmp.Or(err, binary))}
	}
	out.Document.Cut(request.View.Target)
	return out
}

var errNoGrid = errors.New("its format says what each field means, so it has no columns to name")

// try reads a grid, and returns the cells that the reading counts beside what it found.
func try(request protocol.Request, g grid.Grid) protocol.Output {
	found, err := readGrid(request, g)
	if err != nil {
		found.Failure = failure(request, err).Failure
	}
	if found.Reading == nil || len(found.Reading.Tables) == 0 {
		found.Reading = cmp.Or(found.Reading, &reading.Reading{Schema: reading.Schema})
		found.Reading.Tables = propose.Blank(g)
		propose.Suggest(found.Reading.Tables)
	}
	d := &view.Document{}
	for _, s := range g {
		d.Sheets = append(d.Sheets, view.Sheet{Kind: view.Grid, Name: cut(s.Name), Within: cut(s.Within), Hidden: s.Hidden, Positioned: s.Positioned, Rows: rowsOf(s)})
	}
	return protocol.Output{File: found, Document: d}
}

// show sets a grid out as the file has it. It then applies the request's reading, to find the cell of each figure.
func show(request protocol.Request, g grid.Grid) *view.Document {
	d := &view.Document{}
	for i, s := range g {
		d.Sheets, s.Pin = append(d.Sheets, sheetOf(s)), i+1
	}
	r := request.Reading
	if r == nil || r.Validate() != nil {
		return d
	}
	markHeadings(d, r)
	cell.Tidy(g)
	if result, err := extract.Apply(g, r, extraction(request)); err == nil {
		spotter{d, g}.addAll(result)
	}
	return d
}

func sheetOf(s *grid.Sheet) view.Sheet {
	shown := view.Sheet{Kind: view.Grid, Name: cut(s.Name), Within: cut(s.Within), Hidden: s.Hidden, Positioned: s.Positioned, Papers: s.Papers, Rows: rowsOf(s)}
	switch {
	case s.Papers != nil:
		shown.Kind = view.Pages
		for i, boxes := range s.Boxes {
			for j := range boxes {
				if boxes[j].Page > 0 {
					shown.Rows[i].Cells[j].Box = &boxes[j]
				}
			}
		}
	case s.Typed != nil:
		headers := slices.DeleteFunc(shown.Rows, func(r view.Row) bool { return strings.HasPrefix(string(r.At), "line ") })
		shown.Kind, shown.Rows = view.Lines, typed(headers, s.Typed)
	case len(s.Rows) > 0 && s.Rows[0].At != "":
		shown.Kind = view.Text
	}
	for _, a := range s.Asides {
		shown.Asides = append(shown.Asides, view.Aside{Text: cut(a.Text), At: offer.Place(cut(string(a.At))), Hidden: a.Hidden})
	}
	return shown
}

func rowsOf(s *grid.Sheet) []view.Row {
	rows := make([]view.Row, len(s.Rows))
	for i, r := range s.Rows {
		rows[i] = view.Row{Number: r.Number, At: offer.Place(cut(string(r.At))), Hidden: r.Hidden, Cells: make([]view.Cell, len(r.Cells))}
		for j, c := range r.Cells {
			rows[i].Cells[j] = view.Cell{Text: cut(displayed(c)), Column: int(c.Column), Across: int(c.Across), Struck: c.Struck, Hidden: s.Hides(int(c.Column))}
		}
	}
	return rows
}

// displayed writes a stored amount of money much as a spreadsheet does.
func displayed(c grid.Cell) string {
	number, currency, isMoney := strings.Cut(c.Text, " ")
	if c.Kind != grid.Number || !isMoney {
		return c.Text
	}
	value, err := notation.Literal(number)
	if err != nil {
		return c.Text
	}
	if utf8.RuneCountInString(currency) > 1 {
		currency += " "
	}
	return currency + value.Round(max(2, value.Trim().Places())).Grouped()
}

// typed adds a row for each line, and further rows for a long one. Of several blank lines it keeps the first.
func typed(rows []view.Row, lines []string) []view.Row {
	for i, line := range lines {
		if line = strings.TrimRight(line, " \t"); line == "" && (i == 0 || i == len(lines)-1 || strings.TrimSpace(lines[i-1]) == "") {
			continue
		}
		for first := true; first || line != ""; first = false {
			piece := line
			if len(piece) > view.MaxText {
				// A figure is not broken, if a space or a key's quotation mark is near.
				piece = strings.TrimSuffix(cut(piece), "…")
				if end := strings.LastIndexAny(piece, ` "<`); end > len(piece)/2 {
					piece = piece[:end]
				}
			}
			line = line[len(piece):]
			rows = append(rows, view.Row{Number: len(rows) + 1, At: offer.Place(fmt.Sprintf("line %d", i+1)), Cells: []view.Cell{{Text: piece}}})
		}
	}
	return rows
}

// cut keeps a text within view.MaxText, also once it has been written as JSON.
func cut(text string) string {
	if text = strings.ToValidUTF8(text, "\ufffd"); len(text) <= view.MaxText {
		return text
	}
	end := view.MaxText - len("…")
	for !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end] + "…"
}

func markHeadings(d *view.Document, r *reading.Reading) {
	for _, t := range r.Tables {
		if t.Sheet > len(d.Sheets) || t.Header == 0 {
			continue
		}
		s := &d.Sheets[max(t.Sheet, 1)-1]
		for _, number := range []int{t.Names, t.Header} {
			if i := s.Index(number); s.Kind != view.Lines && i < len(s.Rows) && s.Rows[i].Number == number {
				s.Rows[i].Heading = true
			}
		}
	}
}

// A spotter gives a document the spots of what was read from its pinned grid.
type spotter struct {
	*view.Document
	grid grid.Grid
}

func (s spotter) addAll(result extract.Result) {
	if result.Offer != nil {
		result.Tabulations = []offer.Tabulation{{Offers: []offer.Offer{*result.Offer}}}
	}
	bidder := func(name string) string {
		if result.Offer != nil {
			return ""
		}
		return notation.FoldName(name)
	}
	for _, sum := range result.Sums {
		s.add(view.Spot{Contract: sum.Contract, Bidder: bidder(sum.Bidder), Sum: true}, sum.At, &sum.Value)
	}
	for _, t := range result.Tabulations {
		for _, o := range t.Offers {
			own := func(words string) view.Spot {
				return view.Spot{Contract: t.CaseID, Bidder: bidder(o.Name), Words: cut(words)}
			}
			for _, l := range o.Lines {
				s.add(own(l.Item+" "+l.Description), l.At, l.UnitPrice, l.Amount)
			}
			for name, term := range o.Terms {
				s.add(own(name), term.At, term.Number)
			}
			for _, p := range o.Unread {
				s.add(own(p.Text), p.At)
			}
		}
	}
}

// add leaves out a spot whose own place says as much.
func (s spotter) add(spot view.Spot, at offer.Place, figures ...*money.Decimal) {
	pin, number, column, ok := grid.Unpin(at)
	if !ok || pin < 1 || pin > len(s.Sheets) || s.Sheets[pin-1].Kind == view.Grid && !spot.Sum {
		return
	}
	spot.Sheet, spot.Row, spot.Column = pin-1, number, column
	if sheet := &s.Sheets[spot.Sheet]; sheet.Kind == view.Lines {
		rows := s.grid[spot.Sheet].Rows
		i, found := slices.BinarySearchFunc(rows, number, func(r grid.Row, n int) int { return r.Number - n })
		if !spot.Sum || !found {
			return
		}
		if i = slices.IndexFunc(sheet.Rows, func(r view.Row) bool { return r.At == rows[i].At }); i < 0 {
			return
		}
		spot.Row = sheet.Rows[i].Number
	}
	for _, figure := range figures {
		if figure != nil {
			spot.Figures = append(spot.Figures, *figure)
		}
	}
	s.Spots = append(s.Spots, spot)
}
