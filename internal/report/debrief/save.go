package debrief

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/bidproof/bidproof/internal/record/access"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/report/prose"
)

// fileName keeps only small ASCII letters and digits of an id, so that two names cannot be one file
// on a system that ignores case. The prefix keeps clear of names that Windows reserves.
func fileName(prefix, id string, taken map[string]bool) string {
	stem := prefix + "-" + strings.Join(strings.FieldsFunc(strings.ToLower(id), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9')
	}), "-")
	stem = strings.TrimSuffix(stem[:min(len(stem), 60)], "-")
	name := stem
	for n := 2; taken[name]; n++ {
		name = fmt.Sprintf("%s-%d", stem, n)
	}
	taken[name] = true
	return name
}

// ours matches the name of any letter, in any format.
var ours = regexp.MustCompile(`^((?:` + toLoser + `|` + toWinner + `|` + toPublic + `)(?:-.*)?)\.(` + string(Markdown) + `|` + string(Word) + `)$`)

// Save writes letters into the folder out, which must lie outside runDir. It writes nothing if
// out holds a letter that this run does not give: an edited one, or one from before a decision.
func Save(letters []Letter, f Format, out, runDir string) error {
	if err := Outside(out, runDir); err != nil {
		return err
	}
	existing, err := os.ReadDir(out)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return run.Errorf(run.InvalidInput, "%v; give a folder with --out", err)
	}
	saved := map[string]bool{}
	for _, file := range existing {
		parts := ours.FindStringSubmatch(file.Name())
		if parts == nil {
			continue
		}
		path, i := filepath.Join(out, file.Name()), slices.IndexFunc(letters, func(l Letter) bool { return l.name == parts[1] })
		if i < 0 || !file.Type().IsRegular() || !holds(path, letters[i], Format(parts[2])) {
			return run.Errorf(run.InvalidInput, "%s exists and is not what this run gives now, so nothing was written; move it away, or give another folder with --out", path)
		}
		saved[file.Name()] = true
	}
	mode := access.In(out)
	if err := mode.MkdirAll(out); err != nil {
		return err
	}
	for _, l := range letters {
		data, err := l.In(f)
		if err == nil && !saved[l.File(f)] {
			err = mode.Create(filepath.Join(out, l.File(f)), bytes.NewReader(data), 0o660)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Zip writes letters as one file, with a page for the buyer if anything was left out of them.
func Zip(w io.Writer, letters []Letter, f Format, date time.Time) error {
	archive := zip.NewWriter(w)
	add := func(name string, data []byte) error {
		file, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: date})
		if err == nil {
			_, err = file.Write(data)
		}
		return err
	}
	var leftOut strings.Builder
	for _, l := range letters {
		data, err := l.In(f)
		if err := cmp.Or(err, add(l.File(f), data)); err != nil {
			return err
		}
		for _, text := range l.LeftOut {
			fmt.Fprintf(&leftOut, "\r\n%s: %s\r\n", l.File(f), prose.Clean(text))
		}
	}
	if leftOut.Len() > 0 {
		const lead = "Do not send this page. These texts were left out, since they may speak of other suppliers. Add to each letter what is its supplier's own.\r\n"
		if err := add("FOR-THE-BUYER-ONLY.txt", []byte(lead+leftOut.String())); err != nil {
			return err
		}
	}
	return archive.Close()
}

func holds(path string, l Letter, f Format) bool {
	due, dueErr := l.In(f)
	data, err := os.ReadFile(path)
	return dueErr == nil && err == nil && bytes.Equal(data, due)
}

// Outside fails if a path that is to be written lies in a run's folder.
func Outside(path, runDir string) error {
	if inside(path, runDir) {
		return run.Errorf(run.InvalidInput, "%s is inside the run, which must stay as it was signed; give another place with --out", path)
	}
	return nil
}

// inside follows links. The path need not exist yet.
func inside(path, dir string) bool {
	target, err := os.Stat(dir)
	for path, _ = filepath.Abs(path); err == nil; path = filepath.Dir(path) {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			path = resolved
		}
		if info, err := os.Stat(path); err == nil && os.SameFile(info, target) {
			return true
		}
		if path == filepath.Dir(path) {
			break
		}
	}
	return false
}
