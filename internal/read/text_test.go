package read_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bidproof/bidproof/internal/read"
	"github.com/bidproof/bidproof/internal/read/layout"
	"github.com/bidproof/bidproof/internal/read/protocol"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

const (
	spacedTable = `Item  Description            Qty   Unit price      Amount
----  ---------------------  ---   ----------   ---------
1     Desk, oak veneer,       10      $250.00   $2,500.00
      160 x 80 cm
2     Chair                   20       $80.00   $1,600.00
      Shipping: $50.00
                                        Total   $4,150.00

Delivery:  3 weeks
`
	tableSketch = "USD delivery_days=21 freight=50.00 [1 x10 @250.00 =2500.00] [2 x20 @80.00 =1600.00]"
)

// letters pairs a text with its sketch, or with a part of its refusal after "!". After " ?" comes a part of what is left over.
var letters = [][2]string{
	{"Our total price is $117,250.00, with delivery within 21 days and a 36-month warranty.", "USD delivery_days=21 price=117250.00 warranty_months=36"},
	{"We can supply the 100 workstations that you asked about for a total of\nUSD 117,250.00. We deliver in 3-4 weeks. They carry a three-year on-site\nwarranty. This offer is valid for 60 days.",
		"USD delivery_days=28 price=117250.00 validity_days=60 warranty_months=36"},
	{"Our total price for 100 desks is $9,000.00 excluding VAT.", "USD price=9000.00 tax_included=false"},
	{"The total price is $9,000.00 including 20% VAT.", "USD price=9000.00 tax_included=true tax_rate=20"},
	{"Total price: $9,000.00, delivered within ten (10) days.", "USD delivery_days=10 price=9000.00"},
	{"Total: $900.00\nPayment is due within 30 days of delivery. The warranty is 24 months from delivery.", "USD price=900.00 warranty_months=24"},
	{"Total: $900.00\nWarranty: 1 year\nAn optional 5-year warranty is available.", "USD price=900.00 warranty_months=12"},
	{"Total: $900.00\nWe cannot deliver within 30 days.", "USD price=900.00"},
	{"Total: $900.00\nWe carry liability insurance of $2,000,000. Our total price is $900.00.", "USD price=900.00"},
	{"Our total price is $900.00, including installation worth $100.00.", "USD price=900.00"},
	{"Total price ........ $900.00\n**Warranty:** 2 years", "USD price=900.00 warranty_months=24"},
	{"Total price:\n$900.00", "USD price=900.00"},
	{"Unser Gesamtpreis beträgt 1.250,50 €. Lieferung innerhalb von 14 Tagen.", "EUR delivery_days=14 price=1250.50"},

	// Whatever else it says is asked about.
	{"Our total price is $900.00, plus $50.00 for shipping.", "USD price=900.00 ?plus $50.00"},
	{"Total: $900.00\nNote: a pallet costs $40.00.", "USD price=900.00 ?a pallet costs $40.00"},
	{"Total: $900.00\nTraining: $200.00", "USD price=900.00 ?Training: $200.00"},
	{"Total: $900.00\nDelivery: 5 days (a lift gate adds $30.00)", "USD delivery_days=5 price=900.00 ?a lift gate"},
	{"Total: $900.00\nFreight is charged separately.", "USD price=900.00 ?charged separately"},
	{"Total: $900.00\nThe total cost of installation is $100.00.", "USD price=900.00 ?installation"},
	{"Our price is $90.00 for one desk.", "USD price=90.00 ?for one desk"},
	{"Our total price is $900.00.\n\nTotal: $950.00", "USD price=900.00 ?Total: $950.00"},
	{"Total: $900.00\nDelivery: 21 days\nWe deliver within 6 weeks.", "USD delivery_days=21 price=900.00 ?6 weeks"},
	{"Our price is $90.00 per desk.", "!states no price"},
	{"Our total price is $1.2 million.", "!states no price"},
	{"We will build the fence for the sum of Nine Hundred dollars ($900.00).", "USD price=900.00 ?build the fence"},

	{"18 x Bark mulch @ $74.00 = $1,332.00\nStakes: 150 x $3.20 = $480.00\nTotal: $1,812.00", "USD price=1812.00 [ x18 @74.00 =1332.00] [ x150 @3.20 =480.00]"},
	{"Desk 1600 x 800 10 each $250.00 $2,500.00\nChair 20 $80.00 $1,600.00", "USD [ x10 @250.00 =2500.00 each] [ x20 @80.00 =1600.00]"},
	{spacedTable, tableSketch},
	{strings.Replace(spacedTable, "Chair", "\x1b[31mChair\x1b[0m", 1), tableSketch},
	{spacedTable + "\nYou may also like\n\nDescription  Qty  Amount\nLamp           2  $40.00", tableSketch + " [ x2 =40.00] ?not in the total"},
	{"Description  Qty  Unit   Unit price\nDesk            10 each     $250.00", "USD [ x10 @250.00 each]"},
	{"Description  Qty    Unit price\nDesk                 10 250.00", "[ =10250.00] ?no quantity was found"},
	{"| Item | Description | Qty | Unit price | Amount |\n|---|---|--:|--:|--:|\n| 1 | Desk | 10 | $250.00 | $2,500.00 |\n| 2 | Chair | 20 | $80.00 | $1,600.00 |\n" +
		"| | Shipping | | | $50.00 |\n| | Total | | | $4,150.00 |\n\nDelivery: 21 days", tableSketch},
	{"Item\tQty\tUnit price\n1\t10\t$250.00\n\nDelivery takes 3 weeks.", "USD delivery_days=21 [1 x10 @250.00]"},
	{"Item;Qty;Unit price\n1;10;$250.00", "USD [1 x10 @250.00]"},
	{"Description   Qty   Unit price\nDesk           10      $250.00\nA chair whose long name pushes its figures aside   20   $80.00", "USD [ x10 @250.00] [ x20 @80.00]"},
	{"Description                  Qty   Unit price\nDesk (assembly adds $15.00)   10      $250.00", "USD [ x10 @250.00] ?assembly"},
	{strings.Repeat("x", layout.MaxLineLength+1), "!line 1: it is over the limit of 64 KiB"},
}

func expectSketch(t *testing.T, name string, data []byte, want string) offer.File {
	t.Helper()
	r := read.Read(protocol.Request{Name: name, Currency: "USD"}, data)
	want, asked, _ := strings.Cut(want, " ?")
	if asked != "" && r.Offer != nil && !strings.Contains(fmt.Sprint(r.Offer.Unread), asked) {
		t.Errorf("%.200q\n left %v\nwant %s", data, r.Offer.Unread, asked)
	}
	if part, refused := strings.CutPrefix(want, "!"); refused != (r.Failure != "") || refused && !strings.Contains(r.Failure, part) {
		t.Errorf("%.200q\n got %q, %+v\nwant %s", data, r.Failure, r.Offer, want)
	} else if !refused && sketch(r.Offer) != want {
		t.Errorf("%.200q\n got %s\nwant %s", data, sketch(r.Offer), want)
	}
	return r
}

func TestALetterIsReadOrDoubtedOrRefusedButNeverGuessed(t *testing.T) {
	for _, c := range letters {
		expectSketch(t, "a.txt", []byte(c[0]), c[1])
	}
}

func TestEachFigureOfALetterCarriesItsLine(t *testing.T) {
	o := expectSketch(t, "a.txt", []byte(spacedTable), tableSketch).Offer
	if got := fmt.Sprintln(o.Lines[0].Description, o.Lines[1].At, o.Terms[offer.DeliveryDays].At); got != "Desk, oak veneer, 160 x 80 cm line 5 line 9\n" {
		t.Error(got)
	}
}

func TestOptionalExtrasStayOutOfThePrice(t *testing.T) {
	text := spacedTable + "\nOptional extras\n\nDescription  Qty  Amount\nLamp           2  $40.00"
	if l := expectSketch(t, "a.txt", []byte(text), tableSketch+" [ x2 =40.00]").Offer.Lines; l[1].Alternate != "" || l[2].Alternate == "" {
		t.Errorf("%+v", l)
	}
}

const wideTable = `                        Ash Paving, Inc.          Birch Roads LLC
Item  Description  Qty  Unit price     Total   Unit price     Total
1     Asphalt       10       80.00    800.00        70.00    700.00
ALTERNATE 1
2     Kerb           5       10.00     50.00        40.00    200.00
`

func TestBiddersStandOverTheirColumnsAndAlternatesStayApart(t *testing.T) {
	r := read.Read(protocol.Request{Name: "a.txt", Tabulation: true}, []byte(wideTable))
	if r.Failure != "" {
		t.Fatal(r.Failure)
	}
	var got []string
	for _, o := range r.Tabulations[0].Offers {
		got = append(got, fmt.Sprint(o.Name, " ", sketch(&o), " ", o.Lines[0].Alternate == "", o.Lines[1].Alternate == ""))
	}
	if want := "Ash Paving, Inc. [1 x10 @80.00 =800.00] [2 x5 @10.00 =50.00] true false; " +
		"Birch Roads LLC [1 x10 @70.00 =700.00] [2 x5 @40.00 =200.00] true false"; strings.Join(got, "; ") != want {
		t.Error(got)
	}
}

func TestBiddersPrintedApartFromTheirItemsAreNotDropped(t *testing.T) {
	for _, rest := range []string{"Cedar Ltd\nUnit price     Total\n60.00    600.00\n", "Cedar Ltd\nTotal\n600.00\n30.00\n630.00\n"} {
		r := read.Read(protocol.Request{Name: "a.txt", Tabulation: true}, []byte(wideTable+"\n\n"+rest))
		if r.Failure == "" && len(r.Tabulations[0].Unread) == 0 {
			t.Errorf("%q: %+v", rest, r)
		}
	}
}

func TestANameThatIsCutShortDoesNotBecomeAnotherBidder(t *testing.T) {
	const rows = "Bidder       Item  Qty  Unit price\nAsh Paving   1      10       80.00\nCompany\nAsh Paving   2       5       10.00\n"
	r := read.Read(protocol.Request{Name: "a.txt", Tabulation: true}, []byte(rows+"Company\n"))
	if r.Failure != "" || len(r.Tabulations[0].Offers) != 1 || r.Tabulations[0].Offers[0].Name != "Ash Paving Company" {
		t.Errorf("%+v", r)
	}
}

func oneOutcome(t *testing.T, name string, data []byte) {
	t.Helper()
	for _, tabulation := range []bool{false, true} {
		r := read.Read(protocol.Request{Name: name, Tabulation: tabulation}, data)
		if (r.Failure == "") == (r.Offer == nil && r.Tabulations == nil) || strings.Contains(r.Failure, "runtime error") {
			t.Fatalf("%+v", r)
		}
	}
}

func FuzzATextGivesOneOutcome(f *testing.F) {
	for _, c := range letters[:len(letters)-1] {
		f.Add(c[0])
	}
	f.Add(wideTable)
	f.Fuzz(func(t *testing.T, text string) { oneOutcome(t, "a.txt", []byte(text)) })
}

func TestAShareInWordsCouldCloseAnyGap(t *testing.T) {
	for sentence, could := range map[string]bool{"As agreed, we will knock a tenth off the figure above.": true, "Our crew wears blue overalls on site.": false} {
		found := read.Read(protocol.Request{Name: "a.txt", Currency: "USD"}, []byte("Total: $900.00\n"+sentence))
		if found.Offer == nil || len(found.Offer.Unread) != 1 || (found.Offer.Unread[0].Percent != nil) != could {
			t.Errorf("%s: %+v", sentence, found.Offer)
		}
	}
}

func TestAFileThatEndsBeforeItsLastPageIsAskedAbout(t *testing.T) {
	for end, passages := range map[string]int{"Page 1 of 2": 1, "Page 1 of 2\n\nPage 2 of 2": 0} {
		found := read.Read(protocol.Request{Name: "a.txt", Currency: "USD"}, []byte("Total: $900.00\n\n"+end))
		if found.Offer == nil || len(found.Offer.Unread) != passages {
			t.Errorf("%q: %+v", end, found.Offer)
		}
	}
}
