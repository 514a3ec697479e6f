package work

import (
	"context"
	"encoding/json"

	"github.com/bidproof/bidproof/internal/read/protocol"
	"github.com/bidproof/bidproof/internal/record/evidence"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/sandbox/role"
)

// Show proves the sandbox and has a viewer answer a request's View, for no run. It adds to words what
// recognisers found, so that the next call for the same file starts none; after an error they may be wrong. The output is not to be trusted.
func (c *Controller) Show(ctx context.Context, request protocol.Request, data []byte, words map[string]string) (protocol.Output, error) {
	c.once.Do(func() { c.prove(ctx) })
	if err := evidence.FirstFailure(c.checks); err != nil {
		return protocol.Output{}, run.AsError(run.CheckFailed, err)
	}
	asked, err := json.Marshal(request)
	if err != nil {
		return protocol.Output{}, err
	}
	viewers := &rounds{box: c.Sandbox, source: request.Name, found: protocol.Recognition{Words: words}}
	return viewers.ask(ctx, role.Viewer, role.PDFViewer, asked, data)
}
