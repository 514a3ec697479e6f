package pack

import (
	"archive/zip"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/record/attest"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store"
	"github.com/bidproof/bidproof/internal/stage/audit"
)

// A Verified pack is one in which Verify found nothing wrong.
type Verified struct {
	List
	KeyID string
	// Runs starts with the one that stands. Of the others, some may have NotReproduced set.
	Runs []*audit.Verified
	// Dir is the folder of the run that stands, for as long as the file is open.
	Dir audit.Dir
}

// Verify checks that a pack holds just what a trusted key listed, and then verifies each run in it. It writes nothing.
func Verify(ctx context.Context, file io.ReaderAt, size int64, trusted []attest.PublicKey) (*Verified, error) {
	archive, err := zip.NewReader(file, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // index says which path
		return nil, fmt.Errorf("this is not a pack, or it is damaged or cut short (%w); give the zip file as it was made, or a run's folder", err)
	}
	c, err := index(archive)
	if err != nil {
		return nil, err
	}
	key, err := c.readList(trusted)
	if err != nil {
		return nil, err
	}
	if err := c.holdAgainstList(ctx, archive); err != nil {
		return nil, err
	}
	if err := oneReading(file, size, archive); err != nil {
		return nil, err
	}
	p := &Verified{List: c.Predicate, KeyID: key.ID(), Dir: audit.Dir{Store: c, Key: runDir(c.Predicate.RunID)}}
	for i, id := range append([]run.ID{p.RunID}, p.Replaced...) {
		check := audit.Intact
		if i == 0 {
			check = audit.Verify
		}
		v, err := check(ctx, audit.Dir{Store: c, Key: runDir(id)}, trusted)
		if err == nil && v.Summary.RunID != id {
			err = errors.New("the folder holds another run")
		}
		if err != nil {
			return nil, fmt.Errorf("%s:\n%w", runDir(id), err)
		}
		p.Runs = append(p.Runs, v)
	}
	if err := p.openings(); err != nil {
		return nil, err
	}
	return p, nil
}

// openings holds each run that opened sealed prices against the run that signed the marks first.
func (p *Verified) openings() error {
	for _, v := range p.Runs {
		opening := v.Admission.Opening
		if opening == nil {
			continue
		}
		i := slices.IndexFunc(p.Runs, func(first *audit.Verified) bool { return first.Summary.RunID == opening.Run })
		if i < 0 {
			v.Caution = fmt.Sprintf("Run %s, which signed the marks before the prices were opened, is not in the pack, so this run was not held against it.", opening.Run)
		} else if p.Runs[i].Digest != opening.Attestation {
			return fmt.Errorf("run %s is not the one whose prices run %s opened", opening.Run, v.Summary.RunID)
		} else if err := v.Admission.Follows(&p.Runs[i].Admission); err != nil {
			return fmt.Errorf("%s: %w", runDir(v.Summary.RunID), err)
		}
	}
	return nil
}

// contents is a pack as a store that can only be read. It has the files that the list names, and no other.
type contents struct {
	attest.Statement[List]
	members map[string]*zip.File
}

func index(archive *zip.Reader) (*contents, error) {
	c := &contents{members: map[string]*zip.File{}}
	for _, f := range archive.File {
		name, folder := strings.CutSuffix(f.Name, "/")
		first, _, _ := strings.Cut(name, "/")
		switch {
		case !fs.ValidPath(name) || strings.Contains(name, `\`) || strings.Contains(first, ":"):
			return nil, fmt.Errorf("%.200q names a path outside the pack; do not unpack it", f.Name)
		case c.members[f.Name] != nil:
			return nil, fmt.Errorf("%.200q is in the pack twice", f.Name)
		case !folder && !f.Mode().IsRegular(), folder && f.UncompressedSize64 > 0:
			return nil, fmt.Errorf("%.200q is a link, or something else than a plain file; do not unpack the pack", f.Name)
		}
		c.members[f.Name] = f
	}
	return c, nil
}

func (c *contents) readList(trusted []attest.PublicKey) (key attest.PublicKey, _ error) {
	if c.members[listFile] == nil {
		return key, fmt.Errorf("%s is missing, so nothing vouches for the other files; ask for the pack as `bidproof pack` made it", listFile)
	}
	envelope, err := unpack(c.members[listFile], maxList)
	if err != nil {
		return key, err
	}
	statement, key, err := attest.Open[List](envelope, trusted)
	if err != nil {
		return key, fmt.Errorf("%s: %w", listFile, err)
	}
	c.Statement = *statement
	return key, nil
}

// unpack reads no more than the size that the file declares: package zip fails one that goes on.
func unpack(f *zip.File, limit uint64) ([]byte, error) {
	if f.UncompressedSize64 > limit {
		return nil, fmt.Errorf("%s unpacks to %d bytes, and the limit is %d; do not unpack the pack", f.Name, f.UncompressedSize64, limit)
	}
	content, err := f.Open()
	if err != nil {
		return nil, fmt.Errorf("%s is damaged: %w", f.Name, err)
	}
	defer content.Close()
	data, err := io.ReadAll(content)
	if err != nil {
		return nil, fmt.Errorf("%s is damaged: %w", f.Name, err)
	}
	return data, nil
}

// maxProblems keeps the error short for a pack that is padded with files.
const maxProblems = 50

func (c *contents) holdAgainstList(ctx context.Context, archive *zip.Reader) error {
	var problems []error
	known := map[string]bool{listFile: true}
	for _, s := range c.Subjects {
		// A program that packs the files again may add an entry for each of their folders.
		for name := member(s.Name); path.Dir(name) != name; name = path.Dir(name) {
			known[path.Dir(name)+"/"] = true
		}
		known[member(s.Name)] = true
		data, err := c.Get(ctx, s.Name)
		if errors.Is(err, store.ErrNotFound) {
			err = fmt.Errorf("%s is missing", s.Name)
		} else if err == nil && attest.SubjectOf(s.Name, data) != s {
			err = changed(s.Name)
		}
		if err != nil {
			problems = append(problems, err)
		}
	}
	for _, f := range archive.File {
		if !known[f.Name] {
			problems = append(problems, fmt.Errorf("%.200q is not in the signed list", f.Name))
		}
	}
	if more := len(problems) - maxProblems; more > 0 {
		problems = append(problems[:maxProblems], fmt.Errorf("and %d more", more))
	}
	return cmp.Or(ctx.Err(), errors.Join(problems...))
}

func changed(name string) error { return fmt.Errorf("%s has changed since it was packed", name) }

// Get implements store.Store.
func (c *contents) Get(ctx context.Context, key string) ([]byte, error) {
	size, listed := c.Predicate.Sizes[key]
	switch f := c.members[member(key)]; {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case slices.ContainsFunc(c.Predicate.LeftOut, func(s attest.Subject) bool { return s.Name == key }):
		return nil, fmt.Errorf("%s %w", key, audit.ErrLeftOut)
	case !listed || f == nil:
		return nil, fmt.Errorf("%s: %w", key, store.ErrNotFound)
	case f.UncompressedSize64 != size:
		return nil, changed(key)
	default:
		return unpack(f, maxMember)
	}
}

// List implements store.Store.
func (c *contents) List(_ context.Context, dir string) (keys []string, _ error) {
	for _, s := range c.Subjects {
		if strings.HasPrefix(s.Name, dir+"/") {
			keys = append(keys, s.Name)
		}
	}
	slices.Sort(keys)
	return keys, nil
}

// Locate implements store.Store.
func (*contents) Locate(key string) string { return key }

var errSealed = errors.New("a pack cannot be added to")

// Create implements store.Store.
func (*contents) Create(context.Context, string, []byte) error { return errSealed }

// Commit implements store.Store.
func (*contents) Commit(context.Context, string, []store.File) error { return errSealed }
