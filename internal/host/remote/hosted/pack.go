package hosted

import (
	"context"
	"io"

	"github.com/bidproof/bidproof/internal/host/remote"
	"github.com/bidproof/bidproof/internal/stage/pack"
)

// Pack is the api.Packer of a deployment, which signs with its own key.
func (b *Bucket) Pack(ctx context.Context, w io.Writer, r *pack.Record, leaveOutShared bool) error {
	tenant := r.Runs[0].Summary.Tenant
	return relayed(remote.New(b.AWS(tenant), b.Target, tenant).Pack(ctx, w, r, leaveOutShared))
}
