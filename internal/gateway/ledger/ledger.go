// Package ledger keeps the gateway's decision log, and what each token has spent.
package ledger

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/bidproof/bidproof/internal/gateway/policy"
	"github.com/bidproof/bidproof/internal/gateway/token"
	"github.com/bidproof/bidproof/internal/record/ident"
)

// Schema names the format of a Record.
const Schema = "bidproof/gateway-decision/1"

// A Scope is the part of the log that one run of one Job answers for.
type Scope struct {
	Tenant  ident.Tenant `json:"tenant,omitempty"`
	Batch   ident.ID     `json:"batch,omitempty"`
	Attempt int          `json:"attempt,omitempty"`
	// Run is the batch itself unless the gateway could tell which of a tabulation's runs called.
	// It is empty for a tabulation's calls to the model.
	Run ident.ID `json:"run,omitempty"`
}

// ScopeOf returns the scope of a grant's batch.
func ScopeOf(g token.Grant) Scope { return Scope{g.Tenant, g.Batch, g.Attempt, g.Batch} }

// OfTabulation reports whether s is one of a tabulation's runs, and not the batch as a whole.
func (s Scope) OfTabulation() bool { return s.Run != "" && s.Run != s.Batch }

// A Record is one decision. It never holds a token, a key, a query or a body.
type Record struct {
	Schema string        `json:"schema"`
	Time   time.Time     `json:"time"`
	Reason policy.Reason `json:"reason"`
	// Scope is empty where the token was not the launcher's.
	Scope
	// RequestID is the caller's word, unless the request was allowed for a case.
	RequestID string      `json:"request_id,omitempty"`
	Method    string      `json:"method"`
	Host      string      `json:"host"`
	Path      string      `json:"path,omitempty"`
	Tier      policy.Tier `json:"tier,omitempty"`
	Address   string      `json:"address,omitempty"`
	Policy    int         `json:"policy_version,omitempty"`
}

// A File is the ledger of one gateway on one machine: JSON Lines, with budgets in memory.
type File struct {
	log *os.File
	// writing keeps a reader from meeting half a line.
	writing sync.RWMutex

	mu    sync.Mutex
	spent map[Scope]account
	swept time.Time
}

type account struct {
	token.Usage
	expires time.Time
}

// OpenFile appends to the log at name.
func OpenFile(name string) (*File, error) {
	log, err := os.OpenFile(name, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	return &File{log: log, spent: map[Scope]account{}}, err
}

// Close closes the log. A gateway that still uses it then denies everything.
func (f *File) Close() error { return f.log.Close() }

// Write appends one line, which any reader can then see.
func (f *File) Write(_ context.Context, r Record) error {
	line, err := json.Marshal(r)
	if err != nil {
		return err
	}
	f.writing.Lock()
	defer f.writing.Unlock()
	_, err = f.log.Write(append(line, '\n'))
	return err
}

// Read returns the records of a scope, oldest first.
func (f *File) Read(_ context.Context, scope Scope) ([]Record, error) {
	return f.find(func(r Record) bool { return r.Scope == scope })
}

// Runs returns the runs of a tabulation that were allowed a call in any attempt, in order.
func (f *File) Runs(_ context.Context, tenant ident.Tenant, batch ident.ID) (runs []ident.ID, _ error) {
	records, err := f.find(func(r Record) bool { return r.Tenant == tenant && r.Batch == batch && r.OfTabulation() })
	for _, r := range records {
		runs = append(runs, r.Run)
	}
	slices.Sort(runs)
	return slices.Compact(runs), err
}

func (f *File) find(wanted func(Record) bool) (records []Record, _ error) {
	f.writing.RLock()
	defer f.writing.RUnlock()
	log, err := os.Open(f.log.Name())
	if err != nil {
		return nil, err
	}
	defer log.Close()
	for lines := json.NewDecoder(log); ; {
		var r Record
		if err := lines.Decode(&r); errors.Is(err, io.EOF) {
			return records, nil
		} else if err != nil {
			return nil, err
		}
		if wanted(r) {
			records = append(records, r)
		}
	}
}

// Spend adds to a grant's usage, and returns the total.
func (f *File) Spend(_ context.Context, g token.Grant, more token.Usage) (token.Usage, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if now := time.Now(); now.Sub(f.swept) > time.Hour {
		for id, a := range f.spent {
			if now.Sub(a.expires) > time.Hour {
				delete(f.spent, id)
			}
		}
		f.swept = now
	}
	a := f.spent[ScopeOf(g)]
	a = account{token.Usage{Requests: a.Requests + more.Requests, Bytes: a.Bytes + more.Bytes}, g.Expires}
	f.spent[ScopeOf(g)] = a
	return a.Usage, nil
}
