package audit

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/bidproof/bidproof/internal/record/attest"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store"
)

// A decision is three writes in a store: its mark, the decision, and its copy. So a mark without its decision may be
// a crash, and a copy without its decision never is.

// copiedMark is what a mark holds if a copy is to follow. An empty one promises none.
const copiedMark = "copied\n"

func decisionFile(n int) string { return path.Join(run.DecisionsDir, fmt.Sprintf("%d.json", n)) }

// place returns whose run d holds, going by its key. It returns false for a run that is kept outside a store.
func (d Dir) place() (run.Tenant, run.ID, bool) {
	tenant, id := run.Tenant(path.Base(path.Dir(d.Key))), run.ID(path.Base(d.Key))
	return tenant, id, d.Key == tenant.RunDir(id)
}

// record adds a decision to the chain, whose earlier files it is given. It then copies all that have no copy yet.
// Where only that fails, the decision stands, and uncopied says why.
func (d Dir) record(ctx context.Context, decision run.Decision, envelope []byte, earlier [][]byte) (uncopied, err error) {
	tenant, id, inStore := d.place()
	if inStore {
		if err := d.Store.Create(ctx, tenant.DecidedKey(decision.RunID, decision.Number, decision.At), []byte(copiedMark)); err != nil && !errors.Is(err, store.ErrExists) {
			return nil, err
		}
	}
	if err := d.Store.Create(ctx, path.Join(d.Key, decisionFile(decision.Number)), envelope); errors.Is(err, store.ErrExists) {
		return nil, ErrOvertaken
	} else if err != nil || !inStore {
		return nil, err
	}
	for i, data := range append(earlier, envelope) {
		if err := d.Store.Create(context.WithoutCancel(ctx), copyKey(tenant, id, i+1), data); err != nil {
			return err, nil
		}
	}
	return nil, nil
}

func copyKey(t run.Tenant, id run.ID, n int) string {
	return path.Join(t.DecisionCopies(id), path.Base(decisionFile(n)))
}

// links returns the files of the run's decisions in order, with the store's copy in place of one that is gone.
// An error that matches ErrDamaged comes with all that could be read.
func (d Dir) links(ctx context.Context) (files [][]byte, problems error) {
	tenant, id, inStore := d.place()
	var copies []string
	if inStore { // before the decisions are read, since each is written before its copy
		if copies, problems = d.Store.List(ctx, tenant.DecisionCopies(id)); problems != nil {
			return nil, problems
		}
	}
	for n := 1; ; n++ {
		name, key := decisionFile(n), copyKey(tenant, id, n)
		data, err := d.Get(ctx, name)
		if err != nil && !gone(err) {
			return nil, err
		}
		if !slices.Contains(copies, key) {
			if err == nil {
				files = append(files, data)
				continue
			}
			if slices.Contains(copies, copyKey(tenant, id, n+1)) {
				problems = errors.Join(problems, damage("%s was removed, and so was the store's copy of it", name))
			}
			return files, problems
		}
		copied, copyErr := d.Store.Get(ctx, key)
		switch {
		case copyErr != nil && !gone(copyErr):
			return nil, copyErr
		case err != nil:
			problems = errors.Join(problems, damage("%s was removed; restore it from the store's copy, %s", name, key))
		case !bytes.Equal(data, copied):
			problems = errors.Join(problems, damage("%s differs from the store's copy of it, %s", name, key))
		}
		files = append(files, copied)
		if err == nil && !readable(copied) {
			files[n-1] = data
		}
	}
}

func readable(envelope []byte) bool {
	_, err := attest.Peek[run.Decision](envelope)
	return err == nil
}

// Decisions returns a run's decisions in order, without checking their signatures.
// An error that matches ErrDamaged comes with those that could be read.
func Decisions(ctx context.Context, d Dir) (all []Decision, problems error) {
	files, problems := d.links(ctx)
	for i, data := range files {
		s, err := attest.Peek[run.Decision](data)
		if err != nil {
			return all, errors.Join(problems, damage("%s: %v", decisionFile(i+1), err))
		}
		all = append(all, Decision{Decision: s.Predicate, Digest: store.Digest(data)})
	}
	return all, problems
}

// chain checks each decision's signature, and that it follows the one before.
func (v *Verified) chain(ctx context.Context, d Dir, trusted []attest.PublicKey) (all []Decision, problems error) {
	v.links, problems = d.links(ctx)
	for i, data := range v.links {
		name, decision := decisionFile(i+1), Decision{Digest: store.Digest(data)}
		switch s, key, err := attest.Open[run.Decision](data, trusted); {
		case err != nil:
			problems = errors.Join(problems, fmt.Errorf("%s: %w", name, err))
		case !slices.Equal(s.Subjects, []attest.Subject{v.head}):
			problems = errors.Join(problems, fmt.Errorf("%s does not follow from %s", name, v.head.Name))
		default:
			decision.Decision, decision.KeyID = s.Predicate, key.ID()
		}
		all, v.head = append(all, decision), attest.SubjectOf(name, data)
	}
	return all, errors.Join(problems, v.marks(ctx, d))
}

// marks holds the chain against the marks in a folder, which are all that vouches for a decision with no copy.
// In a bucket that would take a request for each day, and no role there may delete.
func (v *Verified) marks(ctx context.Context, d Dir) error {
	tenant, id, inStore := d.place()
	folders, isFolder := d.Store.(hasFolders)
	if !inStore || !isFolder {
		return nil
	}
	days, err := folders.Folders(ctx, tenant.DecidedDir())
	next := len(v.links) + 1
	for name := range days {
		day, notADay := time.Parse("date="+time.DateOnly, name)
		if notADay != nil {
			continue
		}
		if _, err := d.Store.Get(ctx, tenant.DecidedKey(id, next+1, day)); err == nil {
			if _, err := d.Get(ctx, decisionFile(next)); gone(err) { // unless two were made a moment ago
				return damage("%s was removed: the store shows that another was begun after it", decisionFile(next))
			}
		}
		if mark, err := d.Store.Get(ctx, tenant.DecidedKey(id, next, day)); err == nil && len(mark) == 0 {
			v.Caution = fmt.Sprintf("An earlier release began decision %d on %s, and the run does not hold it. Either that command was stopped "+
				"or the decision was removed: the last digest that you kept tells which.", next, day.Format(time.DateOnly))
		}
	}
	return err
}

// EndsOn fails unless digest is that of the last decision, or of the attestation where there is none.
func (r *Run) EndsOn(digest string) error {
	digests := []string{r.Digest}
	for _, d := range r.Decisions {
		digests = append(digests, d.Digest)
	}
	switch i := slices.Index(digests, strings.ToLower(digest)); {
	case i < 0:
		return fmt.Errorf("the run ends on %s, and holds nothing with the digest given: a decision was removed, or this is another run", digests[len(digests)-1])
	case i < len(r.Decisions):
		return fmt.Errorf("the run goes on past the digest given, with %s; its last decision has the digest %s", decisionFile(i+1), digests[len(digests)-1])
	}
	return nil
}

// Chain returns the attestation and each decision, as files of the run.
func (r *Run) Chain() []attest.Subject {
	chain := []attest.Subject{{Name: run.AttestationFile, Digest: attest.Digest{SHA256: r.Digest}}}
	for i, d := range r.Decisions {
		chain = append(chain, attest.Subject{Name: decisionFile(i + 1), Digest: attest.Digest{SHA256: d.Digest}})
	}
	return chain
}
