// Bidproof-role holds the roles that run inside the sandbox. It is static, and links no AWS SDK.
package main

import (
	"errors"
	"io/fs"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/compare"
	"github.com/bidproof/bidproof/internal/award/heap"
	"github.com/bidproof/bidproof/internal/gateway/recommendation"
	"github.com/bidproof/bidproof/internal/read"
	"github.com/bidproof/bidproof/internal/read/layout"
	"github.com/bidproof/bidproof/internal/read/protocol"
	"github.com/bidproof/bidproof/internal/sandbox/role"
	"github.com/bidproof/bidproof/internal/sandbox/selftest/probe"
)

func main() {
	// Each name needs a row in the sandbox's table of policies.
	role.Main(map[string]role.Role{
		role.Probe: {Work: probe.Run},
		role.Reader: role.Handle(func(request protocol.Request, input fs.FS) (out protocol.Output, _ error) {
			data, err := fs.ReadFile(input, role.Source)
			var needsPager bool
			out = read.Answer(func([]byte) ([]layout.Page, error) {
				needsPager = true
				return nil, errors.ErrUnsupported
			}, request, data)
			out.NeedsPager = needsPager
			return out, err
		}),
		role.Recogniser: {Work: role.Recognise},
		role.Solver:     role.Handle(role.Solve),
		role.Evaluator: role.Handle(func(facts award.Facts, _ fs.FS) (digest string, _ error) {
			defer heap.SpareFor(&facts.Case)()
			c, err := compare.Bids(facts)
			if err != nil {
				return "", err
			}
			return c.Digest()
		}),
		role.Writer: role.Handle(func(c *award.Comparison, _ fs.FS) (recommendation.Draft, error) {
			return recommendation.From(c), nil
		}),
	})
}
