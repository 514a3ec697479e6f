package api

import (
	"context"
	"net/http"
	"slices"

	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/web/index"
)

// A Batch is how far an upload has come.
type Batch struct {
	ID     run.ID     `json:"batch_id"`
	Tenant run.Tenant `json:"tenant"`
	// Purchase is set in the answer that starts a purchase's batch.
	Purchase run.ID `json:"purchase_id,omitempty"`
	Done     bool   `json:"done"`
	// Unknown is set while a deployment has no record of the batch: it was only just sent, or never.
	Unknown bool `json:"unknown,omitempty"`
	// Runs are the newest that have ended, up to a page of them.
	Runs []*index.Run `json:"runs"`
}

// Progress is what a Backend knows of a batch, beside the runs that have ended.
type Progress struct {
	// Running is set where the backend itself is at work on the batch.
	Running bool
	// Awaited are the runs that it must end with.
	Awaited []run.ID
	// Unknown is set where the backend has no record of the batch, but may yet get one.
	Unknown bool
}

// Batch follows an upload.
func (s *Service) Batch(ctx context.Context, tenant, name string) (*Batch, error) {
	book, err := s.book(ctx, tenant)
	id, idErr := run.ParseID(name)
	if err != nil || idErr != nil {
		return nil, errNoRun
	}
	progress, err := s.Backend.Progress(ctx, book.Tenant, id)
	if err != nil {
		return nil, err
	}
	if err := book.Refresh(ctx); err != nil {
		return nil, err
	}
	missing := func(id run.ID) bool { return !book.Has(id) }
	b := &Batch{ID: id, Tenant: book.Tenant, Done: !progress.Running && !slices.ContainsFunc(progress.Awaited, missing)}
	b.Runs, _ = index.Shelf{book}.List(index.Query{Batch: id, Limit: pageSize})
	if b.Done && len(b.Runs) == 0 {
		return nil, Refuse(http.StatusNotFound, "no such upload is running, and it left no run; upload it again")
	}
	b.Unknown = progress.Unknown && len(b.Runs) == 0 && !b.Done
	return b, nil
}
