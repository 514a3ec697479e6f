package proposal

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
	"github.com/bidproof/bidproof/internal/tender/syntax"
)

// Keys of a line and of a tier.
var (
	LineKeys = []string{"item", "description", "quantity", "unit", "unit_price", "per", "amount", "tiers", "currency", "lot", "alternate"}
	TierKeys = []string{"from", "unit_price"}
)

// lineSynonyms are accepted from a supplier. "price" is not one: it could be either price.
var lineSynonyms = []struct {
	key       string
	spellings []string
}{
	{"item", []string{"id", "item_id", "item_no", "item_number", "item_code"}},
	{"quantity", []string{"qty"}},
	{"unit", []string{"uom", "unit_of_measure"}},
	{"unit_price", []string{"unitprice", "price_per_unit", "unit_cost"}},
	{"amount", []string{"total", "line_total", "extension", "extended_price", "total_price"}},
}

// fields returns a map's values by known key. An unknown key is a problem unless it can only be wording.
func (d *Decoder) fields(parent *syntax.Node, where string, known []string) map[string]*syntax.Node {
	fields := make(map[string]*syntax.Node, len(parent.Children))
	for _, n := range parent.Entries() {
		key := n.Key
		if !d.Strict && !slices.Contains(known, key) {
			key = fold(key)
			for _, s := range lineSynonyms {
				if slices.Contains(s.spellings, key) && (key != "id" || parent.Get("item") == nil) {
					key = s.key
				}
			}
		}
		switch {
		case fields[key] != nil:
			d.Addf(n, "%s also stands at %s; keep one", key, fields[key].At())
		case slices.Contains(known, key):
			fields[key] = n
		case key == "price":
			d.Addf(n, "price in %s could be for one unit or for all; say which (`unit_price or amount`)", where)
		case isTerm(key) && n.Kind != syntax.Null:
			d.Addf(n, "%s is a term of the whole bid, and has no place in %s; move it under terms", notation.Quote(n.Key), where)
		case d.Strict || !harmless(key, n, known):
			d.Unknown(n, where, known)
		}
	}
	return fields
}

func isTerm(key string) bool {
	_, known := notation.TermName(key)
	return known
}

// labelEndings end the names of figures that only identify a line or its goods, as line_no does.
var labelEndings = []string{"id", "no", "number", "code", "ref", "position", "pos", "row", "ean", "gtin", "upc", "mpn", "barcode", "unspsc", "cpv"}

// harmless reports whether an unknown key cannot bear on a price.
func harmless(key string, n *syntax.Node, known []string) bool {
	if n.Kind == syntax.Null || isWording(key) {
		return true
	}
	nearest, distance := syntax.Nearest(key, known)
	if distance <= 1+len(nearest)/8 || notation.IsCost(key) {
		return false
	}
	last := key[strings.LastIndexByte(key, '_')+1:]
	return !holdsFigure(n) && n.Kind != syntax.Bool || n.IsScalar() && slices.Contains(labelEndings, last)
}

// skuKeys are those under which a supplier gives its own number for the goods.
var skuKeys = []string{"sku", "part", "part_no", "part_number", "article_no", "article_number", "product_code", "catalog_no", "mpn"}

func (d *Decoder) line(o *offer.Offer, n *syntax.Node) offer.Line {
	f := d.fields(n, "a line", LineKeys)
	used := slices.Collect(maps.Values(f))
	text := func(key string) string {
		d.Scalar(f[key])
		return f[key].String()
	}
	line := offer.Line{
		Item: text("item"), Description: text("description"), Unit: text("unit"),
		Lot: text("lot"), Alternate: text("alternate"), At: n.At(),
		Quantity: d.count(f["quantity"]), Per: d.count(f["per"]),
	}
	for _, entry := range n.Entries() {
		if line.SKU == "" && entry.IsScalar() && slices.Contains(skuKeys, fold(entry.Key)) {
			line.SKU = entry.String()
		}
		if !slices.Contains(used, entry) {
			d.leave(o, entry.Key, entry)
		}
	}
	if line.Per != nil && line.Per.Sign() <= 0 {
		d.Check(f["per"], errors.New("a pack holds more than zero units; give its size, or leave this out"))
	}
	own := *d
	if code := text("currency"); code != "" {
		var err error
		if line.Currency, err = d.Style.Currency(code); d.Check(f["currency"], err) && line.Currency != "" {
			own.Style.Currencies = []money.Currency{line.Currency}
		}
	}
	if line.UnitPrice = own.price(f["unit_price"], &line.Currency); line.UnitPrice != nil {
		line.At = f["unit_price"].At()
	}
	if line.Amount = own.price(f["amount"], &line.Currency); line.Amount != nil && f["amount"].At() != line.At {
		line.AmountAt = f["amount"].At()
	}
	if d.Is(f["tiers"], syntax.List) {
		own.tiers(&line, f["tiers"])
	}
	return line
}

func (d *Decoder) tiers(line *offer.Line, list *syntax.Node) {
	seen := map[string]bool{}
	for _, n := range list.Items() {
		if !d.Is(n, syntax.Map) {
			continue
		}
		before := d.Len()
		f := d.fields(n, "a tier", TierKeys)
		from, price := d.count(f["from"]), d.price(f["unit_price"], &line.Currency)
		switch {
		case d.Len() > before:
		case from == nil || price == nil || from.Sign() < 0:
			d.Addf(n, "a tier needs a quantity and a price (`{from: 500, unit_price: 1100}`)")
		case seen[from.Trim().String()]:
			d.Addf(n, "two tiers begin at %s; keep one", from)
		default:
			seen[from.Trim().String()] = true
			line.Tiers = append(line.Tiers, offer.Tier{From: *from, UnitPrice: *price, At: f["unit_price"].At()})
		}
	}
}

func (d *Decoder) count(n *syntax.Node) *money.Decimal {
	if !d.Scalar(n) || n.String() == "" {
		return nil
	}
	value, err := d.StyleAt(n, false).Number(n.Text)
	if !d.Check(n, err) {
		return nil
	}
	return &value
}

// price reads an amount, which is nil for "No bid". One that names a currency sets it or must agree with it.
func (d *Decoder) price(n *syntax.Node, currency *money.Currency) *money.Decimal {
	if !d.Scalar(n) || notation.NoBid(n.Text) {
		return nil
	}
	if notation.Free(n.Text) {
		return &money.Decimal{}
	}
	a, err := d.StyleAt(n, false).Amount(n.Text)
	switch {
	case err != nil:
	case a.Percent:
		err = fmt.Errorf("%s is a percentage; give an amount", notation.Quote(n.Text))
	case *currency == "":
		*currency = a.Currency
	case a.Currency != "" && a.Currency != *currency:
		err = fmt.Errorf("this is in %s but the rest of the line is in %s; use one currency", a.Currency, *currency)
	}
	if !d.Check(n, err) {
		return nil
	}
	return &a.Value
}
