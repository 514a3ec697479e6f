//go:build linux

package bench

import (
	"fmt"
	"math/rand/v2"
	"testing"
)

// BenchmarkAwardByItem runs five bidders' 250,000 lines with a contest for each item. The target is 3 KB of memory a line.
func BenchmarkAwardByItem(b *testing.B) {
	const lines, bidders = 250_000, 5
	for _, method := range []struct{ name, keys, scores string }{
		{"lowest_price", "", ""},
		{"weighted", ", price: {weight: 60}, criteria: [{id: quality, weight: 25, max: 10}, {id: service, weight: 15, max: 10}]", ", scores: {quality: %[1]d, service: 7}"},
	} {
		b.Run(method.name, func(b *testing.B) {
			c, random := build(b), rand.New(rand.NewPCG(1, 1))
			c.table("bids.csv", "supplier,item,description,quantity,unit,unit_price", lines, func(n int) string {
				return fmt.Sprintf("Bidder %d,%06d,Pipe of kind %[2]d,%d,m,%d.%02d", n%bidders, n/bidders, 1+n/bidders%90, 80+random.IntN(40), random.IntN(100))
			})
			head := fmt.Sprintf("case_id: pipes\ntabulation: bids.csv\nmethod: {award: per_item, ties: listed_first, type: %s%s}\nsuppliers:", method.name, method.keys)
			path := c.table("case.yaml", head, bidders, func(i int) string { return fmt.Sprintf("  - {name: Bidder %[1]d"+method.scores+"}", i) })
			for b.Loop() {
				c.run(path)
			}
			b.ReportMetric(float64(c.peak)/1e3/lines, "KB/line")
		})
	}
}
