package api

import (
	"cmp"
	"errors"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/stage/admit"
	"github.com/bidproof/bidproof/internal/tender/syntax"
	"github.com/bidproof/bidproof/internal/web/index"
	"github.com/bidproof/bidproof/internal/web/purchase"
)

type purchaseBody struct {
	ID          run.ID             `json:"purchase_id"`
	Tenant      run.Tenant         `json:"tenant"`
	CaseID      string             `json:"case_id"`
	Description string             `json:"description,omitempty"`
	Changed     time.Time          `json:"changed"`
	Files       []fileBody         `json:"files"`
	Currency    string             `json:"proposed_currency,omitempty"`
	Problems    []purchase.Problem `json:"problems"`
	Refused     []string           `json:"refused,omitempty"`
	Evaluated   bool               `json:"evaluated"`
	Batch       run.ID             `json:"batch_id,omitempty"`
	Runs        []*index.Run       `json:"runs"`
}

type fileBody struct {
	Name    string            `json:"name"`
	Use     purchase.Use      `json:"use"`
	Missing bool              `json:"missing,omitempty"`
	Size    int               `json:"size,omitempty"`
	SHA256  string            `json:"sha256,omitempty"`
	Found   *purchase.Finding `json:"found,omitempty"`
}

func bodyOf(s *Standing) purchaseBody {
	body := purchaseBody{
		ID: s.ID, Tenant: s.Tenant, CaseID: s.Reference(), Description: s.Case.Get("description"), Changed: s.Changed, Files: []fileBody{},
		Problems: s.Problems(), Refused: s.Refused, Evaluated: s.Evaluated(), Batch: s.LastBatch().ID, Runs: s.Runs,
	}
	body.Currency, _ = s.ProposedCurrency()
	for _, e := range s.Entries() {
		f := cmp.Or(e.File, &purchase.File{})
		body.Files = append(body.Files, fileBody{e.Name, e.Use, e.File == nil, f.Size, f.SHA256, f.Found})
	}
	return body
}

func (s *Service) answerPurchase(w http.ResponseWriter, r *http.Request, status int, id string) error {
	p, err := s.Purchase(r.Context(), r.PathValue("tenant"), id)
	if err != nil {
		return err
	}
	return answer(w, status, bodyOf(p))
}

func (s *Service) listPurchases(w http.ResponseWriter, r *http.Request) error {
	found, next, err := s.Purchases(r.Context(), r.PathValue("tenant"), r.URL.Query().Get("after"), pageSize)
	if err != nil {
		return err
	}
	page := struct {
		Purchases []purchaseBody `json:"purchases"`
		Next      run.ID         `json:"next,omitempty"`
	}{[]purchaseBody{}, next}
	for _, p := range found {
		page.Purchases = append(page.Purchases, bodyOf(p))
	}
	return answer(w, http.StatusOK, page)
}

// postPurchase takes a multipart form of files, or no body.
func (s *Service) postPurchase(w http.ResponseWriter, r *http.Request) (err error) {
	form := &Received{}
	if r.ContentLength != 0 {
		if form, err = s.Receive(w, r); err != nil {
			return err
		}
		defer form.Close()
	}
	for name := range form.Fields {
		return Refuse(http.StatusBadRequest, "%.40q is not a file; send only files, each with its name", name)
	}
	p, err := s.Start(r.Context(), r.PathValue("tenant"), func(e *purchase.Edit) error { return e.Add(form.Files) })
	if err != nil {
		return err
	}
	return s.answerPurchase(w, r, http.StatusCreated, string(p.ID))
}

func (s *Service) postPurchaseOf(w http.ResponseWriter, r *http.Request) error {
	p, err := s.PurchaseOf(r.Context(), r.PathValue("tenant"), r.PathValue("run"))
	if err != nil {
		return err
	}
	return s.answerPurchase(w, r, http.StatusOK, string(p.ID))
}

func (s *Service) getPurchase(w http.ResponseWriter, r *http.Request) error {
	return s.answerPurchase(w, r, http.StatusOK, r.PathValue("purchase"))
}

func (s *Service) deletePurchase(w http.ResponseWriter, r *http.Request) error {
	err := s.Delete(r.Context(), r.PathValue("tenant"), r.PathValue("purchase"))
	if err == nil {
		w.WriteHeader(http.StatusNoContent)
	}
	return err
}

// editing makes a route of an edit, which is given the request's body as the file that the path names.
func editing(change func(*purchase.Edit, *http.Request, purchase.Incoming) error) handler {
	return func(s *Service, w http.ResponseWriter, r *http.Request) error {
		data, err := io.ReadAll(io.LimitReader(r.Body, admit.MaxFileSize+1))
		if err != nil {
			return blame(err)
		} else if len(data) > admit.MaxFileSize {
			return Refuse(http.StatusRequestEntityTooLarge, "the file %v", admit.ErrTooLarge)
		}
		body := purchase.Incoming{Name: r.PathValue("name"), Read: func() ([]byte, error) { return data, nil }}
		if _, err := s.Change(r.Context(), r.PathValue("tenant"), r.PathValue("purchase"), func(e *purchase.Edit) error { return change(e, r, body) }); err != nil {
			return err
		}
		return s.getPurchase(w, r)
	}
}

func putFile(e *purchase.Edit, r *http.Request, f purchase.Incoming) error {
	return e.Put(f, purchase.Use(r.URL.Query().Get("use")))
}

func deleteFile(e *purchase.Edit, _ *http.Request, f purchase.Incoming) error {
	return e.Remove(f.Name)
}

func putCase(e *purchase.Edit, r *http.Request, f purchase.Incoming) error {
	if f.Name = "case.yaml"; strings.HasPrefix(r.Header.Get("Content-Type"), "application/json") {
		f.Name = "case.json"
	}
	return e.SetCase(f)
}

func patchCase(e *purchase.Edit, _ *http.Request, f purchase.Incoming) error {
	data, _ := f.Read() // it is in memory
	patch, err := syntax.JSON(string(data))
	if err != nil || patch.Kind != syntax.Map {
		return Refuse(http.StatusBadRequest, "the body is not a JSON object: %v", cmp.Or(err, errors.New("it is another kind of value")))
	}
	e.Case.Merge(patch)
	return nil
}

func postItems(e *purchase.Edit, r *http.Request, f purchase.Incoming) error {
	if from := r.URL.Query().Get("from"); from != "" {
		return e.TakeItems(from)
	}
	data, _ := f.Read() // it is in memory
	return e.PasteItems(string(data))
}

func (s *Service) postEvaluation(w http.ResponseWriter, r *http.Request) error {
	batch, err := s.Evaluate(r.Context(), r.PathValue("tenant"), r.PathValue("purchase"))
	if err != nil {
		return err
	}
	return answer(w, http.StatusAccepted, batch)
}

// DownloadCase gives a purchase's case file as an attachment.
func (s *Service) DownloadCase(w http.ResponseWriter, r *http.Request) error {
	_, _, p, err := s.open(r.Context(), r.PathValue("tenant"), r.PathValue("purchase"), false)
	if err == nil {
		attach(w, p.Case.Name, []byte(p.Case.Text))
	}
	return err
}

// DownloadDraft gives one of a purchase's files as an attachment.
func (s *Service) DownloadDraft(w http.ResponseWriter, r *http.Request) error {
	data, err := s.PurchaseFile(r.Context(), r.PathValue("tenant"), r.PathValue("purchase"), r.PathValue("name"))
	if err == nil {
		attach(w, r.PathValue("name"), data)
	}
	return err
}

// attach gives a file no type that a browser would show or run.
func attach(w http.ResponseWriter, name string, data []byte) {
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("Content-Disposition", attachment(name))
	_, _ = w.Write(data) // the caller has gone
}
