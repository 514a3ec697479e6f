package report_test

import (
	"archive/zip"
	"bytes"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/xuri/excelize/v2"

	"github.com/bidproof/bidproof/internal/award/awardtest"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/report"
	"github.com/bidproof/bidproof/test/expect"
)

type cell struct{ sheet, name string }

// A book is a workbook as excelize reads it.
type book struct {
	*excelize.File
	values, formulas map[cell]string
}

func open(t *testing.T, data []byte) book {
	t.Helper()
	b := book{expect.Must(excelize.OpenReader(bytes.NewReader(data), excelize.Options{RawCellValue: true})), map[cell]string{}, map[cell]string{}}
	t.Cleanup(func() { _ = b.Close() })
	for _, sheet := range b.GetSheetList() {
		for y, row := range expect.Must(b.GetRows(sheet, excelize.Options{RawCellValue: true})) {
			for x, value := range row {
				c := cell{sheet, expect.Must(excelize.CoordinatesToCellName(x+1, y+1))}
				if b.values[c] = value; expect.Must(b.GetCellFormula(sheet, c.name)) != "" {
					b.formulas[c] = expect.Must(b.GetCellFormula(sheet, c.name))
				}
			}
		}
	}
	return b
}

// spoiled replaces each formula's stored result, so that only a recalculation can give the right one.
func spoiled(data []byte) []byte {
	var out bytes.Buffer
	archive, stored := zip.NewWriter(&out), regexp.MustCompile(`</f><v>[^<]*`)
	for _, f := range expect.Must(zip.NewReader(bytes.NewReader(data), int64(len(data)))).File {
		expect.Must(expect.Must(archive.Create(f.Name)).Write(stored.ReplaceAll(expect.Must(io.ReadAll(expect.Must(f.Open()))), []byte("</f><v>987654321"))))
	}
	expect.Must(0, archive.Close())
	return out.Bytes()
}

const alwaysRecalculate = `<oor:items xmlns:oor="http://openoffice.org/2001/registry"><item oor:path="/org.openoffice.Office.Calc/Formula/Load">
<prop oor:name="OOXMLRecalcMode" oor:op="fuse"><value>0</value></prop></item></oor:items>`

func recalculated(t *testing.T, books map[string][]byte) map[string][]byte {
	t.Helper()
	dir := t.TempDir()
	expect.Must(0, os.MkdirAll(filepath.Join(dir, "profile", "user"), 0o700))
	expect.Must(0, os.WriteFile(filepath.Join(dir, "profile", "user", "registrymodifications.xcu"), []byte(alwaysRecalculate), 0o600))
	convert := exec.CommandContext(t.Context(), "soffice", "-env:UserInstallation=file://"+dir+"/profile",
		"--headless", "--convert-to", "xlsx:Calc MS Excel 2007 XML", "--outdir", "saved")
	convert.Dir = dir
	for name, data := range books {
		expect.Must(0, os.WriteFile(filepath.Join(dir, name+".xlsx"), spoiled(data), 0o600))
		convert.Args = append(convert.Args, name+".xlsx")
	}
	if out, err := convert.CombinedOutput(); err != nil {
		t.Fatalf("this test needs LibreOffice Calc: %v\n%s", err, out)
	}
	saved := map[string][]byte{}
	for name := range books {
		saved[name] = expect.Must(os.ReadFile(filepath.Join(dir, "saved", name+".xlsx")))
	}
	return saved
}

func sameNumber(a, b string) bool {
	x, errX := strconv.ParseFloat(a, 64)
	y, errY := strconv.ParseFloat(b, 64)
	return errX == nil && errY == nil && math.Abs(x-y) < 1e-5
}

func TestLibreOfficeRecalculatesEveryCellToWhatWasStored(t *testing.T) {
	books := map[string][]byte{"half cents": expect.Must(workbook(tabulated(t, 10, 100, "whole")))}
	for name := range cases {
		books[name] = expect.Must(workbook(named(t, name)))
	}
	for name, data := range recalculated(t, books) {
		written, saved := open(t, books[name]), open(t, data)
		if len(written.formulas) == 0 || len(saved.formulas) != len(written.formulas) {
			t.Errorf("%s: LibreOffice has %d formulas of %d", name, len(saved.formulas), len(written.formulas))
		}
		for c, want := range written.values {
			if got := saved.values[c]; got != want && !sameNumber(got, want) {
				t.Errorf("%s, %v: stored %q, but LibreOffice gives %q for %s", name, c, want, got, written.formulas[c])
			}
		}
	}
}

func TestTheSummaryHoldsTheComparisonsFigures(t *testing.T) {
	for name := range cases {
		r := named(t, name)
		b, c := open(t, expect.Must(workbook(r))), r.Comparison
		rows := expect.Must(b.GetRows("Summary", excelize.Options{RawCellValue: true}))
		holds := func(label string, column int, want *money.Decimal) {
			i := slices.IndexFunc(rows, func(row []string) bool { return len(row) > column && row[1] == label })
			if want != nil && (i < 0 || !sameNumber(rows[i][column], want.String())) || want == nil && i >= 0 && rows[i][column] != "" {
				t.Errorf("%s: column %d of %s is not %v in %q", name, column, label, want, rows)
			}
		}
		holds("Recommended award", 2, c.Total)
		for _, bid := range c.Suppliers {
			if len(c.Lots) == 0 {
				holds(bid.Name, 2, bid.Price)
				holds(bid.Name, 3, bid.EvaluatedPrice)
				holds(bid.Name, 4, bid.Score)
			}
		}
		for _, sheet := range b.GetSheetList() {
			if panes := expect.Must(b.GetPanes(sheet)); !panes.Freeze || panes.YSplit == 0 {
				t.Errorf("%s: the headings of %s are not frozen", name, sheet)
			}
		}
	}
}

func TestOnlyAFigureThatItsCellsCannotGiveLacksAFormula(t *testing.T) {
	want := map[string][]string{
		"arithmetic": {"Lines 20000.00"},              // 24,000 at 10 a dozen, whose unit price never ends
		"limited":    {"Summary -128.50"},             // a rebate of 148.50 and freight of 20
		"extended":   {"Lines 31.00", "Prices 99.00"}, // a stated amount and a stated total that govern
	}
	got := map[string][]string{}
	for name := range cases {
		b := open(t, expect.Must(workbook(named(t, name))))
		for c, value := range b.values {
			if font := expect.Must(b.GetStyle(expect.Must(b.GetCellStyle(c.sheet, c.name)))).Font; font != nil && font.Italic {
				got[name] = append(got[name], c.sheet+" "+expect.Must(money.Parse(value)).Round(2).String())
			}
		}
		slices.Sort(got[name])
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestChangingAUnitPriceCarriesThroughToTheAward(t *testing.T) {
	b := open(t, expect.Must(workbook(named(t, "linear lots"))))
	for c, value := range b.values {
		if c.sheet == "Lines" && sameNumber(value, "20") {
			expect.Must(0, b.SetCellValue(c.sheet, c.name, 21))
		}
	}
	// The lots go for 51 and for 7 at 20.
	if was, now := b.values[cell{"Summary", "C8"}], expect.Must(b.CalcCellValue("Summary", "C8", excelize.Options{RawCellValue: true})); !sameNumber(was, "191") || !sameNumber(now, "198") {
		t.Errorf("the award went from %s to %s", was, now)
	}
}

func TestSuppliersTextStaysTextInCells(t *testing.T) {
	b := open(t, expect.Must(workbook(named(t, "hostile"))))
	seen := map[string]bool{}
	for c, value := range b.values {
		if seen[value] = true; value == formulaName && b.formulas[c] != "" || strings.Contains(b.formulas[c], "HYPERLINK") {
			t.Errorf("%v is the formula %s", c, b.formulas[c])
		}
	}
	for _, typed := range []string{markupName, formulaName, "-1", "@x", "+A"} {
		if !seen[typed] {
			t.Errorf("no cell holds %s as it was typed", typed)
		}
	}
	if diff := cmp.Diff([]string{"Summary", "Lines", "Prices", "Scoring", "Requirements", "Findings"}, b.GetSheetList()); diff != "" {
		t.Error(diff)
	}
}

func workbook(r *report.Run) ([]byte, error) { return expect.Must(report.Workbook(r)).Bytes(), nil }

func TestNoAmountIsTooLongToBePrinted(t *testing.T) {
	dir := t.TempDir()
	r := runOf(awardtest.Facts(t, `
currency: IDR
requirements: {budget: 9999999999999.99}
items: [{id: dam, quantity: 1}]
suppliers:
  - {id: a, terms: {freight: 1111111111111.11}, lines: [{item: dam, unit_price: 7777777777777.77}]}
  - {id: b, lines: [{item: dam, unit_price: 9876543210987.65}]}`, nil))
	expect.Must(0, os.WriteFile(filepath.Join(dir, "long.xlsx"), expect.Must(workbook(r)), 0o600))
	convert := exec.CommandContext(t.Context(), "soffice", "-env:UserInstallation=file://"+dir+"/profile", "--headless", "--convert-to", "pdf", "long.xlsx")
	convert.Dir = dir
	if out, err := convert.CombinedOutput(); err != nil {
		t.Fatalf("this test needs LibreOffice Calc: %v\n%s", err, out)
	}
	printed := string(expect.Must(exec.CommandContext(t.Context(), "pdftotext", filepath.Join(dir, "long.pdf"), "-").Output()))
	if strings.Contains(printed, "##") || !strings.Contains(printed, "8,888,888,888,888.88") {
		t.Errorf("LibreOffice prints:\n%s", printed)
	}
}
