package run

import "github.com/bidproof/bidproof/internal/record/ident"

type (
	// An ID names a run or a batch.
	ID = ident.ID
	// A Tenant owns runs.
	Tenant = ident.Tenant
)

// DefaultTenant owns every run on one machine.
const DefaultTenant = ident.DefaultTenant

// NewID is ident.NewID.
func NewID() ID { return ident.NewID() }

// DeriveID is ident.DeriveID.
func DeriveID(parts ...string) ID { return ident.DeriveID(parts...) }

// ParseID is ident.ParseID.
func ParseID(s string) (ID, error) { return ident.ParseID(s) }

// ParseTenant is ident.ParseTenant.
func ParseTenant(s string) (Tenant, error) { return ident.ParseTenant(s) }

// The files of a published run.
const (
	MemoFile        = "recommendation.md"
	ReportFile      = "report.html"
	WorkbookFile    = "comparison.xlsx"
	ComparisonFile  = "comparison.json"
	EvidenceFile    = "evidence.json"
	FactsFile       = "facts.json"
	AdmissionFile   = "admission.json"
	SummaryFile     = "summary.json"
	AttestationFile = "attestation.json"
	InputsDir       = "inputs"
	DecisionsDir    = "decisions"
)
