package local

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/secret"
	"github.com/bidproof/bidproof/internal/stage/admit"
	"github.com/bidproof/bidproof/internal/stage/publish"
	"github.com/bidproof/bidproof/internal/stage/starter"
)

// An Input is a case file or a tabulation, in its folder.
type Input struct {
	Batch  run.ID
	Tenant run.Tenant
	Folder admit.Folder
	File   string
	Label  string
	// Accepted is set where the batch may have been begun before. It then keeps its start, and the runs that it has published.
	Accepted time.Time
	// Opens is the run whose prices this case opens.
	Opens run.ID
	// Err is set where the path led to no file. Nothing is stored for it.
	Err *run.Error

	order *run.Order
}

func (in Input) origin() run.Origin {
	return run.Origin{Batch: in.Batch, Tenant: in.Tenant, Started: cmp.Or(in.Accepted, time.Now()), File: in.File, Label: in.Label}
}

// Unstarted returns the result of an input that no stage could take up. Nothing is stored for it.
func (in Input) Unstarted(cause *run.Error) *run.Summary {
	origin := in.origin()
	return publish.Unrecorded(origin, origin.Batch, origin.Name(), cause)
}

// scanned refuses a file that holds one of the run's keys, since every input is stored and published.
type scanned struct {
	admit.Folder
	secrets *secret.Scanner
}

func (s scanned) Read(ctx context.Context, name string) ([]byte, string, error) {
	data, version, err := s.Folder.Read(ctx, name)
	if leak := s.secrets.Scan("the file", data); leak != nil {
		return nil, "", run.Errorf(run.InvalidInput, "%s: %v; take it out, and have the key replaced", name, leak)
	}
	return data, version, err
}

// Find returns the input at a path: a file, the case in a folder, or else the folder's quotations.
func Find(path string) Input {
	in := Input{Batch: run.NewID(), Tenant: run.DefaultTenant, File: filepath.Base(path)}
	// The user chose this path, so a link in it is followed, unlike one in a case's source.
	resolved, err := filepath.EvalSymlinks(path)
	if err == nil {
		resolved, err = filepath.Abs(resolved)
	}
	var info fs.FileInfo
	if err == nil {
		info, err = os.Stat(resolved)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		in.Err = run.Errorf(run.InvalidInput, "%s does not exist; give a case folder, a case file or a tabulation", path)
	case err != nil:
		in.Err = run.Errorf(run.InvalidInput, "%s cannot be read: %v", path, err)
	case info.IsDir():
		in.Folder, in.Label = admit.Dir(resolved), filepath.Base(resolved)
		in.findIn(path, admit.Dir(resolved))
	default:
		in.Folder, in.File = admit.Dir(filepath.Dir(resolved)), filepath.Base(resolved)
		if admit.IsCaseName(in.File) {
			in.Label = filepath.Base(filepath.Dir(resolved))
		}
	}
	return in
}

// findIn takes the case of the folder that the user gave as path, or else its quotations.
func (in *Input) findIn(path string, dir admit.Dir) {
	var err error
	if in.File, err = dir.Case(); in.File == "" && err == nil {
		in.File = starter.CaseName
		in.Folder, err = findQuotations(context.Background(), string(dir))
	}
	if refused, ok := errors.AsType[*run.Error](err); ok {
		in.Err = run.Errorf(run.InvalidInput, "%s: %v", path, refused)
	} else if errors.Is(err, fs.ErrNotExist) {
		in.Err = run.Errorf(run.InvalidInput, "%s holds no case.yaml and no file that could be a bid; put the quotations there, or give the path of a tabulation", path)
	} else if err != nil {
		in.Err = run.Errorf(run.InvalidInput, "%s cannot be read: %v", path, err)
	}
}
