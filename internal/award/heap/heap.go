// Package heap trades time for memory where an award needs much of it.
package heap

import (
	"runtime/debug"
	"sync"

	"github.com/bidproof/bidproof/internal/tender"
)

// garbagePercent is how far the heap may outgrow what is in use. Go's own 100 would double the memory of a large award.
const garbagePercent = 20

// The collector's setting belongs to the process, so it is put back only when the last case that changed it is done.
var (
	mutex          sync.Mutex
	cases, earlier int
)

// SpareFor has the collector run more often until done is called, if the case is awarded by item: each of its lines is then a ranked bid.
func SpareFor(c *tender.Case) (done func()) {
	if c.Method.Award != tender.PerItem {
		return func() {}
	}
	mutex.Lock()
	defer mutex.Unlock()
	if cases++; cases == 1 {
		earlier = debug.SetGCPercent(garbagePercent)
	}
	return func() {
		mutex.Lock()
		defer mutex.Unlock()
		if cases--; cases == 0 {
			debug.SetGCPercent(earlier)
		}
	}
}
