//go:build linux

package bench

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/awardtest"
	"github.com/bidproof/bidproof/internal/award/compare"
	"github.com/bidproof/bidproof/internal/award/mip"
	"github.com/bidproof/bidproof/internal/record/evidence"
	"github.com/bidproof/bidproof/internal/sandbox/sandboxtest"
	"github.com/bidproof/bidproof/internal/sandbox/solver"
	"github.com/bidproof/bidproof/test/expect"
)

// sourcingEvent makes up an award by item to a fifth of the suppliers, who charge freight and may have a least order, a greatest,
// and two rebates. It returns the case, and the textbook program of it: one sum for each supplier, shared among its rebates.
func sourcingEvent(items, suppliers int) (yaml, lp string) {
	r, winners := rand.New(rand.NewPCG(uint64(items), 16)), max(3, suppliers/5)
	between := func(lo, hi float64) float64 { return lo + (hi-lo)*r.Float64() }
	var y, cost, rows, binaries, count strings.Builder
	fmt.Fprintf(&y, "currency: USD\nmethod: {award: per_item, ties: listed_first, limits: {max_suppliers: %d}}\nsuppliers:\n", winners)
	usual, takers, fair := make([]float64, items), make([]string, items), 0.0
	for i := range usual {
		usual[i] = between(5, 400) * []float64{5, 10, 20, 50, 100, 250}[r.IntN(6)]
		fair += usual[i] / float64(winners)
	}
	for s := range suppliers {
		level, coverage, lines, sum, all := between(0.96, 1.06), between(0.7, 1), "", "", 1.0
		for i := range usual {
			if amount := math.Round(100*usual[i]*level*between(0.85, 1.15)) / 100; s == 0 || r.Float64() < coverage {
				lines, sum, all = lines+fmt.Sprintf("{item: i%d, amount: %.2f}, ", i, amount), sum+fmt.Sprintf(" + %.2f x%d_%d\n", amount, s, i), all+amount
				takers[i] += fmt.Sprintf(" + x%d_%d", s, i)
				fmt.Fprintf(&rows, "x%d_%d - y%[1]d <= 0\n", s, i)
				fmt.Fprintf(&binaries, "x%d_%d\n", s, i)
			}
		}
		freight, least, most, steps := math.Round(fair*between(0, 0.006)), 0.0, math.Ceil(all), [][2]float64{{0, 0}}
		if r.IntN(5) < 2 {
			least = math.Round(fair * between(0.3, 0.9))
		}
		if r.IntN(5) < 2 && s > 0 {
			most = math.Round(fair * between(1, 1.6))
		}
		if from := math.Round(fair * between(0.5, 1)); r.IntN(2) == 0 {
			steps = append(steps, [2]float64{from, float64(1 + r.IntN(2))}, [2]float64{math.Round(1.5 * from), float64(3 + r.IntN(3))})
		}
		rebates, on := "", ""
		for k, step := range steps {
			rebates, sum, on = rebates+fmt.Sprintf("{from: %.0f, percent: %g}, ", step[0], step[1]), sum+fmt.Sprintf(" - v%d_%d", s, k), on+fmt.Sprintf(" + z%d_%d", s, k)
			fmt.Fprintf(&cost, " + %g v%d_%d\n", 1-step[1]/100, s, k)
			fmt.Fprintf(&rows, "v%d_%d - %.0f z%[1]d_%[2]d >= 0\nv%[1]d_%[2]d - %.0[4]f z%[1]d_%[2]d <= 0\n", s, k, max(least, step[0]), most)
			fmt.Fprintf(&binaries, "z%d_%d\n", s, k)
		}
		fmt.Fprintf(&cost, " + %.0f y%d\n", freight, s)
		fmt.Fprintf(&rows, "%s = 0\n%s - y%d = 0\n", sum, on, s)
		fmt.Fprintf(&count, " + y%d", s)
		fmt.Fprintf(&binaries, "y%d\n", s)
		fmt.Fprintf(&y, "  - {id: s%d, terms: {freight: %.0f, minimum_order: %.0f, maximum_order: %.0f, rebates: [%s]}, lines: [%s]}\n", s, freight, least, most, rebates, lines)
	}
	y.WriteString("items:\n")
	for i := range usual {
		fmt.Fprintf(&y, "  - {id: i%d, quantity: 1}\n", i)
	}
	return y.String(), fmt.Sprintf("Minimize\n total:%sSubject To\n%s%s = 1\n%s <= %d\nBinaries\n%sEnd\n", &cost, &rows, strings.Join(takers, " = 1\n"), &count, winners, &binaries)
}

// solved decides a case with the confined solver. It returns the times up to the award's first allocation, then to the end of
// the search for another as good, and then to the end.
func solved(b *testing.B, yaml string) (c *award.Comparison, main, tie, scenarios time.Duration) {
	facts, confined := awardtest.Facts(b, yaml, nil), solver.Confined(b.Context(), sandboxtest.New(b), new([]evidence.Process))
	var ends []time.Duration
	start := time.Now()
	c = expect.Must(compare.Solve(&facts, func(p *mip.Program) (mip.Answer, error) {
		defer func() { ends = append(ends, time.Since(start)) }()
		return confined(p)
	}))
	all, own := time.Since(start), 0
	for facts.Searches[own+1].For == facts.Searches[0].For {
		own++
	}
	return c, ends[0], ends[own] - ends[0], all - ends[own]
}

// BenchmarkSourcing holds the main award against the bare solver on the textbook program. The target is 1.5 times that and half a second.
func BenchmarkSourcing(b *testing.B) {
	for _, size := range [][2]int{{60, 7}, {200, 15}} {
		b.Run(fmt.Sprintf("%dx%d", size[0], size[1]), func(b *testing.B) {
			yaml, lp := sourcingEvent(size[0], size[1])
			file := filepath.Join(b.TempDir(), "plain.lp")
			expect.Must(0, os.WriteFile(file, []byte(lp), 0o644))
			for b.Loop() {
				var log []byte
				bare := timed(func() { log = expect.Must(exec.Command("cbc", file, "solve").Output()) })
				c, main, tie, scenarios := solved(b, yaml)
				want := expect.Must(strconv.ParseFloat(string(regexp.MustCompile(`Objective value: +(\S+)`).FindSubmatch(log)[1]), 64))
				if got, _ := c.Allocation.Total.Rat().Float64(); c.Status != award.Recommended || math.Abs(got-want) > 0.005*float64(size[1]) {
					b.Fatalf("%s at %.2f, where the bare solver has %.2f", c.Status, got, want)
				}
				b.ReportMetric(main.Seconds()/(1.5*bare.Seconds()+0.5), "of-target")
				b.ReportMetric(main.Seconds()/bare.Seconds(), "x-bare")
				b.ReportMetric(tie.Seconds()/bare.Seconds(), "x-bare-for-a-tie")
				b.ReportMetric(scenarios.Seconds()/bare.Seconds(), "x-bare-for-scenarios")
			}
		})
	}
}

// BenchmarkSourcingAtTheBound decides 500 items among 30 suppliers. The target is a gap of at most 2%, within the role's five minutes.
func BenchmarkSourcingAtTheBound(b *testing.B) {
	yaml, _ := sourcingEvent(500, 30)
	for b.Loop() {
		c, main, _, _ := solved(b, yaml)
		if c.Allocation.Total == nil {
			b.Fatal(c.Review)
		}
		gap := 0.0
		if a := c.Allocation; a.CouldSave != nil {
			gap, _ = a.CouldSave.Rat().Quo(a.CouldSave.Rat(), a.Total.Rat()).Float64()
		}
		b.ReportMetric(100*gap, "gap-%")
		b.ReportMetric(main.Minutes()/5, "of-the-role's-time")
	}
}
