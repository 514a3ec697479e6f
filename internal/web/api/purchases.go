package api

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"path"
	"slices"
	"time"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/record/history"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/tender/offer"
	"github.com/bidproof/bidproof/internal/web/index"
	"github.com/bidproof/bidproof/internal/web/purchase"
)

// desk is the one way to a tenant's purchases. Changing one takes the right to upload.
func (s *Service) desk(ctx context.Context, tenant string, change bool) (*index.Book, purchase.Desk, error) {
	book, err := s.book(ctx, tenant)
	if err != nil {
		return nil, purchase.Desk{}, err
	}
	desk := s.Backend.Desk(book.Tenant)
	if change || desk.Store == nil {
		err = s.Terms(ctx).NoUpload
	}
	if read := desk.Reader; read != nil {
		desk.Reader = func(ctx context.Context, tenant run.Tenant, name string, data []byte, quotation bool) (*offer.File, error) {
			found, err := read(ctx, tenant, name, data, quotation)
			if err != nil && problemOf(err).Status != http.StatusBadRequest {
				s.Log.WarnContext(ctx, "a file is kept, but could not be given to a reader", "error", err)
			}
			return found, err
		}
	}
	return book, desk, err
}

func (s *Service) open(ctx context.Context, tenant, id string, change bool) (*index.Book, purchase.Desk, *purchase.Purchase, error) {
	book, desk, err := s.desk(ctx, tenant, change)
	if err != nil {
		return nil, desk, nil, err
	}
	parsed, err := run.ParseID(id)
	if err != nil {
		return nil, desk, nil, purchase.ErrNotFound
	}
	p, err := desk.Get(ctx, parsed)
	return book, desk, p, err
}

// A Standing is a purchase, with how its last evaluation came out.
type Standing struct {
	*purchase.Purchase
	// Runs are those of the last batch, or the runs that have since replaced them. There are none until one has ended.
	Runs []*index.Run
}

func standing(book *index.Book, p *purchase.Purchase) *Standing {
	s := &Standing{Purchase: p, Runs: []*index.Run{}}
	if n := len(p.Batches); n > 0 {
		s.Runs = runsOf(book, p.Batches[n-1].ID, pageSize)
	}
	return s
}

func runsOf(book *index.Book, batch run.ID, limit int) []*index.Run {
	runs, _ := index.Shelf{book}.List(index.Query{Batch: batch, Limit: limit})
	for i, r := range runs {
		runs[i] = cmp.Or(book.Lineage(r.ID).Latest, r)
	}
	return runs
}

// Purchase returns one as it stands.
func (s *Service) Purchase(ctx context.Context, tenant, id string) (*Standing, error) {
	book, _, p, err := s.open(ctx, tenant, id, false)
	if err != nil {
		return nil, err
	}
	_ = book.Freshen(ctx) // a draft can be worked on even where the index cannot be brought up to date
	return standing(book, p), nil
}

// Rival returns the standing run that has a purchase's reference and is not the purchase's own, or nil. It is only advice.
func (s *Service) Rival(ctx context.Context, p *Standing) *index.Run {
	book, err := s.book(ctx, string(p.Tenant))
	if err != nil || p.Bare() {
		return nil
	}
	id, _ := history.LastOf(ctx, book.Store, p.Tenant, p.Reference())
	if id == "" || id == lastRun(book, p.Purchase) {
		return nil
	}
	return book.Listed(id)
}

// Purchases returns a page of those of a tenant, or of Every, newest first, and where the next page starts.
func (s *Service) Purchases(ctx context.Context, tenant, after string, limit int) (page []*Standing, next run.ID, err error) {
	shelf, err := s.Shelf(ctx, tenant)
	if err != nil {
		return nil, "", err
	}
	if len(shelf) == 0 || CallerOf(ctx).Tenant == Every && tenant == Every && !slices.ContainsFunc(shelf, func(b *index.Book) bool { return b.Tenant == run.DefaultTenant }) {
		book, _ := s.book(ctx, string(run.DefaultTenant)) // it may have drafts, and no run yet
		shelf = append(shelf, book)
	}
	for _, book := range shelf {
		_, desk, err := s.desk(ctx, string(book.Tenant), false)
		if err != nil {
			return nil, "", err
		}
		found, err := desk.List(ctx, run.ID(after), limit+1)
		if err != nil {
			return nil, "", err
		}
		for _, p := range found {
			page = append(page, standing(book, p))
		}
	}
	slices.SortFunc(page, func(a, b *Standing) int { return cmp.Compare(b.ID, a.ID) })
	if len(page) > limit {
		page, next = page[:limit], page[limit-1].ID
	}
	return page, next, nil
}

// Start makes a purchase, with its first edit.
func (s *Service) Start(ctx context.Context, tenant string, change func(*purchase.Edit) error) (*purchase.Purchase, error) {
	_, desk, err := s.desk(ctx, tenant, true)
	if err != nil {
		return nil, err
	}
	return desk.Start(ctx, change)
}

// Change stores an edit of a purchase, whole or not at all.
func (s *Service) Change(ctx context.Context, tenant, id string, change func(*purchase.Edit) error) (*purchase.Purchase, error) {
	_, desk, p, err := s.open(ctx, tenant, id, true)
	if err != nil {
		return nil, err
	}
	return desk.Change(ctx, p.ID, change)
}

// Delete removes a purchase's draft and its files. Its runs stay.
func (s *Service) Delete(ctx context.Context, tenant, id string) error {
	_, desk, p, err := s.open(ctx, tenant, id, true)
	if err != nil {
		return err
	}
	return desk.Delete(ctx, p.ID)
}

// PurchaseFile returns one of a purchase's files, unless it is sealed.
func (s *Service) PurchaseFile(ctx context.Context, tenant, id, name string) ([]byte, error) {
	_, desk, p, err := s.open(ctx, tenant, id, false)
	if err != nil {
		return nil, err
	}
	if p.File(name) != nil && p.Sealed(name) {
		return nil, Refuse(http.StatusForbidden, "this file is sealed, so it is given to nobody; the run that opens the prices holds those that were opened")
	}
	return desk.Read(ctx, p, name)
}

// Evaluate starts a batch of a purchase as it stands. Its run replaces the purchase's last, and keeps the answers that still apply.
func (s *Service) Evaluate(ctx context.Context, tenant, id string) (*Batch, error) {
	return s.EvaluateWith(ctx, tenant, id, run.Options{})
}

// EvaluateWith is Evaluate with options. The purchase supplies those that are not set.
func (s *Service) EvaluateWith(ctx context.Context, tenant, id string, options run.Options) (*Batch, error) {
	book, desk, p, err := s.open(ctx, tenant, id, true)
	if err == nil {
		err = cmp.Or(p.Err(), book.Refresh(ctx))
	}
	if err != nil {
		return nil, err
	}
	first, err := s.ranking(ctx, tenant, options.Opens)
	if err != nil {
		return nil, err
	}
	u, err := s.spool.open(book.Tenant)
	if err != nil {
		return nil, err
	}
	options.Replaces = cmp.Or(options.Replaces, lastRun(book, p))
	if u.File, u.Options, err = desk.Pack(ctx, p, options, func(name string, data []byte) (err error) {
		u.files[name], err = u.append(bytes.NewReader(data))
		return err
	}, func(f purchase.File) bool {
		u.files[f.Name] = &uploaded{Digest: f.SHA256, Withheld: true}
		return !first.Comparison.Opens(f.Name)
	}); err != nil {
		u.Close()
		return nil, err
	}
	batch, err := s.Backend.Submit(ctx, book.Tenant, u)
	if err == nil {
		_, err = desk.Record(ctx, p, batch, time.Now())
	}
	return &Batch{ID: batch, Tenant: book.Tenant, Purchase: p.ID, Runs: []*index.Run{}}, err
}

// maxContracts bounds the runs of one batch among which lastRun looks.
const maxContracts = 5000

// lastRun returns the published run that a purchase's next one replaces, or "". One contract of a tabulation never replaces another.
func lastRun(book *index.Book, p *purchase.Purchase) run.ID {
	for _, batch := range slices.Backward(p.Batches) {
		for _, r := range runsOf(book, batch.ID, maxContracts) {
			if r.Status != award.Invalid && r.Status != award.Failed && p.Continues(r.CaseID, r.ID != r.Batch) {
				return r.ID
			}
		}
	}
	return ""
}

// maxAnswerRuns bounds the search for the batch that a chain of answers began with.
const maxAnswerRuns = 1000

// PurchaseOf returns the purchase that a run was made of. For a run that came another way, it makes one of the run's inputs.
func (s *Service) PurchaseOf(ctx context.Context, tenant, id string) (*purchase.Purchase, error) {
	_, desk, err := s.desk(ctx, tenant, true)
	if err != nil {
		return nil, err
	}
	detail, err := s.Run(ctx, tenant, id)
	if err != nil {
		return nil, err
	}
	p, err := desk.OfBatch(ctx, detail.Run.Batch)
	if !errors.Is(err, purchase.ErrNotFound) {
		return p, err
	}
	if detail.Verification == nil || !detail.Verification.Verified {
		return nil, Refuse(http.StatusConflict, "this run holds no files that can be trusted; start a new purchase with them")
	}
	first, read, err := s.admission(ctx, tenant, id)
	for a, n := first, 0; err == nil && (a.Amendment != nil || a.Opening != nil) && n < maxAnswerRuns; n++ {
		if a, _, err = s.admission(ctx, tenant, string(a.Replaces.Run)); err != nil {
			break
		}
		if p, err := desk.OfBatch(ctx, a.Batch); !errors.Is(err, purchase.ErrNotFound) {
			return p, err
		}
	}
	if err == nil {
		p, err = desk.Start(ctx, func(e *purchase.Edit) error { return e.Restore(first, read) })
	}
	if err != nil {
		return nil, err
	}
	return desk.Record(ctx, p, first.Batch, first.Started)
}

// admission returns a published run's, and a way to read its inputs as they were signed.
func (s *Service) admission(ctx context.Context, tenant, id string) (*run.Admission, func(string) ([]byte, error), error) {
	_, dir, published, err := s.locate(ctx, tenant, id)
	if err != nil {
		return nil, nil, err
	}
	a := new(run.Admission)
	data, _, err := s.file(ctx, dir, run.AdmissionFile, published)
	if err == nil {
		err = json.Unmarshal(data, a)
	}
	return a, func(name string) ([]byte, error) {
		data, _, err := s.file(ctx, dir, path.Join(run.InputsDir, name), published)
		return data, err
	}, err
}
