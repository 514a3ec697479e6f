package pdf_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bidproof/bidproof/internal/read"
	"github.com/bidproof/bidproof/internal/read/pdf"
	"github.com/bidproof/bidproof/internal/read/pdf/pdftest"
	"github.com/bidproof/bidproof/internal/read/protocol"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

var (
	first = pdftest.Text(`Item  Description   Qty   Unit price     Amount
1     Desk           10       250.00   2,500.00`)
	second = pdftest.Text(`2     Chair          20        80.00   1,600.00
      Total                            4,100.00`)
)

// strike runs through the first unit price.
const strike = "208 571 m 248 571 l S\n"

func readPDF(data []byte) offer.File {
	return read.With(pdf.Pages, protocol.Request{Name: "a.pdf"}, data)
}

func TestATableRunsOnOverATurnedPageAndPastAWatermarkAndAPicture(t *testing.T) {
	watermark := "BT /F 40 Tf .7 .7 -.7 .7 180 540 Tm (COPY 99) Tj ET\n"
	r := readPDF(pdftest.File(first+watermark+"q .35 0 0 .35 0 0 cm "+pdftest.Scan+"Q", "", "0 1 -1 0 612 0 cm\n"+second))
	if r.Failure != "" {
		t.Fatal(r.Failure)
	}
	if l := r.Offer.Lines; len(l) != 2 || l[0].At != "page 1" || l[1].At != "page 3" || l[1].UnitPrice.String() != "80.00" ||
		r.Offer.Terms[offer.Price].Number.String() != "4100.00" {
		t.Errorf("%+v", r.Offer)
	}
}

func TestDigitsThatAnUndrawnSpaceGroupsAreOneNumber(t *testing.T) {
	r := readPDF(pdftest.File(pdftest.Text("Quotation 7\nTotal:") + "BT /F 10 Tf 200 568 Td [(1) -250 (250,50)] TJ ET"))
	if r.Failure != "" || r.Offer.Terms[offer.Price].Number.String() != "1250.50" {
		t.Errorf("%+v %+v", r, r.Offer)
	}
}

func TestWhatAPDFHidesIsRefusedWithItsPageAndRemedy(t *testing.T) {
	whole := pdftest.File(first, second)
	key := "<" + strings.Repeat("ab", 32) + ">"
	locked := "/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O" + key + "/U" + key + ">>"
	inGroup := pdftest.Document{
		Pages: []string{"1 0 0 1 20 -40 cm /X Do"}, Resources: "/XObject<</X 4 0 R>>", Objects: []string{pdftest.Group(first+strike, 4)},
	}
	for want, data := range map[string][]byte{
		"a.pdf, page 2: it is a scan or a picture":          pdftest.File(first, pdftest.Scan+pdftest.Text("Scanned by the office"), second),
		"a.pdf, page 1: it is a scan":                       pdftest.File(pdftest.Scan + "3 Tr\n" + first),
		`a.pdf, page 1: "250.00" is struck through`:         pdftest.File(first + strike),
		`a.pdf, page 1: "250.00" is struck`:                 inGroup.Bytes(),
		"a.pdf, page 1: it is a scan or":                    pdftest.File(pdftest.Text("\x01\x03\x04\x05 9")),
		"a.pdf: it is protected by a password":              pdftest.Document{Pages: []string{first}, Trailer: locked}.Bytes(),
		"a.pdf: the PDF is damaged":                         whole[:len(whole)-20],
		"a.pdf: it is not a PDF, whatever its name says, o": []byte("Total: 5"),
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			if r := readPDF(data); !strings.HasPrefix(r.Failure, want) {
				t.Errorf("%+v", r)
			}
		})
	}
}

func FuzzAPageGivesAnOfferOrAReason(f *testing.F) {
	f.Add(first + "0 0 0 0 0 0 cm 1 1 m 1 900 l S\n" + second)
	f.Add("q 0 0 90 600 re W n 1 g " + first + "Q .1 g 20 560 99 30 re f " + pdftest.Scan + second)
	readPDF(pdftest.File(first)) // Compiling the engine takes longer than the fuzzer allows for one input.
	f.Fuzz(func(t *testing.T, content string) {
		if r := readPDF(pdftest.File(content)); (r.Failure == "") == (r.Offer == nil) || strings.Contains(r.Failure, "runtime error") {
			t.Fatalf("%+v", r)
		}
	})
}

func TestABiddersWrappedNameIsWholeAndLinesThatASummaryContradictsAreGivenUp(t *testing.T) {
	t.Parallel()
	names := pdftest.Text("                     Ash Concrete\n                     Paving, Inc.") +
		pdftest.Text("\n                                          Birch Roads LLC")
	bids := names + pdftest.Text(`

Description  Qty  Unit price   Total   Unit price   Total
Asphalt       10       80.00  800.00        70.00  700.00`)
	for summary, want := range map[string]string{"800.00": "Ash Concrete Paving, Inc. 1", "810.00": "Ash Concrete Paving, Inc. 0"} {
		data := pdftest.File(bids, pdftest.Text(fmt.Sprintf("%-30sTotal\n%-30s%s\n%-30s700.00", "Bidder", "Ash Concrete Paving, Inc.", summary, "Birch Roads LLC")))
		r := read.With(pdf.Pages, protocol.Request{Name: "a.pdf", Tabulation: true}, data)
		if r.Failure != "" {
			t.Fatal(r.Failure)
		}
		if all := r.Tabulations[0].Offers; len(all) != 2 || fmt.Sprint(all[0].Name, " ", len(all[0].Lines)) != want || r.Proof.TotalsOnly != (summary != "800.00") {
			t.Errorf("%+v", all)
		}
	}
}
