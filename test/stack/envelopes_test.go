//go:build stack

package stack_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/test/expect"
	"github.com/bidproof/bidproof/test/stack/harness"
)

func TestATenantOpensThePricesOfTheBidsThatPassed(t *testing.T) {
	t.Parallel()
	buyer, n := stack.Submitter(t, "envelopes"), stack.Tenant(t, "envelopes")
	dir := filepath.Dir(write(t, "case.yaml", []byte(`case_id: rfp-001
currency: USD
method: {type: weighted, envelopes: 2, price: {weight: 40}, criteria: [{id: quality, weight: 60, max: 10, min_score: 6}]}
panel: [kim, lou]
score_sheets: [panel.csv]
suppliers: [{id: northstar, source: northstar.json}, {id: harbor, source: harbor.json}]
`)))
	for name, content := range map[string]string{
		"panel.csv": "Supplier,kim,lou\nnorthstar,8,7\nharbor,4,5\n", "northstar.json": `{"terms": {"price": 186400}}`, "harbor.json": `{"terms": {"price": 128357}}`,
	} {
		harness.Check(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
	first := harness.Decode[run.Result](t, harness.Must(bidproof(t, buyer, "submit", "--tenant", "envelopes", "--wait", "--json", dir))(t))
	if first.Status != award.TechnicalRanked {
		t.Fatalf("%+v %v", first, first.Error)
	}
	second := harness.Decode[run.Result](t, harness.Must(bidproof(t, buyer, "open", "--json", first.Dir, dir))(t))
	files := n.Result(second.RunID).Recommends(t, "northstar").Download(t)
	if passing, failing := expect.Showing(t, files, "186400"), expect.Showing(t, files, "128357"); passing == nil || failing != nil {
		t.Errorf("the passing price is in %v, and the failing one in %v", passing, failing)
	}
}
