// Package image builds the container images of the worker, the gateway and the reference supplier API,
// with no container engine. The same files always give the same digest.
package image

import (
	"archive/tar"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"

	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/sandbox"
	"github.com/bidproof/bidproof/internal/sandbox/role"
)

// A program is a Go command: its path in the image, and its package.
type program struct{ path, pkg string }

// A Builder makes images from a checkout, for "amd64" or "arm64".
type Builder struct {
	// Root is the checkout.
	Root string
	// Cache keeps Debian's packages. It defaults to a folder in the user's cache.
	Cache string
	// Version is the release that the programs record in their evidence.
	Version string
}

// Worker builds the Job's image, with each command under podworker/ as a role binary. It needs Debian's apt-get.
func (b Builder) Worker(ctx context.Context, arch string) (v1.Image, error) {
	wanted := []program{{deployment.WorkerPath, "./podworker"}}
	roles, _ := fs.Glob(os.DirFS(cmp.Or(b.Root, ".")), "podworker/*/main.go")
	for _, main := range roles {
		dir := path.Dir(main)
		wanted = append(wanted, program{deployment.RoleDir + "/bidproof-" + path.Base(dir), "./" + dir})
	}
	programs, err := b.compile(ctx, arch, wanted...)
	if err != nil {
		return nil, err
	}
	return b.worker(ctx, arch, programs)
}

func (b Builder) worker(ctx context.Context, arch string, programs Files) (v1.Image, error) {
	debs, err := b.debs(ctx, arch, workerPackages...)
	if err != nil {
		return nil, err
	}
	base, err := baseFiles(debs)
	if err != nil {
		return nil, err
	}
	return Assemble(arch, deployment.WorkerPath, base, programs)
}

// Supplier builds the reference supplier API's image.
func (b Builder) Supplier(ctx context.Context, arch string) (v1.Image, error) {
	supplier := program{"/usr/local/bin/supplier", "./deploy/supplier"}
	programs, err := b.compile(ctx, arch, supplier)
	if err != nil {
		return nil, err
	}
	return Assemble(arch, supplier.path, programs)
}

// Gateway builds the gateway's image: its one program, and the CA roots.
func (b Builder) Gateway(ctx context.Context, arch string) (v1.Image, error) {
	gateway := program{"/usr/local/bin/gateway", "./deploy/gateway"}
	programs, err := b.compile(ctx, arch, gateway)
	if err != nil {
		return nil, err
	}
	debs, err := b.debs(ctx, arch, "ca-certificates")
	if err != nil {
		return nil, err
	}
	base, certificates := Files{}, debs[0]
	base.addRoots(certificates)
	base.credit(certificates)
	return Assemble(arch, gateway.path, base, programs)
}

func (b Builder) compile(ctx context.Context, arch string, programs ...program) (Files, error) {
	if arch != "amd64" && arch != "arm64" {
		return nil, fmt.Errorf("there is no image for %q; use amd64 or arm64", arch)
	}
	dir, err := os.MkdirTemp("", "bidproof-image")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	files, flags := Files{}, "-ldflags=-s -w"
	if b.Version != "" {
		flags += " -X github.com/bidproof/bidproof/internal/record/version.release=" + b.Version
	}
	for _, p := range programs {
		out := filepath.Join(dir, path.Base(p.path))
		cmd := exec.CommandContext(ctx, "go", "build", flags, "-o", out, p.pkg)
		cmd.Dir, cmd.Env = b.Root, append(os.Environ(), "CGO_ENABLED=0", "GOOS=linux", "GOARCH="+arch)
		if _, err := output(cmd); err != nil {
			return nil, err
		}
		if files[p.path], err = os.ReadFile(out); err != nil {
			return nil, err
		}
		if path.Base(p.path) == sandbox.PDFBinary && runtime.GOOS == "linux" && runtime.GOARCH == arch {
			if err := files.addCode(ctx, out, p.path); err != nil {
				return nil, err
			}
		}
	}
	return files, nil
}

// addCode has the PDF reader that was built at binary compile its engine, for its place in the image.
func (f Files) addCode(ctx context.Context, binary, place string) error {
	_, err := output(exec.CommandContext(ctx, binary, role.Compile))
	code := os.DirFS(binary + role.CodeSuffix)
	names, _ := fs.Glob(code, "*/*")
	for _, name := range names {
		if err == nil {
			f[path.Join(place+role.CodeSuffix, name)], err = fs.ReadFile(code, name)
		}
	}
	return err
}

// Files maps absolute paths to contents. Root owns each file and nobody may write it; only an ELF
// file is executable, and none can be setuid.
type Files map[string][]byte

// Assemble makes an image that starts entrypoint as the worker's uid, and holds nothing but layers.
func Assemble(arch, entrypoint string, layers ...Files) (v1.Image, error) {
	img := mutate.ConfigMediaType(mutate.MediaType(empty.Image, types.OCIManifestSchema1), types.OCIConfigJSON)
	img, err := mutate.ConfigFile(img, &v1.ConfigFile{
		OS: "linux", Architecture: arch, RootFS: v1.RootFS{Type: "layers"},
		Config: v1.Config{User: fmt.Sprintf("%d:%[1]d", deployment.WorkerUID), Entrypoint: []string{entrypoint}, Env: []string{"PATH=/usr/local/bin:/usr/bin"}},
	})
	if err != nil {
		return nil, err
	}
	for _, files := range layers {
		layer, err := files.layer()
		if err != nil {
			return nil, err
		}
		if img, err = mutate.AppendLayers(img, layer); err != nil {
			return nil, err
		}
	}
	return img, nil
}

func (f Files) layer() (v1.Layer, error) {
	headers := map[string]*tar.Header{"/tmp": {Typeflag: tar.TypeDir, Mode: 0o1777}}
	for name, data := range f {
		headers[name] = &tar.Header{Typeflag: tar.TypeReg, Mode: 0o444, Size: int64(len(data))}
		if bytes.HasPrefix(data, []byte("\x7fELF")) {
			headers[name].Mode = 0o555
		}
		for dir := path.Dir(name); dir != "/"; dir = path.Dir(dir) {
			headers[dir] = &tar.Header{Typeflag: tar.TypeDir, Mode: 0o755}
		}
	}
	var archive bytes.Buffer
	w := tar.NewWriter(&archive)
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		headers[name].Name = strings.TrimPrefix(name, "/")
		if err := w.WriteHeader(headers[name]); err != nil {
			return nil, err
		}
		if _, err := w.Write(f[name]); err != nil {
			return nil, err
		}
	}
	if err := w.Close(); err != nil {
		return nil, err
	}
	open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(archive.Bytes())), nil }
	return tarball.LayerFromOpener(open, tarball.WithMediaType(types.OCILayer), tarball.WithCompressedCaching)
}

// Index joins the images of several architectures under one digest.
func Index(images ...v1.Image) (v1.ImageIndex, error) {
	index := mutate.IndexMediaType(empty.Index, types.OCIImageIndex)
	for _, img := range images {
		config, err := img.ConfigFile()
		if err != nil {
			return nil, err
		}
		index = mutate.AppendManifests(index, mutate.IndexAddendum{Add: img, Descriptor: v1.Descriptor{Platform: config.Platform()}})
	}
	return index, nil
}
