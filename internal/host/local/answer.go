package local

import (
	"context"

	"github.com/bidproof/bidproof/internal/record/run"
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
