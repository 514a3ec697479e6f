package local

import (
	"context"
	"fmt"
	"io/fs"

	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store"
	"github.com/bidproof/bidproof/internal/stage/admit"
	"github.com/bidproof/bidproof/internal/stage/starter"
)

// quotations is a folder that has no case, with the one that `bidproof init` would write there.
type quotations struct {
	admit.Dir
	text []byte
	// only is set where the folder holds one bid file, which may be a tabulation.
	only string
}

func (q quotations) Read(ctx context.Context, name string) ([]byte, string, error) {
	if name == starter.CaseName {
		return q.text, "", nil
	}
	return q.Dir.Read(ctx, name)
}

// findQuotations gives the case an id that ends in a digest of the files, so that the folder's name alone makes no two runs one purchase.
func findQuotations(ctx context.Context, dir string) (q quotations, err error) {
	q.Dir = admit.Dir(dir)
	draft, err := starter.NewDraft(ctx, dir)
	if err != nil {
		return q, err
	}
	if len(draft.Sources) == 0 {
		return q, fs.ErrNotExist
	}
	digests := make([]string, len(draft.Sources))
	for i, name := range draft.Sources {
		data, _, _ := q.Dir.Read(ctx, name)                                                  // admit reports a file that cannot be read
		if digests[i] = store.Digest(data); len(digests) == 1 && !admit.IsCase(name, data) { // JSON and YAML offers look like cases
			q.only = name
		}
	}
	q.text, err = draft.Case(fmt.Sprintf("%.10s", run.DeriveID(digests...)))
	return q, err
}

// Lone returns the input of a folder's one bid file, taken for a tabulation, or else in as it is.
func (in Input) Lone() Input {
	if q, ok := in.Folder.(quotations); ok && q.only != "" {
		in.Folder, in.File = q.Dir, q.only
	}
	return in
}

// settle returns in.Lone, unless that file reads as one supplier's. Only a reader can tell.
func (r *Runner) settle(ctx context.Context, in Input) Input {
	lone := in.Lone()
	if lone.File == in.File {
		return in
	}
	if found, err := Inspect(ctx, r.Controller, r.past, lone, r.Options); err == nil && found.File.Offer != nil {
		return in
	}
	return lone
}
