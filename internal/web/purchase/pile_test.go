package purchase_test

import (
	"context"
	"strings"
	"testing"

	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/tender/offer"
	"github.com/bidproof/bidproof/internal/web/purchase"
)

func (r *rig) stops(saying string) {
	r.Helper()
	if err := r.Err(); err == nil || !strings.Contains(err.Error(), saying) {
		r.Errorf("want a problem with %q, got %v", saying, err)
	}
}

func (r *rig) set(at, value string) {
	r.edit(func(e *purchase.Edit) error { e.Case.Set(at, value); return nil })
}

func (r *rig) add(files ...string) {
	r.edit(func(e *purchase.Edit) error { return e.Add(pile(files...)) })
}

func TestASealOutlastsItsRule(t *testing.T) {
	r := newRig(t)
	r.set("method/envelopes", "2")
	r.add("oak.csv", "Oak")
	r.set("method/envelopes", "")
	if _, read := r.read.Load("Oak"); read || !r.Sealed("oak.csv") {
		t.Errorf("it was read: %t; it is sealed: %t", read, r.Sealed("oak.csv"))
	}
	r.stops("oak.csv was sealed")
	r.edit(func(e *purchase.Edit) error { return e.Remove("oak.csv") })
	r.add("oak.csv", "Oak")
	r.must(r.Err())
}

func TestATabulationAmongOtherFilesIsNoQuotation(t *testing.T) {
	for other, want := range map[string]string{"Thumbs.db": "bids.csv tabulation", "elm.csv": "bids.csv unused"} {
		r := newRig(t)
		plain := r.Reader
		r.Reader = func(ctx context.Context, tenant run.Tenant, name string, data []byte, quotation bool) (*offer.File, error) {
			if quotation { // as a real reader does, it finds what it is asked for
				data = []byte("Someone")
			}
			return plain(ctx, tenant, name, data, quotation)
		}
		if r.add("bids.csv", "table", other, "Elm"); !strings.Contains(r.uses(), want) {
			t.Errorf("beside %s: %s", other, r.uses())
		}
	}
}

func TestANamelessFileOfAnothersNameMayBeItsRevision(t *testing.T) {
	r := newRig(t, "alder.csv", "Alder")
	r.add("alder.csv", "")
	r.stops("alder (2).csv came under another file's name")
	r.set("suppliers/1/name", "Birch")
	r.must(r.Err())
}
