package purchase

import (
	"cmp"
	"encoding/csv"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/bidproof/bidproof/internal/read/vocabulary"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
	"github.com/bidproof/bidproof/internal/tender/reading"
)

// maxItemRows is the most items that get fields of their own. More are changed as pasted text.
const maxItemRows = 200

func itemColumns() []Field {
	return []Field{
		{At: "id", Label: "Item", Kind: Number},
		{At: "description", Label: "Description"},
		{At: "quantity", Label: "Quantity", Kind: Number},
		{At: "unit", Label: "Unit", Kind: Number},
		{At: "lot", Label: "Lot", Kind: Number},
		{At: "alternate", Label: "Alternate", Kind: Number},
	}
}

// itemKeys gives the key of an item that each kind of column fills.
var itemKeys = map[reading.Role]string{
	reading.Item: "id", reading.Description: "description", reading.Quantity: "quantity", reading.Unit: "unit", reading.Lot: "lot", reading.Alternate: "alternate",
}

func itemsForm() Form {
	return Form{
		Name: "items", Title: "Items", Lead: "What every bid must price. With none, the bids' own lines are compared.",
		Summary: func(p *Purchase) string { return counted(p.Case.Len("items"), "item", "items") },
		Parts:   itemsParts,
		Then: func(e *Edit, sent url.Values) error {
			switch pasted, from := sent.Get("paste"), sent.Get("from"); {
			case from != "" && strings.TrimSpace(pasted) != "":
				return refusal("either paste the items or take them from a bid; clear one of the two")
			case from != "":
				return e.TakeItems(from)
			case strings.TrimSpace(pasted) != "":
				return e.PasteItems(pasted)
			}
			return nil
		},
	}
}

func itemsParts(p *Purchase) []Part {
	list := p.List("", "items", itemColumns()...)
	if n := p.Case.Len("items"); n > maxItemRows {
		list.Rows, list.Action = list.Rows[:maxItemRows], ""
		list.Hint = "These are the first " + strconv.Itoa(maxItemRows) + " of " + strconv.Itoa(n) + ". To change the others, paste the list again."
	}
	fill := Part{Title: "Fill the list at once", Hint: "Either way takes the place of the items above.", Action: "Fill the list", Fields: []Field{{
		Name: "paste", Label: "Paste rows from a spreadsheet", Kind: Long,
		Hint: "With their headings, or in this order: item, description, quantity, unit, lot, alternate.",
	}}}
	from := Field{Name: "from", Label: "Or take them from a bid", Choices: []Choice{{"", "Choose…"}}}
	for _, e := range p.Entries() {
		if found := p.found(e.Name); e.File != nil && e.File.Found != nil && found.Failure == "" {
			from.Choices = append(from.Choices, Choice{e.Name, summary(found.Supplier, e.Name)})
		}
	}
	if len(from.Choices) > 1 {
		fill.Fields = append(fill.Fields, from)
	}
	return []Part{list, fill}
}

// setItems numbers those that have no id.
func (e *Edit) setItems(keys []string, rows [][]string) {
	e.Case.Delete("items")
	for i, row := range rows {
		e.Case.Set(Path("items", i, "id"), strconv.Itoa(i+1))
		for column, value := range row {
			if value = notation.Clean(value); value != "" && keys[column] != "" {
				e.Case.Set(Path("items", i, keys[column]), value)
			}
		}
	}
}

func keysOf(columns []Field) (keys []string) {
	for _, f := range columns {
		keys = append(keys, f.At)
	}
	return keys
}

// PasteItems takes rows as a spreadsheet copies them, with tabs between the cells.
func (e *Edit) PasteItems(pasted string) error {
	cells := csv.NewReader(strings.NewReader(pasted))
	cells.Comma, cells.FieldsPerRecord, cells.LazyQuotes = '\t', -1, true
	rows, err := cells.ReadAll()
	rows = slices.DeleteFunc(rows, func(row []string) bool { return notation.Clean(strings.Join(row, "")) == "" })
	if err != nil || !strings.Contains(pasted, "\t") || len(rows) == 0 {
		return refusal("the pasted text has no columns; select the cells in a spreadsheet, copy them, and paste them here")
	}
	keys, headed := pastedKeys(rows[0])
	for n, row := range rows {
		for column, value := range row {
			if notation.Clean(value) != "" && (column >= len(keys) || keys[column] == "") {
				return refusal("row %d, column %d of the pasted text holds %s, and it is not clear what that column is; leave it out, "+
					"or head the columns Item, Description, Quantity, Unit, Lot and Alternate", n+1, column+1, notation.Quote(value))
			}
		}
	}
	if headed {
		rows = rows[1:]
	}
	e.setItems(keys, rows)
	return nil
}

// pastedKeys says what each column holds, by the first row's headings, or else by where its quantity stands.
func pastedKeys(first []string) (keys []string, headed bool) {
	if slices.ContainsFunc(first, notation.IsNumber) {
		if keys = keysOf(itemColumns()); len(first) > 1 && notation.IsNumber(first[1]) && (len(first) == 2 || !notation.IsNumber(first[2])) {
			keys = keys[1:]
		}
		return keys, false
	}
	for _, heading := range first {
		key := itemKeys[vocabulary.ReadHeading(heading).Role]
		if slices.Contains(keys, key) {
			key = ""
		}
		keys = append(keys, key)
	}
	if i := slices.Index(keys, "id"); i >= 0 && !slices.Contains(keys, "description") && notation.Words(first[i]) == "item" {
		keys[i] = "description" // on its own, "Item" heads what is bought
	}
	return keys, true
}

// TakeItems lists what a bid prices. Of a tabulation it takes the bid with the most lines.
func (e *Edit) TakeItems(name string) error {
	if e.desk.Reader == nil || e.Sealed(name) {
		return refusal("%s cannot be read before it is evaluated; paste the items instead", name)
	}
	read, err := e.inspect(name)
	if err != nil {
		return err
	}
	var lines []offer.Line
	if read.Offer != nil {
		lines = read.Offer.Lines
	}
	for _, t := range read.Tabulations {
		for _, o := range t.Offers {
			if (len(read.Tabulations) == 1 || strings.EqualFold(t.CaseID, e.Reference())) && len(o.Lines) > len(lines) {
				lines = o.Lines
			}
		}
	}
	if len(lines) == 0 {
		return refusal("no lines were found in %s for this purchase; take another bid, choose the contract, or paste the items", name)
	}
	var rows [][]string
	seen := map[string]bool{}
	for _, l := range lines {
		if l.Item != "" && seen[l.Item] {
			return refusal("%s numbers more than one line %s, so its lines cannot be the items; list none, and the bids' own lines are compared", name, notation.Quote(l.Item))
		}
		seen[l.Item] = true
		quantity := ""
		if l.Quantity != nil {
			quantity = l.Quantity.Trim().String()
		}
		if thousands.MatchString(quantity) {
			quantity += "0"
		}
		rows = append(rows, []string{l.Item, cmp.Or(l.Description, l.Part), quantity, l.Unit, l.Lot, l.Alternate})
	}
	e.setItems(keysOf(itemColumns()), rows)
	return nil
}
