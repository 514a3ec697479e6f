package dashboard

import (
	"encoding/json"
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/bidproof/bidproof/internal/tender/reading"
)

func TestTheGridsFormAlwaysGivesAValidReading(t *testing.T) {
	columns := func() []reading.Column {
		return []reading.Column{{At: reading.Span{}, Heading: "Thing", Role: reading.Description}, {At: reading.Span{Left: 1, Right: 1}, Heading: "Ash"}}
	}
	pages, _ := json.Marshal(reading.Reading{Schema: reading.Schema, Tables: []reading.Table{
		{Header: 1, From: 2, To: 9, Columns: columns()}, {Header: 11, From: 12, To: 19, Columns: columns()},
	}})
	for change, want := range map[string]string{
		"":                          "*1:2-9 description, | 11:12-19 description,",
		"role-1=unit_price":         "*1:2-9 description,unit_priceAsh | 11:12-19 description,unit_priceAsh",
		"to=15":                     "*1:2-15 description,",
		"to=":                       "*1:2-10 description, | 11:12-19 description,",
		"from=x&to=-3":              "*0:1-10 description, | 11:12-19 description,",
		"kind-4=headings":           "*4:5-9 description, | 11:12-19 description,",
		"table=1":                   "1:2-9 description, | *11:12-19 description,",
		"add=yes":                   "1:2-9 description, | *0:10-10  | 11:12-19 description,",
		"drop=yes":                  "*11:12-19 description,",
		"afresh=yes":                "*1:2-0 ",
		"sheet=2&role-1=unit_price": "11:12-19 description, | *0:1-0 ",
	} {
		sent, _ := url.ParseQuery(change + "&use=tabulation&from=2&to=9&at-0=A&role-0=description&at-1=B&over-1=Ash")
		sent.Set("reading", string(pages))
		stated, err := statementOf(sent)
		if err != nil {
			t.Fatal(change, err)
		}
		var tables []string
		for i, table := range stated.Reading.Tables {
			var roles []string
			for _, c := range table.Columns {
				roles = append(roles, string(c.Role)+c.Bidder)
			}
			shown := map[bool]string{true: "*"}[i == stated.Table]
			tables = append(tables, fmt.Sprintf("%s%d:%d-%d %s", shown, table.Header, table.From, table.To, strings.Join(roles, ",")))
		}
		if got := strings.Join(tables, " | "); got != want {
			t.Errorf("%s gives %q, want %q", change, got, want)
		}
	}
}
