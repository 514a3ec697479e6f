package api

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/bidproof/bidproof/internal/tender/view"
	"github.com/bidproof/bidproof/internal/web/source"
)

// A Source is a place in one of a run's files, with what is around it.
type Source struct {
	File string `json:"file"`
	// Caption says what the run makes of it.
	Caption string `json:"caption,omitempty"`
	// Summed is set for a price that the file does not print. Its first line is then marked.
	Summed bool `json:"summed,omitempty"`
	// Hasty is source.Found's.
	Hasty bool `json:"hasty,omitempty"`
	*view.Excerpt
}

// only returns a request's parameters, and refuses any that is not allowed.
func only(r *http.Request, allowed string) (url.Values, error) {
	values, err := Values(r.URL)
	for name := range values {
		if !slices.Contains(strings.Fields(allowed), name) {
			return nil, Refuse(http.StatusBadRequest, "%.40q is not a parameter here; use any of: %s", name, allowed)
		}
	}
	return values, err
}

// unshown gives the reasons for which a file is not shown their statuses.
func (s *Service) unshown(ctx context.Context, err error) error {
	switch {
	case errors.Is(err, source.ErrNoSandbox):
		s.Log.WarnContext(ctx, "a file was not shown; see what the sandbox lacks (`bidproof doctor`)", "error", err)
		return Refuse(http.StatusNotImplemented, "%v; download the original to look at it", source.ErrNoSandbox)
	case errors.Is(err, source.ErrNoPlace):
		return Refuse(http.StatusNotFound, "none of the files has such a place")
	case errors.Is(err, source.ErrNotShown):
		return Refuse(http.StatusUnprocessableEntity, "%v", err)
	}
	return err
}

func (s *Service) sourcesOf(r *http.Request) (source.Run, error) {
	ctx, tenant, id := r.Context(), r.PathValue("tenant"), r.PathValue("run")
	_, dir, published, err := s.locate(ctx, tenant, id)
	if err != nil {
		return source.Run{}, err
	} else if !published {
		return source.Run{}, Refuse(http.StatusNotFound, "this run has no report, so it holds no supplier's file")
	}
	found, err := s.Viewer.Load(ctx, dir)
	if err != nil {
		if d, _ := s.Run(ctx, tenant, id); d == nil || d.Record == nil {
			err = Refuse(http.StatusConflict, "this run is not as it was signed, so its files are not shown; restore it from a copy")
		}
	}
	return found, err
}

// Source returns the place that a request points at. With an error it still names the file, where there is one.
func (s *Service) Source(r *http.Request) (shown Source, err error) {
	defer func() { err = s.unshown(r.Context(), err) }()
	query, err := only(r, source.Parameters)
	if err != nil {
		return shown, err
	}
	published, err := s.sourcesOf(r)
	if err != nil {
		return shown, err
	}
	p, err := published.Point(query)
	if err != nil {
		return shown, err
	}
	f, err := published.File(p.File)
	if err != nil {
		return shown, err
	}
	shown.File, shown.Caption = p.File, p.Caption
	found, err := s.Viewer.Find(r.Context(), f, query.Get("haste") != "false", p.Targets...)
	shown.Excerpt, shown.Hasty, shown.Summed = found.Excerpt, found.Hasty, !found.Hasty && found.Which > 0 && !p.Targets[found.Which].Sum
	return shown, err
}

func (s *Service) getSource(w http.ResponseWriter, r *http.Request) error {
	shown, err := s.Source(r)
	if err != nil {
		return err
	}
	return answer(w, http.StatusOK, shown)
}

func (s *Service) getPicture(w http.ResponseWriter, r *http.Request) error {
	published, err := s.sourcesOf(r)
	if err != nil {
		return err
	}
	return s.sendPicture(w, r, published.File)
}

func (s *Service) sendPicture(w http.ResponseWriter, r *http.Request, find func(name string) (source.File, error)) error {
	query, err := only(r, "file sheet page")
	if err != nil {
		return err
	}
	sheet, _ := strconv.Atoi(query.Get("sheet")) // what is no number names no page
	page, _ := strconv.Atoi(query.Get("page"))
	var picture []byte
	f, err := find(query.Get("file"))
	if err == nil {
		picture, err = s.Viewer.Picture(r.Context(), f, sheet, page)
	}
	if err != nil {
		return s.unshown(r.Context(), err)
	}
	w.Header().Set("Content-Type", "image/png")
	_, _ = w.Write(picture) // the caller has gone
	return nil
}
