package api

import (
	"context"
	"net/http"

	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/web/index"
)

// Declare records a declaration. It changes what is reported of awards, so it takes the right to decide.
func (s *Service) Declare(ctx context.Context, tenant string, d run.Declaration) (*run.Declaration, error) {
	book, err := s.book(ctx, tenant)
	caller, terms := CallerOf(ctx), s.Terms(ctx)
	switch {
	case err != nil:
		return nil, err
	case terms.NoDecision != nil:
		return nil, terms.NoDecision
	case caller.Name != "" && d.By != "":
		return nil, Refuse(http.StatusBadRequest, "a declaration carries the name that you signed in with; leave by out")
	case caller.Name != "":
		d.By = caller.Name
	}
	if err := book.Refresh(ctx); err != nil {
		return nil, err
	}
	if err := concerns(book, d); err != nil {
		return nil, err
	}
	kept, err := s.Backend.Declare(ctx, book.Tenant, d)
	if err != nil {
		return nil, err
	}
	if err := book.Refresh(ctx); err != nil {
		s.Log.WarnContext(ctx, "a declaration is recorded, but not indexed yet", "error", err)
	}
	return kept, nil
}

// concerns refuses a declaration that would change nothing, since that is a slip.
func concerns(book *index.Book, d run.Declaration) error {
	for _, name := range []string{d.Supplier, d.SameAs} {
		if d.SameAs != "" && name != "" && (index.Shelf{book}).Supplier(name, index.PerRun) == nil {
			return Refuse(http.StatusBadRequest, "no supplier has bid as %.80q; give the whole name, as it is in the list of suppliers", name)
		}
	}
	for _, id := range d.Runs {
		switch r := book.Listed(id); {
		case r == nil:
			return errNoRun
		case r.Currency != "" && r.CurrencyBy == "":
			return Refuse(http.StatusConflict, "the files of %s give its currency, %s; to change that, correct them and run it again", r.CaseID, r.Currency)
		}
	}
	return nil
}

func (s *Service) postDeclaration(w http.ResponseWriter, r *http.Request) error {
	var d run.Declaration
	if err := decode(w, r, &d); err != nil {
		return err
	}
	kept, err := s.Declare(r.Context(), r.PathValue("tenant"), d)
	if err != nil {
		return err
	}
	return answer(w, http.StatusCreated, kept)
}

type declarationList struct {
	Declarations []*run.Declaration `json:"declarations"`
}

func listDeclarations(shelf index.Shelf, _ Query) declarationList {
	return declarationList{shelf.Declarations()}
}
