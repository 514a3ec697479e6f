package pipeline

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"

	"github.com/bidproof/bidproof/internal/gateway/client"
	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store"
	"github.com/bidproof/bidproof/internal/record/store/s3"
	"github.com/bidproof/bidproof/internal/record/strictjson"
)

// The formats of the documents below.
const (
	AssignmentSchema = "bidproof/assignment/1"
	ListingSchema    = "bidproof/batch/1"
	OutcomeSchema    = "bidproof/outcome/1"
)

// The files of a pod's folders. Each side writes ManifestFile last: an Assignment going in, a Listing coming out.
const (
	ManifestFile = "manifest.json"
	CanaryFile   = "canary"
)

// OutcomeFile is the launcher's record, in the folder of its attempt.
const OutcomeFile = "outcome.json"

// MaxClaimBytes bounds what the pod may write about one case.
const MaxClaimBytes = 128 << 20

// ClaimKey is where a pod writes its claim about a run.
func ClaimKey(pod deployment.PodUID, id run.ID) string {
	return path.Join(pod.Out(), "claims", string(id)+".json")
}

// An Assignment tells a pod what to do. Each source is beside it, under its run.Tenant.SourceKey.
type Assignment struct {
	Schema    string         `json:"schema"`
	Attempt   int            `json:"attempt"`
	Admission *run.Admission `json:"admission"`
	// Gateway holds the run's token. It travels here alone: a pod's spec has more readers.
	Gateway client.Pass `json:"gateway,omitzero"`
}

// A Listing names the runs of a batch, in the order of its cases.
type Listing struct {
	Schema string  `json:"schema"`
	Runs   []Entry `json:"runs"`
}

// An Entry is one case of a batch.
type Entry struct {
	RunID  run.ID `json:"run_id"`
	CaseID string `json:"case_id"`
}

// Check refuses a listing that could not follow from the admission, such as one that names another
// batch's run. Whether it leaves a case out, only reading the tabulation again can tell.
func (l Listing) Check(a *run.Admission) error {
	if l.Schema != ListingSchema {
		return fmt.Errorf("it has the schema %.40q", l.Schema)
	}
	if len(l.Runs) == 0 || len(l.Runs) > deployment.MaxCases {
		return fmt.Errorf("it names %d cases, not 1 to %d", len(l.Runs), deployment.MaxCases)
	}
	seen := map[run.ID]bool{}
	for _, entry := range l.Runs {
		_, id := a.CaseFor(entry.CaseID)
		named := id == entry.RunID && id != a.Batch
		if seen[entry.RunID] || !named && entry != (Entry{a.Batch, a.Case.ID}) {
			return fmt.Errorf("it names case %.100q as run %.40q, which this batch cannot have", entry.CaseID, entry.RunID)
		}
		seen[entry.RunID] = true
	}
	return nil
}

// An Outcome is how one attempt ended: with a Failure, or with a claim for each case.
type Outcome struct {
	Schema  string        `json:"schema"`
	Attempt int           `json:"attempt"`
	Failure string        `json:"failure,omitempty"`
	Claims  []PinnedClaim `json:"claims,omitempty"`
}

// A PinnedClaim fixes the bytes that the pod had written when it ended.
type PinnedClaim struct {
	Entry
	Ref
}

// Listing returns the runs that o has claims for.
func (o *Outcome) Listing() Listing {
	l := Listing{Schema: ListingSchema}
	for _, claim := range o.Claims {
		l.Runs = append(l.Runs, claim.Entry)
	}
	return l
}

// RunIDs returns the ids of the runs that o has claims for.
func (o *Outcome) RunIDs() (ids []run.ID) {
	for _, claim := range o.Claims {
		ids = append(ids, claim.RunID)
	}
	return ids
}

// A Ref names a document of the work bucket by its content. The state carries these, never documents.
type Ref struct {
	Key     string `json:"key"`
	Version string `json:"version,omitempty"`
	SHA256  string `json:"sha256"`
}

// ErrMalformed means that a document cannot be decoded, which no retry will mend.
var ErrMalformed = errors.New("is malformed")

var errAltered = errors.New("is not what was recorded")

// Load returns the very document that r names.
func Load[T any](ctx context.Context, work *s3.Store, r Ref) (*T, error) {
	object, err := work.Read(ctx, s3.Query{Key: r.Key, Version: r.Version, Limit: MaxClaimBytes})
	if err != nil {
		return nil, err
	}
	if store.Digest(object.Data) != r.SHA256 {
		return nil, fmt.Errorf("%s %w", r.Key, errAltered)
	}
	return decode[T](r.Key, object.Data)
}

// Find returns the document at key, or store.ErrNotFound.
func Find[T any](ctx context.Context, s store.Store, key string) (*T, Ref, error) {
	data, err := s.Get(ctx, key)
	if err != nil {
		return nil, Ref{}, err
	}
	document, err := decode[T](key, data)
	return document, Ref{Key: key, SHA256: store.Digest(data)}, err
}

// Settle writes a document at key unless another is there already, and returns the one that stands.
func Settle[T any](ctx context.Context, s store.Store, key string, document *T) (*T, Ref, error) {
	data, err := json.Marshal(document)
	if err == nil {
		err = s.Create(ctx, key, data)
	}
	if errors.Is(err, store.ErrExists) {
		return Find[T](ctx, s, key)
	}
	return document, Ref{Key: key, SHA256: store.Digest(data)}, err
}

func decode[T any](key string, data []byte) (*T, error) {
	document := new(T)
	if err := strictjson.Decode(data, document); err != nil {
		return nil, fmt.Errorf("%s %w: %w", key, ErrMalformed, err)
	}
	return document, nil
}
