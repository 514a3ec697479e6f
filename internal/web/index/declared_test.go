package index

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store/folder"
	"github.com/bidproof/bidproof/internal/record/store/s3"
	"github.com/bidproof/bidproof/internal/stage/audit"
	"github.com/bidproof/bidproof/test/awstest"
	"github.com/bidproof/bidproof/test/expect"
)

func TestDeclarationsAreInTheStoreAndCanBeUndone(t *testing.T) {
	onDisk := expect.Must(folder.Open(t.TempDir()))
	defer onDisk.Close()
	for name, s := range map[string]Store{"folder": onDisk, "s3": s3.New(awstest.New(t, "reports").Config, "reports")} {
		t.Run(name, func(t *testing.T) {
			bare, euro := won("bare", "2026-03-01", ""), won("euro", "2026-03-02", "EUR")
			bare.Suppliers, euro.Suppliers, euro.Suppliers[0].Name = bare.Suppliers[:1], euro.Suppliers[:2], "Alder Ltd"
			put(t, s, bare, euro)
			cache := File(filepath.Join(t.TempDir(), "index"))
			running := New(s, run.DefaultTenant, cache)
			must(t, running.Refresh(t.Context()))
			const apart, noCurrency = "Alder, Inc. 1; Alder Ltd 1; Birch 1; bare; ", " 2 awards, 1 unpriced, EUR 90 saving 10"
			for _, step := range []struct {
				run.Declaration
				want string
			}{
				{run.Declaration{Supplier: "alder ltd", SameAs: "Alder, Inc."}, "Alder, Inc. 2; Birch 1; euro bare; " + noCurrency},
				{run.Declaration{Supplier: "Alder, Inc.", SameAs: "Birch"}, "Birch 3; euro bare; " + noCurrency},
				{run.Declaration{Supplier: "Birch", SameAs: "Alder Ltd"}, "Alder, Inc. 3; euro bare; " + noCurrency},
				{run.Declaration{Supplier: "Alder Ltd"}, "Alder Ltd 2; Alder, Inc. 1; bare; " + noCurrency},
				{run.Declaration{Supplier: "Birch"}, apart + noCurrency},
				{run.Declaration{Runs: []run.ID{bare.RunID, euro.RunID}, Currency: "usd"}, apart + " 2 awards, 0 unpriced, EUR 90 saving 10, USD 90 saving 10"},
				{run.Declaration{Runs: []run.ID{bare.RunID}, Currency: "EUR"}, apart + " 2 awards, 0 unpriced, EUR 180 saving 20"},
				{run.Declaration{Runs: []run.ID{bare.RunID}}, apart + noCurrency},
			} {
				running.save(t.Context())
				step.By = "A. Buyer"
				expect.Must(audit.Declare(t.Context(), s, run.DefaultTenant, step.Declaration))
				for how, b := range map[string]*Book{"running": running, "from the snapshot": New(s, run.DefaultTenant, cache), "afresh": New(s, run.DefaultTenant, nil)} {
					must(t, b.Refresh(t.Context()))
					if got := declaredState(Shelf{b}); got != step.want || len(b.Damaged()) > 0 {
						t.Errorf("%s, after %+v: %s, with %v damaged", how, step.Declaration, got, b.Damaged())
					}
				}
			}
		})
	}
}

func declaredState(shelf Shelf) string {
	var parts []string
	suppliers, _ := shelf.Suppliers("", PerCase, 0, 10)
	for _, s := range suppliers {
		parts = append(parts, fmt.Sprint(s.Name, " ", s.Bids))
	}
	return strings.Join(append(parts, cases(shelf, Query{Supplier: "alder inc"}), describe(shelf.Totals(Span{}, PerCase).Total)), "; ")
}

func TestARunIsTotalledOnTheDateOfItsBids(t *testing.T) {
	late := won("late", "2026-12-30", "")
	late.BidDate = "2026-05-07"
	shelf, may := noted(late, won("undated", "2026-12-30", "USD")), Span{date("2026-05-01"), date("2026-05-31")}
	if all := shelf.Totals(Span{}, PerRun).Periods; len(all) != 2 || all[0].Period != "2026-05" || all[0].NoCurrency.Awarded.String() != "90" || all[1].Period != "2026-12" {
		t.Errorf("%+v", all)
	}
	if got := cases(shelf, Query{Span: may, ByDay: true, Currency: NoCurrency}); got != "late" || cases(shelf, Query{Span: may}) != "" {
		t.Errorf("May has %q", got)
	}
}
