package local

import (
	"context"

	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/stage/audit"
)

// Answer carries an order out as a new batch, and reports each run that it publishes.
func (r *Runner) Answer(ctx context.Context, o *run.Order, report func(Outcome)) (run.ID, error) {
	if o.AskedSuppliers && r.Controller.Supplier == nil {
		return "", run.Errorf(run.InvalidInput, "this run asked a supplier API who is available, and so must the next; answer it where that API and its keys are known (`--supplier-api`)")
	}
	// Answers take turns, so that the second of two finds its run replaced rather than lose the first.
	release, err := r.hold(ctx, o.Admission.Tenant.MemoryDir())
	if err != nil {
		return "", err
	}
	defer release()
	in := Input{Batch: run.NewID(), Tenant: o.Admission.Tenant, File: o.Admission.File, Label: o.Admission.Case.ID, order: o}
	r.Run(ctx, []Input{in}, report)
	return in.Batch, nil
}

// Open publishes the award of a run whose prices are sealed, from the case and the files of an input.
func (r *Runner) Open(ctx context.Context, first *audit.Run, in Input, report func(Outcome)) error {
	if first.Facts.Availability != nil && r.Controller.Supplier == nil {
		return run.Errorf(run.InvalidInput, "this run asked a supplier API who is available, and so must the next (`--supplier-api`)")
	}
	// Of two openings at once, the second finds the run replaced.
	release, err := r.hold(ctx, first.Admission.Tenant.MemoryDir())
	if err != nil {
		return err
	}
	defer release()
	in.Tenant, in.Opens = first.Admission.Tenant, first.Summary.RunID
	r.Run(ctx, []Input{in}, report)
	return nil
}
