package gates

import (
	"errors"
	"fmt"
	"slices"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/record/evidence"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/sandbox/role"
	"github.com/bidproof/bidproof/internal/tender/offer"
	"github.com/bidproof/bidproof/internal/tender/reading"
)

// Sources fails unless the claim's facts are those of the admitted case, with an offer or a read
// failure for each source, each from a process of its own.
func Sources(a *run.Admission, claim *run.Claim) error {
	sources, readings := a.Sources(), claim.Facts.Readings
	if len(readings) != len(sources) {
		return fmt.Errorf("%d sources were admitted, but the facts hold %d readings", len(sources), len(readings))
	}
	ran := func(name, source string) bool {
		return slices.ContainsFunc(claim.Evidence.Processes, func(p evidence.Process) bool { return p.Role == name && p.Source == source })
	}
	if !ran(role.Evaluator, "") || !ran(role.Writer, "") {
		return errors.New("no confined process is recorded for the evaluator, or for the writer")
	}
	if slices.ContainsFunc(claim.Facts.Searches, func(s award.Search) bool { return s.Winners != nil }) && !ran(role.Solver, "") {
		return errors.New("no confined process is recorded for the solver")
	}
	for i, in := range sources {
		r := readings[i]
		tabulation := a.Case.Tabulation != nil && a.Case.Tabulation.Name == in.Name
		if r.Source != in.Name || in.Scores != (r.ScoreSheet != nil) || !whole(r, tabulation) || in.Refused != "" && r.Failure != in.Refused {
			return fmt.Errorf("the facts hold neither an offer nor a read failure for %s", in.Name)
		}
		if r.SHA256 != "" && r.SHA256 != in.SHA256 {
			return fmt.Errorf("the facts give %s another digest than the one admitted", in.Name)
		}
		if given := a.ReadingOf(in.Name); given != nil && r.Failure == "" && !sameReading(given, r.Reading) {
			return fmt.Errorf("%s was not read by the reading that was given for it", in.Name)
		}
		if r.Failure == "" && !ran(role.Reader, in.Name) && !ran(role.PDFReader, in.Name) {
			return fmt.Errorf("no confined process is recorded for %s", in.Name)
		}
	}
	if o := a.Opening; o != nil && o.Marks != run.MarksIn(claim.Facts) {
		return fmt.Errorf("the marks are not those that run %s signed; if bidproof has been upgraded since, evaluate the case again", o.Run)
	}
	if m := a.Amendment; m != nil && len(m.Contracts) > 0 && !slices.Contains(m.Contracts, claim.Contract()) {
		return fmt.Errorf("contract %.100q is not among those that were answered", claim.Contract())
	}
	want, id := a.Facts(claim.Contract())
	got := *claim.Facts
	got.Readings, got.Availability, got.Searches = nil, nil, nil
	if !sameJSON(*want, got) || claim.Evidence.CaseID != want.Case.ID {
		return errors.New("the facts are not those of the admitted case")
	}
	if claim.Evidence.RunID != id {
		return fmt.Errorf("the evidence is not that of run %s", id)
	}
	return nil
}

// sourcesGate is Sources for a new claim. A stored run may give no digests, but answers are bound to them.
func sourcesGate(a *run.Admission, claim *run.Claim) error {
	if err := Sources(a, claim); err != nil {
		return err
	}
	for i, in := range a.Sources() {
		if claim.Facts.Readings[i].SHA256 != in.SHA256 {
			return fmt.Errorf("the facts give no digest for %s", in.Name)
		}
	}
	return nil
}

// sameReading leaves out the layout and the headings, which are the file's and not the person's to say.
func sameReading(given, used *reading.Reading) bool {
	if used == nil {
		return false
	}
	bare := func(r reading.Reading) *reading.Reading {
		r.Layout, r.Tables = "", slices.Clone(r.Tables)
		for i := range r.Tables {
			r.Tables[i].Columns = slices.Clone(r.Tables[i].Columns)
			for j := range r.Tables[i].Columns {
				r.Tables[i].Columns[j].Heading = ""
			}
		}
		return &r
	}
	return sameJSON(bare(*given), bare(*used))
}

func whole(r offer.File, tabulation bool) bool {
	switch {
	case r.ScoreSheet != nil:
		return r.Failure == "" && r.Offer == nil && len(r.Tabulations) == 0
	case r.Failure != "":
		return r.Offer == nil && len(r.Tabulations) == 0
	case tabulation:
		return r.Offer == nil && len(r.Tabulations) == 1
	}
	return r.Offer != nil && len(r.Tabulations) == 0
}
