package read

import (
	"errors"
	"slices"

	"github.com/bidproof/bidproof/internal/read/protocol"
	"github.com/bidproof/bidproof/internal/read/scoresheet"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// tabular are the formats whose cells have columns of their own.
var tabular = []string{"xlsx", "xls", "ods", "csv", "docx", "html", "text"}

func readScores(request protocol.Request, f *file, kind format) (offer.File, error) {
	if !slices.Contains(tabular, kind.name) {
		return offer.File{}, errors.New("marks are read only from a table; save them as a spreadsheet or as CSV, or enter them in the case")
	}
	g, err := kind.adapt(f)
	if err != nil {
		return offer.File{}, err
	}
	sheet, err := scoresheet.Read(*request.Scoring, request.Name, g)
	return offer.File{Format: kind.name, ScoreSheet: sheet}, err
}
