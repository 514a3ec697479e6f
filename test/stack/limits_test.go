//go:build stack

package stack_test

import (
	"slices"
	"testing"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/record/evidence"
	"github.com/bidproof/bidproof/internal/sandbox/role"
)

func TestAnAwardUnderLimitsIsPublishedByTheImagesSolver(t *testing.T) {
	t.Parallel()
	n := stack.Tenant(t, "limits")
	o := n.Outcome(n.Put("limited", "case.yaml", []byte(`case_id: limited
currency: USD
items: [{id: x, quantity: 1}, {id: y, quantity: 1}, {id: z, quantity: 1}]
method: {award: per_item, limits: {max_suppliers: 2}}
suppliers:
  - {id: northstar, lines: [{item: x, unit_price: 100}, {item: y, unit_price: 130}, {item: z, unit_price: 150}]}
  - {id: harbor, terms: {freight: 5}, lines: [{item: x, unit_price: 140}, {item: y, unit_price: 90}, {item: z, unit_price: 130}]}
  - {id: cedar, terms: {rebates: [{from: 190, percent: 10}]}, lines: [{item: y, unit_price: 100}, {item: z, unit_price: 90}]}
`)))
	if o.Status != award.Recommended || o.Total.String() != "271.00" || len(o.Allocation.Orders) != 2 || len(o.Scenarios) != 2 {
		t.Fatalf("%s at %v: %v", o.Status, o.Total, o.Error)
	}
	if !slices.ContainsFunc(o.Evidence.Processes, func(p evidence.Process) bool { return p.Role == role.Solver && p.Confined() == nil }) {
		t.Error("no confined solver was measured")
	}
	verify(t, o)
}
