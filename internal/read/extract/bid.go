package extract

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/read/cell"
	"github.com/bidproof/bidproof/internal/read/grid"
	"github.com/bidproof/bidproof/internal/read/plaintext"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
	"github.com/bidproof/bidproof/internal/tender/reading"
)

// A bid is what has been gathered for one bidder.
type bid struct {
	name string
	at   offer.Place
	// table, sheet and page are where it was last met.
	table int
	sheet *grid.Sheet
	page  offer.Place

	lines   []offer.Line
	figures []*figure
	// aside holds the amounts in its row of a list that are no part of its price.
	aside []*figure
	// breaks holds the index of each line that follows a heading, and starts of each that begins a table.
	breaks, starts []int
	// sections holds the headings among its lines, each with the index of the line under it.
	sections []section
	// itemised holds the tables in which it has a sure item.
	itemised map[int]int
	// tagged is set where an item's own words call it an option.
	tagged bool
	// declined is set where it says that it does not price something.
	declined bool
	slips    int
	proof    reading.Proof
	// tables holds those that it is in.
	tables []int
	// printed is its total from a column or a list, and illegible why that could not be read.
	printed   *offer.Figure
	illegible error
	// listed is set where a list of bidders, or their ranks, have it.
	listed, ranked bool
	// labelled is set where it stands in a column of suppliers, and chose where its total counts the alternates that it prices.
	labelled, chose bool
	// favoured is the remark by which the file calls it the winner.
	favoured *remark
	// called is how a remark would name it, and lists holds the separate lists of items that it is in.
	called string
	lists  map[string]bool
	splits map[string]*split
	// firstLine marks where its lines begin.
	firstLine *figure
	ledger

	// stated collects its terms, and what else an offer holds.
	stated  offer.Offer
	byRow   map[string][]rowTerm
	remarks []remark
	marks   []mark
	unread  passages
	// unproven holds what is asked about unless a total bears the lines out.
	unproven []offer.Passage

	// named is the currency that a heading or a label gives, own that of its first figure with one, and signed a figure with a shared sign.
	named, own, lastCurrency money.Currency
	signed                   string
	basis                    string
}

// A figure is an amount or a rate that is not surely an item's.
type figure struct {
	label string
	reading.Meaning
	value    money.Decimal
	valued   bool
	rate     *money.Decimal
	currency money.Currency
	// text is its label with what the file shows, which is shown.
	text, shown string
	at          offer.Place
	// after counts the lines before it. table is 0 where it stands in none, and row tells the bidders' figures that stand together.
	after, table int
	row          *grid.Row
	part         reading.Part
	// sheet and number are its place in the file's order.
	sheet  *grid.Sheet
	number int
	// listed is set where it is a column of a list of bids, and blank where the bidder gives none in a row that others fill.
	listed, blank bool
	// uncounted is set where its table has a column of quantities.
	uncounted bool
	// matched is set once it is known to restate a sum, and below where that is of the lines under it.
	matched, below bool
	// taxed is set for a total that counts a tax which the price does not, and spare for a price that nothing else uses or asks about.
	taxed, spare bool
}

func (b *bid) enter(t *table) {
	if b.table != t.id {
		b.table, b.sheet, b.starts = t.id, t.sheet, append(b.starts, len(b.lines))
		b.tables = append(b.tables, t.id)
		b.breakHere()
	}
	b.page, b.labelled = t.row.At, t.has(reading.Supplier)
}

func (b *bid) breakHere() {
	if n := len(b.breaks); n == 0 || b.breaks[n-1] != len(b.lines) {
		b.breaks = append(b.breaks, len(b.lines))
	}
}

func (b *bid) addLine(t *table, line offer.Line, tagged bool) {
	b.enter(t)
	n := len(b.lines)
	if len(line.Tiers) > 0 && n > 0 && b.lines[n-1].Item == line.Item && b.lines[n-1].Description == line.Description {
		b.lines[n-1].Tiers = append(b.lines[n-1].Tiers, line.Tiers...)
		return
	}
	if len(line.Tiers) > 0 && line.Tiers[0].From.Cmp(one) <= 0 {
		line.Tiers = nil
	} else if len(line.Tiers) > 0 {
		line.UnitPrice = nil
	}
	if b.itemised == nil {
		b.itemised, b.firstLine = map[int]int{}, &figure{sheet: t.sheet, number: t.row.Number}
	}
	b.lines, b.tagged, b.itemised[t.id] = append(b.lines, line), b.tagged || tagged, n+1
	if value := line.Amount; value != nil && t.has(reading.Supplier) {
		t.across, t.contract.across = t.across.Add(*value), t.contract.across.Add(*value)
	}
	if !t.Tabulation && plaintext.HasDigit(line.Description) && slices.ContainsFunc(plaintext.Within(line.Description), hasCurrency) {
		b.unread.add(t.passage(line.Description, line.At, b))
	}
}

func hasCurrency(f plaintext.Figure) bool {
	a, err := f.Amount(notation.Style{Mark: notation.Point})
	return err == nil && a.Money
}

func (b *bid) add(t *table, f figure) {
	b.enter(t)
	f.table, f.row, f.sheet, f.number = t.id, t.row, t.sheet, t.row.Number
	if f.listed {
		f.row = nil
	}
	if f.valued && t.has(reading.Supplier) && !f.Is.IsSum() && f.label != "" {
		t.across, t.contract.across = t.across.Add(f.value), t.contract.across.Add(f.value)
	}
	b.addLoose(f)
}

func (b *bid) addLoose(f figure) {
	f.after, b.named = len(b.lines), cmp.Or(b.named, f.Currency)
	if f.rate == nil {
		for _, found := range plaintext.Within(f.label) {
			if a, err := found.Amount(notation.Style{Mark: markIn(found.Numeral)}); err == nil && a.Percent {
				f.rate = &a.Value
			}
		}
	}
	b.figures = append(b.figures, &f)
}

// markIn takes a rate's only separator for its decimal mark, since no rate runs to thousands.
func markIn(rate string) notation.Mark {
	if strings.Contains(rate, ",") {
		return notation.Comma
	}
	return notation.Point
}

// gap records that a bidder gives no figure in a row, which may turn out to be an item.
func (b *bid) gap(t *table, f figure) {
	if t.Tabulation && (f.Is == "" || f.Partly || f.Alternate != "") {
		f.blank, f.at = true, t.sheet.RowPlace(t.row)
		b.add(t, f)
	}
}

func (b *bid) seeCurrency(a notation.Amount, f plaintext.Figure, heading reading.Meaning) {
	b.lastCurrency, b.named, b.basis = cmp.Or(a.Currency, heading.Currency), cmp.Or(b.named, heading.Currency), cmp.Or(b.basis, heading.Basis)
	if b.own = cmp.Or(b.own, a.Currency); a.Money && a.Currency == "" {
		b.signed = f.Numeral
	}
}

// hide asks about a price in a row, column or sheet that a person does not see.
func (b *bid) hide(t *table, value money.Decimal) {
	if value.Sign() != 0 {
		b.unread.add(offer.Passage{Text: cell.Text(t.row.Cells), At: t.sheet.RowPlace(t.row), Kind: offer.Hidden, Amount: new(value.Abs())})
	}
}

func (b *bid) exclude(words string, at offer.Place) {
	if b.stated.Excluded == nil {
		b.stated.Excluded = &offer.Note{Text: words, At: at}
	}
}

// apart records something that sets the bid apart from the others.
func (b *bid) apart(topic, words string, at offer.Place) {
	b.unread.add(offer.Passage{Text: words, At: at, Kind: offer.Standing, Topic: topic})
}

func (b *bid) note(at offer.Place, words string) {
	if note := (offer.Note{Text: words, At: at}); len(b.stated.Notes) < mostPassages && !slices.Contains(b.stated.Notes, note) {
		b.stated.Notes = append(b.stated.Notes, note)
	}
}

// absorb takes in what a list says of the same bidder.
func (b *bid) absorb(other *bid) {
	b.listed, b.remarks, b.marks = true, append(b.remarks, other.remarks...), append(b.marks, other.marks...)
	b.tables, b.favoured, b.aside = append(b.tables, other.tables...), cmp.Or(b.favoured, other.favoured), slices.Concat(b.aside, other.wholePrices())
	b.stated.Excluded, b.named = cmp.Or(b.stated.Excluded, other.stated.Excluded), cmp.Or(b.named, other.named)
	for _, p := range other.unread.list {
		b.unread.add(p)
	}
	for name, terms := range other.byRow {
		if b.byRow == nil {
			b.byRow = map[string][]rowTerm{}
		}
		if b.byRow[name] == nil {
			b.byRow[name] = terms
		}
	}
	for name, term := range other.stated.Terms {
		if _, own := b.stated.Terms[name]; !own && name != offer.Price {
			b.put(name, term)
		}
	}
	b.stated.Submitted, b.stated.ValidUntil = cmp.Or(b.stated.Submitted, other.stated.Submitted), cmp.Or(b.stated.ValidUntil, other.stated.ValidUntil)
}

// finish returns the offer, once its sums are settled.
func (f *file) finish(b *bid) (offer.Offer, error) {
	f.combineTerms(b)
	for i := 0; i < len(b.unproven) && !b.confirmed; i++ {
		b.unread.add(b.unproven[i])
	}
	if _, said := b.stated.Terms[offer.TaxIncluded]; !said && b.basis != "" {
		b.put(offer.TaxIncluded, offer.Term{Bool: new(b.basis == "gross"), At: b.at})
	}
	o := b.stated
	o.Name, o.At, o.Lines, o.Unread = b.name, b.at, b.lines, b.unread.all()
	named := cmp.Or(o.Currency, b.named)
	o.Currency = cmp.Or(b.own, named)
	o.CurrencyUnsaid = o.Currency == "" && !f.Tabulation &&
		o.Terms[offer.Price].Currency == "" && !slices.ContainsFunc(o.Lines, func(l offer.Line) bool { return l.Currency != "" })
	if b.signed != "" {
		var survey notation.Survey
		survey.See(b.signed)
		style := survey.Style(slices.Concat([]money.Currency{named, b.own}, f.Currencies)...)
		style.Mark = notation.Point
		a, err := style.Amount(b.signed)
		if err != nil {
			return o, refuse(cmp.Or(b.at, b.firstPlace()), "%v", err)
		}
		if o.Currency, o.CurrencySign = a.Currency, style.Sign; o.CurrencyUnsaid {
			o.CurrencySign = survey.Style().Sign
		}
	}
	for i := range o.Lines {
		if o.Lines[i].Currency == o.Currency {
			o.Lines[i].Currency = ""
		}
	}
	for name, term := range o.Terms {
		if term.Currency == o.Currency {
			term.Currency = ""
			o.Terms[name] = term
		}
	}
	return o, nil
}

func (b *bid) firstPlace() offer.Place {
	if len(b.lines) > 0 {
		return b.lines[0].At
	}
	return b.stated.Terms[offer.Price].At
}
