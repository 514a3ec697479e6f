package decide

import (
	"math/big"
	"slices"
)

// firstAsRead returns the bids that come first if everything stands as read: one, or several that tie, or none.
func (k *hearing) firstAsRead() []*Contender {
	if k.Leader != nil && len(k.threats) == 0 {
		return []*Contender{k.Leader}
	}
	var standing []*Contender
	var lowest, best *big.Rat
	for _, c := range k.Contenders {
		if c.StandsAsRead && c.Scored() {
			standing = append(standing, c)
			if lowest == nil || c.Cost.Shown.Cmp(lowest) < 0 {
				lowest = c.Cost.Shown
			}
		}
	}
	var first []*Contender
	for _, c := range standing {
		m := k.Measure(c.Cost.Shown, c.Points.Shown, lowest)
		if order := CompareMeasures(m, best); first == nil || order < 0 {
			first, best = []*Contender{c}, m
		} else if order == 0 {
			first = append(first, c)
		}
	}
	for _, c := range first {
		if !slices.ContainsFunc(first, func(other *Contender) bool { return other != c && !k.Precedes(c.Bid, other.Bid) }) {
			return []*Contender{c}
		}
	}
	return first
}
