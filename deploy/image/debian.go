package image

import (
	"archive/tar"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bidproof/bidproof/internal/record/store"
)

// Bubblewrap is the upstream release that the image holds. Debian withdraws a package when it
// supersedes it, so the Debian revision and the libraries are not pinned: a build takes the current
// ones, with their security fixes, and records them.
const Bubblewrap = "0.12.0"

// debianPackages hold bwrap, Tesseract with its model, the CA roots and the solver. apt adds those that hold their libraries.
var debianPackages = []string{"bubblewrap", "tesseract-ocr", "tesseract-ocr-eng", "ca-certificates", "coinor-cbc"}

// workerPackages are those and the packages of libraries, as Debian names them, with the one that holds the terms of GCC's.
var workerPackages = slices.Concat(debianPackages, []string{"coinor-lib*", "lib*", "zlib*", "gcc-*-base"})

// A deb is a Debian package, unpacked in memory.
type deb struct {
	name, version, sha256 string

	control []byte
	files   map[string][]byte
}

// debs returns the packages for arch, from a download that is at most a day old: those whose names match, in that order.
func (b Builder) debs(ctx context.Context, arch string, names ...string) ([]*deb, error) {
	cache := b.Cache
	if cache == "" {
		dir, err := os.UserCacheDir()
		if err != nil {
			return nil, err
		}
		cache = filepath.Join(dir, "bidproof", "debian")
	}
	dir := filepath.Join(cache, time.Now().UTC().Format(time.DateOnly)+"-"+arch)
	if found, _ := filepath.Glob(filepath.Join(dir, "coinor-cbc_*.deb")); len(found) == 0 {
		stale, _ := filepath.Glob(filepath.Join(cache, "????-??-??-"+arch))
		for _, old := range stale {
			_ = os.RemoveAll(old) // only space is at stake
		}
		if err := download(ctx, arch, dir); err != nil {
			return nil, fmt.Errorf("the image takes bubblewrap, Tesseract and CBC from Debian, so build it on Debian or in a Debian container: %w", err)
		}
	}
	var debs []*deb
	for _, name := range names {
		found, _ := filepath.Glob(filepath.Join(dir, name+"_*.deb"))
		if len(found) == 0 {
			return nil, fmt.Errorf("%s holds no %s package; delete that folder and build again", dir, name)
		}
		for _, file := range found {
			d, err := unpack(ctx, file)
			if err != nil {
				return nil, err
			}
			debs = append(debs, d)
		}
	}
	return debs, nil
}

// download uses the machine's apt sources, with package lists of its own, so that it needs no root
// and works for any architecture. apt holds each file's digest against Debian's signed index.
func download(ctx context.Context, arch, dir string) error {
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return err
	}
	state, err := os.MkdirTemp(filepath.Dir(dir), "apt")
	if err != nil {
		return err
	}
	defer os.RemoveAll(state)
	debs, config := filepath.Join(state, "debs"), filepath.Join(state, "apt.conf")
	err = errors.Join(
		os.MkdirAll(filepath.Join(debs, "partial"), 0o755),
		os.MkdirAll(filepath.Join(state, "lists", "partial"), 0o755),
		os.WriteFile(config, fmt.Appendf(nil, `
			#clear APT::Update;
			#clear DPkg;
			#clear APT::Architectures;
			#clear Acquire::IndexTargets::deb::DEP-11;
			APT::Architecture %[1]q;
			APT::Architectures { %[1]q; };
			APT::Get::AllowUnauthenticated "false";
			Acquire::Languages "none";
			Dir::Cache %[2]q;
			Dir::Cache::Archives "%[2]s/debs";
			Debug::NoLocking "true";
			Dir::State::Lists "%[2]s/lists";
			Dir::State::status "/dev/null";
		`, arch, state), 0o644))
	if err != nil {
		return err
	}
	for _, args := range [][]string{{"update"}, append([]string{"install", "--download-only", "--no-install-recommends", "--yes"}, debianPackages...)} {
		cmd := exec.CommandContext(ctx, "apt-get", append([]string{"-q", "-c", config}, args...)...)
		if _, err := output(cmd); err != nil {
			return err
		}
	}
	if err := os.Rename(debs, dir); err != nil && !errors.Is(err, os.ErrExist) {
		return err
	}
	return nil
}

func unpack(ctx context.Context, file string) (*deb, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	d := &deb{sha256: store.Digest(data), files: map[string][]byte{}}
	if d.control, err = output(exec.CommandContext(ctx, "dpkg-deb", "--field", file)); err != nil {
		return nil, err
	}
	fields := map[string]*string{"Package": &d.name, "Version": &d.version}
	for line := range strings.Lines(string(d.control)) {
		if key, value, _ := strings.Cut(line, ": "); fields[key] != nil {
			*fields[key] = strings.TrimSpace(value)
		}
	}
	archive, err := output(exec.CommandContext(ctx, "dpkg-deb", "--fsys-tarfile", file))
	if err != nil {
		return nil, err
	}
	links := map[string]string{}
	for r := tar.NewReader(bytes.NewReader(archive)); ; {
		header, err := r.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err == nil && header.Typeflag == tar.TypeSymlink {
			links[path.Join("/", header.Name)] = path.Join("/", path.Dir(header.Name), header.Linkname)
		}
		if err == nil && header.Typeflag == tar.TypeReg {
			d.files[path.Join("/", header.Name)], err = io.ReadAll(r)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
	}
	// A library is loaded by the name of a link to it.
	for name, target := range links {
		if data, ok := d.files[target]; ok && links[target] == "" {
			d.files[name] = data
		}
	}
	return d, nil
}

// checkPin fails unless version, a Debian version such as 1:2.3-4, is of the pinned release.
func checkPin(version string) error {
	if strings.HasPrefix(version[strings.Index(version, ":")+1:], Bubblewrap+"-") {
		return nil
	}
	return fmt.Errorf("this machine's apt sources offer bubblewrap %s, and the image is pinned to %s; "+
		"enable Debian's security updates, or change Bubblewrap in deploy/image/debian.go and run make test-stack", version, Bubblewrap)
}

func output(cmd *exec.Cmd) ([]byte, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w\n%s", cmd, err, stderr.Bytes())
	}
	return out, nil
}
