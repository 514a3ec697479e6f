package extract

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
	"github.com/bidproof/bidproof/internal/tender/reading"
)

// compareRemarks asks about each column or row that is not the same for every bidder, unless the figures explain it.
func (f *file) compareRemarks(c *contract) {
	live := slices.DeleteFunc(slices.Clone(c.bids), func(b *bid) bool { return b.stated.Excluded != nil })
	var labels []string
	said, tables := map[string]map[*bid][]remark{}, map[string]map[int]bool{}
	for _, b := range live {
		for _, r := range b.remarks {
			if r.label == "" && fold(r.value) != "" && strings.Contains(fold(b.name), fold(r.value)) {
				continue // the rest of its name
			}
			if said[r.label] == nil {
				said[r.label], tables[r.label], labels = map[*bid][]remark{}, map[int]bool{}, append(labels, r.label)
			}
			tables[r.label][r.table] = true
			said[r.label][b] = append(said[r.label][b], r)
		}
	}
	for _, label := range labels {
		all := said[label]
		// A list of the low bid alone says nothing of the others.
		present := slices.DeleteFunc(slices.Clone(live), func(b *bid) bool {
			return len(all[b]) == 0 && !slices.ContainsFunc(b.tables, func(id int) bool { return tables[label][id] })
		})
		if !f.ListsItems && f.isFloor(present, all) {
			r := all[present[0]][0]
			c.doubtSale(labelled(label, r.value)+". No bid is below this", r.at)
		}
		if !f.isExplained(present, all) {
			f.askApart(label, present, all)
		}
	}
}

func (f *file) askApart(label string, live []*bid, all map[*bid][]remark) {
	const mostValues = 5
	holders, sample, counts := tallyRemarks(live, all)
	optional := sample.Is == reading.IsRemark || label == ""
	for _, b := range live {
		own := slices.DeleteFunc(slices.Clone(all[b]), func(r remark) bool {
			common := holders[r.value] == len(live) && !r.open && f.mean(reading.AsValue, r.value).Is != reading.IsExcluded
			return r.fine && (!counts || r.number == nil) || common && (len(live) > 1 || !optional && r.Is != reading.IsStatus)
		})
		if len(all[b]) == 0 && !optional && (sample.Is != reading.IsStatus && sample.Is != reading.IsFault || sample.fine) {
			own = []remark{{value: "(blank)", at: b.at}}
		}
		for _, r := range own[:min(len(own), mostValues)] {
			p := f.passage(labelled(label, r.value), r.at, b)
			if p.Kind, p.Topic = offer.Standing, fmt.Sprintf("%s under %s", notation.Quote(r.value), notation.Quote(label)); len(own) > 1 || label == "" {
				p.Topic = ""
			}
			if r.number != nil && r.Is != reading.IsDiscount {
				p.Amount, p.Percent = nil, nil
			}
			b.unread.add(p)
		}
	}
}

// tallyRemarks counts the bids that have each value. With counts some say 2 or more, so that another's 1 is no "yes".
func tallyRemarks(live []*bid, all map[*bid][]remark) (holders map[string]int, sample remark, counts bool) {
	holders = map[string]int{}
	for _, b := range live {
		seen := map[string]bool{}
		for _, r := range all[b] {
			if sample, counts = r, counts || r.number != nil && r.number.Cmp(one) > 0; !seen[r.value] {
				seen[r.value], holders[r.value] = true, holders[r.value]+1
			}
		}
	}
	return holders, sample, counts
}

// isExplained reports whether one figure for each bid follows from the bids' totals: as their rank, or in a fixed ratio or difference to them.
func (f *file) isExplained(live []*bid, all map[*bid][]remark) bool {
	live = slices.DeleteFunc(slices.Clone(live), func(b *bid) bool { return !b.isPriced() })
	if len(live) < 2 || slices.ContainsFunc(live, func(b *bid) bool { return len(all[b]) != 1 || all[b][0].number == nil }) {
		return false
	}
	slices.SortStableFunc(live, func(a, b *bid) int { return cmp.Or(a.total().Cmp(b.total()), all[a][0].number.Cmp(*all[b][0].number)) })
	first, last := live[0], live[len(live)-1]
	x0, y0, x1, y1 := first.total(), *all[first][0].number, last.total(), *all[last][0].number
	ranked, counted, scaled, shifted := all[first][0].Is != reading.IsCheck, all[first][0].Is != reading.IsRank, y1.Sign() != 0, true
	seen := map[string]bool{}
	for i, b := range live {
		y := *all[b][0].number
		whole := y.Trim().Places() == 0 && y.Sign() > 0 && y.Cmp(money.FromInt(int64(len(live)+3))) <= 0
		ranked = ranked && whole && (i == 0 && y.Cmp(*all[live[1]][0].number) < 0 || i > 0 && y.Cmp(y0) > 0 || b.total().Equal(x0) && i > 0 || i == 0 && live[1].total().Equal(x0))
		counted, seen[y.Trim().String()] = counted && whole && !seen[y.Trim().String()] && (all[b][0].label == "" || len(fold(all[b][0].label)) < 4), true
		scaled = scaled && x1.Sign() != 0 && near(quotient(b.total().Mul(y1), x1, 4), y, 2)
		shifted = shifted && (near(y.Sub(y0), b.total().Sub(x0), 2) || near(y0.Sub(y), b.total().Sub(x0), 2))
	}
	for _, b := range live {
		b.ranked = b.ranked || ranked
	}
	return ranked || counted || scaled || shifted || all[first][0].Is != reading.IsRank && isLinear(live, all)
}

// isLinear reports whether percentages rise with the totals in one straight line, as those over an estimate do.
func isLinear(live []*bid, all map[*bid][]remark) bool {
	first, last := live[0], live[len(live)-1]
	run, rise := last.total().Sub(first.total()), all[last][0].number.Sub(*all[first][0].number)
	if len(live) < 3 || run.Sign() == 0 || rise.Sign() == 0 || !strings.Contains(all[first][0].value, "%") {
		return false
	}
	return !slices.ContainsFunc(live, func(b *bid) bool {
		return !near(all[first][0].number.Add(quotient(b.total().Sub(first.total()).Mul(rise), run, 4)), *all[b][0].number, 20)
	})
}
