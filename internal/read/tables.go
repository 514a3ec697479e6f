package read

import (
	"errors"
	"fmt"
	"slices"

	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/read/cell"
	"github.com/bidproof/bidproof/internal/read/extract"
	"github.com/bidproof/bidproof/internal/read/grid"
	"github.com/bidproof/bidproof/internal/read/propose"
	"github.com/bidproof/bidproof/internal/read/protocol"
	"github.com/bidproof/bidproof/internal/read/vocabulary"
	"github.com/bidproof/bidproof/internal/tender/offer"
	"github.com/bidproof/bidproof/internal/tender/reading"
)

// readGrid reads a file that an adapter reduces to a grid: by the reading that was given, by a profile whose sums hold, or by a new one.
func readGrid(request protocol.Request, g grid.Grid) (offer.File, error) {
	cell.Tidy(g)
	if request.Reading != nil {
		return applyGiven(request, g)
	}
	options := propose.Options{Tabulation: request.Tabulation, ListsItems: len(request.Items) > 0, Columns: request.Columns}
	for i := range request.Profiles {
		if options.Profile = &request.Profiles[i]; propose.Fits(g, options) {
			if found, err := applyNew(request, g, options); err == nil && found.Proof.Slips == 0 || err == nil && found.Proof.Proven {
				return found, nil
			}
		}
	}
	options.Profile = nil
	return applyNew(request, g, options)
}

func applyNew(request protocol.Request, g grid.Grid, options propose.Options) (offer.File, error) {
	r, err := propose.Reading(g, options)
	if err != nil {
		return offer.File{}, err
	}
	found, labels, err := apply(request, g, r)
	if r.Labels = labels; len(r.Tables) == 0 && err != nil {
		r.Tables = propose.Blank(g)
	}
	return found, err
}

// applyGiven adds nothing to a reading but the headings of its columns, by which it is found again as a profile.
func applyGiven(request protocol.Request, g grid.Grid) (offer.File, error) {
	r := *request.Reading
	if err := r.Validate(); err != nil {
		return offer.File{}, fmt.Errorf("its reading cannot be used: %w", err)
	}
	r.Tables = slices.Clone(r.Tables)
	for i := range r.Tables {
		r.Tables[i].Columns = slices.Clone(r.Tables[i].Columns)
	}
	if r.By == reading.Person {
		propose.FillHeadings(g, &r)
		r.Layout = propose.Layout(&r)
	}
	found, labels, err := apply(request, g, &r)
	if request.View != nil { // whoever is stating the reading sees what the vocabulary makes of the rows
		r.Labels = labels
	}
	return found, err
}

func extraction(request protocol.Request) extract.Options {
	var quantities money.Decimal
	for _, item := range request.Items {
		quantities = quantities.Add(item.Quantity)
	}
	return extract.Options{
		File: request.Name, Tabulation: request.Tabulation, ListsItems: len(request.Items) > 0, Terms: request.Terms, Suppliers: request.Suppliers,
		Currencies: request.Currencies(), Mean: vocabulary.Mean, DatesBids: vocabulary.DatesBids, Quantities: quantities, StatesTaxBasis: request.TaxBasis != "",
	}
}

func apply(request protocol.Request, g grid.Grid, r *reading.Reading) (offer.File, []reading.Label, error) {
	result, err := extract.Apply(g, r, extraction(request))
	for i, t := range result.Tabulations {
		if t.Failure != "" {
			result.Tabulations[i].Failure = failure(request, errors.New(t.Failure)).Failure
		}
	}
	switch {
	case err != nil:
	case request.Tabulation && result.Tabulations == nil && len(r.Tables) > 0:
		err = fmt.Errorf("no bidder has a price; %s. %s", propose.Seen(g), nameColumns)
	case request.Tabulation && result.Tabulations == nil:
		err = fmt.Errorf("no table of bids was found; %s. %s", propose.Seen(g), nameColumns)
	case !request.Tabulation && result.Offer == nil:
		err = fmt.Errorf("it states no price that could be read; %s. Enter its terms in the case, or %s", propose.Seen(g), giveReading)
	default:
		return offer.File{Reading: r, Proof: &result.Proof, Offer: result.Offer, Tabulations: result.Tabulations}, result.Labels, nil
	}
	return offer.File{Reading: r}, result.Labels, err
}

const (
	giveReading = "say what its columns and rows are (`bidproof read FILE --save READING, then --reading READING`)"
	nameColumns = "If it is one supplier's, use it as a quotation (`suppliers`). If not, name its columns (`--column supplier=HEADER --column price=HEADER`), or " + giveReading
)
