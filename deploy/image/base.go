package image

import (
	"bytes"
	"debug/elf"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/store"
	"github.com/bidproof/bidproof/internal/sandbox/role"
)

const rootsPath, tesseractPath, solverPath = "/etc/ssl/certs/ca-certificates.crt", "/usr/bin/tesseract", "/usr/bin/cbc"

// baseFiles returns the worker's lower layer: bwrap, Tesseract, CBC, what they load, the CA roots, and where each came from.
// The packages are in the order of workerPackages.
func baseFiles(debs []*deb) (Files, error) {
	bubblewrap, tesseract, model, certificates, solver := debs[0], debs[1], debs[2], debs[3], debs[4]
	if err := checkPin(bubblewrap.version); err != nil {
		return nil, err
	}
	files, bwrap := Files{}, bubblewrap.files["/usr/bin/bwrap"]
	if err := files.addProgram(debs, deployment.BubblewrapPath, bwrap); err != nil {
		return nil, err
	}
	if err := files.addProgram(debs, tesseractPath, tesseract.files[tesseractPath]); err != nil {
		return nil, err
	}
	if err := files.addProgram(debs, solverPath, solver.files[solverPath]); err != nil {
		return nil, err
	}
	for name, data := range model.files {
		if path.Base(name) == role.Model {
			files[name] = data
		}
	}
	files.addRoots(certificates)
	files.credit(bubblewrap, tesseract, model, certificates, solver, debs[len(debs)-1])
	var err error
	files[deployment.ProvenancePath], err = json.Marshal(deployment.Provenance{
		Schema: deployment.ProvenanceSchema, Version: Bubblewrap, SHA256: store.Digest(bwrap),
		Source: fmt.Sprintf("Debian package bubblewrap %s (SHA-256 %s)", bubblewrap.version, bubblewrap.sha256),
	})
	return files, err
}

func (f Files) addRoots(certificates *deb) {
	for _, name := range slices.Sorted(maps.Keys(certificates.files)) {
		if strings.HasPrefix(name, "/usr/share/ca-certificates/") {
			f[rootsPath] = append(append(f[rootsPath], certificates.files[name]...), '\n')
		}
	}
}

func (f Files) credit(debs ...*deb) {
	for _, d := range debs {
		licence := path.Join("/usr/share/doc", d.name, "copyright")
		if text, ok := d.files[licence]; ok { // Some packages only link to another's.
			f[licence] = text
		}
		// Vulnerability scanners read this folder in images that have no dpkg.
		f[path.Join("/var/lib/dpkg/status.d", d.name)] = fmt.Appendf(nil, "%sSHA256: %s\n", d.control, d.sha256)
	}
}

// addProgram adds an ELF file, its loader and its libraries, so that a library which a later
// revision starts to need fails the build and not a run.
func (f Files) addProgram(debs []*deb, name string, data []byte) error {
	if f[name] != nil {
		return nil
	}
	f[name] = data
	needs, err := loads(data)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	for _, need := range needs {
		from, library := findLibrary(debs, path.Base(need))
		if library == nil {
			return fmt.Errorf("%s needs %s; add its package to workerPackages", name, need)
		}
		f.credit(from)
		if err := f.addProgram(debs, need, library); err != nil {
			return err
		}
	}
	return nil
}

// loads returns the paths at which an ELF file's loader and libraries are looked for.
func loads(data []byte) ([]string, error) {
	program, err := elf.NewFile(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	paths, err := program.ImportedLibraries()
	if err != nil {
		return nil, err
	}
	for i, library := range paths {
		paths[i] = path.Join("/usr/lib", library)
	}
	if section := program.Section(".interp"); section != nil {
		loader, err := io.ReadAll(section.Open())
		return append(paths, strings.TrimRight(string(loader), "\x00")), err
	}
	return paths, nil
}

func findLibrary(debs []*deb, soname string) (*deb, []byte) {
	for _, d := range debs {
		for _, name := range slices.Sorted(maps.Keys(d.files)) {
			if path.Base(name) == soname {
				return d, d.files[name]
			}
		}
	}
	return nil, nil
}
