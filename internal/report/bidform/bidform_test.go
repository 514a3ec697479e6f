package bidform_test

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/xuri/excelize/v2"

	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/read"
	"github.com/bidproof/bidproof/internal/read/protocol"
	"github.com/bidproof/bidproof/internal/report/bidform"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// awkward is a case whose words could pass for formulas, totals and terms.
func awkward() tender.Case {
	method := tender.DefaultMethod()
	method.Award, method.LifeCycle = tender.PerLot, &tender.LifeCycle{Years: 5}
	method.Criteria = []tender.Criterion{{Term: offer.WarrantyMonths}, {Term: "ram_gb"}, {ID: "quality"}}
	return tender.Case{
		ID: "=1+1", Description: "Total: 5", Currency: "EUR", Method: method, Estimate: new(money.FromInt(987654)),
		Requirements: tender.Requirements{Budget: new(money.FromInt(987654)), Terms: []tender.TermRequirement{{Term: "iso_9001"}, {Term: "ram_gb"}}},
		Items: []tender.Item{
			{ID: "001", Description: `=HYPERLINK("x")`, Quantity: money.MustParse("1.125"), Unit: "t", Lot: "North"},
			{ID: "1.10", Description: "Shipping", Quantity: money.FromInt(2), Lot: "North"},
			{ID: "total", Description: "Total", Quantity: money.FromInt(1000), Lot: "B"},
			{ID: "4", Description: "Screen", Quantity: money.FromInt(3), Lot: "B", Alternate: "screens"},
			{ID: "5", Description: "Lamp", Quantity: money.FromInt(3), Lot: "B"},
		},
	}
}

// fill types each answer beside its label, and each price on its item's row.
func fill(t *testing.T, c tender.Case, answers map[string]string, prices map[string]float64) []byte {
	t.Helper()
	f := must(excelize.OpenReader(bytes.NewReader(must(bidform.Write(c)))))
	defer f.Close()
	filled := 0
	for i, row := range must(f.GetRows("Bid")) {
		var err error
		if len(row) == 0 {
			continue
		} else if answer, ok := answers[row[0]]; ok {
			filled, err = filled+1, f.SetCellDefault("Bid", fmt.Sprint("B", i+1), answer)
		} else if price, ok := prices[row[0]]; ok {
			filled, err = filled+1, f.SetCellFloat("Bid", fmt.Sprint("E", i+1), price, -1, 64)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if filled != len(answers)+len(prices) {
		t.Fatalf("the form has a place for %d of %d answers", filled, len(answers)+len(prices))
	}
	return must(f.WriteToBuffer()).Bytes()
}

func readBack(t *testing.T, c tender.Case, form []byte) []string {
	t.Helper()
	reading := read.Read(protocol.Request{Name: "form.xlsx", Items: c.Items, Terms: []string{"iso_9001", "ram_gb"}}, form)
	o := reading.Offer
	if o == nil {
		return []string{reading.Failure}
	}
	facts := []string{fmt.Sprint(o.Name, " ", o.Currency, " ", o.Notes)}
	if o.ValidUntil != nil {
		facts = append(facts, string(o.ValidUntil.When))
	}
	for _, l := range o.Lines {
		facts = append(facts, fmt.Sprintf("%s %s %v×%v %s/%s", l.Item, l.Description, l.Quantity, l.UnitPrice, l.Lot, l.Alternate))
	}
	for _, name := range slices.Sorted(maps.Keys(o.Terms)) {
		if term := o.Terms[name]; term.Bool != nil {
			facts = append(facts, fmt.Sprint(name, " ", *term.Bool))
		} else {
			facts = append(facts, fmt.Sprint(name, " ", term.Number))
		}
	}
	for _, lot := range slices.Sorted(maps.Keys(o.FreightByLot)) {
		facts = append(facts, fmt.Sprint("freight ", lot, " ", o.FreightByLot[lot].Value))
	}
	return facts
}

func savedByLibreOffice(t *testing.T, form []byte) []byte {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "form.xlsx"), form, 0o600); err != nil {
		t.Fatal(err)
	}
	convert := exec.CommandContext(t.Context(), "soffice", "-env:UserInstallation=file://"+dir+"/profile",
		"--headless", "--convert-to", "xlsx:Calc MS Excel 2007 XML", "--outdir", "saved", "form.xlsx")
	convert.Dir = dir
	if out, err := convert.CombinedOutput(); err != nil {
		t.Fatalf("this test needs LibreOffice Calc: %v\n%s", err, out)
	}
	return must(os.ReadFile(filepath.Join(dir, "saved", "form.xlsx")))
}

func TestAFilledFormIsReadBackExactly(t *testing.T) {
	form := fill(t, awkward(), map[string]string{
		"Supplier": "Total Office Ltd", "Valid until": "2026-05-31", "Discount (%)": "2.5", "Freight, lot North": "40", "Freight, lot B": "40",
		"Tax included (yes or no)": "no", "Tax rate (%)": "19", "Annual cost": "1200", "Delivery (days)": "21", "Warranty (months)": "36",
		"iso_9001": "yes", "ram_gb": "16",
	}, map[string]float64{"001": 99.995, "1.10": 0, "total": 1.25, "4": 7})
	want := []string{
		"Total Office Ltd EUR []", "2026-05-31",
		`001 =HYPERLINK("x") 1.125×99.995 North/`, "1.10 Shipping 2×0 North/", "total Total 1000×1.25 B/", "4 Screen 3×7 B/screens", "5 Lamp 3×<nil> B/",
		"annual_cost 1200", "delivery_days 21", "discount_percent 2.5", "iso_9001 true", "ram_gb 16", "tax_included false", "tax_rate 19",
		"warranty_months 36", "freight B 40", "freight North 40",
	}
	if diff := cmp.Diff(want, readBack(t, awkward(), form)); diff != "" {
		t.Errorf("as filled:\n%s", diff)
	}
	// A spreadsheet program also works out the subtotal, which leaves the alternate out.
	want = slices.Insert(want, slices.Index(want, "ram_gb 16"), "price 1362.49")
	if diff := cmp.Diff(want, readBack(t, awkward(), savedByLibreOffice(t, form))); diff != "" {
		t.Errorf("as LibreOffice saves it:\n%s", diff)
	}
}

func TestACaseWithoutItemsAsksForOnePrice(t *testing.T) {
	c := tender.Case{ID: "7", Method: tender.DefaultMethod()}
	got := readBack(t, c, fill(t, c, map[string]string{"Price": "1000", "Freight": "50", "Discount (%)": "5", "Currency": "chf"}, nil))
	if diff := cmp.Diff([]string{" CHF []", "discount_percent 5", "freight 50", "price 1000"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestTheFormKeepsTextAsTextAndTheBudgetSecret(t *testing.T) {
	f := must(excelize.OpenReader(bytes.NewReader(must(bidform.Write(awkward())))))
	defer f.Close()
	texts := 0
	for i, row := range must(f.GetRows("Bid")) {
		for j, value := range row {
			cell := must(excelize.CoordinatesToCellName(j+1, i+1))
			if strings.HasPrefix(value, "=") && must(f.GetCellFormula("Bid", cell)) == "" {
				texts++
			}
			if strings.Contains(value, "987") {
				t.Errorf("%s shows %s", cell, value)
			}
		}
	}
	if texts != 2 {
		t.Errorf("%d of the case's 2 texts that start with = stayed text", texts)
	}
}
