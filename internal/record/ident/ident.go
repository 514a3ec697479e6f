// Package ident names runs and tenants, and the keys that a tenant's records are kept under.
// It stands apart from package run so that the gateway, which holds the keys, links no arithmetic.
package ident

import (
	"crypto/rand"
	"fmt"
	"path"
	"regexp"
	"strings"
	"time"

	"github.com/bidproof/bidproof/internal/record/store"
)

// An ID names a run or a batch: 20 hex digits.
type ID string

const idLength = 20

// NewID returns a fresh id.
func NewID() ID { return DeriveID(rand.Text()) }

// DeriveID returns the id that belongs to parts, such as an execution's ARN and start time.
func DeriveID(parts ...string) ID {
	return ID(store.Digest([]byte(strings.Join(parts, "\x00")))[:idLength])
}

// ParseID accepts only what NewID could have returned.
func ParseID(s string) (ID, error) {
	if len(s) != idLength || strings.Trim(s, "0123456789abcdef") != "" {
		return "", fmt.Errorf("%q is not a run id; a run id is %d hex digits", s, idLength)
	}
	return ID(s), nil
}

// A Tenant owns runs. It comes from an object's key or a caller's identity, never from a case.
type Tenant string

// DefaultTenant needs no set-up, and owns every run on one machine.
const DefaultTenant Tenant = "default"

var tenantName = regexp.MustCompile(`^[a-z0-9][a-z0-9-]{0,31}$`)

// ParseTenant accepts names that are safe in keys, tags and policies.
func ParseTenant(s string) (Tenant, error) {
	if !tenantName.MatchString(s) {
		return "", fmt.Errorf("%q is not a tenant name; use up to 32 lower-case letters, digits and hyphens", s)
	}
	return Tenant(s), nil
}

// SourceKey is where an input is kept once, by its digest.
func (t Tenant) SourceKey(sha256 string) string { return path.Join("sources", string(t), sha256) }

// RunDir holds a published run. The run exists once its attestation does.
func (t Tenant) RunDir(id ID) string { return path.Join("runs", string(t), string(id)) }

// FailureDir holds the summary and the evidence of a run that failed or was invalid.
func (t Tenant) FailureDir(id ID) string { return path.Join("failures", string(t), string(id)) }

// DraftsDir holds the purchases that are being worked on. Unlike a record, they change and can be removed.
func (t Tenant) DraftsDir() string { return path.Join("drafts", string(t)) }

// SummaryDir holds one line for each of the tenant's runs, partitioned by the day it started.
func (t Tenant) SummaryDir() string { return "summaries/tenant=" + string(t) }

// SummaryKey is where a run's summary is indexed. A failure has a key of its own,
// because a later report for the same run supersedes it.
func (t Tenant) SummaryKey(id ID, started time.Time, published bool) string {
	name := string(id) + ".failed.json"
	if published {
		name = string(id) + ".json"
	}
	return path.Join(t.SummaryDir(), "date="+started.UTC().Format(time.DateOnly), name)
}

// DecidedDir tells dashboards which of the tenant's runs have decisions, partitioned by the day of each.
func (t Tenant) DecidedDir() string { return "decided/" + string(t) }

// DecisionCopies holds a copy of each of a run's decisions, written just after it. With no id it holds those of every run.
// It is below DecidedDir, which whoever may read the run may read.
func (t Tenant) DecisionCopies(id ID) string { return path.Join(t.DecidedDir(), "copies", string(id)) }

// DecidedKey is a mark that is written just before the run's decision with that number.
func (t Tenant) DecidedKey(id ID, number int, at time.Time) string {
	return path.Join(t.DecidedDir(), "date="+at.UTC().Format(time.DateOnly), fmt.Sprintf("%s.%d", id, number))
}

// MemoryDir holds what people said in the tenant's runs, for later ones.
func (t Tenant) MemoryDir() string { return "memory/" + string(t) }

// PurchasesDir holds a folder for each of the tenant's purchases, with an empty key for each run that names it.
func (t Tenant) PurchasesDir() string { return path.Join("purchases", string(t)) }
