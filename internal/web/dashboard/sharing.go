package dashboard

import (
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/report/memo"
)

// Sharing is how the run's lots are shared out. It is nil where the case has no limits, terms or scenarios.
func (p runPage) Sharing() *memo.Sharing {
	if s := memo.SharingIn(&p.Summary.Result); s.Asked() {
		return &s
	}
	return nil
}

// Allotted reports whether an undecided run recommends a supplier for a lot, where its rank does not show that.
func (p runPage) Allotted(lot run.LotResult, supplier string) bool {
	return p.Summary.Allocation != nil && len(p.Decisions) == 0 && lot.Winner != nil && *lot.Winner == supplier
}
