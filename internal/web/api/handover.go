package api

import (
	"bytes"
	"context"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"

	"github.com/bidproof/bidproof/internal/record/attest"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/report/buyer"
	"github.com/bidproof/bidproof/internal/report/debrief"
	"github.com/bidproof/bidproof/internal/report/opendata"
	"github.com/bidproof/bidproof/internal/report/order"
	"github.com/bidproof/bidproof/internal/stage/audit"
	"github.com/bidproof/bidproof/internal/stage/pack"
)

// A Packer writes a record's pack, under a signature that an auditor can trust.
type Packer func(ctx context.Context, w io.Writer, r *pack.Record, leaveOutShared bool) error

// Handover is what a server needs to hand awards over.
type Handover struct {
	Buyers buyer.Keeper
	Pack   Packer
	// Offer, if set, returns a URL from which to download a file that was just made, which is then not sent in the answer.
	Offer func(ctx context.Context, tenant run.Tenant, name string, data []byte) (string, error)
}

// Buyer returns a tenant's details.
func (s *Service) Buyer(ctx context.Context, tenant string) (buyer.Details, error) {
	book, err := s.book(ctx, tenant)
	if err != nil {
		return buyer.Details{}, err
	}
	return buyer.Load(ctx, s.Handover.Buyers, book.Tenant)
}

// SetBuyer takes the right to decide, since the details say who signs and where a challenge goes.
func (s *Service) SetBuyer(ctx context.Context, tenant string, d buyer.Details) (buyer.Details, error) {
	book, err := s.book(ctx, tenant)
	if err != nil {
		return d, err
	}
	if !CallerOf(ctx).MayDecide {
		return d, Refuse(http.StatusForbidden, "only someone who may decide awards may change the buyer's details")
	}
	return buyer.Save(ctx, s.Handover.Buyers, book.Tenant, d)
}

func (s *Service) getBuyer(w http.ResponseWriter, r *http.Request) error {
	d, err := s.Buyer(r.Context(), r.PathValue("tenant"))
	if err != nil {
		return err
	}
	return answer(w, http.StatusOK, d)
}

func (s *Service) putBuyer(w http.ResponseWriter, r *http.Request) (err error) {
	var d buyer.Details
	if err := decode(w, r, &d); err != nil {
		return err
	}
	if d, err = s.SetBuyer(r.Context(), r.PathValue("tenant"), d); err != nil {
		return err
	}
	return answer(w, http.StatusOK, d)
}

// A handing is a request for a paper of a verified run whose award stands.
type handing struct {
	*run.Settled
	query    url.Values
	verified *audit.Verified
	dir      audit.Dir
	trusted  []attest.PublicKey
}

func (s *Service) handing(r *http.Request, parameters ...string) (h handing, err error) {
	ctx := r.Context()
	if h.query, err = Values(r.URL); err != nil {
		return h, err
	}
	for _, name := range slices.Sorted(maps.Keys(h.query)) {
		if !slices.Contains(parameters, name) || len(h.query[name]) > 1 {
			return h, Refuse(http.StatusBadRequest, "%.40q is given twice, or is not one of this route's parameters, %v", name, parameters)
		}
	}
	book, dir, published, err := s.locate(ctx, r.PathValue("tenant"), r.PathValue("run"))
	if err != nil {
		return h, err
	} else if !published {
		return h, Refuse(http.StatusConflict, "this run has no report, so there is nothing to hand over")
	}
	if h.trusted, err = s.Backend.Keys(ctx); err != nil {
		return h, err
	}
	h.dir = dir
	if h.verified, err = audit.Verify(ctx, dir, h.trusted); ctx.Err() != nil {
		return h, ctx.Err()
	} else if err != nil || h.verified.Summary.Tenant != book.Tenant || !dir.InStore(&h.verified.Summary) {
		return h, Refuse(http.StatusConflict, "this run does not verify, so nothing is handed over; the run itself says what is wrong")
	}
	if h.Settled, err = dir.Settle(ctx, h.verified.Run); errors.Is(err, audit.ErrUnsettled) {
		err = Refuse(http.StatusConflict, "%v", err)
	}
	return h, err
}

// DownloadPack answers with the run's pack.
func (s *Service) DownloadPack(w http.ResponseWriter, r *http.Request) error {
	h, err := s.handing(r, "shared")
	if err != nil {
		return err
	}
	leaveOut, err := pack.LeavesOut(h.query.Get("shared"))
	if err != nil {
		return err
	}
	record, err := pack.Gather(r.Context(), h.dir, h.verified, h.trusted)
	if errors.Is(err, audit.ErrUnverified) {
		return Refuse(http.StatusConflict, "a run that this one replaced does not verify, so nothing was packed; that run says what is wrong")
	} else if err != nil {
		return err
	}
	return s.give(w, r, h, record.File(), "application/zip", func(w io.Writer) error { return s.Handover.Pack(r.Context(), w, record, leaveOut) })
}

// DownloadLetters answers with all the letters and the notice, in one zip file.
func (s *Service) DownloadLetters(w http.ResponseWriter, r *http.Request) error {
	h, err := s.handing(r, "format", "date")
	if err != nil {
		return err
	}
	format, formatErr := debrief.ParseFormat(h.query.Get("format"))
	date, dateErr := debrief.ParseDate(h.query.Get("date"))
	if err := errors.Join(formatErr, dateErr); err != nil {
		return err
	}
	from, err := buyer.Load(r.Context(), s.Handover.Buyers, h.Summary.Tenant)
	if err != nil {
		return err
	}
	return s.give(w, r, h, "letters-"+string(h.Summary.RunID)+".zip", "application/zip", func(w io.Writer) error {
		return debrief.Zip(w, debrief.Letters(h.Settled, from, date), format, date)
	})
}

// DownloadExport answers with the order's lines, or with the award in OCDS.
func (s *Service) DownloadExport(w http.ResponseWriter, r *http.Request) error {
	h, err := s.handing(r, "format")
	if err != nil {
		return err
	}
	var data []byte
	name, mediaType := string(h.Summary.RunID), "application/json"
	switch h.query.Get("format") {
	case "order-csv":
		data, err = order.CSV(h.Settled)
		data, name, mediaType = append([]byte("\uFEFF"), data...), "order-"+name+".csv", "text/csv; charset=utf-8"
	case "ocds":
		var from buyer.Details
		if from, err = buyer.Load(r.Context(), s.Handover.Buyers, h.Summary.Tenant); err == nil {
			data, err = opendata.Package(h.Settled, from)
		}
		name = "ocds-" + name + ".json"
	default:
		err = Refuse(http.StatusBadRequest, "give format as order-csv or ocds")
	}
	if err != nil {
		return err
	}
	return s.give(w, r, h, name, mediaType, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// give sends a file as it is written. If that fails midway it breaks the connection, so that a part is not taken for the whole.
func (s *Service) give(w http.ResponseWriter, r *http.Request, h handing, name, mediaType string, write func(io.Writer) error) error {
	if s.Handover.Offer != nil {
		var file bytes.Buffer
		if err := write(&file); err != nil {
			return err
		}
		link, err := s.Handover.Offer(r.Context(), h.Summary.Tenant, name, file.Bytes())
		if err == nil {
			http.Redirect(w, r, link, http.StatusSeeOther)
		}
		return err
	}
	file := &attached{ResponseWriter: w, name: name, mediaType: mediaType}
	err := write(file)
	if err != nil && file.begun {
		_ = s.Explain(r.Context(), err) // for the log
		panic(http.ErrAbortHandler)
	}
	return err
}

// attached sets a download's headers at its first byte, so that an error before it can still be answered.
type attached struct {
	http.ResponseWriter
	name, mediaType string
	begun           bool
}

func (a *attached) Write(p []byte) (int, error) {
	if !a.begun {
		a.begun = true
		a.Header().Set("Content-Type", a.mediaType)
		a.Header().Set("Content-Disposition", attachment(a.name))
	}
	return a.ResponseWriter.Write(p)
}
