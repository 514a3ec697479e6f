package audit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/money/figure"
	"github.com/bidproof/bidproof/internal/record/attest"
	"github.com/bidproof/bidproof/internal/record/evidence"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store"
	"github.com/bidproof/bidproof/internal/stage/gates"
)

// A Verified run is one in which Verify found nothing wrong.
type Verified struct {
	*Run
	Attested run.Attested
	KeyID    string
	// Files are those that the attestation covers.
	Files []attest.Subject
	// LeftOut names the inputs that a pack holds only the digests of.
	LeftOut []string
	// Litter names what a file manager has put into the folder. Nothing reads it.
	Litter []string
	// NotReproduced is set only by Intact, and matches ErrNotReproduced.
	NotReproduced error
	// Differences are the details in which this release departs from the one that published the run.
	// None of them changes the outcome, and whoever reports the run as verified must show them.
	Differences []string
	// Caution is a doubt about the decisions that the store cannot settle. Whoever reports the run as verified must show it.
	Caution string
	// InStore is set where the decisions were held against the store's copies.
	InStore bool
	// head is the last link of the chain, which the next decision names.
	head  attest.Subject
	links [][]byte
}

// Verify checks a run's signatures and digests against the trusted keys, and then that its comparison
// follows from its facts and passes the gates. The error names everything that differs.
// It does not show that the facts are those of the originals: see Replay.
func Verify(ctx context.Context, d Dir, trusted []attest.PublicKey) (*Verified, error) {
	v, err := Intact(ctx, d, trusted)
	if err == nil && v.NotReproduced != nil {
		return nil, v.NotReproduced
	}
	return v, err
}

// Intact is Verify, but also returns an untouched run of another release whose outcome this release does not reach.
func Intact(ctx context.Context, d Dir, trusted []attest.PublicKey) (*Verified, error) {
	envelope, err := d.attestation(ctx)
	if err != nil {
		return nil, err
	}
	statement, key, err := attest.Open[run.Attested](envelope, trusted)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", run.AttestationFile, err)
	}
	head := attest.SubjectOf(run.AttestationFile, envelope)
	v := &Verified{Attested: statement.Predicate, KeyID: key.ID(), Files: statement.Subjects, head: head}
	_, _, v.InStore = d.place()
	documents, filesErr := v.signedFiles(ctx, d)
	// The listing comes before the chain, so that a decision signed between the two is not taken for a foreign file.
	present, listErr := d.contents(ctx)
	decisions, chainErr := v.chain(ctx, d, trusted)
	if err := errors.Join(filesErr, chainErr, listErr, v.nothingElse(present, len(decisions))); err != nil {
		return nil, err
	}
	// The bytes that were hashed are the bytes that are decoded.
	if v.Run, err = load(func(name string) ([]byte, error) { return documents[name], nil }); err != nil {
		return nil, err
	}
	v.Decisions, v.Digest = decisions, head.Digest.SHA256
	if err := cmp.Or(v.consistent(statement.Subjects), v.opened(ctx, d)); err != nil {
		return nil, err
	}
	// A false explanation comes first: it must not be reported as a mere difference between releases.
	if err := cmp.Or(v.regate(), v.recompute()); errors.Is(err, ErrNotReproduced) {
		v.NotReproduced = err
	} else if err != nil {
		return nil, err
	}
	return v, nil
}

// ErrLeftOut is what a store gives for an input that a trusted key left out on purpose.
var ErrLeftOut = errors.New("was left out of the pack")

// signedFiles returns the JSON documents among the run's files.
func (v *Verified) signedFiles(ctx context.Context, d Dir) (documents map[string][]byte, problems error) {
	documents = map[string][]byte{}
	for _, s := range v.Files {
		data, err := d.Get(ctx, s.Name)
		switch {
		case errors.Is(err, ErrLeftOut) && strings.HasPrefix(s.Name, run.InputsDir+"/"):
			v.LeftOut, err = append(v.LeftOut, s.Name), nil
		case errors.Is(err, store.ErrNotFound):
			err = fmt.Errorf("%s is missing", s.Name)
		case err == nil && attest.SubjectOf(s.Name, data) != s:
			err = fmt.Errorf("%s has changed since it was signed", s.Name)
		case path.Dir(s.Name) == "." && path.Ext(s.Name) == ".json":
			documents[s.Name] = data
		}
		problems = errors.Join(problems, err)
	}
	return documents, problems
}

// hasFolders is a store in which a folder can exist with no key in it.
type hasFolders interface {
	EmptyFolders(dir string) ([]string, error)
	Folders(ctx context.Context, dir string) (map[string]time.Time, error)
}

// contents names the run's files and its empty folders.
func (d Dir) contents(ctx context.Context) ([]string, error) {
	names, err := d.Store.List(ctx, d.Key)
	if s, ok := d.Store.(hasFolders); ok {
		empty, emptyErr := s.EmptyFolders(d.Key)
		names, err = append(names, empty...), errors.Join(err, emptyErr)
	}
	for i, key := range names {
		names[i] = strings.TrimPrefix(key, d.Key+"/")
	}
	return names, err
}

// litter is what Windows and macOS write into a folder that someone looks at.
var litter = []string{"thumbs.db", "desktop.ini", ".ds_store"}

func (v *Verified) nothingElse(present []string, decisions int) (problems error) {
	// A decision that was interrupted may leave its folder.
	known := map[string]bool{run.AttestationFile: true, run.DecisionsDir + "/": true}
	for _, s := range v.Files {
		known[s.Name] = true
	}
	for n := range decisions {
		known[decisionFile(n+1)] = true
	}
	for _, name := range present {
		switch _, file := path.Split(name); {
		case known[name]:
		case slices.Contains(litter, strings.ToLower(file)):
			v.Litter = append(v.Litter, name)
		default:
			problems = errors.Join(problems, fmt.Errorf("%s is not part of the signed run or its chain of decisions", name))
		}
	}
	return problems
}

// consistent fails unless the signed documents tell one story. No release's rules have a part in that.
func (v *Verified) consistent(subjects []attest.Subject) (problems error) {
	for _, in := range v.Admission.Inputs {
		pinned := attest.Subject{Name: path.Join(run.InputsDir, in.Name), Digest: attest.Digest{SHA256: in.SHA256}}
		if in.Refused == "" && !slices.Contains(subjects, pinned) {
			problems = errors.Join(problems, fmt.Errorf("%s is not the file that was admitted", pinned.Name))
		}
	}
	if a := v.Attested; a.RunID != v.Evidence.RunID || a.CaseID != v.Comparison.CaseID || a.Status != v.Comparison.Status {
		problems = errors.Join(problems, fmt.Errorf("%s names another run, case or status than its documents do", run.AttestationFile))
	}
	for i, d := range v.Decisions {
		if d.Number != i+1 || d.RunID != v.Attested.RunID || (d.Kind == run.Accepts) != accepts(&v.Comparison, d.Awards) {
			problems = errors.Join(problems, fmt.Errorf("%s misstates its number, its run, or whether it accepts the recommendation", decisionFile(i+1)))
		}
	}
	problems = errors.Join(problems, v.summarized())
	required := append([]evidence.ID{evidence.GateChecks}, v.Attested.Checks...)
	return errors.Join(problems, gates.Passed(required, v.Evidence.Checks), gates.Sources(&v.Admission, v.claim()))
}

// summarized holds the summary, which is all that dashboards read, against the comparison.
func (r *Run) summarized() error {
	s, c := &r.Summary, &r.Comparison
	same := func(l run.LotResult, lot award.Lot) bool {
		return l.ID == lot.ID && l.Status == lot.Status && deref(l.Winner) == deref(lot.Winner) && deref(l.Leader) == deref(lot.Leader) &&
			slices.EqualFunc(l.Suppliers, lot.Suppliers, func(s award.Standing, b award.Bid) bool { return reflect.DeepEqual(s, b.Standing) })
	}
	whole := run.LotResult{Status: s.Status, Winner: s.Winner, Leader: s.Leader, Suppliers: s.Suppliers}
	if !same(whole, award.Lot{Outcome: c.Outcome}) || !slices.EqualFunc(s.Lots, c.Lots, same) ||
		!reflect.DeepEqual(s.Allocation, c.Allocation) || !reflect.DeepEqual(s.Scenarios, c.Scenarios) ||
		figure.Amount(deref(s.Currency), s.Total) != figure.Amount(c.Currency, c.Total) {
		return fmt.Errorf("%s and %s disagree", run.SummaryFile, run.ComparisonFile)
	}
	return nil
}

func (r *Run) claim() *run.Claim {
	return &run.Claim{Evidence: r.Evidence, Facts: &r.Facts.Facts, Comparison: &r.Comparison}
}
