package api

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store"
	"github.com/bidproof/bidproof/internal/report/levelling"
	"github.com/bidproof/bidproof/internal/stage/audit"
)

// Levelled is the grid of a run that verifies.
type Levelled struct {
	*levelling.Grid
	Summary *run.Summary
	// Closed says why its matches can no longer be changed, and is empty while they can.
	Closed string
}

// grids keeps the last few, since each page of one would otherwise verify its run again.
type grids struct {
	mutex sync.Mutex
	last  [3]keptGrid
}

type keptGrid struct {
	key string
	Levelled
}

func (g *grids) find(key string) (Levelled, bool) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	for _, kept := range g.last {
		if kept.key == key {
			return kept.Levelled, true
		}
	}
	return Levelled{}, false
}

func (g *grids) keep(key string, l Levelled) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	copy(g.last[1:], g.last[:])
	g.last[0] = keptGrid{key, l}
}

// Levelling returns a run's grid.
func (s *Service) Levelling(ctx context.Context, tenant, id string) (Levelled, error) {
	book, dir, published, err := s.locate(ctx, tenant, id)
	if err != nil {
		return Levelled{}, err
	} else if !published {
		return Levelled{}, Refuse(http.StatusNotFound, "this run has no report, so it has no bids to level")
	}
	l, err := s.verifiedGrid(ctx, book.Tenant, dir)
	if err != nil {
		return l, err
	}
	decisions, unread := audit.Decisions(ctx, dir)
	switch err := dir.Standing(ctx, l.Summary); {
	case errors.Is(err, audit.ErrReplaced):
		l.Closed = "a later run has taken this one's place"
	case err != nil:
		return l, err
	case len(decisions) > 0 || unread != nil:
		l.Closed = "this run is decided"
	}
	return l, nil
}

func (s *Service) verifiedGrid(ctx context.Context, tenant run.Tenant, dir audit.Dir) (Levelled, error) {
	keys, err := s.Backend.Keys(ctx)
	if err != nil {
		return Levelled{}, err
	}
	attestation, _ := dir.Get(ctx, run.AttestationFile) // without one, nothing verifies
	key := dir.Key + " " + store.Digest(attestation)
	for _, trusted := range keys {
		key += " " + trusted.ID()
	}
	if l, ok := s.grids.find(key); ok {
		return l, nil
	}
	v, err := audit.Verify(ctx, dir, keys)
	if err != nil || v.Summary.Tenant != tenant || tenant.RunDir(v.Summary.RunID) != dir.Key {
		return Levelled{}, Refuse(http.StatusConflict, "this run does not verify, so its prices are not shown side by side; its own page says what is wrong")
	}
	l := Levelled{Grid: levelling.New(&v.Comparison, &v.Facts.Case), Summary: &v.Summary}
	s.grids.keep(key, l)
	return l, nil
}

// GridQuery reads the parameters that pick a part of a grid.
func GridQuery(address *url.URL) (q levelling.Query, err error) {
	values, err := Values(address)
	if err != nil {
		return q, err
	}
	q.Limit = pageSize
	for name, given := range values {
		var order string
		switch value := strings.TrimSpace(given[0]); {
		case len(given) > 1:
			err = errors.New("give it once")
		case name == "q":
			q.Text = value
		case value == "" && strings.Contains(" mark order offset limit column ", " "+name+" "):
		case name == "mark":
			err = oneOf(&q.Mark, value, levelling.Marks())
		case name == "order":
			err, q.BySpread = oneOf(&order, value, []string{"item", "spread"}), value == "spread"
		case name == "offset":
			err = number(&q.Offset, value, 0, 1e9)
		case name == "limit":
			err = number(&q.Limit, value, 1, maxPageSize)
		case name == "column":
			err = number(&q.Column, value, 0, 1e9)
		default:
			err = errors.New("it is not a parameter here; use any of: q mark order offset limit column")
		}
		if err != nil {
			return q, Refuse(http.StatusBadRequest, "%.40s: %v", name, err)
		}
	}
	return q, err
}

func (s *Service) getLevelling(w http.ResponseWriter, r *http.Request) error {
	q, err := GridQuery(r.URL)
	if err != nil {
		return err
	}
	l, err := s.Levelling(r.Context(), r.PathValue("tenant"), r.PathValue("run"))
	if err != nil {
		return err
	}
	return answer(w, http.StatusOK, l.Page(q))
}
