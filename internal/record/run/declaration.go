package run

import (
	"path"
	"time"

	"github.com/bidproof/bidproof/internal/money"
)

// DeclarationSchema names the format of a stored Declaration.
const DeclarationSchema = "bidproof/declaration/1"

// A Declaration is what a person says about how runs are to be listed and totalled. It changes no run.
// It is about a supplier or about runs, and takes the place of earlier ones about the same.
type Declaration struct {
	Schema string `json:"schema,omitempty"`
	// Supplier is another spelling of SameAs. With no SameAs it is a firm of its own again.
	Supplier string `json:"supplier,omitempty"`
	SameAs   string `json:"same_as,omitempty"`
	// Runs whose files name no currency are in Currency. With no Currency they have none again.
	Runs     []ID           `json:"runs,omitempty"`
	Currency money.Currency `json:"currency,omitempty"`
	By       string         `json:"by,omitempty"`
	At       time.Time      `json:"at,omitzero"`
}

// DeclaredDir holds a tenant's declarations. It is below DecidedDir, since the same people write and read both.
func DeclaredDir(t Tenant) string { return path.Join(t.DecidedDir(), "declared") }
