// Package pack puts an award's whole record into one zip file under a signed list, and verifies such a file where it lies.
//
// pack.go writes one, and open.go reads one as a store, so that package audit checks its runs as it would their folders.
package pack

import (
	"archive/zip"
	"bytes"
	"context"
	_ "embed"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"text/template"
	"time"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/record/attest"
	"github.com/bidproof/bidproof/internal/record/history"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/version"
	"github.com/bidproof/bidproof/internal/report/prose"
	"github.com/bidproof/bidproof/internal/stage/audit"
)

const (
	listFile  = "pack.json"
	guideFile = "README.txt"
	// maxMember and maxList bound what is unpacked into memory. The list is read before its signature can be checked.
	maxMember = 1 << 30
	maxList   = 8 << 20
)

// A List is the predicate of pack.json, whose subjects are the pack's other files.
type List struct {
	RunID run.ID `json:"run_id"`
	// Replaced are the runs that it replaced, the latest first.
	Replaced []run.ID `json:"replaced"`
	// FromStore is false where a copy of the run was packed, of which nobody can tell what came before or after.
	FromStore bool `json:"from_store"`
	// Sizes has each subject's length, so that no more than was signed is ever unpacked.
	Sizes map[string]uint64 `json:"sizes"`
	// LeftOut are the inputs of which the pack holds only the digest.
	LeftOut []attest.Subject `json:"left_out"`
	Made    time.Time        `json:"made"`
	Program string           `json:"program"`
}

// PredicateType implements attest.Predicate.
func (List) PredicateType() string { return "https://github.com/bidproof/bidproof/pack/v1" }

func runDir(id run.ID) string { return path.Join("runs", string(id)) }

// member returns the name under which a file is packed. Windows would take a backslash for the end of a folder's name.
func member(name string) string { return strings.ReplaceAll(name, `\`, "%5C") }

// A Record is a verified run whose award stands, with the runs that it replaced.
type Record struct {
	// Runs starts with the one that stands.
	Runs []*audit.Verified

	dirs []audit.Dir
}

// File returns the name to save its pack under.
func (r *Record) File() string { return "award-" + string(r.Runs[0].Summary.RunID) + ".zip" }

// FromStore is false for a copy of a run.
func (r *Record) FromStore() bool { return r.dirs[0].InStore(&r.Runs[0].Summary) }

// Gather verifies the runs that v replaced. It refuses a run that is itself replaced, or has no award yet.
func Gather(ctx context.Context, dir audit.Dir, v *audit.Verified, trusted []attest.PublicKey) (*Record, error) {
	if _, err := dir.Settle(ctx, v.Run); err != nil {
		return nil, err
	}
	r := &Record{[]*audit.Verified{v}, []audit.Dir{dir}}
	if !r.FromStore() {
		return r, nil
	}
	ids, err := history.Replaced(ctx, dir.Store, &v.Summary)
	if err != nil {
		return nil, err
	}
	for _, id := range ids {
		earlier := audit.Dir{Store: dir.Store, Key: v.Summary.Tenant.RunDir(id)}
		replaced, err := audit.Intact(ctx, earlier, trusted)
		if err != nil {
			return nil, fmt.Errorf("nothing was packed, because this run replaced run %s, and there %w:\n%w", id, audit.ErrUnverified, err)
		}
		r.Runs, r.dirs = append(r.Runs, replaced), append(r.dirs, earlier)
	}
	return r, nil
}

// A Shared input is a tabulation that holds the bids of other contracts too.
type Shared struct {
	Name string `json:"name"`
	// Others is the number of those contracts. It is 0 where the run did not count them, and there may be none.
	Others int `json:"other_contracts"`
}

// Omit is how the API is asked to leave shared inputs out.
const Omit = "omit"

// LeavesOut reads that request.
func LeavesOut(shared string) (bool, error) {
	if shared != "" && shared != "keep" && shared != Omit {
		return false, run.Errorf(run.InvalidInput, "give shared as keep or %s", Omit)
	}
	return shared == Omit, nil
}

// SharedIn returns the shared inputs of a run.
func SharedIn(facts *award.Facts) (all []Shared) {
	for _, file := range facts.Readings {
		if file.Contracts > 1 || file.Contracts == 0 && len(file.Tabulations) > 0 && file.Tabulations[0].CaseID != "" {
			all = append(all, Shared{file.Source, max(file.Contracts-1, 0)})
		}
	}
	return all
}

func (s Shared) String() string {
	if s.Others == 0 {
		return s.Name + " may hold the bids of other contracts"
	}
	return fmt.Sprintf("%s holds the bids of %d contracts, of which this is one", s.Name, s.Others+1)
}

// Shared returns the shared inputs of all its runs.
func (r *Record) Shared() (all []Shared) {
	for _, v := range r.Runs {
		for _, s := range SharedIn(&v.Facts.Facts) {
			if !slices.Contains(all, s) {
				all = append(all, s)
			}
		}
	}
	return all
}

// Write writes the pack. It fails if a file is no longer the one that was verified.
func (r *Record) Write(ctx context.Context, w io.Writer, signer attest.Signer, leaveOutShared bool) error {
	first := r.Runs[0]
	p := &writer{archive: zip.NewWriter(w), List: List{
		RunID: first.Summary.RunID, Replaced: []run.ID{}, FromStore: r.FromStore(), Sizes: map[string]uint64{},
		LeftOut: []attest.Subject{}, Made: time.Now().UTC().Truncate(time.Second), Program: version.String(),
	}}
	for i, v := range r.Runs {
		if i > 0 {
			p.Replaced = append(p.Replaced, v.Summary.RunID)
		}
		if err := p.addRun(ctx, r.dirs[i], v, leaveOutShared); err != nil {
			return err
		}
	}
	page, err := r.guide(p.List, signer)
	if err != nil {
		return err
	}
	if err := p.add(guideFile, page); err != nil {
		return err
	}
	envelope, err := attest.Sign(signer, p.subjects, p.List)
	if err != nil {
		return err
	}
	if len(envelope) > maxList {
		return fmt.Errorf("the record has %d files, which is more than a pack can list; hand over the runs' folders", len(p.subjects))
	}
	if err := p.add(listFile, envelope); err != nil {
		return err
	}
	return p.archive.Close()
}

type writer struct {
	List
	archive  *zip.Writer
	subjects []attest.Subject
}

func (p *writer) addRun(ctx context.Context, dir audit.Dir, v *audit.Verified, leaveOutShared bool) error {
	shared := SharedIn(&v.Facts.Facts)
	for _, file := range slices.Concat(v.Files, v.Chain()) {
		name := path.Join(runDir(v.Summary.RunID), file.Name)
		if leaveOutShared && slices.ContainsFunc(shared, func(s Shared) bool { return path.Join(run.InputsDir, s.Name) == file.Name }) {
			p.LeftOut = append(p.LeftOut, attest.Subject{Name: name, Digest: file.Digest})
			continue
		}
		data, err := dir.Get(ctx, file.Name)
		if err != nil {
			return err
		}
		if attest.SubjectOf(file.Name, data) != file {
			return fmt.Errorf("%s changed while it was being packed; verify the run", name)
		}
		if err := p.add(name, data); err != nil {
			return err
		}
	}
	return nil
}

func (p *writer) add(name string, data []byte) error {
	if len(data) > maxMember {
		return fmt.Errorf("%s is over the 1 GiB that a pack takes of one file; hand over the run's folder", name)
	}
	w, err := p.archive.CreateHeader(&zip.FileHeader{Name: member(name), Method: zip.Deflate, Modified: p.Made})
	if err == nil {
		_, err = w.Write(data)
	}
	p.subjects, p.Sizes[name] = append(p.subjects, attest.SubjectOf(name, data)), uint64(len(data))
	return err
}

//go:embed guide.txt
var guideText string

// guide is the page that tells an auditor how to verify the pack. Notepad can show it.
func (r *Record) guide(list List, signer attest.Signer) ([]byte, error) {
	own, err := attest.PublicKeyOf(signer.Public())
	if err != nil {
		return nil, err
	}
	keys := []string{own.ID()}
	for _, v := range r.Runs {
		keys = append(keys, v.KeyID)
		for _, d := range v.Decisions {
			keys = append(keys, d.KeyID)
		}
	}
	var page bytes.Buffer
	err = template.Must(template.New("").Funcs(template.FuncMap{"clean": prose.Clean}).Parse(guideText)).Execute(&page, struct {
		List
		Run  *audit.Verified
		Keys []string
	}{list, r.Runs[0], slices.Compact(slices.Sorted(slices.Values(keys)))})
	return bytes.ReplaceAll(page.Bytes(), []byte("\n"), []byte("\r\n")), err
}
