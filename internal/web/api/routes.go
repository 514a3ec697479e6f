package api

import (
	_ "embed"
	"encoding/json"
	"io"
	"net/http"

	"github.com/bidproof/bidproof/internal/record/strictjson"
	"github.com/bidproof/bidproof/internal/stage/audit"
	"github.com/bidproof/bidproof/internal/web/index"
)

//go:embed openapi.yaml
var description []byte

const maxJSON = 1 << 20

// A Route is one operation of openapi.yaml.
type Route struct {
	Pattern string
	handle  handler
}

type handler func(*Service, http.ResponseWriter, *http.Request) error

// Routes lists every operation.
func Routes() []Route {
	return []Route{
		{"GET /openapi.yaml", (*Service).describe},
		{"GET /tenants/{tenant}/runs", listing(RunParameters, listRuns)},
		{"GET /tenants/{tenant}/runs.csv", export(runFilters, runRows)},
		{"GET /tenants/{tenant}/totals", listing(TotalParameters, listTotals)},
		{"GET /tenants/{tenant}/totals.csv", export(TotalParameters, totalRows)},
		{"GET /tenants/{tenant}/suppliers", listing(SupplierParameters, listSuppliers)},
		{"GET /tenants/{tenant}/suppliers.csv", export(supplierFilters, supplierRows)},
		{"GET /tenants/{tenant}/declarations", listing("", listDeclarations)},
		{"POST /tenants/{tenant}/declarations", (*Service).postDeclaration},
		{"GET /tenants/{tenant}/runs/{run}", (*Service).getRun},
		{"GET /tenants/{tenant}/runs/{run}/files/{name...}", (*Service).Download},
		{"GET /tenants/{tenant}/runs/{run}/pack", (*Service).DownloadPack},
		{"GET /tenants/{tenant}/runs/{run}/letters", (*Service).DownloadLetters},
		{"GET /tenants/{tenant}/runs/{run}/export", (*Service).DownloadExport},
		{"GET /tenants/{tenant}/buyer", (*Service).getBuyer},
		{"PUT /tenants/{tenant}/buyer", (*Service).putBuyer},
		{"GET /tenants/{tenant}/runs/{run}/source", (*Service).getSource},
		{"GET /tenants/{tenant}/runs/{run}/source.png", (*Service).getPicture},
		{"GET /tenants/{tenant}/runs/{run}/questions/{question}", (*Service).getQuestion},
		{"POST /tenants/{tenant}/purchases/{purchase}/reading", (*Service).postReading},
		{"PUT /tenants/{tenant}/purchases/{purchase}/reading", (*Service).putReading},
		{"GET /tenants/{tenant}/purchases/{purchase}/source", (*Service).getDraftSource},
		{"GET /tenants/{tenant}/purchases/{purchase}/source.png", (*Service).getDraftPicture},
		{"POST /tenants/{tenant}/runs/{run}/decisions", (*Service).postDecision},
		{"POST /tenants/{tenant}/runs/{run}/answers", (*Service).postAnswers},
		{"POST /tenants/{tenant}/runs/{run}/opening", (*Service).postOpening},
		{"GET /tenants/{tenant}/runs/{run}/levelling", (*Service).getLevelling},
		{"POST /tenants/{tenant}/runs/{run}/purchase", (*Service).postPurchaseOf},
		{"GET /tenants/{tenant}/purchases", (*Service).listPurchases},
		{"POST /tenants/{tenant}/purchases", (*Service).postPurchase},
		{"GET /tenants/{tenant}/purchases/{purchase}", (*Service).getPurchase},
		{"DELETE /tenants/{tenant}/purchases/{purchase}", (*Service).deletePurchase},
		{"GET /tenants/{tenant}/purchases/{purchase}/files/{name...}", (*Service).DownloadDraft},
		{"PUT /tenants/{tenant}/purchases/{purchase}/files/{name...}", editing(putFile)},
		{"DELETE /tenants/{tenant}/purchases/{purchase}/files/{name...}", editing(deleteFile)},
		{"GET /tenants/{tenant}/purchases/{purchase}/case", (*Service).DownloadCase},
		{"PUT /tenants/{tenant}/purchases/{purchase}/case", editing(putCase)},
		{"PATCH /tenants/{tenant}/purchases/{purchase}/case", editing(patchCase)},
		{"GET /tenants/{tenant}/purchases/{purchase}/score-sheet", (*Service).DownloadScoreSheet},
		{"POST /tenants/{tenant}/purchases/{purchase}/items", editing(postItems)},
		{"POST /tenants/{tenant}/purchases/{purchase}/evaluations", (*Service).postEvaluation},
		{"POST /tenants/{tenant}/batches", (*Service).postBatch},
		{"GET /tenants/{tenant}/batches/{batch}", (*Service).getBatch},
		{"POST /tenants/{tenant}/uploads", (*Service).postUpload},
		{"GET /tenants/{tenant}/uploads", (*Service).getUpload},
	}
}

// Handler serves the routes. Whoever mounts it authenticates each request, and calls As.
func (s *Service) Handler() http.Handler {
	mux := http.NewServeMux()
	for _, route := range Routes() {
		mux.HandleFunc(route.Pattern, func(w http.ResponseWriter, r *http.Request) {
			if err := route.handle(s, w, r); err != nil {
				s.Explain(r.Context(), err).Send(w)
			}
		})
	}
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		(&Problem{http.StatusNotFound, "there is no such route; GET openapi.yaml lists them"}).Send(w)
	})
	return mux
}

// Send answers with p.
func (p *Problem) Send(w http.ResponseWriter) { _ = answer(w, p.Status, p) }

func answer[T any](w http.ResponseWriter, status int, body T) error {
	data, err := json.Marshal(body)
	if err == nil {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_, _ = w.Write(append(data, '\n')) // the caller has gone
	}
	return err
}

func decode[T any](w http.ResponseWriter, r *http.Request, into *T) error {
	data, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxJSON))
	if err == nil {
		err = strictjson.Decode(data, into)
	}
	if err != nil {
		return Refuse(http.StatusBadRequest, "the body is not the JSON that openapi.yaml describes: %v", err)
	}
	return nil
}

func (s *Service) describe(w http.ResponseWriter, _ *http.Request) error {
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	_, _ = w.Write(description)
	return nil
}

func (s *Service) ask(r *http.Request, allowed string) (index.Shelf, Query, error) {
	values, err := Values(r.URL)
	if err != nil {
		return nil, Query{}, err
	}
	q, err := ParseQuery(values, allowed)
	if err != nil {
		return nil, q, err
	}
	shelf, err := s.Shelf(r.Context(), r.PathValue("tenant"))
	return shelf, q, err
}

func listing[T any](allowed string, find func(index.Shelf, Query) T) handler {
	return func(s *Service, w http.ResponseWriter, r *http.Request) error {
		shelf, q, err := s.ask(r, allowed)
		if err != nil {
			return err
		}
		return answer(w, http.StatusOK, find(shelf, q))
	}
}

type runPage struct {
	Runs    []*index.Run `json:"runs"`
	Next    string       `json:"next,omitempty"`
	Damaged int          `json:"damaged,omitempty"`
}

func listRuns(shelf index.Shelf, q Query) runPage {
	runs, next := shelf.List(q.Query)
	page := runPage{Runs: runs, Next: next.String()}
	for _, book := range shelf {
		page.Damaged += len(book.Damaged())
	}
	return page
}

func listTotals(shelf index.Shelf, q Query) index.Totals { return shelf.Totals(q.Span, q.Per) }

type supplierPage struct {
	Suppliers []*index.Supplier `json:"suppliers"`
	More      bool              `json:"more"`
}

func listSuppliers(shelf index.Shelf, q Query) (page supplierPage) {
	page.Suppliers, page.More = shelf.Suppliers(q.Text, q.Per, q.Offset, q.Limit)
	return page
}

func (s *Service) getRun(w http.ResponseWriter, r *http.Request) error {
	detail, err := s.Run(r.Context(), r.PathValue("tenant"), r.PathValue("run"))
	if err != nil {
		return err
	}
	return answer(w, http.StatusOK, detail)
}

func (s *Service) postDecision(w http.ResponseWriter, r *http.Request) error {
	var body struct {
		audit.Choice
		Name string `json:"by"`
	}
	if err := decode(w, r, &body); err != nil {
		return err
	}
	body.By = body.Name
	decision, err := s.Decide(r.Context(), r.PathValue("tenant"), r.PathValue("run"), body.Choice)
	if err != nil {
		return err
	}
	return answer(w, http.StatusCreated, decision)
}

func (s *Service) postBatch(w http.ResponseWriter, r *http.Request) error {
	batch, err := s.Submit(w, r, r.PathValue("tenant"))
	if err != nil {
		return err
	}
	return answer(w, http.StatusAccepted, batch)
}

func (s *Service) getBatch(w http.ResponseWriter, r *http.Request) error {
	batch, err := s.Batch(r.Context(), r.PathValue("tenant"), r.PathValue("batch"))
	if err != nil {
		return err
	}
	return answer(w, http.StatusOK, batch)
}
