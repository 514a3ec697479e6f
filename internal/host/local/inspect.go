package local

import (
	"context"
	"sync"
	"time"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/compare"
	"github.com/bidproof/bidproof/internal/record/history"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store"
	"github.com/bidproof/bidproof/internal/stage/admit"
	"github.com/bidproof/bidproof/internal/stage/work"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// An Inspection is how one file is read.
type Inspection struct {
	File      offer.File
	admission *run.Admission
}

// held is the Sources, and the Folder, of one file.
type held []byte

func (h held) Get(context.Context, string) ([]byte, error) { return h, nil }

// Inspect reads a file in the sandbox as a run would, and stores nothing. It is a tabulation if it is set out as one or
// holds several bids, and otherwise one supplier's if it can be read so.
func Inspect(ctx context.Context, c *work.Controller, past *history.Past, in Input, options run.Options) (*Inspection, error) {
	return inspect(ctx, c, past, in, options, false)
}

// inspect takes a file that is thought to be one supplier's as such, if it can be read so.
func inspect(ctx context.Context, c *work.Controller, past *history.Past, in Input, options run.Options, quotation bool) (*Inspection, error) {
	data, err := admit.File(ctx, in.Folder, in.File)
	if err != nil {
		return nil, err
	}
	var profiles []history.Profile
	if past != nil {
		if profiles, err = past.Profiles(ctx, in.Tenant); err != nil {
			return nil, err
		}
	}
	read := func(shape func(*run.Admission, *tender.Source)) (*Inspection, error) {
		a := &run.Admission{Origin: run.Origin{Tenant: in.Tenant, Started: time.Now()}, Options: options}
		a.Inputs = []run.Input{{Name: in.File, SHA256: store.Digest(data), Size: len(data)}}
		a.Case = tender.Case{ID: run.Stem(in.File), Method: tender.DefaultMethod(), EvaluationDate: a.Today()}
		for _, p := range profiles {
			a.Profiles = append(a.Profiles, p.Reading)
		}
		shape(a, &tender.Source{Name: in.File})
		if err := admit.CheckColumns(a); err != nil {
			return nil, err
		}
		files, err := c.Read(ctx, held(data), a)
		if err != nil {
			return nil, err
		}
		return &Inspection{files[0], a}, nil
	}
	asOffer := sync.OnceValues(func() (*Inspection, error) {
		return read(func(a *run.Admission, s *tender.Source) {
			a.Case.Suppliers = []tender.Supplier{{ID: a.Case.ID, Source: s, Unnamed: true}}
		})
	})
	if quotation {
		if single, err := asOffer(); err != nil || single.File.Failure == "" {
			return single, err
		}
	}
	table, err := read(func(a *run.Admission, s *tender.Source) { a.Case.Tabulation = s })
	if err != nil {
		return nil, err
	}
	if table.File.IsTable() {
		return table, nil
	}
	single, err := asOffer()
	switch {
	case err != nil || single.File.Failure == "" && !table.File.IsLikelierTable(&single.File):
		return single, err
	case table.File.Failure != "" && table.File.Failure != single.File.Failure:
		table.File.Failure = "as a tabulation: " + table.File.Failure + "\nas one supplier's offer: " + single.File.Failure
	}
	return table, nil
}

// Compare prices the bids of the file's contract i, or its one offer, by the default method.
func (in *Inspection) Compare(i int) (*award.Comparison, error) {
	file, contract := in.File, ""
	if len(file.Tabulations) > 0 {
		file.Tabulations, contract = file.Tabulations[i:i+1], file.Tabulations[i].CaseID
	}
	facts, _ := in.admission.Facts(contract)
	facts.Readings = []offer.File{file}
	return compare.Bids(*facts)
}
