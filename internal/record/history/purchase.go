// Package history is what a store's earlier runs mean for a later one.
//
// purchase.go says which run replaces which, and namesake.go finds those where that is unsure.
// remember.go keeps what people said, and memory.go finds it again.
// contracts.go finds the runs that one answer settles.
package history

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store"
	"github.com/bidproof/bidproof/internal/tender"
)

const (
	parallelReads = 16
	// maxUnmarked bounds the summaries that are searched on account of runs that have no marks.
	maxUnmarked = 2000
)

// stamp sorts as the times do.
func stamp(t time.Time) string { return t.UTC().Format("20060102T150405.000000000Z") }

// A mark is an empty key in a purchase's folder. It is written before its run, and counts once that is published.
// So a crash loses no replacement, and of two runs that are published at once the later one stands.
type mark struct {
	stamp      string
	run, batch run.ID
	// own is false where the run only continues the purchase.
	own bool
}

func markOf(s *run.Summary, own bool) mark { return mark{stamp(s.Started), s.RunID, s.Batch, own} }

func (m mark) name() string { return fmt.Sprintf("%s_%s_%s_%t", m.stamp, m.run, m.batch, m.own) }

func parseMark(key string) (mark, bool) {
	parts := strings.Split(path.Base(key), "_")
	if len(parts) != 4 {
		return mark{}, false
	}
	return mark{parts[0], run.ID(parts[1]), run.ID(parts[2]), parts[3] == "true"}, true
}

func (m mark) compare(other mark) int {
	return cmp.Or(cmp.Compare(m.stamp, other.stamp), cmp.Compare(m.run, other.run))
}

func purchaseDir(t run.Tenant, purchase run.ID) string {
	return path.Join(t.PurchasesDir(), string(purchase))
}

// Mark enters a run under each purchase that it names. Call it before the run is committed.
func Mark(ctx context.Context, reports store.Store, s *run.Summary, a *run.Admission, c *award.Comparison) error {
	purchases := s.Purchases()
	if s.RunID != s.Batch && len(c.Questions)+len(c.Answered) > 0 {
		purchases = append(purchases, askedIn(a))
	}
	for i, purchase := range purchases {
		if err := reports.Create(ctx, path.Join(purchaseDir(s.Tenant, purchase), markOf(s, i == 0).name()), nil); err != nil {
			return err
		}
	}
	return nil
}

// around returns the marks of other batches in a purchase's folder, each list nearest to s first.
func around(ctx context.Context, reports store.Store, s *run.Summary, purchase run.ID) (before, after []mark, err error) {
	keys, err := reports.List(ctx, purchaseDir(s.Tenant, purchase))
	for _, key := range keys {
		m, ok := parseMark(key)
		if !ok || m.batch == s.Batch {
			continue
		}
		if m.compare(markOf(s, true)) < 0 {
			before = append(before, m)
		} else {
			after = append(after, m)
		}
	}
	slices.Reverse(before)
	return before, after, err
}

// firstPublished returns nil where none of the marks has a run.
func firstPublished(ctx context.Context, reports store.Store, t run.Tenant, marks []mark) (*mark, error) {
	for _, m := range marks {
		if _, err := reports.Get(ctx, path.Join(t.RunDir(m.run), run.AttestationFile)); !errors.Is(err, store.ErrNotFound) {
			return &m, err
		}
	}
	return nil, nil
}

func load[T any](ctx context.Context, reports store.Store, key string) (*T, error) {
	data, err := reports.Get(ctx, key)
	if err != nil {
		return nil, err
	}
	document := new(T)
	if err := json.Unmarshal(data, document); err != nil {
		return nil, fmt.Errorf("%s is damaged: %w", reports.Locate(key), err)
	}
	return document, nil
}

func summaryOf(ctx context.Context, reports store.Store, t run.Tenant, id run.ID) (*run.Summary, error) {
	return load[run.Summary](ctx, reports, path.Join(t.RunDir(id), run.SummaryFile))
}

// Successor returns the run that replaced s, or "" while s stands.
func Successor(ctx context.Context, reports store.Store, s *run.Summary) (run.ID, error) {
	_, after, err := around(ctx, reports, s, s.Identify().Purchase)
	if err != nil {
		return "", err
	}
	if next, err := firstPublished(ctx, reports, s.Tenant, after); err != nil {
		return "", err
	} else if next != nil {
		return next.run, nil
	}
	if s.Purchase == "" {
		return unmarkedSuccessor(ctx, reports, s)
	}
	return "", nil
}

// unmarkedSuccessor searches the summaries, since stored runs that record no purchase left no marks.
func unmarkedSuccessor(ctx context.Context, reports store.Store, s *run.Summary) (run.ID, error) {
	keys, err := reports.List(ctx, s.Tenant.SummaryDir())
	if err != nil {
		return "", err
	}
	from, _ := slices.BinarySearch(keys, path.Dir(s.Tenant.SummaryKey(s.RunID, s.Started, true)))
	keys = keys[from:min(len(keys), from+maxUnmarked)]
	later, purchase := make([]run.ID, len(keys)), s.Identify().Purchase
	var group errgroup.Group
	group.SetLimit(parallelReads)
	for i, key := range keys {
		group.Go(func() error {
			data, err := reports.Get(ctx, key)
			var other run.Summary
			if err == nil && json.Unmarshal(data, &other) == nil && other.Published() && other.Batch != s.Batch &&
				other.Identify().Purchase == purchase && markOf(s, true).compare(markOf(&other, true)) < 0 {
				later[i] = other.RunID
			}
			return err
		})
	}
	err = group.Wait()
	return cmp.Or(later...), err
}

// LastOf returns the last published run of the case with an id, or "".
func LastOf(ctx context.Context, reports store.Store, t run.Tenant, caseID string) (run.ID, error) {
	a := run.Admission{Case: tender.Case{File: "case", ID: caseID}}
	var now run.Summary
	now.Tenant, now.Started = t, time.Now()
	before, _, err := around(ctx, reports, &now, a.Identity("").Purchase)
	if err != nil {
		return "", err
	}
	last, err := firstPublished(ctx, reports, t, before)
	if last == nil || !last.own {
		return "", err
	}
	return last.run, err
}

// Latest returns the run that stands in the place of s, which may be s itself.
func Latest(ctx context.Context, reports store.Store, s *run.Summary) (*run.Summary, error) {
	for {
		id, err := Successor(ctx, reports, s)
		if err != nil || id == "" {
			return s, err
		}
		next, err := summaryOf(ctx, reports, s.Tenant, id)
		if err != nil {
			return nil, err
		}
		if markOf(next, true).compare(markOf(s, true)) <= 0 {
			return nil, fmt.Errorf("run %s is marked as replacing run %s, but is not later; verify both", id, s.RunID)
		}
		s = next
	}
}

// Predecessors returns the runs that s replaced.
func Predecessors(ctx context.Context, reports store.Store, s *run.Summary) (ids []run.ID, err error) {
	for _, purchase := range s.Identify().Purchases() {
		before, _, err := around(ctx, reports, s, purchase)
		if err != nil {
			return nil, err
		}
		if last, err := firstPublished(ctx, reports, s.Tenant, before); err != nil {
			return nil, err
		} else if last != nil && last.own {
			ids = append(ids, last.run)
		}
	}
	return ids, nil
}

// Decided reports whether a run has a decision.
func Decided(ctx context.Context, reports store.Store, t run.Tenant, id run.ID) (bool, error) {
	keys, err := reports.List(ctx, path.Join(t.RunDir(id), run.DecisionsDir))
	if len(keys) == 0 && err == nil { // they may have been removed
		keys, err = reports.List(ctx, t.DecisionCopies(id))
	}
	return len(keys) > 0, err
}

// DecidedBefore returns a decided run that s replaced, directly or through others, or "".
func DecidedBefore(ctx context.Context, reports store.Store, s *run.Summary) (run.ID, error) {
	queue, err := Predecessors(ctx, reports, s)
	purchases := s.Identify().Purchases()
	for seen := map[run.ID]bool{}; err == nil && len(queue) > 0; queue = queue[1:] {
		id := queue[0]
		if seen[id] {
			continue
		}
		seen[id] = true
		if decided, err := Decided(ctx, reports, s.Tenant, id); decided || err != nil {
			return id, err
		}
		var earlier []run.ID
		if before, readErr := summaryOf(ctx, reports, s.Tenant, id); readErr != nil {
			err = readErr
		} else {
			earlier, err = Predecessors(ctx, reports, before)
			purchases = append(purchases, before.Identify().Purchases()...)
		}
		queue = append(queue, earlier...)
	}
	if err != nil {
		return "", err
	}
	return unmarkedDecided(ctx, reports, s, purchases)
}

// unmarkedDecided searches the oldest decided runs, since those that record no purchase left no marks.
func unmarkedDecided(ctx context.Context, reports store.Store, s *run.Summary, purchases []run.ID) (run.ID, error) {
	keys, err := reports.List(ctx, s.Tenant.DecidedDir())
	if err != nil {
		return "", err
	}
	keys = slices.DeleteFunc(keys, func(key string) bool { return !strings.HasPrefix(key, s.Tenant.DecidedDir()+"/date=") })
	found := make([]run.ID, min(len(keys), maxUnmarked))
	var group errgroup.Group
	group.SetLimit(parallelReads)
	for i := range found {
		group.Go(func() error {
			id, _, _ := strings.Cut(path.Base(keys[i]), ".")
			data, err := reports.Get(ctx, path.Join(s.Tenant.RunDir(run.ID(id)), run.SummaryFile))
			if errors.Is(err, store.ErrNotFound) {
				return nil
			}
			var other run.Summary
			if err != nil || json.Unmarshal(data, &other) != nil || other.Purchase != "" || other.Batch == s.Batch ||
				!slices.Contains(purchases, other.Identify().Purchase) || markOf(&other, true).compare(markOf(s, true)) >= 0 {
				return err
			}
			decided, err := Decided(ctx, reports, s.Tenant, other.RunID)
			if decided {
				found[i] = other.RunID
			}
			return err
		})
	}
	err = group.Wait()
	return cmp.Or(found...), err
}

// Link returns the link to a run, or to the run that has since replaced it. An unknown run gives run.InvalidInput.
func Link(ctx context.Context, reports store.Store, t run.Tenant, id run.ID) (*run.Link, error) {
	named, err := summaryOf(ctx, reports, t, id)
	if errors.Is(err, store.ErrNotFound) {
		return nil, run.Errorf(run.InvalidInput, "there is no published run %s in this store to replace; give the id of one, or the store that holds it", id)
	} else if err != nil {
		return nil, err
	}
	s, err := Latest(ctx, reports, named)
	if err != nil {
		return nil, err
	}
	link := &run.Link{Run: s.RunID, Purchase: s.Identify().Purchase}
	for _, version := range slices.Compact([]*run.Summary{named, s}) {
		if version.RunID == version.Batch {
			continue
		}
		a, err := load[run.Admission](ctx, reports, path.Join(t.RunDir(version.RunID), run.AdmissionFile))
		if err != nil || len(a.Inputs) == 0 {
			return nil, cmp.Or(err, fmt.Errorf("run %s lists no input; verify it", version.RunID))
		}
		link.Contract, link.Tabulations = version.CaseID, slices.Compact(append(link.Tabulations, a.Inputs[0].SHA256))
	}
	return link, nil
}
