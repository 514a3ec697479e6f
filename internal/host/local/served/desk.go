package served

import (
	"context"

	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/tender/offer"
	"github.com/bidproof/bidproof/internal/web/purchase"
)

// Desk implements api.Backend.
func (f *Folder) Desk(tenant run.Tenant) purchase.Desk {
	return purchase.Desk{Store: f.Inbox, Tenant: tenant, Reader: func(ctx context.Context, tenant run.Tenant, name string, data []byte, quotation bool) (*offer.File, error) {
		runner, err := f.sharedRunner(ctx)
		if err != nil {
			return nil, err
		}
		return runner.Reader().Read(ctx, tenant, name, data, quotation)
	}}
}
