package supplierapi

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/bidproof/bidproof/internal/record/evidence"
	"github.com/bidproof/bidproof/internal/record/ident"
)

// SuppliersPath is the route that gives a case's availability.
func SuppliersPath(caseID string) string { return casePath(caseID) + "/suppliers" }

// RecommendationsPath is the route that takes a case's draft.
func RecommendationsPath(caseID string) string { return casePath(caseID) + "/recommendations" }

func casePath(caseID string) string {
	if strings.Trim(caseID, ".") == "" {
		return "/cases/" + strings.ReplaceAll(caseID, ".", "%2E")
	}
	return "/cases/" + url.PathEscape(caseID)
}

// A Session makes one attempt's calls for one run, and records each.
type Session struct {
	client  *Client
	run     ident.ID
	attempt int
	caseID  string
	Calls   []evidence.Call
}

// Session starts the record of one attempt.
func (c *Client) Session(id ident.ID, attempt int, caseID string) *Session {
	return &Session{client: c, run: id, attempt: attempt, caseID: caseID}
}

func (s *Session) call(ctx context.Context, method, path, key string, body []byte, want int) ([]byte, error) {
	answer, err := retry(ctx, want, func() (int, []byte, error) {
		id := fmt.Sprintf("%s-%d-%d", s.run, s.attempt, len(s.Calls)+1)
		header := http.Header{KeyHeader: {key}}
		header.Set(RequestIDHeader, id)
		if body != nil {
			header.Set("Content-Type", "application/json")
			header.Set(IdempotencyHeader, string(s.run))
		}
		status, answer, err := s.client.send(ctx, method, path, header, body)
		s.Calls = append(s.Calls, evidence.Call{RequestID: id, Method: method, Path: path, Status: status})
		return status, answer, err
	})
	if err != nil {
		return nil, fmt.Errorf("the supplier API, %s %s: %w", method, path, err)
	}
	return answer, nil
}

// TryWrongKey fails unless the server answers a made-up key with 401.
func (s *Session) TryWrongKey(ctx context.Context) error {
	_, err := s.call(ctx, http.MethodGet, SuppliersPath(s.caseID), rand.Text(), nil, http.StatusUnauthorized)
	return err
}

// Availability returns one boolean for each of ids, and nothing else of the server's answer.
// A supplier that the server leaves out is unavailable.
func (s *Session) Availability(ctx context.Context, ids []string) (map[string]bool, error) {
	body, err := s.call(ctx, http.MethodGet, SuppliersPath(s.caseID), s.client.key, nil, http.StatusOK)
	if err != nil {
		return nil, err
	}
	var answer availabilityReply
	if json.Unmarshal(body, &answer) != nil || answer.Availability == nil {
		return nil, errors.New("the supplier API's answer is not of the form {case_id, availability: {ID: {available: bool}}}")
	}
	if answer.CaseID != s.caseID {
		return nil, fmt.Errorf("the supplier API answered for another case than %q", s.caseID)
	}
	available := make(map[string]bool, len(ids))
	for _, id := range ids {
		entry, listed := answer.Availability[id]
		if listed && entry.Available == nil {
			return nil, fmt.Errorf("the supplier API lists %q without saying whether it is available", id)
		}
		available[id] = listed && *entry.Available
	}
	return available, nil
}

// Submit sends the writer's draft. A repeat replaces the run's earlier draft.
func (s *Session) Submit(ctx context.Context, draft []byte) error {
	_, err := s.call(ctx, http.MethodPost, RecommendationsPath(s.caseID), s.client.key, draft, http.StatusCreated)
	return err
}
