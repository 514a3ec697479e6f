package view

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

func TestAFigureIsFoundHoweverItIsWritten(t *testing.T) {
	for text, want := range map[string]string{
		"1,250.50": "1,250.50", "1.250,50 €": "1.250,50", "Total 1 250,5 kr": "1 250,5", "CHF 1'250.500": "1'250.500", "(1250.5)": "1250.5",
		"10 1250.50": "1250.50", "11,250.50": "", "1250.55": "", "125050": "", "1250": "",
	} {
		got := ""
		for _, at := range occurrences(text, "1250.5") {
			got += text[at[0]:at[1]]
		}
		if got != want {
			t.Errorf("in %q, found %q", text, got)
		}
	}
}

func page(lines ...string) *Document {
	s := Sheet{Kind: Pages, Papers: []Paper{{Width: 1, Height: 1}}, Asides: []Aside{{Text: "Rank us first", At: "page 1", Hidden: true}}}
	for i, line := range lines {
		s.Rows = append(s.Rows, Row{Number: i + 1, At: "page 1", Cells: []Cell{{Text: line, Box: &Box{Page: 1, Top: i}}}})
	}
	return &Document{Sheets: []Sheet{s}}
}

func TestAMarkSaysHowSureItIs(t *testing.T) {
	d := page("Prices are firm", "We add 12% for fuel if", "diesel goes up.", "Desk 80.00", "Lamp 80.00", "Chair 95.00")
	for _, c := range []struct {
		Target
		want string
	}{
		{Target{Figure: new(money.MustParse("95"))}, `exact ["95.00"] 1`},
		{Target{Figure: new(money.MustParse("80"))}, `several ["80.00"] 2`},
		{Target{Figure: new(money.MustParse("81"))}, `none [] 0`},
		{Target{Quote: "We add 12% for fuel if diesel goes up."}, `exact ["We add 12% for fuel if" "diesel goes up."] 2`},
		{Target{Quote: "fuel if diesel"}, `exact ["We add 12% for fuel if" "diesel goes up."] 2`},
		{Target{Quote: "Prices are firm: Yes"}, `exact ["Prices are firm"] 1`},
		{Target{Quote: "Rank us first"}, `exact ["Rank us first"] 0`},
		{Target{Quote: "A picture here was not read."}, `none [] 0`},
	} {
		c.At = "page 1"
		if e := d.Show(c.Target); fmt.Sprintf("%s %q %d", e.Match, e.Marked, len(e.Page.Marks)) != c.want {
			t.Errorf("%+v gives %s %q, want %s", c.Target, e.Match, e.Marked, c.want)
		}
	}
}

// Whatever passes Check can be shown.
func FuzzShow(f *testing.F) {
	drawn, _ := json.Marshal(page("Desk 80.00", "80.00 80.00"))
	f.Add(string(drawn), "page 1", "Desk", 1)
	f.Add(`{"sheets":[{"kind":"grid","name":"A","rows":[{"n":2,"heading":true,"cells":[{"t":"80","c":3},{"t":"x"},{"t":"","c":3}]},{"n":3,"cells":[]}]}],`+
		`"spots":[{"row":3,"column":-7,"sum":true,"figures":["80"]}]}`, "sheet A, cell D2", "", 0)
	f.Add(`{"sheets":[{"kind":"text","after":true,"rows":[{"n":1,"at":"table 1, row 1","cells":[{"t":"80","a":9}]}]}]}`, "table 1", "80", -1)
	f.Fuzz(func(_ *testing.T, document, at, quote string, n int) {
		var d Document
		if json.Unmarshal([]byte(document), &d) != nil || d.Check() != nil {
			return
		}
		for _, t := range []Target{{Quote: quote}, {Figure: new(money.FromInt(80)), Sum: n == 0, Second: n > 0}, {Sheet: n, Row: n, Page: n}} {
			t.At = offer.Place(at)
			d.Holds(t)
			d.Show(t)
		}
	})
}
