package deployment

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/record/ident"
)

// The top folders of the inbox: cases/<tenant>/<case>/case.yaml beside its sources, and tabulations/<tenant>/<file>.
const (
	CasesDir       = "cases"
	TabulationsDir = "tabulations"
	// AnswersDir holds signed orders to make a run again. Only Decide writes there.
	AnswersDir = "answers"
)

// AnswersKey is where one order about a run is put.
func AnswersKey(t ident.Tenant, about, fresh ident.ID) string {
	return path.Join(AnswersDir, string(t), string(about), string(fresh)+".json")
}

// ReadingKey is where the reading that an upload's metadata names lies in the inbox.
func ReadingKey(t ident.Tenant, sha256 string) string {
	return path.Join(CasesDir, string(t), ".readings", sha256)
}

// The user metadata of a case file or a tabulation in the inbox. All but the last set run.Options.
const (
	CurrencyMetadata = "currency"
	// ColumnsMetadata is a URL query: supplier=Bidder+Name&price=Total.
	ColumnsMetadata = "columns"
	UnreadMetadata  = "unread"
	// ReadingMetadata is the SHA-256 of the file at ReadingKey.
	ReadingMetadata = "reading"
	// ReplacesMetadata is a run's id.
	ReplacesMetadata = "replaces"
	// OpensMetadata is the id of the run whose prices the case opens.
	OpensMetadata = "opens"
	// PinsMetadata is the SHA-256 of the pins that `bidproof submit` put beside the case.
	PinsMetadata = "pins"
)

// CaseFiles are the names that start a run under CasesDir.
func CaseFiles() []string { return []string{"case.json", "case.yaml", "case.yml"} }

// An Upload is a file in the inbox that starts a batch. It is also the input of an execution.
type Upload struct {
	Key     string `json:"key"`
	Version string `json:"version,omitempty"`
}

// Tabulation reports whether u is a bare tabulation.
func (u Upload) Tabulation() bool { return strings.HasPrefix(u.Key, TabulationsDir+"/") }

// Answers reports whether u is an order to make a run again.
func (u Upload) Answers() bool { return strings.HasPrefix(u.Key, AnswersDir+"/") }

// Starts reports whether u is meant to start a batch, as a source or a folder's marker is not.
func (u Upload) Starts() bool {
	isCase := strings.HasPrefix(u.Key, CasesDir+"/") && slices.Contains(CaseFiles(), path.Base(u.Key))
	return (isCase || u.Tabulation() || u.Answers()) && !strings.HasSuffix(u.Key, "/")
}

// Tenant returns u's owner. A key that names none gives an error, and the default tenant to tell of it.
func (u Upload) Tenant() (ident.Tenant, error) {
	parts, least := strings.Split(u.Key, "/"), 4
	if u.Tabulation() {
		least = 3
	}
	if !u.Starts() || len(parts) < least || path.Clean(u.Key) != u.Key {
		return ident.DefaultTenant, fmt.Errorf("%q is not the key of a case; use cases/TENANT/NAME/case.yaml (or .json) or tabulations/TENANT/FILE", u.Key)
	}
	tenant, err := ident.ParseTenant(parts[1])
	if err != nil {
		return ident.DefaultTenant, fmt.Errorf("%s: %w", u.Key, err)
	}
	return tenant, nil
}

// Batch returns the id of the batch that intake starts for u, which whoever uploaded it can thus know at once.
func (u Upload) Batch() ident.ID { return ident.DeriveID("upload", u.Key, u.Version) }

var notInName = regexp.MustCompile(`[^0-9A-Za-z_-]+`)

// ExecutionName is the same for every event about u, so that a duplicate starts nothing.
func (u Upload) ExecutionName() string {
	_, name, _ := strings.Cut(u.Key, "/")
	if !u.Tabulation() {
		name = path.Dir(name)
	}
	name, id := notInName.ReplaceAllString(name, "_"), "_"+string(u.Batch())
	return name[:min(len(name), 80-len(id))] + id
}

// The top folders of the work bucket, beside ident.Tenant.SourceKey's. Only one part writes each.
const (
	AdmissionsDir = "admissions"
	AttemptsDir   = "attempts"
	VerdictsDir   = "verdicts"
	PodsDir       = "work"
)

// AdmissionKey is where admit records a batch.
func AdmissionKey(t ident.Tenant, batch ident.ID) string {
	return path.Join(AdmissionsDir, string(t), string(batch)+".json")
}

// AttemptDir holds what the launcher records of each attempt at a batch.
func AttemptDir(t ident.Tenant, batch ident.ID) string {
	return path.Join(AttemptsDir, string(t), string(batch))
}

// VerdictKey is where correlate or gates keeps a verdict, by the digest of all but its time.
func VerdictKey(by Part, t ident.Tenant, id ident.ID, sha256 string) string {
	return path.Join(VerdictsDir, string(by), string(t), string(id), sha256+".json")
}

// A PodUID names the one folder of the work bucket that a pod's session tag opens to it.
// That folder names no tenant: a wildcard before the tag would also match inside another pod's.
type PodUID string

// In is written by the launcher and read by the pod.
func (p PodUID) In() string { return path.Join(PodsDir, string(p), "in") }

// Out is written by the pod.
func (p PodUID) Out() string { return path.Join(PodsDir, string(p), "out") }

// Neighbour stands for another run in p's probes. Its folders hold only canaries.
func (p PodUID) Neighbour() PodUID { return p + "-canary" }

// BatchesDir is the folder of the reports bucket that lists the runs of each tabulation.
// The other folders are ident.Tenant's.
const BatchesDir = "batches"

// BatchKey is where the runs of one tabulation are listed.
func BatchKey(t ident.Tenant, batch ident.ID) string {
	return path.Join(BatchesDir, string(t), string(batch)+".json")
}
