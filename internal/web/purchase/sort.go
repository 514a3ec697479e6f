package purchase

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store"
	"github.com/bidproof/bidproof/internal/stage/admit"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

const parallelReaders = 4

// Add takes a pile of files, which are sorted when the edit ends. One that is refused is named in Refused, and the others are kept.
func (e *Edit) Add(files []Incoming) error {
	isCase := func(f Incoming) bool { return admit.IsCaseName(f.Name) }
	used, err := e.takeCases(slices.DeleteFunc(slices.Clone(files), func(f Incoming) bool { return !isCase(f) }))
	if err != nil {
		return err
	}
	listed := used && (e.Table() != "" || e.Case.Len("suppliers") > 0) // a case came with the files, and says which are bids
	for _, f := range slices.DeleteFunc(slices.Clone(files), isCase) {
		data, err := f.content()
		if before := len(e.Files); err == nil && !e.holds(f.Name, data) {
			if _, err = e.Attach(f.Name, data); len(e.Files) > before {
				e.Files[before].Unsorted = !listed
				e.Files[before].doubt(data)
			}
		}
		if isRefusal(err) {
			e.Refused = append(e.Refused, err.Error())
		} else if err != nil {
			return err
		}
	}
	return nil
}

// holds reports whether a file was sent before, and was given the name that the case has for it.
func (e *Edit) holds(name string, data []byte) bool {
	digest := store.Digest(data)
	return slices.ContainsFunc(e.Files, func(f File) bool { return f.SHA256 == digest && !f.Withheld() && path.Base(f.Name) == name })
}

// adopt gives each missing file an unused one: that with its pinned digest, or else the only one of its name.
// A browser sends no folders, so bids/a.json arrives as a.json.
func (e *Edit) adopt() {
	entries := e.Entries()
	for _, missing := range entries {
		if missing.File != nil {
			continue
		}
		base, pin := path.Base(missing.Name), e.Case.Get(path.Dir(missing.At)+"/sha256")
		rivals := slices.ContainsFunc(entries, func(other Entry) bool {
			return other.File == nil && other.Name != missing.Name && path.Base(other.Name) == base
		})
		for _, spare := range entries {
			if spare.Use == Unused && spare.File.Name == spare.Name && (strings.EqualFold(pin, spare.File.SHA256) || !rivals && path.Base(spare.Name) == base) {
				spare.File.Name = missing.Name
				break
			}
		}
	}
}

// sort makes quotations of new files, or the tabulation of one. A purchase cannot have both, so the rest stay unused.
func (e *Edit) sort(names []string) {
	var files []*File
	for _, name := range names {
		files = append(files, e.File(name))
	}
	if !e.TwoEnvelopes() {
		e.survey(files)
	}
	isTable := func(name string) bool { return len(e.found(name).Contracts) > 0 }
	isOffer := func(name string) bool { return !isTable(name) && e.found(name).Failure == "" }
	if i := slices.IndexFunc(names, isTable); i >= 0 && e.Table() == "" && e.Case.Len("suppliers") == 0 && !slices.ContainsFunc(names, isOffer) {
		e.Case.Set("tabulation", names[i])
		if id := e.contract().ID; run.Distinctive(id) && e.Reference() == ReferenceOf(e.ID) {
			e.Case.Set("case_id", id)
		}
	}
	for _, name := range names {
		if e.Table() == "" && !isTable(name) {
			e.Case.Set(Path("suppliers", e.Case.Len("suppliers"), "source"), name)
		}
	}
}

// survey passes over a sandbox that does not work, so that the files are still kept. The next edit tries again.
func (e *Edit) survey(files []*File) {
	if e.desk.Reader == nil {
		return
	}
	var readers errgroup.Group
	readers.SetLimit(parallelReaders)
	found := make([]*Finding, len(files))
	for i, f := range files {
		readers.Go(func() error {
			if read, err := e.inspect(f.Name); err == nil {
				found[i] = findingOf(read)
			} else if isRefusal(err) {
				found[i] = &Finding{Failure: err.Error()}
			}
			return nil
		})
	}
	_ = readers.Wait() // none fails
	for i, f := range files {
		f.Found = found[i]
	}
}

func (e *Edit) inspect(name string) (*offer.File, error) {
	data, err := e.Read(name)
	if err != nil {
		return nil, err
	}
	return e.desk.Reader(e.ctx, e.Tenant, name, data, e.entry(name).Use == Quotation)
}

func findingOf(read *offer.File) *Finding {
	f := &Finding{Failure: read.Failure}
	see := func(o offer.Offer) {
		f.Currency, f.Sign = cmp.Or(f.Currency, o.Currency, o.Terms[offer.Price].Currency), cmp.Or(f.Sign, o.CurrencySign)
	}
	if o := read.Offer; o != nil {
		f.Supplier = cmp.Or(o.Name, o.ID)
		see(*o)
	}
	for _, t := range read.Tabulations {
		c := Contract{ID: t.CaseID, Description: t.Description}
		f.Currency = cmp.Or(f.Currency, t.Currency)
		for _, o := range t.Offers {
			c.Bidders = append(c.Bidders, cmp.Or(o.Name, o.ID))
			see(o)
		}
		f.Contracts = append(f.Contracts, c)
	}
	if read.Failure != "" && read.IsTable() {
		f.Contracts = []Contract{{}}
	}
	return f
}
