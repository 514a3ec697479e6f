package dashboard

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"

	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/reading"
	"github.com/bidproof/bidproof/internal/web/api"
	"github.com/bidproof/bidproof/internal/web/purchase"
	"github.com/bidproof/bidproof/internal/web/source"
)

// An option is one of a select's.
type option struct{ Value, Label string }

// columnRoles are in a buyer's words, the commonest first.
var columnRoles = []struct {
	Title   string
	Options []option
}{
	{"The item", []option{
		{"description", "Description"}, {"item", "Item number"}, {"quantity", "Quantity"}, {"unit", "Unit"}, {"part_number", "Part number"},
		{"lot", "Lot"}, {"alternate", "Alternate"}, {"schedule", "Schedule"}, {"section", "Section"},
	}},
	{"Money", []option{
		{"unit_price", "Unit price"}, {"amount", "Line amount"}, {"price", "Whole bid"}, {"revised_price", "Corrected bid"}, {"line_discount", "Line discount"},
		{"per", "Units per price"}, {"from_quantity", "From quantity"}, {"estimate", "Our estimate"}, {"currency", "Currency"},
	}},
	{"The bid", []option{
		{"supplier", "Supplier"}, {"status", "Status"}, {"responsive", "Qualifies or not"}, {"remarks", "Remarks"}, {"case", "Contract number"}, {"title", "Contract title"},
		{"term:delivery_days", "Delivery time"}, {"term:warranty_months", "Warranty"}, {"term:freight", "Freight"}, {"term:tax_rate", "Tax rate"}, {"term", "Term, as headed"},
	}},
	{"Nothing", []option{{"ignore", "Does not matter"}}},
}

// What a row may be besides an item. The kinds of label are only for a row with words and a figure.
const headingsRow, namesRow = "headings", "names"

var labelKinds = []option{
	{"total", "Total"}, {"subtotal", "Subtotal"}, {"tax", "Tax"}, {"freight", "Freight"}, {"discount", "Discount"}, {"fee", "Fee"}, {"estimate", "Our estimate"},
}

type readingPage struct {
	*api.Trial
	api.Statement
	Purchase *api.Standing
	api.Terms
	// Shown is the table that the form is about.
	Shown reading.Table
}

// Stated is the whole reading, of which the form shows a part.
func (p readingPage) Stated() (string, error) {
	data, err := json.Marshal(p.Trial.Reading)
	return string(data), err
}

// Tables names the reading's.
func (p readingPage) Tables() (names []string) {
	for i, t := range p.Trial.Reading.Tables {
		name := fmt.Sprintf("%d: from row %d", i+1, t.First())
		if sheet := max(t.Sheet, 1); len(p.Grid.Sheets) > 1 && sheet <= len(p.Grid.Sheets) {
			name += fmt.Sprintf(" of %.30s", p.Grid.Sheets[sheet-1])
		}
		names = append(names, name)
	}
	return names
}

// Roles lists those that a column may be given, by group.
func (readingPage) Roles() any { return columnRoles }

// Role returns the value of the option that a column has.
func (readingPage) Role(c source.GridColumn) string {
	value := string(c.Role) + ":" + c.Term
	if !slices.ContainsFunc(columnRoles[2].Options, func(o option) bool { return o.Value == value }) {
		return string(c.Role)
	}
	return value
}

// Letters names a column as a spreadsheet does, or by its position.
func (readingPage) Letters(i int, c source.GridColumn) string {
	if c.At.Left == c.At.Right && c.At.Left < 1<<14 {
		return c.At.String()
	}
	return fmt.Sprint(i + 1)
}

// Wide reports whether the bidders stand across the top, so that each column of prices is someone's.
func (p readingPage) Wide() bool { return p.Trial.Use == purchase.Tabulation && isWide(p.Shown) }

// Kinds lists what a row may be.
func (p readingPage) Kinds(r source.GridRow) []option {
	usual := "Item"
	if !p.Inside(r) {
		usual = "Other"
	} else if r.Words == "" && !slices.ContainsFunc(r.Cells, notation.IsNumber) {
		usual = "Words"
	}
	all := []option{{"", usual}, {headingsRow, "Headings"}}
	if p.Trial.Use == purchase.Tabulation && r.Number < p.Shown.From {
		all = append(all, option{namesRow, "Bidders"})
	}
	if r.Words != "" {
		all = append(all, labelKinds...)
	}
	return all
}

// Inside reports whether a row is among the table's, under its headings.
func (p readingPage) Inside(r source.GridRow) bool {
	return r.Number >= p.Shown.From && (p.Shown.To == 0 || r.Number <= p.Shown.To)
}

// Kind returns what a row is.
func (p readingPage) Kind(r source.GridRow) string {
	switch r.Number {
	case p.Shown.Header:
		return headingsRow
	case p.Shown.Names:
		return namesRow
	}
	for _, l := range p.Trial.Reading.Labels {
		if kind := string(l.Is); l.As == reading.AsLabel && r.Words != "" && l.Text == r.Words && slices.ContainsFunc(labelKinds, func(o option) bool { return o.Value == kind }) {
			return kind
		}
	}
	return ""
}

// IsFigure is for setting a cell to the right.
func (readingPage) IsFigure(text string) bool { return notation.IsNumber(text) }

// Lineless reports whether the reading has columns for lines, and yet no bid has one.
func (p readingPage) Lineless() bool {
	itemised := slices.ContainsFunc(p.Shown.Columns, func(c reading.Column) bool { return c.Role == reading.UnitPrice || c.Role == reading.Amount })
	return itemised && !slices.ContainsFunc(p.Bids, func(b api.TriedBid) bool { return b.Lines > 0 })
}

// Lacks says what the reading has yet to say, before any sum can be tried.
func (p readingPage) Lacks() string {
	priced := func(t reading.Table) bool {
		return slices.ContainsFunc(t.Columns, func(c reading.Column) bool { return c.Role.IsMoney() })
	}
	if p.Failure != "" && !slices.ContainsFunc(p.Trial.Reading.Tables, priced) {
		return "Choose, over each column, what it holds. Start with the prices."
	}
	return ""
}

func (s *server) reading(w http.ResponseWriter, r *http.Request) error {
	return s.showReading(w, r, api.Statement{File: r.URL.Query().Get("file")}, nil)
}

func (s *server) showReading(w http.ResponseWriter, r *http.Request, stated api.Statement, problem error) error {
	ctx, tenant, id := r.Context(), r.PathValue("tenant"), r.PathValue("purchase")
	standing, err := s.Service.Purchase(ctx, tenant, id)
	if err != nil {
		return err
	}
	trial, err := s.Service.Try(ctx, tenant, id, stated)
	// One file that is not understood is more likely to hold all the bids than to be the only one.
	if err == nil && stated.Use == "" && trial.Failure != "" && trial.Use != purchase.Tabulation && len(standing.Files) == 1 && len(standing.Bidders()) <= 1 {
		stated.Use = purchase.Tabulation
		trial, err = s.Service.Try(ctx, tenant, id, stated)
	}
	if err != nil {
		return err
	}
	body := readingPage{Trial: trial, Statement: stated, Purchase: standing, Terms: s.Service.Terms(ctx), Shown: reading.Table{From: 1}}
	if stated.Table < len(trial.Reading.Tables) {
		body.Shown = trial.Reading.Tables[stated.Table]
	}
	p := &page{Title: "How to read " + stated.File, Body: body, Section: "purchases"}
	if problem != nil {
		p.Problem = s.Service.Explain(ctx, problem)
	}
	s.show(w, r, "reading", p)
	return nil
}

func (s *server) stateReading(w http.ResponseWriter, r *http.Request) error {
	ctx, tenant, id := r.Context(), r.PathValue("tenant"), r.PathValue("purchase")
	stated, err := statementOf(r.PostForm)
	then := r.PostForm.Get(thenField)
	if err != nil {
		return err
	} else if then == "" {
		return s.showReading(w, r, stated, nil)
	}
	p, err := s.Service.State(ctx, tenant, id, stated)
	if err != nil {
		return s.showReading(w, r, stated, err)
	}
	next := purchaseURL(p)
	if then == "evaluate" && p.Err() == nil {
		batch, err := s.Service.Evaluate(ctx, tenant, id)
		if err != nil {
			return s.showReading(w, r, stated, err)
		}
		next = batchURL(batch)
	}
	http.Redirect(w, r, next, http.StatusSeeOther)
	return nil
}

// reread leads from a run to the grid of one of its files.
func (s *server) reread(w http.ResponseWriter, r *http.Request) error {
	p, err := s.Service.PurchaseOf(r.Context(), r.PathValue("tenant"), r.PathValue("run"))
	if err == nil {
		http.Redirect(w, r, purchaseURL(p)+"/reading?file="+url.QueryEscape(cmp.Or(r.PostForm.Get("file"), p.Table())), http.StatusSeeOther)
	}
	return err
}

func (s *server) draftSource(w http.ResponseWriter, r *http.Request) error {
	shown, err := s.Service.DraftSource(r)
	return s.showSource(w, r, "purchases", r.PathValue("purchase"), "", shown, err)
}
