package dashboard

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/web/api"
	"github.com/bidproof/bidproof/internal/web/index"
)

type suppliersPage struct {
	Suppliers []*index.Supplier
	Next      string
}

func (s *server) suppliers(w http.ResponseWriter, r *http.Request) error {
	return s.list(w, r, list{name: "suppliers", title: "Suppliers", parameters: api.SupplierParameters, body: func(shelf index.Shelf, q api.Query) any {
		page, more := shelf.Suppliers(q.Text, cmp.Or(q.Per, pageUnit), q.Offset, q.Limit)
		if more {
			return suppliersPage{page, strconv.Itoa(q.Offset + q.Limit)}
		}
		return suppliersPage{Suppliers: page}
	}})
}

// firmURL keeps the tenant and the unit of the page that links to a firm.
func firmURL(name string, from url.Values) string {
	query := only(from, "tenant", "per")
	query.Set("name", name)
	return address("/suppliers/firm", query)
}

type firmPage struct {
	// Firm is nil if nobody has bid under the name.
	Firm *index.Supplier
	runList
	declarationForm
	// Tenants are those that know the firm. Spellings are joined in one at a time.
	Tenants []run.Tenant
	Joins   []*run.Declaration
	// Similar are other suppliers, whose names hold the start of the firm's.
	Similar []*index.Supplier
}

func (s *server) firm(w http.ResponseWriter, r *http.Request) error {
	name := r.URL.Query().Get("name")
	return s.list(w, r, list{
		name: "firm", title: cmp.Or(name, "Supplier"), parameters: "per after",
		translate: func(values url.Values) { values.Del("name") },
		body: func(shelf index.Shelf, q api.Query) any {
			p := firmPage{declarationForm: declarationForm{s.Service.Terms(r.Context()), r.PostForm}}
			if shelf = knowing(shelf, name); len(shelf) == 0 {
				return p
			}
			q.Firm, q.Per = name, cmp.Or(q.Per, pageUnit)
			p.Firm = cmp.Or(shelf.Supplier(name, q.Per), &index.Supplier{Name: name})
			p.runList, p.Similar = listRuns(shelf, q.Query), similar(shelf, p.Firm.Name)
			for _, book := range shelf {
				p.Tenants, p.Joins = append(p.Tenants, book.Tenant), append(p.Joins, book.Joins(name)...)
			}
			return p
		},
		post: func(shelf index.Shelf) error { return s.join(r, knowing(shelf, name), name) },
	})
}

func knowing(shelf index.Shelf, name string) index.Shelf {
	return slices.DeleteFunc(slices.Clone(shelf), func(b *index.Book) bool { return index.Shelf{b}.Supplier(name, index.PerRun) == nil })
}

// similar looks for the first letters of a name, since spellings of one firm mostly differ in their ends.
func similar(shelf index.Shelf, name string) []*index.Supplier {
	const letters, most = 5, 8
	start := []rune(notation.FoldName(name))
	others, _ := shelf.Suppliers(string(start[:min(len(start), letters)]), index.PerRun, 0, most)
	return slices.DeleteFunc(others, func(other *index.Supplier) bool { return notation.FoldName(other.Name) == string(start) })
}

func (s *server) join(r *http.Request, shelf index.Shelf, name string) error {
	if len(shelf) != 1 {
		return api.Refuse(http.StatusBadRequest, "open this supplier under one tenant, and join its names there")
	}
	d := run.Declaration{Supplier: r.PostForm.Get("separate"), By: r.PostForm.Get("by")}
	if d.Supplier == "" {
		d.Supplier, d.SameAs = strings.TrimSpace(r.PostForm.Get("spelling")), shelf.Supplier(name, index.PerRun).Name
	}
	if d.Supplier == "" {
		return api.Refuse(http.StatusBadRequest, "give the other name under which this firm has bid")
	}
	_, err := s.Service.Declare(r.Context(), string(shelf[0].Tenant), d)
	return err
}
