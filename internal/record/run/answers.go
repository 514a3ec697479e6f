package run

import "github.com/bidproof/bidproof/internal/tender"

// An Order asks for a verified run to be made again, with more answers.
// On AWS it is signed by the function that authenticated whoever gave them.
type Order struct {
	Run ID `json:"run_id"`
	// Admission is that run's.
	Admission Admission       `json:"admission"`
	Answers   []tender.Answer `json:"answers"`
	// AskedSuppliers is set where the run asked a supplier API, as the new one then must.
	AskedSuppliers bool `json:"asked_suppliers,omitempty"`
}

// PredicateType implements attest.Predicate.
func (Order) PredicateType() string { return "https://github.com/bidproof/bidproof/answers/v1" }

// An Amendment is the part of an admission that an Order gave rise to.
type Amendment struct {
	// Questions are the ids of those that were just answered.
	Questions []string `json:"questions"`
	// Contracts are those of a bare tabulation that are run again. Empty means the only one.
	Contracts []string `json:"contracts,omitempty"`
}
