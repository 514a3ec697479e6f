package work

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/bidproof/bidproof/internal/read/protocol"
	"github.com/bidproof/bidproof/internal/record/evidence"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store"
	"github.com/bidproof/bidproof/internal/sandbox"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// maxReaders bounds the memory that one batch's readers can take at once.
const maxReaders = 4

// read gives each source to a reader process of its own.
func (b *Batch) read(ctx context.Context, sources Sources) (err error) {
	a := b.admission
	if b.readings, b.processes, err = Read(ctx, b.controller.Sandbox, scanned{sources, b.controller}, a); err != nil {
		if _, ok := errors.AsType[changedError](err); ok {
			b.checks = append(b.checks, evidence.Judge(evidence.SourcesPinned, err, ""))
			return run.AsError(run.CheckFailed, evidence.FirstFailure(b.checks))
		}
		return err
	}
	given := slices.CompactFunc(slices.Clone(b.processes), func(p, q evidence.Process) bool { return p.Source == q.Source })
	b.checks = append(b.checks, evidence.Judge(evidence.SourcesPinned, nil,
		fmt.Sprintf("each of the %d files that a reader was given has the SHA-256 that was admitted", len(given))))
	if a.Case.Tabulation != nil {
		b.contracts, err = Contracts(a, b.readings[0])
	}
	return err
}

type changedError string

func (name changedError) Error() string { return string(name) + " is not the file that was admitted" }

// scanned refuses a source that holds a key, which would be published with the inputs.
type scanned struct {
	Sources
	controller *Controller
}

func (s scanned) Get(ctx context.Context, key string) ([]byte, error) {
	data, err := s.Sources.Get(ctx, key)
	if err == nil {
		err = s.controller.Secrets.Scan("it", data)
	}
	return data, err
}

// Read returns a reading for each of an admission's sources, in order, and the processes that made them.
func Read(ctx context.Context, box *sandbox.Sandbox, sources Sources, a *run.Admission) ([]offer.File, []evidence.Process, error) {
	inputs := a.Sources()
	readings, processes := make([]offer.File, len(inputs)), make([][]evidence.Process, len(inputs))
	readAll := func(from, to int, scoring *tender.Scoring) error {
		readers, ctx := errgroup.WithContext(ctx)
		readers.SetLimit(min(maxReaders, runtime.GOMAXPROCS(0)))
		for i := from; i < to; i++ {
			readers.Go(func() (err error) {
				in := inputs[i]
				if readings[i].Failure = in.Refused; in.Refused == "" {
					readings[i], processes[i], err = readOne(ctx, box, sources, a, in, scoring)
				}
				readings[i].Source, readings[i].SHA256 = in.Name, in.SHA256
				return err
			})
		}
		return readers.Wait()
	}
	// The score sheets come last, since they may call a bidder by the name in its own file.
	bids := len(inputs) - len(a.Case.ScoreSheets)
	err := readAll(0, bids, nil)
	if err == nil && bids < len(inputs) {
		var scoring tender.Scoring
		if scoring, err = scoringOf(a, readings[:bids]); err == nil {
			err = cmp.Or(readAll(bids, len(inputs), &scoring), unusable(readings[bids:]))
		}
	}
	return readings, slices.Concat(processes...), err
}

// RequestFor returns what the reader of a bid is told.
func RequestFor(a *run.Admission, source string) protocol.Request {
	r := protocol.Request{
		Name: source, Tabulation: a.Case.Tabulation != nil && a.Case.Tabulation.Name == source,
		Items: a.Case.Items, Columns: a.Options.Columns, Terms: a.Case.Terms(), Suppliers: a.Case.Names(), Reading: a.ReadingOf(source),
		Currency: cmp.Or(a.Options.Currency, a.Case.Currency), Rated: slices.Sorted(maps.Keys(a.Case.ExchangeRates)), TaxBasis: a.Case.TaxBasis,
	}
	if r.Reading == nil {
		r.Profiles = a.Profiles
	}
	return r
}

func readOne(ctx context.Context, box *sandbox.Sandbox, sources Sources, a *run.Admission, in run.Input, scoring *tender.Scoring) (r offer.File, _ []evidence.Process, _ error) {
	data, err := sources.Get(ctx, a.Tenant.SourceKey(in.SHA256))
	if err != nil {
		return r, nil, fmt.Errorf("%s: %w", in.Name, err)
	}
	if store.Digest(data) != in.SHA256 {
		return r, nil, changedError(in.Name)
	}
	asked := RequestFor(a, in.Name)
	asked.Scoring = scoring
	request, err := json.Marshal(asked)
	if err != nil {
		return r, nil, err
	}
	readers := &rounds{box: box, source: in.Name, found: protocol.Recognition{Words: map[string]string{}}}
	r, err = readers.read(ctx, request, data)
	if fault, ok := errors.AsType[*sandbox.RoleError](err); ok && fault.Fault != sandbox.BadResult {
		// The file is to blame, and the other bids can still be read.
		r.Failure = fmt.Sprintf("%s could not be read: %v; ask for a plainer or smaller file", in.Name, fault)
		return r, readers.processes, nil
	}
	if err != nil {
		return r, readers.processes, run.Errorf(run.RoleFailed, "reading %s: %v", in.Name, err)
	}
	if asked.Reading != nil && r.Reading == nil && r.Failure == "" {
		return r, readers.processes, run.Errorf(run.InvalidInput, "%s takes no reading, since its format says what each field means; leave the reading out", in.Name)
	}
	return r, readers.processes, nil
}

// Contracts returns the contracts of a tabulation that become runs: all of a bare one's, those that were answered,
// or the one that a case file is about.
func Contracts(a *run.Admission, r offer.File) ([]offer.Tabulation, error) {
	if r.Failure != "" {
		return nil, run.Errorf(run.InvalidInput, "%s", r.Failure)
	}
	seen := map[string]bool{}
	for _, t := range r.Tabulations {
		if seen[t.CaseID] || t.CaseID == "" && len(r.Tabulations) > 1 {
			return nil, run.Errorf(run.RoleFailed, "the reader of %s gave contracts that cannot be told apart", r.Source)
		}
		seen[t.CaseID] = true
	}
	if len(r.Tabulations) == 0 {
		return nil, run.Errorf(run.InvalidInput, "%s holds no bids; give a table with a supplier and a price on each row", r.Source)
	}
	if l := a.Replaces; a.Bare() && l != nil && l.Contract != "" && !seen[l.Contract] && !seen[""] {
		return nil, run.Errorf(run.InvalidInput, "run %s is of contract %q, which %s does not hold; to replace it with another contract, name that one in a case file",
			l.Run, l.Contract, r.Source)
	}
	if m := a.Amendment; m != nil && len(m.Contracts) > 0 && !seen[""] {
		return slices.DeleteFunc(slices.Clone(r.Tabulations), func(t offer.Tabulation) bool { return !slices.Contains(m.Contracts, t.CaseID) }), nil
	}
	if a.Bare() || len(r.Tabulations) == 1 {
		return r.Tabulations, nil
	}
	i := slices.IndexFunc(r.Tabulations, func(t offer.Tabulation) bool { return strings.EqualFold(t.CaseID, a.Case.ID) })
	if i < 0 {
		return nil, run.Errorf(run.InvalidInput, "%s holds %d contracts, and none is %q; set the reference (`case_id`) in %s to one of them, such as %q",
			r.Source, len(r.Tabulations), a.Case.ID, a.File, r.Tabulations[0].CaseID)
	}
	return r.Tabulations[i : i+1], nil
}
