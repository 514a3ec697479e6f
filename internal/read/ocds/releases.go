// Package ocds reads the bids of contracting processes in the Open Contracting Data Standard,
// with its bids and lots extensions.
package ocds

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/bidproof/bidproof/internal/tender/offer"
	"github.com/bidproof/bidproof/internal/tender/syntax"
)

// Is reports whether a file's JSON values are releases, records or packages of them.
func Is(values []*syntax.Node) bool {
	first := values[0]
	if items := first.Items(); len(items) > 0 {
		first = items[0]
	}
	return first.Get("terms") == nil && first.Get("lines") == nil &&
		cmp.Or(first.Get("ocid"), first.Get("releases"), first.Get("records"), first.Get("compiledRelease")) != nil
}

// Read returns a tabulation for each process that has bids, in the order of the file.
func Read(values []*syntax.Node) ([]offer.Tabulation, error) {
	found := processes{releases: map[string][]*syntax.Node{}}
	for _, value := range values {
		if err := found.collect(value, ""); err != nil {
			return nil, err
		}
	}
	var all []offer.Tabulation
	for _, ocid := range found.order {
		release, err := compile(found.releases[ocid])
		var t offer.Tabulation
		if err == nil {
			t, err = tabulate(release)
		}
		if err != nil {
			t = offer.Tabulation{Failure: err.Error()}
		}
		if t.CaseID = ocid; err != nil || len(t.Offers) > 0 {
			all = append(all, t)
		}
	}
	if len(all) == 0 {
		return nil, errors.New("no process in this OCDS file has bids.details; get the data from a publisher that uses the bids extension")
	}
	return all, nil
}

type processes struct {
	order    []string
	releases map[string][]*syntax.Node
}

// collect finds the releases in any wrapping. Those in a record may leave their ocid to it.
func (p *processes) collect(n *syntax.Node, ocid string) error {
	ocid = cmp.Or(n.Get("ocid").String(), ocid)
	inner := cmp.Or(n.Get("compiledRelease"), n.Get("records"), n.Get("releases"))
	switch {
	case n.Kind == syntax.List:
		for _, item := range n.Children {
			if err := p.collect(item, ocid); err != nil {
				return err
			}
		}
	case inner != nil:
		return p.collect(inner, ocid)
	case ocid == "" || n.Kind != syntax.Map:
		return n.Errorf("this is not an OCDS release with an ocid; add one, or remove the entry")
	default:
		if p.releases[ocid] == nil {
			p.order = append(p.order, ocid)
		}
		p.releases[ocid] = append(p.releases[ocid], n)
	}
	return nil
}

// compile merges a process's releases from the oldest to the newest.
func compile(releases []*syntax.Node) (*syntax.Node, error) {
	dates := make(map[*syntax.Node]time.Time, len(releases))
	for _, release := range releases {
		if release.Get("url") != nil && cmp.Or(release.Get("tender"), release.Get("bids"), release.Get("awards")) == nil {
			return nil, release.Errorf("this release is only a link; get the record with its compiledRelease, or the releases themselves")
		}
		date, ok := dateOf(release.Get("date"))
		if dates[release] = date; !ok && len(releases) > 1 {
			return nil, release.Errorf("this release has no valid date, so its place among the others is unknown; add one, as in 2026-02-15T14:00:00Z")
		}
	}
	slices.SortStableFunc(releases, func(a, b *syntax.Node) int { return dates[a].Compare(dates[b]) })
	merged := releases[0]
	for _, release := range releases[1:] {
		merged = merge(merged, release)
	}
	return merged, nil
}

func dateOf(n *syntax.Node) (time.Time, bool) {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", time.DateTime, time.DateOnly} {
		if date, err := time.Parse(layout, n.String()); err == nil {
			return date, true
		}
	}
	return time.Time{}, false
}

// merge lays a newer value over an older one, as the standard's merging rules say: objects by key,
// lists of objects by id, and anything else whole. A null is kept, and reads as absent.
func merge(older, newer *syntax.Node) *syntax.Node {
	if older.Kind != newer.Kind || newer.Kind < syntax.List {
		return newer
	}
	positions, ok := index(older)
	if _, okNewer := index(newer); !ok || !okNewer {
		return newer
	}
	for _, child := range newer.Children {
		if i, found := positions[identity(newer, child)]; found {
			older.Children[i] = merge(older.Children[i], child)
		} else {
			older.Children = append(older.Children, child)
		}
	}
	return older
}

// index finds each child by its identity, and reports whether each has one of its own.
func index(parent *syntax.Node) (map[string]int, bool) {
	positions := make(map[string]int, len(parent.Children))
	for i, child := range parent.Children {
		positions[identity(parent, child)] = i
	}
	_, anonymous := positions[""]
	return positions, parent.Kind == syntax.Map || !anonymous && len(positions) == len(parent.Children)
}

func identity(parent, child *syntax.Node) string {
	if parent.Kind == syntax.Map {
		return child.Key
	}
	return child.Get("id").String()
}
