// Package pipeline holds what the functions and the pod hand each other on AWS.
//
// state.go is what passes through the state machine, documents.go and case.go what it refers to in the work bucket,
// and pins.go what `bidproof submit` adds to an upload. env.go is what every handler is built from.
//
// The handlers are in the packages below. A run meets intake, admission, launch, worker, review and report,
// in that order. rest and decision are behind the API, and bootstrap runs any of them as a function.
package pipeline

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"strings"
	"time"

	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/strictjson"
)

// An Execution is the state machine's $$.Execution.
type Execution struct {
	ID           string          `json:"Id"`
	Name         string          `json:"Name"`
	StartTime    time.Time       `json:"StartTime"`
	RedriveCount int             `json:"RedriveCount"`
	Input        json.RawMessage `json:"Input"`
}

// Origin returns what e was started on. Where its input is unusable there is still an origin to record that under.
func (e Execution) Origin() (deployment.Upload, run.Origin, error) {
	var upload deployment.Upload
	err := strictjson.Decode(e.Input, &upload)
	if err != nil {
		err = fmt.Errorf(`the execution's input is not like {"key": "cases/default/NAME/case.yaml"}: %w`, err)
	}
	origin, keyErr := OriginOf(upload, e.StartTime)
	// People choose the names of the other executions, and may use one again.
	if upload.Version == "" || e.Name != upload.ExecutionName() {
		origin.Batch = run.DeriveID(e.ID, origin.Started.Format(time.RFC3339))
	}
	return upload, origin, cmp.Or(err, keyErr)
}

// OriginOf returns the origin of the batch that intake starts for an upload.
// It keeps whole seconds, since AWS gives one start time in several precisions.
func OriginOf(upload deployment.Upload, started time.Time) (run.Origin, error) {
	tenant, err := upload.Tenant()
	origin := run.Origin{Batch: upload.Batch(), Tenant: tenant, Started: started.UTC().Truncate(time.Second), File: path.Base(upload.Key)}
	if err == nil && !upload.Tabulation() {
		origin.Label = path.Base(path.Dir(upload.Key))
	}
	return origin, err
}

// A Batch is how the state refers to an admission.
type Batch struct {
	run.Origin
	Admission Ref `json:"admission"`
}

// What the state machine does after Admit.
const (
	NextWork   = "work"
	NextWait   = "wait"
	NextReject = "reject"
)

// Admitted is the output of Admit.
type Admitted struct {
	Next           string     `json:"next"`
	WaitSeconds    int        `json:"wait_seconds,omitempty"`
	Rejection      *Rejection `json:"rejection,omitempty"`
	Batch          *Batch     `json:"batch,omitempty"`
	Group          string     `json:"group,omitempty"`
	TimeoutSeconds int        `json:"timeout_seconds,omitempty"`
}

// A Rejection says why a case is invalid.
type Rejection struct {
	Origin run.Origin `json:"origin"`
	// Label is Origin's, which JSON leaves out.
	Label string     `json:"label,omitempty"`
	Error *run.Error `json:"error"`
}

// The errors that fail a Task. The state machine answers only the first with another try.
const (
	JobFailed    = "JobFailed"
	DeadLettered = "DeadLettered"
)

// Tries is how many Jobs one pass of the state machine starts before it gives up.
const Tries = 2

// A Task is a message of the work queue.
type Task struct {
	Token     string    `json:"token"`
	Execution Execution `json:"execution"`
	Batch     Batch     `json:"batch"`
	Try       int       `json:"try"`
}

// ParseTask reads a message of the work queue or of its dead-letter queue.
func ParseTask(body string) (t Task, err error) {
	if json.Unmarshal([]byte(body), &t) != nil || t.Token == "" || t.Batch.Batch == "" {
		return t, errors.New("the message is not a task of the state machine")
	}
	return t, nil
}

// Attempt numbers a batch's Jobs from 1, and keeps rising across redrives.
func (t Task) Attempt() int { return t.Execution.RedriveCount*Tries + t.Try }

// Worked is the output of a Task.
type Worked struct {
	Batch   Batch `json:"batch"`
	Outcome Ref   `json:"outcome"`
	// Cases are the indexes of the outcome's claims.
	Cases []int `json:"cases"`
}

// A Case is the state of one pass of the Map. Correlate and Gates each replace its Verdict.
type Case struct {
	Batch   Batch `json:"batch"`
	Outcome Ref   `json:"outcome"`
	Index   int   `json:"index"`
	Verdict Ref   `json:"verdict,omitzero"`
}

// Clip bounds a cause that someone else wrote, so that it fits the state, a callback and a summary.
func Clip(cause string) string {
	const most = 4000
	if len(cause) > most {
		cause = cause[:most] + " ..."
	}
	return strings.ToValidUTF8(cause, "")
}
