package local

import (
	"context"

	"github.com/bidproof/bidproof/internal/record/history"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/stage/work"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// A Reader reads files that are in no run yet.
type Reader struct {
	Controller *work.Controller
	// Past is nil where no profile is known.
	Past *history.Past
}

// Reader returns one that shares the runner's sandbox.
func (r *Runner) Reader() Reader { return Reader{r.Controller, r.past} }

// Read is a purchase.Reader.
func (r Reader) Read(ctx context.Context, tenant run.Tenant, name string, data []byte, quotation bool) (*offer.File, error) {
	found, err := inspect(ctx, r.Controller, r.Past, Input{Tenant: tenant, Folder: held(data), File: name}, run.Options{}, quotation)
	if err != nil {
		return nil, err
	}
	return &found.File, nil
}

func (h held) Read(context.Context, string) ([]byte, string, error) { return h, "", nil }

func (held) List(context.Context) ([]string, error) { return nil, nil }
