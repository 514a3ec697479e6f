package read

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bidproof/bidproof/internal/read/protocol"
	"github.com/bidproof/bidproof/internal/tender/reading"
)

// profileOf reads a wide table as a person says, and returns what is kept of that.
func profileOf(t *testing.T, file string, columns ...reading.Column) reading.Reading {
	for i := range columns {
		columns[i].At = reading.Span{Left: i, Right: i}
	}
	given := &reading.Reading{Schema: reading.Schema, By: reading.Person, Tables: []reading.Table{{Header: 1, From: 2, Columns: columns}}}
	found, err := readExample(protocol.Request{Tabulation: true, Reading: given}, gridOf(file))
	if err != nil {
		t.Fatal(err)
	}
	return *found.Reading.Portable()
}

func TestAWideTablesProfileFitsOnlyTablesThatAreSetOutAlike(t *testing.T) {
	item, quantity := reading.Column{Role: reading.Description}, reading.Column{Role: reading.Quantity}
	of := func(role reading.Role, bidder string) reading.Column {
		return reading.Column{Role: role, Bidder: bidder}
	}
	const first = "Item|Qty|Ash|Elm\nDesk|2|10|12\nLamp|3|5|4"
	units := profileOf(t, first, item, quantity, of(reading.UnitPrice, "Ash"), of(reading.UnitPrice, "Elm Paving"))
	amounts := profileOf(t, first, item, quantity, of(reading.Amount, "Ash"), of(reading.Amount, "Elm"))
	worded := profileOf(t, "Item|Qty|Ash bei|Elm bei\nDesk|2|10|12", item, quantity, of(reading.UnitPrice, "Ash"), of(reading.UnitPrice, "Elm"))
	priceless := units
	priceless.Tables = []reading.Table{{Header: 1, From: 2, Columns: units.Tables[0].Columns[:2]}}
	const next = "Item|Qty|Oak|Pine|Yew\nChair|4|20|21|19"
	for name, c := range map[string]struct {
		profile    reading.Reading
		file, want string
	}{
		"other bidders":         {units, next, "profile: unit_price Oak, unit_price Pine, unit_price Yew"},
		"amounts":               {amounts, next, "profile: amount Oak, amount Pine, amount Yew"},
		"words beside names":    {worded, "Item|Qty|Oak bei|Pine bei\nChair|4|20|21", "profile: unit_price Oak, unit_price Pine"},
		"totals go first":       {units, next + "\nDesk|2|30|31|32\nTotal||50|52|51", "profile: amount Oak, amount Pine, amount Yew"},
		"a row for each bid":    {units, "Item|Qty|Supplier|Unit price\nChair|4|Oak|20\nChair|4|Pine|21", "vocabulary: unit_price "},
		"another column":        {units, "Item|Qty|Unit|Oak|Pine\nChair|4|each|20|21", "refused"},
		"other words":           {worded, next, "refused"},
		"one that has no price": {priceless, "Item|Qty|Supplier|Unit price\nChair|4|Oak|20\nChair|4|Pine|21", "vocabulary: unit_price "},
	} {
		got := "refused"
		if found, err := readExample(protocol.Request{Tabulation: true, Profiles: []reading.Reading{c.profile}}, gridOf(c.file)); err == nil {
			var prices []string
			for _, column := range found.Reading.Tables[0].Columns {
				if column.Role.IsMoney() {
					prices = append(prices, fmt.Sprint(column.Role, " ", column.Bidder))
				}
			}
			got = fmt.Sprint(found.Reading.By, ": ", strings.Join(prices, ", "))
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
	quotation, err := readExample(protocol.Request{Profiles: []reading.Reading{units}}, gridOf("Item|Qty|Price\nChair|4|20"))
	if err != nil || quotation.Reading.By == reading.Profile {
		t.Errorf("a quotation was read by a tabulation's profile: %v", err)
	}
	if text := fmt.Sprint(units, worded); strings.Contains(strings.ToLower(text), "ash") || strings.Contains(text, "Elm") {
		t.Errorf("a profile names a bidder: %s", text)
	}
}
