// Package purchase is the unit of a buyer's work: a case file that forms write, the files that it names, and the batches that were made of them.
//
// document.go changes a case one value at a time. desk.go keeps purchases in a store, edit.go changes their files, and sort.go
// says what each new file is, unless waiting.go holds it back.
// form.go describes a form as data, forms.go lists them, and each form_*.go is one.
// It parses the buyer's case and no supplier's file.
package purchase

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store"
	"github.com/bidproof/bidproof/internal/tender"
)

const schema = "bidproof/purchase/1"

// A Purchase is one revision of a draft.
type Purchase struct {
	Schema   string     `json:"schema"`
	ID       run.ID     `json:"purchase_id"`
	Tenant   run.Tenant `json:"tenant"`
	Revision int        `json:"revision"`
	Changed  time.Time  `json:"changed"`
	Case     *Document  `json:"case"`
	Files    []File     `json:"files"`
	// Batches are oldest first.
	Batches []Batch `json:"batches"`
	// Columns are those that were named beside the tabulation of the run that the purchase was made from.
	Columns map[string]string `json:"columns,omitempty"`
	// Refused says why the last edit left some files out.
	Refused []string `json:"refused,omitempty"`
	// Trail names the last few edits, by which an editor knows that a later revision was built on its own.
	Trail []string `json:"trail,omitempty"`
}

// A File is one of a purchase's files, other than its case.
type File struct {
	Name   string `json:"name"`
	Size   int    `json:"size"`
	SHA256 string `json:"sha256"`
	Key    string `json:"key,omitempty"`
	// Sealed is set once it has been a price under two envelopes, and outlasts that rule.
	Sealed bool `json:"sealed,omitempty"`
	// Doubt is set on a case that is not in force, or on what may be one. It is the problem to show.
	Doubt string `json:"doubt,omitempty"`
	// Unsorted is set on a new file until a use is proposed for it.
	Unsorted bool `json:"unsorted,omitempty"`
	// Former holds, as YAML, what the case said of the file under each use that it no longer has.
	Former map[Use]string `json:"former,omitempty"`
	// Found is nil for a file that no reader was given.
	Found *Finding `json:"found,omitempty"`
}

// A Finding is what a reader made of a file on its own. It holds no price.
type Finding struct {
	Supplier string         `json:"supplier,omitempty"`
	Currency money.Currency `json:"currency,omitempty"`
	// Sign is one that several currencies share, such as $.
	Sign string `json:"currency_sign,omitempty"`
	// Contracts are set for a tabulation.
	Contracts []Contract `json:"contracts,omitempty"`
	Failure   string     `json:"failure,omitempty"`
}

// A Contract is one of a tabulation's.
type Contract struct {
	ID          string   `json:"id,omitempty"`
	Description string   `json:"description,omitempty"`
	Bidders     []string `json:"bidders,omitempty"`
}

// A Batch is one evaluation of a purchase.
type Batch struct {
	ID   run.ID    `json:"batch_id"`
	Sent time.Time `json:"sent"`
	// Fingerprint is that of the purchase as it was sent.
	Fingerprint string `json:"fingerprint"`
}

// New returns an empty purchase. Runs with one reference replace each other, so it must be no other purchase's.
func New(tenant run.Tenant, id run.ID, reference string) *Purchase {
	d, _ := NewDocument("case.yaml", []byte("schema: bidproof/case/1\n")) // it is valid
	d.Set("case_id", reference)
	return &Purchase{Schema: schema, ID: id, Tenant: tenant, Case: d, Files: []File{}, Batches: []Batch{}}
}

// Reference is the case's id.
func (p *Purchase) Reference() string { return p.Case.Get("case_id") }

// Title is what a buyer calls the purchase.
func (p *Purchase) Title() string {
	return cmp.Or(p.Case.Get("description"), p.contract().Description, p.Table(), p.Reference())
}

// File returns nil for a name that the purchase does not hold.
func (p *Purchase) File(name string) *File {
	if i := slices.IndexFunc(p.Files, func(f File) bool { return f.Name == name }); i >= 0 {
		return &p.Files[i]
	}
	return nil
}

// found is empty where no reader has spoken.
func (p *Purchase) found(name string) Finding {
	if f := p.File(name); f != nil && f.Found != nil {
		return *f.Found
	}
	return Finding{}
}

// Parsed returns the case, as far as it can be read.
func (p *Purchase) Parsed() tender.Case {
	c, _ := p.Case.review()
	return c
}

// Fingerprint changes with whatever could change a run.
func (p *Purchase) Fingerprint() string {
	text := []byte(p.Case.Text)
	for _, f := range p.Files {
		text = fmt.Appendf(text, "%q%s", f.Name, f.SHA256)
	}
	return store.Digest(text)
}

// Evaluated reports whether the last batch was made of the purchase as it stands.
func (p *Purchase) Evaluated() bool { return p.LastBatch().Fingerprint == p.Fingerprint() }

// LastBatch is empty until there is one.
func (p *Purchase) LastBatch() (last Batch) {
	if n := len(p.Batches); n > 0 {
		last = p.Batches[n-1]
	}
	return last
}

// tableAt is the path of the tabulation's name, in whichever of its two forms the case has it.
func (p *Purchase) tableAt() string {
	if len(p.Case.Keys("tabulation")) > 0 {
		return "tabulation/source"
	}
	return "tabulation"
}

// fileAt returns the name of the file that stands at a path, or "".
func (p *Purchase) fileAt(at string) string {
	if name := p.Case.Get(at); name != "" {
		return path.Clean(name)
	}
	return ""
}

// Table returns the name of the tabulation, or "".
func (p *Purchase) Table() string { return p.fileAt(p.tableAt()) }

// Contracts returns those of the tabulation that a run would be made of: all of them, unless the reference names one.
func (p *Purchase) Contracts() []Contract {
	all := p.found(p.Table()).Contracts
	if i := slices.IndexFunc(all, func(c Contract) bool { return strings.EqualFold(c.ID, p.Reference()) }); i >= 0 {
		return all[i : i+1]
	}
	return all
}

// contract is empty unless the purchase is of one.
func (p *Purchase) contract() (only Contract) {
	if all := p.Contracts(); len(all) == 1 {
		only = all[0]
	}
	return only
}

// Bare reports whether the tabulation goes without the case, so that each of its contracts gets a run.
func (p *Purchase) Bare() bool {
	return len(p.Contracts()) > 1 || p.Table() != "" && len(p.Contracts()) == 0 && !p.hasRules()
}

// hasRules reports whether the case says more than can go beside a bare tabulation.
func (p *Purchase) hasRules() bool {
	return slices.ContainsFunc(p.Case.Keys(""), func(key string) bool {
		onlyUnread := key == "method" && slices.Equal(p.Case.Keys(key), []string{"unread"})
		return !onlyUnread && !slices.Contains([]string{"$schema", "schema", "case_id", "description", "currency", "tabulation"}, key)
	})
}

// A Bidder is a supplier about whom the case can say something.
type Bidder struct {
	// At is the path of its entry, which a bidder of a tabulation gets once there is something to put in it.
	At string
	// ID is what the case calls it, and Name what a buyer does.
	ID, Name string
}

// Bidders returns the case's suppliers, and then the other bidders of its tabulation.
func (p *Purchase) Bidders() (all []Bidder) {
	listed, parsed := map[string]bool{}, p.Parsed().Suppliers
	for i := range p.Case.Len("suppliers") {
		at := Path("suppliers", i)
		id, name, file := p.Case.Get(at+"/id"), p.Case.Get(at+"/name"), p.fileAt(at+"/source")
		listed[strings.ToLower(id)], listed[strings.ToLower(name)] = true, true
		b := Bidder{at, cmp.Or(id, name), cmp.Or(name, p.found(file).Supplier, id, file)}
		if len(parsed) == p.Case.Len("suppliers") {
			b.ID = parsed[i].ID
		}
		if b.Name == file && p.TwoEnvelopes() { // no reader can propose a name
			b.Name = cmp.Or(b.ID, file)
		}
		all = append(all, b)
	}
	for _, name := range p.contract().Bidders {
		if !listed[strings.ToLower(name)] {
			all = append(all, Bidder{Path("suppliers", len(all)), name, name})
		}
	}
	return all
}
