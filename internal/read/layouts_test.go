package read_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/compare"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/read"
	"github.com/bidproof/bidproof/internal/read/pdf"
	"github.com/bidproof/bidproof/internal/read/pdf/pdftest"
	"github.com/bidproof/bidproof/internal/read/protocol"
	"github.com/bidproof/bidproof/internal/report/xlsx"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/offer"
	"github.com/bidproof/bidproof/test/expect"
)

// A letting is random bids, in cents, with the words and the style in which they are printed.
type letting struct {
	*rand.Rand
	bidders, items []string
	quantities     []int
	// prices and amounts are by bidder and item. A slip is an amount that is not the product.
	prices, amounts [][]int
	// words holds the headings: item, description, quantity, unit price, amount, bidder and total.
	words []string
	style int
}

func invented(r *rand.Rand) string {
	var word strings.Builder
	for range 3 {
		word.WriteString([]string{"kru", "vax", "zel", "qor", "thu", "mib", "yal", "pry", "gno"}[r.IntN(9)])
	}
	return strings.ToUpper(word.String()[:1]) + word.String()[1:]
}

func newLetting(seed uint64) *letting {
	l := &letting{Rand: rand.New(rand.NewPCG(seed, 1)), words: []string{"Item", "Description", "Qty", "Unit price", "Amount", "Bidder", "Total"}}
	if l.style = l.IntN(3); l.IntN(3) > 0 {
		for i := range l.words {
			l.words[i] = invented(l.Rand) + string(rune('a'+i))
		}
	}
	for i := range 3 + l.IntN(14) {
		l.items, l.quantities = append(l.items, fmt.Sprintf("%s %c", invented(l.Rand), 'a'+i)), append(l.quantities, []int{1, 2 + l.IntN(30), 40 + l.IntN(900)}[l.IntN(3)])
	}
	for b := range 2 + l.IntN(4) {
		l.bidders = append(l.bidders, fmt.Sprintf("%c%s %s", 'B'+b, strings.ToLower(invented(l.Rand)), []string{"Ltd", "Inc.", "GmbH", "LLC"}[l.IntN(4)]))
		l.prices, l.amounts = append(l.prices, nil), append(l.amounts, nil)
		for _, quantity := range l.quantities {
			price := 100 + l.IntN(30000)
			amount := price * quantity
			if l.IntN(60) == 0 {
				amount = amount * 9 / 10
			}
			l.prices[b], l.amounts[b] = append(l.prices[b], price), append(l.amounts[b], amount)
		}
	}
	return l
}

func (l *letting) money(cents int) string {
	plain := fmt.Sprintf("%d.%02d", cents/100, cents%100)
	grouped := money.MustParse(plain).Grouped()
	return []string{plain, "$" + grouped, strings.NewReplacer(",", ".", ".", ",").Replace(grouped)}[l.style]
}

func sum(cents []int) (total int) {
	for _, c := range cents {
		total += c
	}
	return total
}

// worked is a bid's price by its unit prices, which govern.
func (l *letting) worked(b int) (total int) {
	for i, quantity := range l.quantities {
		total += quantity * l.prices[b][i]
	}
	return total
}

func (l *letting) item(i int) []string {
	return []string{fmt.Sprint(i + 1), l.items[i], fmt.Sprint(l.quantities[i])}
}

func (l *letting) priced(b, i int) []string {
	return []string{l.money(l.prices[b][i]), l.money(l.amounts[b][i])}
}

// A page is rows of cells.
type page [][]string

var layouts = map[string]func(*letting) []page{
	"bidders across the top, in page groups": func(l *letting) (pages []page) {
		for from := 0; from < len(l.bidders); from += 2 {
			group := []int{from, from + 1}[:min(2, len(l.bidders)-from)]
			p := page{{"", "", ""}, slices.Clone(l.words[:3])}
			for i := range l.items {
				p = append(p, l.item(i))
			}
			p = append(p, []string{"", l.words[6], ""})
			for _, b := range group {
				p[0], p[1] = append(p[0], l.bidders[b], ""), append(p[1], l.words[3:5]...)
				for i := range l.items {
					p[2+i] = append(p[2+i], l.priced(b, i)...)
				}
				p[len(p)-1] = append(p[len(p)-1], "", l.money(sum(l.amounts[b])))
			}
			pages = append(pages, p)
		}
		return pages
	},
	"a row for each bidder and item": func(l *letting) (pages []page) {
		var rows page
		for b := range l.bidders {
			for i := range l.items {
				rows = append(rows, slices.Concat([]string{l.bidders[b]}, l.item(i), l.priced(b, i)))
			}
		}
		if l.IntN(2) == 0 {
			slices.SortStableFunc(rows, func(a, b []string) int { return strings.Compare(a[2], b[2]) })
		}
		for chunk := range slices.Chunk(rows, 30) {
			pages = append(pages, slices.Concat(page{slices.Concat(l.words[5:6], l.words[:5])}, chunk))
		}
		return pages
	},
	"bidders by key under each item": func(l *letting) []page {
		pages := []page{l.ranking(), nil}
		for i := range l.items {
			if len(pages[len(pages)-1]) > 30 {
				pages = append(pages, nil)
			}
			p := &pages[len(pages)-1]
			*p = append(*p, []string{fmt.Sprint("A", i+1), fmt.Sprintf("%s (%d ft)", l.items[i], l.quantities[i])})
			for b := range l.bidders {
				*p = append(*p, slices.Concat([]string{"", string(rune('P' + b))}, l.priced(b, i)))
			}
		}
		return pages
	},
	"a column of unit prices for each bidder": func(l *letting) []page {
		p, total := page{slices.Concat(l.words[:3], l.bidders)}, []string{"", l.words[6], ""}
		for i := range l.items {
			p = append(p, l.item(i))
			for b := range l.bidders {
				p[i+1], l.amounts[b][i] = append(p[i+1], l.money(l.prices[b][i])), l.prices[b][i]*l.quantities[i]
			}
		}
		for b := range l.bidders {
			total = append(total, l.money(l.worked(b)))
		}
		return []page{append(p, total)}
	},
}

func (l *letting) ranking() page {
	p := page{{l.words[5], l.words[6]}}
	for b, name := range l.bidders {
		p = append(p, []string{name, l.money(sum(l.amounts[b]))})
	}
	return p
}

func asCSV(pages []page) []byte {
	var b bytes.Buffer
	w := csv.NewWriter(&b)
	for _, p := range pages {
		_ = w.WriteAll(append(p, nil)) // A buffer takes anything.
	}
	return b.Bytes()
}

func asXLSX(pages []page) []byte {
	var book xlsx.Book
	for i, p := range pages {
		s := book.Sheet(fmt.Sprint("Sheet", i+1), xlsx.Layout{})
		for _, row := range p {
			var cells []xlsx.Cell
			for _, text := range row {
				cells = append(cells, xlsx.Cell{Text: text})
			}
			s.Row(cells...)
		}
	}
	return expect.Must(book.Bytes())
}

// asPDF sets words left and figures right, between a running head and a page number.
func asPDF(pages []page) []byte {
	const size, advance, leading = 6, 3.6, 11
	var contents []string
	for n, p := range pages {
		widths := make([]int, 20)
		for _, row := range p {
			for i := 0; i < len(row) && len(row) > 1; i++ {
				widths[i] = max(widths[i], len(row[i]))
			}
		}
		var b strings.Builder
		put := func(x, y float64, text string) {
			fmt.Fprintf(&b, "BT /F %d Tf %.1f %.1f Td (%s) Tj ET\n", size, x, y, strings.NewReplacer("(", `\(`, ")", `\)`).Replace(text))
		}
		put(250, 770, "Vrellmoor Works Ltd")
		put(280, 30, fmt.Sprintf("Page %d of %d", n+1, len(pages)))
		for r, row := range p {
			x := 20.0
			for i, text := range row {
				if shift := widths[i] - len(text); text != "" && strings.Trim(text, "0123456789.,$") == "" {
					put(x+advance*float64(shift), 735-leading*float64(r), text)
				} else if text != "" {
					put(x, 735-leading*float64(r), text)
				}
				x += advance * float64(widths[i]+3)
			}
		}
		contents = append(contents, b.String())
	}
	return pdftest.File(contents...)
}

var writers = map[string]func([]page) []byte{"csv": asCSV, "xlsx": asXLSX, "pdf": asPDF}

// evaluate reads a tabulation with no case. It returns nil where the file is refused.
func evaluate(name string, data []byte) (*award.Comparison, offer.File) {
	found := read.With(pdf.Pages, protocol.Request{Name: name, Tabulation: true}, data)
	found.Source = name
	c := tender.Case{ID: "c", EvaluationDate: "2026-03-01", Method: tender.DefaultMethod(), Tabulation: &tender.Source{Name: name}}
	comparison, _ := compare.Bids(award.Facts{Case: c, Readings: []offer.File{found}})
	return comparison, found
}

// isRight reports whether each bid has its price, by its unit prices or else as its total is printed, and the lowest leads.
func (l *letting) isRight(c *award.Comparison, totalsOnly bool) bool {
	prices := map[string]int{}
	for b, name := range l.bidders {
		if prices[name] = l.worked(b); totalsOnly {
			prices[name] = sum(l.amounts[b])
		}
	}
	lowest := 0
	for b := range l.bidders {
		if l.worked(b) < l.worked(lowest) {
			lowest = b
		}
	}
	return c.Leader != nil && c.Bid(*c.Leader).Name == l.bidders[lowest] && len(c.Suppliers) == len(l.bidders) && !slices.ContainsFunc(c.Suppliers, func(b award.Bid) bool {
		return b.Price == nil || !b.Price.Mul(money.FromInt(100)).Equal(money.FromInt(int64(prices[b.Name])))
	})
}

func TestRandomBidsInRandomLayoutsGiveTheRightBidsOrAQuestion(t *testing.T) {
	const seeds, floor = 25, 22
	for name, layout := range layouts {
		for extension, write := range writers {
			t.Run(name+"/"+extension, func(t *testing.T) {
				var missed []string
				for seed := range uint64(seeds) {
					l := newLetting(seed)
					c, found := evaluate("f."+extension, write(layout(l)))
					switch right := c != nil && l.isRight(c, found.Proof.TotalsOnly); {
					case c != nil && c.Status != award.NeedsReview && !right:
						t.Errorf("seed %d: %s, wrongly: %+v", seed, c.Status, c.Suppliers)
					case c == nil:
						missed = append(missed, fmt.Sprint(seed, " ", found.Failure))
					case !right || len(c.Questions) > 2:
						missed = append(missed, fmt.Sprint(seed, " ", c.Review))
					}
				}
				if seeds-len(missed) < floor {
					t.Errorf("%d of %d were read; missed:\n%s", seeds-len(missed), seeds, strings.Join(missed, "\n"))
				}
			})
		}
	}
}

func TestTheLastItemOfAPageKeepsItsSecondLine(t *testing.T) {
	head := page{{"", "", "Ash Paving Ltd", "", "Elm Roads Ltd"}, {"Item", "Qty", "Unit price", "Amount", "Unit price", "Amount"}}
	item := func(number, words string) page {
		return page{{number, "10", "2.00", "20.00", "3.00", "30.00"}, {words}}
	}
	_, found := evaluate("a.pdf", asPDF([]page{slices.Concat(head, item("A1", "Kerb"), item("A2", "Pipe")), slices.Concat(head, item("A3", "Sign"), item("A4", "Seed"))}))
	var words []string
	for i := 0; len(found.Tabulations) == 1 && i < len(found.Tabulations[0].Offers[0].Lines); i++ {
		words = append(words, found.Tabulations[0].Offers[0].Lines[i].Description)
	}
	if !slices.Equal(words, []string{"Kerb", "Pipe", "Sign", "Seed"}) {
		t.Errorf("%q %s", words, found.Failure)
	}
}
