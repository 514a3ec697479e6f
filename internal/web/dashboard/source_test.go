package dashboard_test

import (
	"archive/zip"
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/bidproof/bidproof/internal/host/local"
	"github.com/bidproof/bidproof/internal/host/local/localtest"
	"github.com/bidproof/bidproof/internal/read/pdf/pdftest"
	"github.com/bidproof/bidproof/internal/tender/view"
	"github.com/bidproof/bidproof/internal/web/api"
	"github.com/bidproof/bidproof/internal/web/dashboard"
	"github.com/bidproof/bidproof/internal/web/index"
	"github.com/bidproof/bidproof/test/browser"
)

// quoted has one unit price twice, so that only its place tells the chair's from the lamp's.
var quoted = [][]string{
	{"Description", "Quantity", "Unit price", "Amount"},
	{"Desk lamp", "10", "80.00", "800.00"},
	{"Office chair", "20", "80.00", "1,600.00"},
	{"Oak desk", "4", "250.00", "1,000.00"},
	{"Total", "", "", "3,400.00"},
}

func written(row func(cells ...any) string) string {
	var all strings.Builder
	for _, r := range quoted {
		all.WriteString(row(r[0], r[1], r[2], r[3]))
	}
	return all.String()
}

func writtenAs(format string) string {
	return written(func(cells ...any) string { return fmt.Sprintf(format, cells...) })
}

const typedRow = "%-14s %8s %12s %10s\n\n"

// printed is a page on which the chair's unit price alone is red.
func printed() string {
	return strings.Replace(pdftest.Text(writtenAs(typedRow)), "BT /F 10 Tf 216 532 Td <38302e3030> Tj ET", "q .7 0 0 rg BT /F 10 Tf 216 532 Td <38302e3030> Tj ET Q", 1)
}

// scanned returns a picture of that page, which lay on its side and a little askew.
func scanned(t *testing.T) string {
	page := pdftest.Document{Pages: []string{"q .999 .035 -.035 .999 19 -6 cm " + printed() + "Q"}, Page: "/CropBox[0 460 340 610]/Rotate 90"}
	cmd := exec.CommandContext(t.Context(), "pdftoppm", "-cropbox", "-r", "288", "-png")
	cmd.Stdin = bytes.NewReader(page.Bytes())
	return string(must(cmd.Output()))
}

func inEachFormat(t *testing.T) localtest.Files {
	book := excelize.NewFile()
	for i, row := range quoted {
		must(0, book.SetSheetRow("Sheet1", fmt.Sprint("B", i+2), &row))
	}
	var word bytes.Buffer
	archive := zip.NewWriter(&word)
	must(fmt.Fprintf(must(archive.Create("word/document.xml")), `<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body><w:tbl>%s</w:tbl></w:body></w:document>`,
		writtenAs("<w:tr>"+strings.Repeat("<w:tc><w:p><w:r><w:t>%s</w:t></w:r></w:p></w:tc>", 4)+"</w:tr>")))
	must(0, archive.Close())
	attached := func(name string, data []byte) string {
		return "--b\r\nContent-Type: application/pdf; name=" + name + "\r\nContent-Transfer-Encoding: base64\r\n\r\n" + base64.StdEncoding.EncodeToString(data) + "\r\n"
	}
	return localtest.Files{
		"pdf.pdf":    string(pdftest.File(pdftest.Text("Dear Sir or Madam"), printed())),
		"turned.pdf": string(pdftest.File("q 0 1 -1 0 700 0 cm " + printed() + "Q")),
		"scan.png":   scanned(t),
		"mail.eml": "MIME-Version: 1.0\r\nContent-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\n\r\nWe add 12% for fuel.\r\n" +
			attached("terms.pdf", pdftest.File(pdftest.Text("Kind regards"))) + attached("offer.pdf", pdftest.File(printed())) + "--b--\r\n",
		"xlsx.xlsx": must(book.WriteToBuffer()).String(),
		"csv.csv":   writtenAs("%s;%s;%s;%s\n"),
		"docx.docx": word.String(),
		"html.html": "<html><script>alert(1)</script><table>" + writtenAs("<tr><td>%s<td>%s<td>%s<td>%s") + "</table>",
		"text.txt":  writtenAs(typedRow),
		"json.json": `{"lines": [{"description": "Desk lamp", "quantity": 10, "unit_price": 80},` + "\n" +
			`{"description": "Office chair", "quantity": 20, "unit_price": 80},` + "\n" + `{"description": "Oak desk", "quantity": 4, "unit_price": 250}]}`,
	}
}

func (r *rig) source(run *index.Run, query string) (s api.Source) {
	r.Helper()
	must(0, json.Unmarshal([]byte(r.get(http.StatusOK, route(run)+"/source?"+query).body), &s))
	return s
}

// redUnder counts a page's red pixels, and those of them that are under its one mark.
func (r *rig) redUnder(run *index.Run, s api.Source) (under, all int) {
	query := url.Values{"file": {s.File}, "sheet": {fmt.Sprint(s.Sheet)}, "page": {fmt.Sprint(s.Page.Number)}}
	picture := must(png.Decode(strings.NewReader(r.get(http.StatusOK, route(run)+"/source.png?"+query.Encode()).body)))
	size, b := picture.Bounds().Size(), s.Page.Marks[0]
	mark := image.Rect(b.Left*size.X/view.Whole, b.Top*size.Y/view.Whole, (b.Left+b.Width)*size.X/view.Whole, (b.Top+b.Height)*size.Y/view.Whole).Inset(-3)
	for y := range size.Y {
		for x := range size.X {
			if red, green, _, _ := picture.At(x, y).RGBA(); red > green+0x4000 {
				if all++; image.Pt(x, y).In(mark) && mark.Dx() > mark.Dy() && mark.Dx() < size.X/5 {
					under++
				}
			}
		}
	}
	return under, all
}

func TestTheMarkSitsOnTheFigureInEachFormat(t *testing.T) {
	r, files := newRig(t, dashboard.Config{}), inEachFormat(t)
	text := "case_id: formats\nitems: [{id: '1', description: Desk lamp, quantity: 10}, {id: '2', description: Office chair, quantity: 20}, {id: '3', description: Oak desk, quantity: 4}]\nsuppliers:\n"
	for name := range files {
		text += fmt.Sprintf("- {id: %s, source: %s}\n", strings.TrimSuffix(name, filepath.Ext(name)), name)
	}
	files["case.yaml"] = text
	run := r.upload("default", "case.yaml", files)[0]
	for supplier, want := range map[string]string{
		"pdf": "pages page 2", "turned": "pages page 1", "scan": "pages page 1", "mail": "pages attachment offer.pdf, page 1",
		"xlsx": "grid sheet Sheet1, cell D4", "csv": "grid line 3, column C", "docx": "text table 1, row 3", "html": "text table 1, row 3",
		"text": "lines line 5", "json": "lines line 2",
	} {
		s := r.source(run, "item=1&supplier="+supplier)
		// One page of a scan shows two such figures, and only the whole reading says which is meant.
		if s.Hasty != (supplier == "scan") || s.Hasty && (s.Match != view.Several || len(s.Page.Marks) != 2) {
			t.Errorf("%s: the first look is %+v", supplier, s.Excerpt)
		}
		s = r.source(run, "haste=false&item=1&supplier="+supplier)
		if got := fmt.Sprint(s.Kind, " ", s.At); got != want || s.Match != view.Exact || len(s.Marked) != 1 || !strings.HasPrefix(s.Marked[0], "80") {
			t.Errorf("%s: %s marks %q at %s, want %s", supplier, s.Match, s.Marked, got, want)
		} else if s.Kind == view.Pages {
			if under, all := r.redUnder(run, s); all == 0 || under != all {
				t.Errorf("%s: %d of the figure's %d pixels are under %+v", supplier, under, all, s.Page)
			}
		}
		amount, total := r.source(run, "item=1&figure=amount&supplier="+supplier), r.source(run, "supplier="+supplier)
		if got := fmt.Sprint(amount.Marked, total.Marked); supplier != "json" && got != "[1,600.00] [3,400.00]" || total.Summed != (supplier == "json") {
			t.Errorf("%s: its amount and its total are %s", supplier, got)
		}
	}
	if s := r.source(run, "at=mail.eml,+line+1&text=We+add+12%25+for+fuel."); fmt.Sprint(s.Sheets, s.Marked) != "[body attachment terms.pdf attachment offer.pdf] [We add 12% for fuel.]" {
		t.Errorf("the mail has %q, and marks %q", s.Sheets, s.Marked)
	}
	for _, query := range []string{"supplier=nobody", "supplier=csv&item=9", "supplier=csv&step=x", "at=../summary.json", "question=0", ""} {
		r.get(http.StatusNotFound, route(run)+"/source?"+query)
	}
	r.get(http.StatusBadRequest, route(run)+"/source?suplier=csv")
	r.get(http.StatusNotFound, route(run)+"/source.png?file=pdf.pdf&sheet=1&page=3")
	r.get(http.StatusNotFound, route(run)+"/source.png?file=html.html&sheet=1&page=1")
}

func TestEqualFiguresOnOnePageAreToldApartByTheirBidder(t *testing.T) {
	r := newRig(t, dashboard.Config{})
	run := r.upload("default", "bids.pdf", localtest.Files{"bids.pdf": string(pdftest.File(pdftest.Text(`
                       Ash Civil Ltd          Elm Paving Ltd
Description    Qty  Unit price    Amount   Unit price    Amount

Mobilisation     1      500.00    500.00       500.00    500.00

Asphalt         10       50.00    500.00        60.00    600.00

Total                           1,000.00               1,100.00`)))})[0]
	last := view.Box{}
	for _, query := range []string{"ash-civil-ltd", "ash-civil-ltd&figure=amount", "elm-paving-ltd", "elm-paving-ltd&figure=amount"} {
		s := r.source(run, "item=0&supplier="+query)
		if s.Match != view.Exact || s.Page.Marks[0].Left <= last.Left || last.Top != 0 && s.Page.Marks[0].Top != last.Top {
			t.Fatalf("%s is marked at %+v, after %+v", query, s.Page.Marks, last)
		}
		last = s.Page.Marks[0]
	}
}

func TestWithNoSandboxNothingIsOpenedAndThePageSaysSo(t *testing.T) {
	r := newRig(t, dashboard.Config{})
	run := r.upload("default", "case.yaml", localtest.Workstations())[0]
	r.service.Viewer.Show = (&local.Viewer{RoleDir: t.TempDir()}).Show
	r.get(http.StatusNotImplemented, route(run)+"/source?supplier=harbor")
	r.shows("/runs/default/"+string(run.ID)+"/source?supplier=harbor", "has no working sandbox", "/files/inputs/harbor.json")
}

func TestAFileThatWasChangedIsNotShown(t *testing.T) {
	r := newRig(t, dashboard.Config{})
	run := r.upload("default", "case.yaml", localtest.Workstations())[0]
	name := r.folder.Inbox.Locate("runs/default/" + string(run.ID) + "/inputs/harbor.json")
	must(0, os.Chmod(name, 0o600))
	must(0, os.WriteFile(name, []byte(`{"terms": {"price": 1}}`), 0o600))
	r.get(http.StatusUnprocessableEntity, route(run)+"/source?supplier=harbor")
}

// waitFor returns once a script's condition holds.
func waitFor(tab *browser.Tab, condition string) {
	browser.Eval[bool](tab, `(async () => { while (!(`+condition+`)) await new Promise(done => setTimeout(done, 20)); return true })()`)
}

const markInSight = `(() => { const [m, b] = ["#mark", ".source-body"].map(s => document.querySelector(s).getBoundingClientRect());
	return m.top >= b.top && m.bottom <= Math.min(b.bottom, innerHeight) && m.left >= b.left && m.left < b.right })()`

func TestChoosingAFigureShowsItsSourceBesideThePage(t *testing.T) {
	r, tab := newRig(t, dashboard.Config{}), browser.New(t)
	long := "Description,Quantity,Unit price,Amount\n" + strings.Repeat("<img src=x>,1,40.00,40.00\n", 150) + "Total,,,6000.00\nDelivery,45 days\n"
	run := r.upload("default", "case.yaml", localtest.Files{
		"case.yaml": "case_id: desks\nrequirements: {max_delivery_days: 30}\nsuppliers: [{id: ash, source: ash.pdf}, {id: elm, source: elm (2).csv}]",
		"ash.pdf":   string(pdftest.File(pdftest.Text("Dear Sir or Madam"), "q 1 0 0 1 0 -440 cm "+printed()+"Q")), "elm (2).csv": long,
	})[0]
	page := r.url + "/runs/default/" + string(run.ID)
	tab.Open(page)
	for _, c := range []struct{ name, link, shows string }{
		{"page", `.bids a[href*="supplier=ash#"]`, "ash.pdf page 2"},
		{"sheet", `.bids a[href*="supplier=elm#"]`, "line 152, column D"},
		{"citation", `.bids a[href*="at=elm"]`, "line 153, column B"},
	} {
		tab.Do(browser.Click(c.link))
		waitFor(tab, `document.querySelector(".source:not([aria-busy]) #mark")`)
		if tab.Reads(".drawer h2", c.shows); !browser.Eval[bool](tab, markInSight) || tab.URL() != page {
			t.Errorf("%s: the mark is out of sight, or the page was left for %s", c.name, tab.URL())
		}
		if c.name != "citation" {
			tab.Audit("source-" + c.name)
		}
	}
	tab.Do(browser.Click(".source-foot [rel=prev]"))
	waitFor(tab, `document.querySelector(".source-foot [rel=next]")`)
	if tab.Reads(".source-body", "<img src=x>"); browser.Eval[bool](tab, `!!document.querySelector("main img")`) {
		t.Error("a cell was taken for markup")
	}
	tab.Do(browser.Type(".source-body", "\x1b"))
	waitFor(tab, `!document.querySelector(".drawer") && document.activeElement.matches("a.cite")`)

	tab.Open(page + "/source?supplier=ash#mark")
	tab.Reads("#source", "ash: 3,400.00", "Page 2 of 2")
}
