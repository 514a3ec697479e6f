// Package local calls the five stages in order, on one machine.
package local

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"sync"

	"github.com/bidproof/bidproof/internal/award/heap"
	"github.com/bidproof/bidproof/internal/gateway/supplierapi"
	"github.com/bidproof/bidproof/internal/record/attest"
	"github.com/bidproof/bidproof/internal/record/history"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store"
	"github.com/bidproof/bidproof/internal/stage/admit"
	"github.com/bidproof/bidproof/internal/stage/correlate"
	"github.com/bidproof/bidproof/internal/stage/gates"
	"github.com/bidproof/bidproof/internal/stage/publish"
	"github.com/bidproof/bidproof/internal/stage/work"
)

// A Runner takes cases from their files to their published runs.
type Runner struct {
	Store      store.Store
	Controller *work.Controller
	// Log reads the supplier API's log. It is nil where there is no supplier API.
	Log     *supplierapi.Client
	Signer  attest.Signer
	Options run.Options
	Resume  bool
	Jobs    int

	// setting stands for whatever else decides a run's content, such as the model, when runs are resumed.
	setting string
	past    *history.Past
	hold    func(ctx context.Context, name string) (release func(), err error)
}

// An Outcome is how one case ended.
type Outcome struct {
	*run.Summary
	// Claim is nil for a run that was resumed, or that never reached the worker.
	Claim   *run.Claim
	Verdict run.Verdict
	Resumed bool
	// Unlisted is why a run that is published is in no dashboard yet.
	Unlisted error
	// Known is the number of cases that are known of so far, this one included.
	Known int
}

// Run reports each case of each input, in order. When ctx ends, it reports what was finished and stops.
func (r *Runner) Run(ctx context.Context, inputs []Input, report func(Outcome)) {
	known := len(inputs)
	emit := func(o *Outcome) {
		if o != nil {
			o.Known = known
			report(*o)
		}
	}
	inOrder(ctx, len(inputs), r.Jobs, func(i int) cases {
		c := r.open(ctx, inputs[i])
		if c.n == 1 {
			only := c.finish(0)
			c.finish = func(int) *Outcome { return only }
		}
		return c
	}, func(c cases) {
		if known += c.n - 1; c.n == 1 {
			emit(c.finish(0))
		} else {
			inOrder(ctx, c.n, r.Jobs, c.finish, emit)
		}
	})
}

// cases are those of one input. finish returns nil for a case that was interrupted.
type cases struct {
	n      int
	finish func(i int) *Outcome
}

func (r *Runner) open(ctx context.Context, in Input) cases {
	if in.Err != nil {
		return cases{1, func(int) *Outcome { return &Outcome{Summary: in.Unstarted(in.Err)} }}
	}
	in = r.settle(ctx, in)
	origin := in.origin()
	request := admit.Request{Origin: origin, Folder: in.Folder, Options: r.Options, Past: r.past}
	if request.Opens = cmp.Or(in.Opens, request.Opens); in.order != nil {
		request = admit.Again(r.past, in.order, origin)
	}
	request.Folder = scanned{request.Folder, r.Controller.Secrets}
	a, err := admit.Admit(ctx, r.Store, request)
	var listed string
	if err == nil {
		listed, err = r.register(ctx, a)
	}
	if err != nil {
		return cases{1, func(int) *Outcome { return r.fail(ctx, origin, origin.Batch, origin.Name(), err) }}
	}
	batch := sync.OnceValue(func() *work.Batch { return r.Controller.Open(ctx, r.Store, a) })
	c := cases{n: 1, finish: func(i int) *Outcome {
		defer heap.SpareFor(&a.Case)()
		do := func() *Outcome { return r.place(ctx, in, a, i == 0, r.finish(ctx, a, batch().Work(ctx, i))) }
		switch {
		case !in.Accepted.IsZero():
			return r.once(ctx, a, batch().Contract(i), do)
		case !r.Resume:
			return do()
		case a.Bare():
			return r.resume(ctx, a, listed, batch().Contract(i), do)
		}
		return r.resume(ctx, a, listed, "", do) // a finished case needs no reader
	}}
	if a.Bare() {
		c.n = batch().Len()
	}
	return c
}

func (r *Runner) finish(ctx context.Context, a *run.Admission, claim *run.Claim) *Outcome {
	verdict, err := correlate.Correlate(ctx, r.Log, claim)
	if ctx.Err() != nil {
		return nil
	}
	if err != nil {
		verdict.Error = run.AsError(run.Infrastructure, err)
	}
	verdict = gates.Check(a, claim, verdict, gates.Policy{Profile: r.Controller.Profile, Secrets: r.Controller.Secrets})
	publisher := publish.Publisher{Reports: r.Store, Signer: r.Signer, Secrets: r.Controller.Secrets}
	summary, err := publisher.Publish(context.WithoutCancel(ctx), a, claim, verdict)
	if err != nil && !errors.Is(err, publish.ErrUnlisted) {
		return r.fail(ctx, a.Origin, claim.Evidence.RunID, claim.Evidence.CaseID, err)
	}
	return &Outcome{Summary: summary, Claim: claim, Verdict: verdict, Unlisted: err}
}

// place tells which runs a new one replaced. For the first of a batch whose purchase has no id to go by, it
// also looks for a run that it may have been meant to replace. That is only advice, so an error is passed over.
func (r *Runner) place(ctx context.Context, in Input, a *run.Admission, first bool, o *Outcome) *Outcome {
	if o == nil || !o.Published() {
		return o
	}
	o.Replaces, _ = history.Predecessors(ctx, r.Store, o.Summary)
	if a.Replaces != nil && len(o.Replaces) == 0 && slices.Contains(o.Purchases(), a.Replaces.Purchase) {
		o.Replaces = []run.ID{a.Replaces.Run} // it has no mark
	}
	if len(o.Replaces) == 0 {
		o.Namesake, _ = history.Beside(ctx, r.Store, o.Summary)
	}
	name, hasID := "", !a.Bare()
	if _, caseless := in.Folder.(quotations); caseless {
		name, hasID = in.Label+"/", false
	} else if a.Case.Tabulation != nil && !run.Distinctive(o.Claim.Contract()) {
		name = path.Base(a.Case.Tabulation.Name)
	}
	if first && name != "" {
		if namesake, _ := history.Namesake(ctx, r.Store, o.Summary, name, hasID); len(o.Replaces) == 0 {
			o.Namesake = cmp.Or(o.Namesake, namesake)
		}
	}
	return o
}

func (r *Runner) fail(ctx context.Context, origin run.Origin, id run.ID, caseID string, cause error) *Outcome {
	if errors.Is(cause, context.Canceled) {
		return nil
	}
	failure := run.AsError(run.Infrastructure, cause)
	summary, err := publish.FailRun(context.WithoutCancel(ctx), r.Store, origin, id, caseID, failure)
	if errors.Is(err, publish.ErrUnlisted) {
		return &Outcome{Summary: summary, Unlisted: err}
	}
	if err != nil {
		if failure.Code == run.Infrastructure {
			failure = run.Errorf(failure.Code, "%v; make room in %s and let this user write there, or use another store (`--out`)", failure, r.Store.Locate(""))
		}
		summary = publish.Unrecorded(origin, id, caseID, failure)
	}
	return &Outcome{Summary: summary}
}

// inOrder does n pieces of work, at most jobs at once, and hands on their results in order.
// It runs only a little ahead of done, so that memory does not grow with n.
func inOrder[T any](ctx context.Context, n, jobs int, do func(int) T, done func(T)) {
	running, queue := make(chan struct{}, jobs), make(chan chan T, 2*jobs)
	go func() {
		defer close(queue)
		for i := 0; i < n && ctx.Err() == nil; i++ {
			result := make(chan T, 1)
			queue <- result
			running <- struct{}{}
			go func() {
				result <- do(i)
				<-running
			}()
		}
	}()
	for result := range queue {
		done(<-result)
	}
}
