
// Allotted reports whether an undecided run recommends a supplier for a lot, where its rank does not show that.
func (p runPage) Allotted(lot run.LotResult, supplier string) bool {
	return p.Summary.Allocation != nil && len(p.Decisions) == 0 && lot.Winner != nil && *lot.Winner == supplier
}
