package admit

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/bidproof/bidproof/internal/record/run"
)

// A case may lie in a folder of any size, such as a home folder, so the search for forgotten bids is bounded.
const (
	maxListDepth = 3
	maxListed    = 5000
)

// A Dir is a Folder on this machine.
type Dir string

// Read implements Folder. It follows a link only to a file inside d.
func (d Dir) Read(_ context.Context, name string) ([]byte, string, error) {
	root, err := os.OpenRoot(string(d))
	if err != nil {
		return nil, "", err
	}
	defer root.Close()
	// Without O_NONBLOCK, opening a FIFO would wait for ever.
	f, err := root.OpenFile(filepath.FromSlash(name), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
		return nil, "", err
	} else if err != nil {
		return nil, "", errNotAFile
	}
	defer f.Close()
	switch info, err := f.Stat(); {
	case err != nil:
		return nil, "", err
	case !info.Mode().IsRegular():
		return nil, "", errNotAFile
	case info.Size() > MaxFileSize:
		return nil, "", ErrTooLarge
	default:
		data := make([]byte, info.Size())
		_, err := io.ReadFull(f, data)
		return data, "", err
	}
}

// Case returns the name of the folder's case, or "". Several give a *run.Error.
func (d Dir) Case() (string, error) {
	entries, err := os.ReadDir(string(d))
	var found []string
	for _, entry := range entries {
		if IsCaseName(entry.Name()) {
			found = append(found, entry.Name())
		}
	}
	if len(found) > 1 {
		return "", run.Errorf(run.InvalidInput, "the folder holds %s; keep one, or give the path of the one to run", strings.Join(found, " and "))
	}
	return strings.Join(found, ""), err
}

// List implements Folder. It leaves out hidden folders, and stores of runs. A folder that it cannot
// or will not search is listed in place of its files, with a slash at its end.
func (d Dir) List(context.Context) (names []string, err error) {
	fsys := os.DirFS(string(d))
	for dirs := []string{"."}; len(dirs) > 0; dirs = dirs[1:] {
		dir := dirs[0]
		if strings.Count(dir, "/") >= maxListDepth || len(names) >= maxListed {
			names = append(names, dir+"/")
			continue
		}
		entries, err := fs.ReadDir(fsys, dir)
		if err != nil && dir == "." {
			return nil, err
		} else if err != nil {
			names = append(names, dir+"/")
		}
		for _, entry := range entries {
			switch name := path.Join(dir, entry.Name()); {
			case !entry.IsDir():
				names = append(names, name)
			case !strings.HasPrefix(entry.Name(), ".") && !inStore(fsys, name):
				dirs = append(dirs, name)
			}
		}
	}
	return names, nil
}

// storeFolders are a store's own folders, each with what it holds on one machine.
var storeFolders = map[string]string{
	"runs": "default", "failures": "default", "sources": "default", "batches": "default", "decided": "default",
	"purchases": "default", "memory": "default", "uploads": "default", "drafts": "default", "summaries": "tenant=default",
}

func inStore(fsys fs.FS, dir string) bool {
	inside, ok := storeFolders[path.Base(dir)]
	if !ok {
		return false
	}
	info, err := fs.Stat(fsys, path.Join(dir, inside))
	return err == nil && info.IsDir()
}
