package dashboard_test

import (
	"path/filepath"
	"testing"

	"github.com/bidproof/bidproof/internal/web/dashboard"
	"github.com/bidproof/bidproof/test/browser"
	"github.com/bidproof/bidproof/test/expect"
)

func TestABuyerSetsLimitsAndSeesWhatTheyCost(t *testing.T) {
	t.Parallel()
	r, tab := newRig(t, dashboard.Config{}), browser.New(t)
	tab.Open(r.url + "/purchases")
	tab.Load(browser.Attach(field("files"), expect.Must(filepath.Abs("../../../examples/packaging/bids.csv"))))
	tab.Load(browser.Set(field("currency"), "EUR"), rule("limits"))
	tab.Reads("main", "need an award by lot or by item")
	tab.Load(rule("lots"))
	tab.Load(browser.Set(field("method/award"), "per_item"), rule("limits"))

	tab.Load(browser.Type(field("method/limits/max_suppliers"), "3"), browser.Type(field("suppliers/0/terms/freight"), "900"),
		browser.Type(field("suppliers/0/terms/rebates/0/from"), "50000"), browser.Type(field("suppliers/0/terms/rebates/0/percent"), "120"),
		browser.Type(field("suppliers/2/terms/minimum_order"), "25,000.00"), browser.Set(field("suppliers/4/terms/all_or_none"), "true"),
		browser.Type(field("scenarios/0/id"), "Two suppliers"), browser.Type(field("scenarios/0/limits/max_suppliers"), "2"),
		browser.Type(field("scenarios/1/id"), "Without Alder"), browser.Type(field("scenarios/1/without"), "Alder Board"), browser.Click("#save"))
	tab.Reads("td .fault", "a rebate must be from 0 to 100")
	tab.Audit("form-limits")
	tab.Do(browser.Set(field("suppliers/0/terms/rebates/0/percent"), "2"))

	tab.Load(browser.Click("#evaluate"))
	tab.Reads("#verification", "Verified")
	tab.Open(tab.URL())
	tab.Reads("#award", "EUR 112,399.20")
	tab.Reads("#orders", "Alder Board", "1,170.80 (2%)", "Eastgate Pallets")
	tab.Reads("#scenarios", "Two suppliers", "Without Alder", "One supplier", "rests on the solver")
	tab.Reads("#limits", "At most 3 suppliers")
	tab.Audit("run-scenarios")
}
