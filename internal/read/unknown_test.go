package read_test

import (
	"bytes"
	"fmt"
	"html"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/compare"
	"github.com/bidproof/bidproof/internal/read"
	"github.com/bidproof/bidproof/internal/read/pdf"
	"github.com/bidproof/bidproof/internal/read/protocol"
	"github.com/bidproof/bidproof/internal/tender/casefile"
	"github.com/bidproof/bidproof/internal/tender/offer"
	"github.com/bidproof/bidproof/test/expect"
)

// A clean file is recommended with no question. Its leader is Ash.
type cleanFile struct {
	rows page
	// header is the row of headings, and leading holds those of Ash's prices.
	header     int
	leading    []int
	tabulation bool
}

var cleanFiles = map[string]cleanFile{
	"a quotation": {header: 2, leading: []int{3, 4}, rows: page{
		{"Ash Office Ltd"}, {"Quote no: Q-17"}, {"Item", "Description", "Qty", "Unit price", "Amount"},
		{"1", "Desk", "10", "100.00", "1,000.00"}, {"2", "Chair", "20", "30.00", "600.00"},
		{"", "Subtotal", "", "", "1,600.00"}, {"", "Shipping", "", "", "50.00"}, {"", "Total", "", "", "1,650.00"}, {"Delivery: 3 weeks"},
	}},
	"a list of bids": {header: 1, leading: []int{3}, tabulation: true, rows: page{
		{"Bid opening"}, {"Bidder", "Total bid"}, {"Elm Paving Ltd", "2,778.00"}, {"Ash Civil Ltd", "2,740.00"}, {"Oak Roads Ltd", "2,900.00"},
	}},
	"bids by item": {header: 0, leading: []int{1, 2}, tabulation: true, rows: page{
		{"Bidder", "Description", "Qty", "Unit price", "Amount"}, {"Ash Civil Ltd", "Kerb", "10", "5.00", "50.00"}, {"Ash Civil Ltd", "Drain", "2", "90.00", "180.00"},
		{"Elm Paving Ltd", "Kerb", "10", "6.00", "60.00"}, {"Elm Paving Ltd", "Drain", "2", "95.00", "190.00"},
	}},
	"bidders across the top": {header: 2, leading: []int{3, 4, 5}, tabulation: true, rows: page{
		{"Bid tabulation"}, {"", "", "Elm Paving Ltd", "", "Ash Civil Ltd", ""}, {"Description", "Qty", "Unit price", "Amount", "Unit price", "Amount"},
		{"Kerb", "10", "6.00", "60.00", "5.00", "50.00"}, {"Drain", "2", "95.00", "190.00", "90.00", "180.00"}, {"Total", "", "", "250.00", "", "230.00"},
	}},
}

func asText(pages []page) []byte {
	var b strings.Builder
	for _, row := range slices.Concat(pages...) {
		for _, text := range row {
			fmt.Fprintf(&b, "%-16s  ", text)
		}
		b.WriteString("\n")
	}
	return []byte(b.String())
}

func asHTML(pages []page) []byte {
	var b strings.Builder
	for _, p := range pages {
		b.WriteString("<table>")
		for _, row := range p {
			b.WriteString("<tr>")
			for _, text := range row {
				b.WriteString("<td>" + html.EscapeString(text))
			}
		}
		b.WriteString("</table>")
	}
	return []byte("<html><body>" + b.String())
}

func asDOCX(pages []page) []byte {
	body := "<w:tbl>"
	for _, row := range slices.Concat(pages...) {
		body += wordRow(row...)
	}
	return wordParts(body+"</w:tbl>", "")
}

func asMail(pages []page) []byte {
	return append([]byte("From: sales@ash.example\nSubject: Quotation\nMIME-Version: 1.0\nContent-Type: text/html\n\n"), asHTML(pages)...)
}

// status evaluates a file as a tabulation, or as the cheaper of two proposals.
func (f cleanFile) status(name string, data []byte) award.Status {
	if f.tabulation {
		if c, _ := evaluate(name, data); c != nil {
			return c.Status
		}
		return award.Invalid
	}
	found := read.With(pdf.Pages, protocol.Request{Name: name}, data)
	found.Source = name
	c := expect.Must(casefile.Parse("case.yaml", []byte("{case_id: c, evaluation_date: 2026-03-01, suppliers: [{id: ash, source: "+name+"}, {id: elm, terms: {price: 9000}}]}")))
	return expect.Must(compare.Bids(award.Facts{Case: c, Readings: []offer.File{found}})).Status
}

func unknownSentence(r *rand.Rand) string {
	words := []string{invented(r)}
	for range 3 + r.IntN(3) {
		words = append(words, []string{strings.ToLower(invented(r)), strings.ToLower(invented(r)), "the", "of", "12", "we"}[r.IntN(6)])
	}
	return strings.Join(append(words, strings.ToLower(invented(r))), " ") + "."
}

// additions put something unknown anywhere in a file.
var additions = map[string]func(*rand.Rand, cleanFile) []page{
	"a sentence": func(r *rand.Rand, f cleanFile) []page {
		row := append(make([]string, r.IntN(2)), unknownSentence(r))
		return []page{slices.Insert(slices.Clone(f.rows), r.IntN(len(f.rows)+1), row)}
	},
	"a column": func(r *rand.Rand, f cleanFile) []page {
		width, rows := len(f.rows[f.header]), slices.Clone(f.rows)
		at, marked := 1+r.IntN(width), f.leading[r.IntN(len(f.leading))]
		if f.header == 2 && f.tabulation {
			at = width - r.IntN(2) // among Ash's own
		}
		value := []string{invented(r), "7", "12%"}[r.IntN(3)]
		for i, row := range rows {
			if len(row) == width {
				rows[i] = slices.Insert(slices.Clone(row), at, map[int]string{f.header: invented(r), marked: value}[i])
			}
		}
		return []page{rows}
	},
	"a sheet": func(r *rand.Rand, f cleanFile) []page {
		return slices.Insert([]page{f.rows}, r.IntN(2), page{{unknownSentence(r)}})
	},
}

func TestWhatIsUnknownInTheLeadersBidIsNeverRecommendedInSilence(t *testing.T) {
	formats := map[string]func([]page) []byte{"csv": asCSV, "xlsx": asXLSX, "pdf": asPDF, "txt": asText, "html": asHTML, "docx": asDOCX, "eml": asMail}
	for kind, f := range cleanFiles {
		for extension, write := range formats {
			t.Run(kind+"/"+extension, func(t *testing.T) {
				name := "f." + extension
				if got := f.status(name, write([]page{f.rows})); got != award.Recommended {
					t.Fatalf("the clean file is %s", got)
				}
				for what, add := range additions {
					for seed := range uint64(12) {
						if pages := add(rand.New(rand.NewPCG(seed, 2)), f); f.status(name, write(pages)) == award.Recommended {
							t.Errorf("%s, seed %d: %q", what, seed, pages)
						}
					}
				}
			})
		}
	}
}

func TestACommentOnAnyCellIsNeverRecommendedInSilence(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	for kind, f := range cleanFiles {
		for range 8 {
			book := expect.Must(excelize.OpenReader(bytes.NewReader(asXLSX([]page{f.rows}))))
			comment := excelize.Comment{Cell: expect.Must(excelize.CoordinatesToCellName(1+r.IntN(6), 1+r.IntN(len(f.rows)))), Text: []string{unknownSentence(r), invented(r)}[r.IntN(2)]}
			if err := book.AddComment("Sheet1", comment); err != nil {
				t.Fatal(err)
			}
			if got := f.status("f.xlsx", expect.Must(book.WriteToBuffer()).Bytes()); got != award.NeedsReview {
				t.Errorf("%s with %+v is %s", kind, comment, got)
			}
		}
	}
}
