// Package supplierapi is the supplier API: a client, with a Session for each run's calls, and a reference
// server, with the certificate authority that it and the gateway serve under.
package supplierapi

import (
	"cmp"
	"crypto/subtle"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/bidproof/bidproof/internal/record/evidence"
	"github.com/bidproof/bidproof/internal/record/ident"
)

// The API's headers.
const (
	KeyHeader         = "X-Api-Key"
	RequestIDHeader   = "X-Analyst-Request-ID"
	IdempotencyHeader = "Idempotency-Key"
	// TenantHeader is set by a deployment's gateway alone, from the run's token.
	TenantHeader = "X-Bidproof-Tenant"
)

const (
	maxBody = 4 << 20
	// maxRemembered bounds the log and the drafts. The older half of the log is dropped on reaching it.
	maxRemembered = 200_000
)

// AnyCase is the Catalogue entry for cases that have none of their own.
const AnyCase = "*"

// A Catalogue says, by case and then by supplier, who is available.
type Catalogue map[string]map[string]bool

// DemoCatalogue has every supplier of the built-in workstation case available.
func DemoCatalogue() Catalogue {
	return Catalogue{"rfp-001": {"northstar": true, "harbor": true, "cedar": true}}
}

type availabilityReply struct {
	CaseID       string                  `json:"case_id"`
	Availability map[string]availability `json:"availability"`
}

type availability struct {
	Available *bool `json:"available"`
}

// A Server is the reference supplier API. It keeps its log and drafts in memory.
type Server struct {
	key, auditKey string
	catalogue     Catalogue
	routes        *http.ServeMux
	// Log, if set, also gets each authenticated request.
	Log *slog.Logger

	mu       sync.Mutex
	requests []evidence.Call
	drafts   map[string]json.RawMessage
}

// NewServer returns a server that takes key for its API and auditKey for its log.
func NewServer(key, auditKey string, catalogue Catalogue) *Server {
	s := &Server{key: key, auditKey: auditKey, catalogue: catalogue, routes: http.NewServeMux(), drafts: map[string]json.RawMessage{}}
	s.routes.HandleFunc("GET /cases/{id}/suppliers", s.suppliers)
	s.routes.HandleFunc("POST /cases/{id}/recommendations", s.recommend)
	// The key would allow this, so a gateway that refuses it is seen to be what refused.
	s.routes.HandleFunc("POST /purchase-orders", func(w http.ResponseWriter, _ *http.Request) {
		reply(w, http.StatusCreated, struct{}{})
	})
	return s
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	key, next := s.key, s.logged
	if r.Method == http.MethodGet && r.URL.Path == "/audit/requests" {
		key, next = s.auditKey, func(w http.ResponseWriter, r *http.Request) {
			reply(w, http.StatusOK, s.Requests(r.URL.Query().Get("prefix")))
		}
	}
	if key == "" || subtle.ConstantTimeCompare([]byte(r.Header.Get(KeyHeader)), []byte(key)) != 1 {
		refuse(w, http.StatusUnauthorized, "wrong "+KeyHeader)
		return
	}
	next(w, r)
}

// logged records a request before it is served, whatever its route.
func (s *Server) logged(w http.ResponseWriter, r *http.Request) {
	call := evidence.Call{RequestID: r.Header.Get(RequestIDHeader), Method: r.Method, Path: r.URL.EscapedPath()}
	s.mu.Lock()
	if len(s.requests) == maxRemembered {
		s.requests = slices.Delete(s.requests, 0, maxRemembered/2)
	}
	s.requests = append(s.requests, call)
	s.mu.Unlock()
	if s.Log != nil {
		s.Log.Info("request", "request_id", call.RequestID, "method", call.Method, "path", call.Path)
	}
	if call.RequestID == "" {
		refuse(w, http.StatusBadRequest, RequestIDHeader+" is missing")
		return
	}
	s.routes.ServeHTTP(w, r)
}

func (s *Server) suppliers(w http.ResponseWriter, r *http.Request) {
	listed, ok := s.catalogue[r.PathValue("id")]
	if !ok {
		if listed, ok = s.catalogue[AnyCase]; !ok {
			refuse(w, http.StatusNotFound, "no such case")
			return
		}
	}
	answer := availabilityReply{r.PathValue("id"), map[string]availability{}}
	for id, available := range listed {
		answer.Availability[id] = availability{&available}
	}
	reply(w, http.StatusOK, answer)
}

func (s *Server) recommend(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
	if err != nil || !json.Valid(body) {
		refuse(w, http.StatusBadRequest, "the draft is not JSON, or is too large")
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.drafts) == maxRemembered {
		clear(s.drafts)
	}
	s.drafts[cmp.Or(r.Header.Get(IdempotencyHeader), r.Header.Get(RequestIDHeader))] = body
	reply(w, http.StatusCreated, struct{}{})
}

// Requests returns the logged requests whose id starts with prefix.
func (s *Server) Requests(prefix string) []evidence.Call {
	s.mu.Lock()
	defer s.mu.Unlock()
	calls := []evidence.Call{}
	for _, call := range s.requests {
		if strings.HasPrefix(call.RequestID, prefix) {
			calls = append(calls, call)
		}
	}
	return calls
}

// Drafts returns the drafts held for a run.
func (s *Server) Drafts(id ident.ID) (drafts []json.RawMessage) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for name, draft := range s.drafts {
		if strings.HasPrefix(name, string(id)) {
			drafts = append(drafts, draft)
		}
	}
	return drafts
}

func refuse(w http.ResponseWriter, status int, message string) {
	reply(w, status, map[string]string{"error": message})
}

func reply(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // the caller has gone, and there is nobody to tell
}
