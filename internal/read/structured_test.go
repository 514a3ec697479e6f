package read_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/read"
	"github.com/bidproof/bidproof/internal/read/protocol"
	"github.com/bidproof/bidproof/internal/record/strictjson"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// sketch writes an offer's figures on one line.
func sketch(o *offer.Offer) string {
	parts := []string{string(o.Currency)}
	if !o.CurrencyUnsaid {
		parts = append(parts, o.CurrencySign)
	}
	for _, name := range slices.Sorted(maps.Keys(o.Terms)) {
		switch term := o.Terms[name]; {
		case term.Number != nil:
			parts = append(parts, name+"="+term.Number.String())
		case term.Bool != nil:
			parts = append(parts, fmt.Sprint(name, "=", *term.Bool))
		default:
			parts = append(parts, name+"="+term.Text)
		}
	}
	for _, lot := range slices.Sorted(maps.Keys(o.FreightByLot)) {
		parts = append(parts, "freight."+lot+"="+o.FreightByLot[lot].Value.String())
	}
	for _, l := range o.Lines {
		line := "[" + l.Item
		for i, figure := range []*money.Decimal{l.Quantity, l.UnitPrice, l.Per, l.Amount} {
			if figure != nil {
				line += " " + "x@/="[i:i+1] + figure.String()
			}
		}
		parts = append(parts, strings.TrimSpace(line+" "+l.Unit+" "+string(l.Currency))+"]")
	}
	return strings.Join(strings.Fields(strings.Join(parts, " ")), " ")
}

var proposals = [][3]string{
	{"a.json", `{"terms": {"price": 12345678901234567.89}}`, "price=12345678901234567.89"},
	{"a.json", "\ufeff" + `{"terms": {"price": "$118,500.00", "shipping": 1.2e2}}`, "$ freight=120 price=118500.00"},
	{"a.txt", `{"Terms": {"price_usd": 5}, "contact": {"phone": 5551234}, "notes": ["$5 off"]}`, "USD price=5"},
	{"a.json", `{"price": {"amount": 5, "currency": "EUR"}, "installation_fee": 7, "founded": 1999}`, "EUR installation_fee=7 price=5"},
	{"a.json", `{"terms": {"price": 950.000, "fees": {"setup": 7}, "certificates": ["a", "b"]}}`, "certificates=a, b fees_setup=7 price=950.000"},
	{"a.json", `{"terms": {"price": {"amount": 950.125}}}`, "price=950.125"},
	{"a.yaml", "warranty: on site\nvat: GB 123 4567 89\ndelivery: {to: the dock}\nterms: {warranty_months: 36, tax_rate: 20}", "tax_id=GB 123 4567 89 tax_rate=20 warranty_months=36"},
	{"a.yaml", "terms: {currency: CAD, price: $5, freight: {A: 40, B: free}}", "CAD price=5 freight.A=40 freight.B=0"},
	{"a.yaml", "terms:\n  price: 118.500\n  freight: 12,50", "freight=12.50 price=118500"},
	{"a.yml", "lines:\n- {item: 007, unit_price: 1.005, qty: 010, sku: 991, line_no: 1, EAN: 4006381333931, brand: Acme}\n- {item: 1.10, unit_price: No bid}", "[007 x10 @1.005] [1.10]"},
	{"a.yaml", "lines:\n- {item: a, unit_price: 5 €}\n- {item: b, amount: 7}", "EUR [a @5] [b =7]"},
	{"a.yaml", "lines:\n- {item: a, unit_price: 5 €}\n- {item: b, amount: 7 GBP}", "[a @5 EUR] [b =7 GBP]"},
	{"a.yaml", "---\nlines:\n- &a {item: a, unit_price: 5, per: 12}\n- {<<: *a, item: b}\n---\n", "[a @5 /12] [b @5 /12]"},
}

func TestProposalsReadExactlyAndLoseNoCost(t *testing.T) {
	for _, c := range proposals {
		if r := read.Read(protocol.Request{Name: c[0]}, []byte(c[1])); r.Offer == nil {
			t.Errorf("%s: %s", c[1], r.Failure)
		} else if got := sketch(r.Offer); got != c[2] {
			t.Errorf("%s\n got %s\nwant %s", c[1], got, c[2])
		}
	}
}

func TestEachFigureOfAProposalCarriesItsLine(t *testing.T) {
	for name, text := range map[string]string{
		"a.json": "{\"terms\": {\r\n\"price\": 5},\r\n\"lines\": [{\"item\": \"a\",\r\n\"unit_price\": 5,\r\n\"amount\": 5}]}",
		"a.yaml": "terms:\n  price: 5\nlines:\n- unit_price: 5\n  amount: 5",
	} {
		o := read.Read(protocol.Request{Name: name}, []byte(text)).Offer
		if o.Terms["price"].At != "line 2" || o.Lines[0].At != "line 4" || o.Lines[0].AmountAt != "line 5" {
			t.Errorf("%s: %+v", name, o)
		}
	}
}

func TestTheCasesCurrencySettlesASignButIsNeverFilledIn(t *testing.T) {
	for price, want := range map[string]string{"$5": "CAD price=5", "5": "price=5"} {
		r := read.Read(protocol.Request{Name: "a.yaml", Currency: "EUR", Rated: []money.Currency{"CAD"}}, []byte("price: "+price))
		if got := sketch(r.Offer); got != want {
			t.Errorf("%s: got %s, want %s", price, got, want)
		}
	}
}

func aliasBomb() string {
	text := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := range 12 {
		text += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 9))
	}
	return text
}

const office = "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"

var unreadable = [][3]string{
	{"a.json", " \n", "a.json: it is empty"},
	{"a.json", "{\n\"terms\": {\"price\": 9", "a.json, line 2: the JSON ends"},
	{"a.json", "{\"id\": \"a\",\n\n}", "a.json, line 3: this is not valid JSON"},
	{"a.json", "{\"terms\": {\"price\": 9,\n\"price\": 1}}", `line 2: the key "price" also stands at line 1`},
	{"a.json", "{\"price\": 9}\n{\"price\": 1}", "line 2: a second JSON value"},
	{"a.json", strings.Repeat("[", 100), "nested more than 64 deep"},
	{"a.json", "[1]", "not a proposal"},
	{"a.json", `{"id": "a"}`, "no terms and no lines"},
	{"a.json", `{"terms": {"price": "1.250"}}`, `price: "1.250" could be 1250 or 1.25`},
	{"a.json", `{"term": {"freight": 9}, "price": 1}`, "did you mean terms?"},
	{"a.json", `{"terms": [{"freight": 9}], "price": 1}`, "terms: this must be keys with values"},
	{"a.json", `{"terms": {"price": 1, "frieght": 9}}`, "did you mean freight?"},
	{"a.json", `{"terms": {"price": 1, "freight": 9, "shipping": 8}}`, "freight is given twice"},
	{"a.json", `{"terms": {"total_price": 10, "freight": 9}}`, "unclear whether this includes the freight"},
	{"a.json", `{"terms": {"price": 1, "currency": "EURO$"}}`, "not a currency"},
	{"a.json", `{"terms": {"price": 1}, "options": [{"name": "x", "cost": 5}]}`, `"options" holds amounts`},
	{"a.json", `{"lines": [{"item": "a", "unit_price": 1, "setup": 5}]}`, `unknown key "setup" in a line`},
	{"a.json", `{"lines": [{"item": "a", "unit_price": 1, "unti": "box"}]}`, "did you mean unit?"},
	{"a.json", `{"lines": [{"item": "a", "price": 1}]}`, "say which"},
	{"a.json", `{"lines": [{"item": "a", "unit_price": "12.5O"}]}`, "is not a number"},
	{"a.json", `{"lines": [{"item": "a", "unit_price": 1, "per": 0}]}`, "per: a pack holds more than zero"},
	{"a.json", `{"lines": [{"item": "a", "tiers": [{"from": 5}]}]}`, "a tier needs"},
	{"a.yaml", "price: 1\nsubmitted: 03/04/2026", "line 2: submitted: \"03/04/2026\" could be 2026-04-03 or 2026-03-04"},
	{"a.yaml", "price: 120.000\nfreight: 12.5", "could be 120000 or 120.00"},
	{"a.yaml", "price: 118.500 €\nfreight: 12.5", "could be 118500 or 118.5"},
	{"a.yaml", "terms: {price: 120,000}", "put the whole value in quotes"},
	{"a.yaml", "terms: {price: 5, freight:40}", `"freight:40" stands alone`},
	{"a.yaml", "price: 1\nprice: 2", "line 2: the key"},
	{"a.yaml", "price: 1\n---\nfreight: 2", "line 3: a second YAML document"},
	{"a.yaml", "terms:\n\tprice: 1", "line 2: this is not valid YAML"},
	{"a.yaml", "terms: &a {x: *a}", "its own anchor"},
	{"a.yaml", "notes: " + strings.Repeat("[", 10_001), "line 1: values are nested more than 64 deep"},
	{"a.yaml", aliasBomb(), "more than 5000000 values"},
	{"a.yaml", "case_id: x\nsuppliers: []", "this is a case"},
	{"a.xlsx", office + "W\x00o\x00r\x00k\x00b\x00o\x00o\x00k\x00", "a damaged workbook"},
	{"a.xlsx", office + strings.Join(strings.Split("EncryptedPackage", ""), "\x00"), "password"},
	{"a.ods", "PK\x03\x04\x00\x00mimetypeapplication/vnd.oasis.opendocument.spreadsheet", "the file is damaged"},
	{"a.json", "\x89PNG\r\n\x1a\n\x00\x00", "a picture"},
	{"a.xls", "<html><frameset><frame src=a.htm></frameset></html>", "a web page whose content is in other files"},
	{"a.bin", "\x01\x02\x00\x00\x00\x07\x05\x03\x02", "its kind is unknown"},
}

func TestAnUnreadableFileGetsItsNamePlaceAndRemedy(t *testing.T) {
	for _, c := range unreadable {
		r := read.Read(protocol.Request{Name: c[0]}, []byte(c[1]))
		if r.Offer != nil || !strings.HasPrefix(r.Failure, c[0]) || !strings.Contains(r.Failure, c[2]) {
			t.Errorf("%.80q\n got %s\nwant %s", c[1], r.Failure, c[2])
		}
	}
	if r := read.Read(protocol.Request{Name: "a.json"}, make([]byte, protocol.MaxFileSize+1)); !strings.Contains(r.Failure, "64 MiB") {
		t.Errorf("a file past the limit gave %q", r.Failure)
	}
	if r := read.Read(protocol.Request{Name: "a.yaml", Tabulation: true}, []byte("price: 1")); !strings.Contains(r.Failure, "not a tabulation") {
		t.Errorf("a proposal as a tabulation gave %q", r.Failure)
	}
}

func FuzzAStructuredFileGivesOneOutcomeThatSurvivesTheTrip(f *testing.F) {
	for _, c := range slices.Concat(proposals, unreadable) {
		f.Add(c[1])
	}
	f.Add(release("a", "2026-01-01", `"bids": {"details": [`+ocdsBid("1", "Ash", 5, "")+`]}`))
	f.Add(ublQuotation(ublLine("1", "")))
	f.Fuzz(func(t *testing.T, text string) {
		for _, request := range []protocol.Request{{Name: "a.json"}, {Name: "a.json", Tabulation: true}, {Name: "a.yaml"}} {
			r := read.Read(request, []byte(text))
			if (r.Failure == "") == (r.Offer == nil && r.Tabulations == nil) || strings.Contains(r.Failure, "runtime error") {
				t.Fatalf("%+v", r)
			}
			data, _ := json.Marshal(r)
			if err := strictjson.Decode(data, &offer.File{}); err != nil {
				t.Fatalf("%s: %v", data, err)
			}
		}
	})
}
