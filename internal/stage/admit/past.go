package admit

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"slices"

	"github.com/bidproof/bidproof/internal/record/history"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store"
)

// Again returns the request to carry an order out, from the inputs that its run holds. Of origin it takes the batch and the time.
func Again(past *history.Past, o *run.Order, origin run.Origin) Request {
	origin.Tenant, origin.File = o.Admission.Tenant, o.Admission.File
	return Request{Origin: origin, Folder: published{past.Reports, o}, Options: o.Admission.Options, Past: past, order: o}
}

// published is a run's inputs as a Folder.
type published struct {
	reports store.Store
	*run.Order
}

func (p published) Read(ctx context.Context, name string) ([]byte, string, error) {
	i := slices.IndexFunc(p.Admission.Inputs, func(in run.Input) bool { return in.Name == name })
	if i < 0 {
		return nil, "", fs.ErrNotExist
	}
	in := p.Admission.Inputs[i]
	if in.Refused != "" {
		return nil, "", ErrTooLarge
	}
	data, err := p.reports.Get(ctx, path.Join(p.Admission.Tenant.RunDir(p.Run), run.InputsDir, name))
	if err == nil && store.Digest(data) != in.SHA256 {
		err = fmt.Errorf("it has changed since run %s was signed", p.Run)
	}
	return data, in.Version, err
}

func (p published) List(context.Context) ([]string, error) { return p.Admission.Unlisted, nil }

// recall pins what earlier runs mean for this one.
func (r Request) recall(ctx context.Context, a *run.Admission) (err error) {
	switch {
	case r.Past == nil:
		return nil
	case r.order != nil:
		return r.amend(ctx, a)
	case r.Replaces != "":
		if a.Replaces, err = history.Link(ctx, r.Past.Reports, a.Tenant, r.Replaces); err != nil {
			return err
		}
	}
	if err := r.recallAnswers(ctx, a); err != nil {
		return err
	}
	if a.Passed, err = r.Past.Passed(ctx, a.Tenant); err != nil {
		return err
	}
	profiles, err := r.Past.Profiles(ctx, a.Tenant)
	for _, p := range profiles {
		a.Profiles = append(a.Profiles, p.Reading)
	}
	return err
}

// amend keeps all that the answered run was read and judged by, so that only the answers make a difference.
func (r Request) amend(ctx context.Context, a *run.Admission) (err error) {
	o, before := r.order, &r.order.Admission
	if a.Replaces, err = history.Link(ctx, r.Past.Reports, a.Tenant, o.Run); err != nil {
		return err
	}
	if a.Replaces.Run != o.Run {
		return run.Errorf(run.InvalidInput, "run %s was replaced before these answers reached it; give them to run %s", o.Run, a.Replaces.Run)
	}
	a.Case.EvaluationDate, a.Passed, a.Profiles, a.Amendment = before.Case.EvaluationDate, before.Passed, before.Profiles, &run.Amendment{}
	for _, answer := range o.Answers {
		a.Amendment.Questions = append(a.Amendment.Questions, answer.Question)
	}
	if a.Answers, err = r.Past.Answers(ctx, a, slices.Concat(before.Answers, o.Answers)); err != nil || a.Replaces.Contract == "" {
		return err
	}
	others, err := history.Asking(ctx, r.Past.Reports, a, a.Amendment.Questions)
	a.Amendment.Contracts = slices.Compact(slices.Sorted(slices.Values(append(others, a.Replaces.Contract))))
	return err
}
