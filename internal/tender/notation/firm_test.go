package notation_test

import (
	"testing"

	"github.com/bidproof/bidproof/internal/tender/notation"
)

func TestNamesOfOneFirm(t *testing.T) {
	for _, c := range []struct {
		a, b            string
		same, unrelated bool
	}{
		{"Ash Office Ltd", "ASH OFFICE LIMITED", true, false}, {"Ash Office", "Ash Office GmbH", true, false}, {"Ash Co.", "Ash Company", true, false},
		{"Ash-Office", "AshOffice", true, false}, {"Ash Paving", "Ash Office", false, false}, {"Ash", "Ash Office Supplies", false, false},
		{"Bidder 1", "Bidder 10", false, false}, {"Bidder", "Bidder B", false, false}, {"Bidder A", "Bidder AB", false, false},
		{"The Ash Company", "Ash", true, false}, {"The Ash Company", "The Elm Company", false, true},
		{"Smith & Sons Ltd", "Smith and Sons", true, false}, {"Ash Office Co., Ltd.", "Ash Office Company Limited", true, false},
		{"Ash Ltd", "Elm Ltd", false, true}, {"Ash", "Flash", false, true},
	} {
		for _, pair := range [][2]string{{c.a, c.b}, {c.b, c.a}} {
			if same, unrelated := notation.SameFirm(pair[0], pair[1]), notation.Unrelated(pair[0], pair[1]); same != c.same || unrelated != c.unrelated {
				t.Errorf("%q: the same %t, unrelated %t", pair, same, unrelated)
			}
		}
	}
}
