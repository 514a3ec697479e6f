// Package protocol is what passes between a controller and a reader. It parses nothing, so a stage may import it.
package protocol

import (
	"slices"

	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/offer"
	"github.com/bidproof/bidproof/internal/tender/reading"
	"github.com/bidproof/bidproof/internal/tender/view"
)

// MaxFileSize is the most bytes that one file may hold.
const MaxFileSize = 64 << 20

// A Request is all that a reader knows of the case.
type Request struct {
	// Name is the file's name, for messages and for its extension.
	Name string `json:"name"`
	// Tabulation asks for every bid in the file rather than for one supplier's offer.
	Tabulation bool          `json:"tabulation,omitempty"`
	Items      []tender.Item `json:"items,omitempty"`
	// Columns maps a role to the heading of its column.
	Columns map[string]string `json:"columns,omitempty"`
	// Reading, where set, is applied and none is proposed. Profiles are readings that a person confirmed for other files.
	Reading  *reading.Reading  `json:"reading,omitempty"`
	Profiles []reading.Reading `json:"profiles,omitempty"`
	// Suppliers lists the names of the case's entries, which are surely bidders.
	Suppliers []string `json:"suppliers,omitempty"`
	// Scoring is set where the file is a score sheet.
	Scoring *tender.Scoring `json:"scoring,omitempty"`
	// Terms lists the terms that the case names.
	Terms []string `json:"terms,omitempty"`
	// Currency is the case's, and Rated lists those that it has exchange rates for.
	// They settle a shared sign such as $, and are never given to an amount that has no sign.
	Currency money.Currency   `json:"currency,omitempty"`
	Rated    []money.Currency `json:"rated,omitempty"`
	// TaxBasis is empty where the case does not say whether tax counts.
	TaxBasis tender.TaxBasis `json:"tax_basis,omitempty"`
	// View, where set, asks for the file as people see it.
	View *view.Request `json:"view,omitempty"`
}

// Currencies returns the hints for notation.Survey.Style.
func (r Request) Currencies() []money.Currency {
	return slices.Concat([]money.Currency{r.Currency}, r.Rated)
}

// An Output is what a reader returns: the file as read, or else what it needs in order to read it.
type Output struct {
	offer.File
	// Document or Drawn answers a request's View.
	Document *view.Document `json:"document,omitempty"`
	Drawn    *view.Picture  `json:"drawn,omitempty"`
	// NeedsPager is set where the file holds a PDF or a picture, and this reader cannot open one.
	NeedsPager bool `json:"needs_pager,omitempty"`
	// Pictures are those whose words it needs, under names of its own choosing.
	Pictures map[string][]byte `json:"pictures,omitempty"`
}

// A Recognition answers a reader's Pictures.
type Recognition struct {
	// Words holds what the recogniser wrote for each.
	Words map[string]string `json:"words,omitempty"`
	// Refusal, if set, says why there is no recogniser, and what to do.
	Refusal string `json:"refusal,omitempty"`
}
