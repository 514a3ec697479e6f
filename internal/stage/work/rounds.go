package work

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/bidproof/bidproof/internal/read/protocol"
	"github.com/bidproof/bidproof/internal/record/evidence"
	"github.com/bidproof/bidproof/internal/record/strictjson"
	"github.com/bidproof/bidproof/internal/sandbox"
	"github.com/bidproof/bidproof/internal/sandbox/role"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// What a reader may ask for, for one file: the PDF reader, the words of its pages, and those of its pages turned three other ways.
const (
	maxRounds   = 4
	maxPictures = 200
	// maxRecognising is less than a pod's time for all its work.
	maxRecognising = 8 * time.Minute
)

// rounds are the processes that read one file. None of them sees another.
type rounds struct {
	box       *sandbox.Sandbox
	source    string
	processes []evidence.Process
	found     protocol.Recognition
}

func (r *rounds) read(ctx context.Context, request, data []byte) (offer.File, error) {
	out, err := r.ask(ctx, role.Reader, role.PDFReader, request, data)
	return out.File, err
}

// ask starts a plain reader or one of pages, and starts one again each time that it has been given what it asked for.
func (r *rounds) ask(ctx context.Context, plain, paged string, request, data []byte) (protocol.Output, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, maxRecognising,
		&sandbox.RoleError{Role: role.Recogniser, Fault: sandbox.OverTime, Detail: "the limit for one file is " + maxRecognising.String()})
	defer cancel()
	call := sandbox.Call{Role: plain, Source: r.source, Inputs: map[string][]byte{role.Request: request, role.Source: data}}
	if protocol.IsPDF(data) || protocol.IsScan(data) {
		call.Role = paged
	}
	for range maxRounds {
		var out protocol.Output
		if call.Role == paged {
			call.Inputs[role.Words], _ = json.Marshal(r.found) // only strings
		}
		result, err := r.box.Run(ctx, call)
		if r.keep(result.Process); err == nil {
			err = strictjson.Decode(result.Output, &out)
		}
		if err != nil || !out.NeedsPager && len(out.Pictures) == 0 {
			return out, err
		}
		if err := r.recognise(ctx, out.Pictures); err != nil {
			return protocol.Output{}, err
		}
		call.Role = paged
	}
	return protocol.Output{}, fmt.Errorf("the reader had not finished after %d rounds", maxRounds)
}

func (r *rounds) keep(p evidence.Process) {
	if p.Role != "" {
		r.processes = append(r.processes, p)
	}
}

// recognisers bounds those that run at once, for all files.
var recognisers = make(chan struct{}, min(maxReaders, runtime.GOMAXPROCS(0)))

// recognise gives each picture to a recogniser of its own. The controller opens neither the picture nor the words.
func (r *rounds) recognise(ctx context.Context, pictures map[string][]byte) error {
	if len(r.found.Words)+len(pictures) > maxPictures {
		return fmt.Errorf("the reader asked for the words of more than %d pictures", maxPictures)
	}
	names := slices.Sorted(maps.Keys(pictures))
	results := make([]sandbox.Result, len(names))
	group, ctx := errgroup.WithContext(ctx)
	for i, name := range names {
		group.Go(func() (err error) {
			recognisers <- struct{}{}
			defer func() { <-recognisers }()
			results[i], err = r.box.Run(ctx, sandbox.Call{Role: role.Recogniser, Source: r.source, Inputs: map[string][]byte{role.Source: pictures[name]}})
			return err
		})
	}
	err := group.Wait()
	if errors.Is(err, sandbox.ErrNoTesseract) {
		r.found.Refusal = err.Error() + "; install the tesseract-ocr package, or ask for the original file, or enter the terms in the case"
		return nil
	}
	for i, name := range names {
		r.keep(results[i].Process)
		r.found.Words[name] = string(results[i].Output)
	}
	return err
}
