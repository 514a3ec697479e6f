package admit

import (
	"context"
	"fmt"
	"slices"

	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/reading"
)

// checkReading refuses a --reading that no one file would get.
func checkReading(a *run.Admission) error {
	switch t := a.Case.Tabulation; {
	case a.Options.Reading == nil:
	case t == nil:
		return run.Errorf(run.InvalidInput, "a reading that is given beside the case (`--reading`) is for a tabulation; for a supplier's file, name it in the case (`reading: FILE`)")
	case t.Reading != "":
		return run.Errorf(run.InvalidInput, "%s names a reading for %s already; remove it, or give no other (`--reading`)", a.File, t.Name)
	}
	return nil
}

// admitReading pins the reading that a case names for a source. It is the buyer's file, like the case.
func admitReading(ctx context.Context, work store.Store, folder Folder, a *run.Admission, source *tender.Source) error {
	where := fmt.Sprintf("%s, %s: reading %s", a.File, source.At, source.Reading)
	i := slices.IndexFunc(a.Inputs, func(in run.Input) bool { return in.Name == source.Reading })
	if i >= 0 && !a.Inputs[i].Reading || a.Seal(source.Reading) != "" {
		return run.Errorf(run.InvalidInput, "%s is the case or a bid; name a reading that was saved (`bidproof read --save`)", where)
	}
	data, version, err := folder.Read(ctx, source.Reading)
	if err != nil {
		return missing(where, err)
	}
	given, err := run.ParseReading(data)
	if err != nil {
		return run.Errorf(run.InvalidInput, "%s: %v", where, err)
	}
	if a.Readings == nil {
		a.Readings = map[string]*reading.Reading{}
	}
	if a.Readings[source.Name] = given; i >= 0 {
		return nil
	}
	return pin(ctx, work, a, run.Input{Name: source.Reading, Version: version, Reading: true}, data)
}
