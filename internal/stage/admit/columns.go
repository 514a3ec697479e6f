package admit

import (
	"maps"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/reading"
)

// CheckColumns refuses a column's role that would play no part. Taken for a term, a mistyped role
// would put the column that was meant to count out of the arithmetic.
func CheckColumns(a *run.Admission) error {
	for _, role := range slices.Sorted(maps.Keys(a.Options.Columns)) {
		term, known := notation.TermName(role)
		named := slices.ContainsFunc(a.Case.Terms(), func(name string) bool {
			canonical, _ := notation.TermName(name)
			return strings.EqualFold(canonical, term)
		})
		if !known && !named && reading.RoleNamed(role) == "" && !notation.IsCost(term) {
			return run.Errorf(run.InvalidInput, "%q is neither a column's role (`--column`) nor a term that the case names; use a role or a term "+
				"(`case, supplier, item, description, quantity, unit, unit_price, amount, price, currency, lot, alternate, per, from_quantity, status, delivery_days`)", role)
		}
	}
	return nil
}
