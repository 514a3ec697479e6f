package audit

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"strings"
	"time"

	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store"
	"github.com/bidproof/bidproof/internal/tender/notation"
)

const maxDeclaredRuns = 500

// Declare keeps a declaration in the store, under a key that sorts by its time.
func Declare(ctx context.Context, reports store.Store, tenant run.Tenant, d run.Declaration) (*run.Declaration, error) {
	d.Schema, d.At = run.DeclarationSchema, time.Now().UTC()
	d.By, d.Supplier, d.SameAs = strings.TrimSpace(d.By), notation.Clean(d.Supplier), notation.Clean(d.SameAs)
	err := filled("your name", d.By, maxName)
	switch aboutRuns := len(d.Runs) > 0 || d.Currency != ""; {
	case aboutRuns == (d.Supplier != "" || d.SameAs != ""):
		err = errors.New("choose either a supplier's name, or the runs whose currency is meant")
	case aboutRuns:
		err = errors.Join(err, settleCurrency(&d))
	default:
		err = errors.Join(err, checkSpellings(d))
	}
	if err != nil {
		return nil, run.Errorf(run.InvalidInput, "%v", err)
	}
	data, _ := json.Marshal(d) // only plain values
	name := fmt.Sprintf("%s_%s.json", d.At.Format("20060102T150405.000000000Z"), run.NewID())
	if err := reports.Create(ctx, path.Join(run.DeclaredDir(tenant), name), data); err != nil {
		return nil, err
	}
	return &d, nil
}

func settleCurrency(d *run.Declaration) (err error) {
	if len(d.Runs) == 0 || len(d.Runs) > maxDeclaredRuns {
		return fmt.Errorf("choose from 1 to %d runs", maxDeclaredRuns)
	}
	for _, id := range d.Runs {
		if _, err := run.ParseID(string(id)); err != nil {
			return err
		}
	}
	if d.Currency != "" {
		d.Currency, err = money.ParseCurrency(string(d.Currency))
	}
	return err
}

func checkSpellings(d run.Declaration) error {
	if err := filled("the supplier's name", d.Supplier, maxName); err != nil || d.SameAs == "" {
		return err
	}
	if notation.FoldName(d.Supplier) == notation.FoldName(d.SameAs) {
		return errors.New("these names already count as one, whatever their case, spacing and punctuation")
	}
	return filled("the firm's name", d.SameAs, maxName)
}
