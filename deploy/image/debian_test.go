//go:build stack

package image

import (
	"archive/tar"
	"bytes"
	"crypto/x509"
	"debug/elf"
	"encoding/json"
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/v1/mutate"

	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/store"
)

// The stack runs this machine's image. The arm64 one cannot run here, so it is read instead,
// with a stand-in for the Go programs, which would take a second full compile.
func TestTheArm64ImageIsWhole(t *testing.T) {
	img, err := Builder{}.worker(t.Context(), "arm64", Files{deployment.WorkerPath: []byte("stand-in")})
	if err != nil {
		t.Fatal(err)
	}
	if config, _ := img.ConfigFile(); config.Config.User != "1000:1000" || config.Architecture != "arm64" {
		t.Errorf("the image is for %s and runs as %q", config.Architecture, config.Config.User)
	}
	files, programs := Files{}, []string{}
	for r := tar.NewReader(mutate.Extract(img)); ; {
		header, err := r.Next()
		if err == io.EOF {
			break
		} else if err != nil {
			t.Fatal(err)
		}
		if header.Typeflag == tar.TypeDir {
			continue
		}
		name := "/" + header.Name
		files[name], _ = io.ReadAll(r)
		if header.Mode&0o7222 != 0 || header.Uid != 0 {
			t.Errorf("%s has mode %o and owner %d", name, header.Mode, header.Uid)
		}
		if header.Mode&0o111 != 0 {
			programs = append(programs, name)
		}
	}
	for _, name := range []string{deployment.BubblewrapPath, tesseractPath, solverPath, "/lib/ld-linux-aarch64.so.1", "/usr/lib/libc.so.6", "/usr/lib/libpcre2-8.so.0"} {
		if !slices.Contains(programs, name) {
			t.Errorf("%s is not among %v", name, programs)
		}
	}
	for _, name := range programs {
		program, err := elf.NewFile(bytes.NewReader(files[name]))
		if err != nil || program.Machine != elf.EM_AARCH64 {
			t.Fatalf("%s is not an arm64 program (%v)", name, err)
		}
		libraries, _ := program.ImportedLibraries()
		for _, library := range libraries {
			if files["/usr/lib/"+library] == nil {
				t.Errorf("%s needs %s", name, library)
			}
		}
	}
	if !x509.NewCertPool().AppendCertsFromPEM(files[rootsPath]) {
		t.Error("the image has no CA roots")
	}
	var provenance deployment.Provenance
	if err := json.Unmarshal(files[deployment.ProvenancePath], &provenance); err != nil {
		t.Fatal(err)
	}
	if p := provenance; !strings.Contains(p.Source, Bubblewrap+"-") || p.SHA256 != store.Digest(files[deployment.BubblewrapPath]) {
		t.Errorf("the provenance of bwrap is %+v", p)
	}
}

func TestAMissingLibraryFailsTheBuild(t *testing.T) {
	debs, err := Builder{}.debs(t.Context(), "arm64", slices.Concat(debianPackages, []string{"libc6", "libselinux1", "libpcre2-8-0"})...)
	if err != nil {
		t.Fatal(err)
	}
	_, err = baseFiles(debs)
	if err == nil || !strings.Contains(err.Error(), "needs /usr/lib/libcap.so.2") {
		t.Errorf("got %v", err)
	}
}

func TestTheGatewaysImageHoldsAStaticProgramAndTheRoots(t *testing.T) {
	img, err := Builder{Root: "../.."}.Gateway(t.Context(), runtime.GOARCH)
	if err != nil {
		t.Fatal(err)
	}
	files := Files{}
	for r := tar.NewReader(mutate.Extract(img)); err == nil; {
		var header *tar.Header
		if header, err = r.Next(); err == nil {
			files["/"+header.Name], err = io.ReadAll(r)
		}
	}
	config, _ := img.ConfigFile()
	if needs, err := loads(files[config.Config.Entrypoint[0]]); err != nil || len(needs) > 0 || !x509.NewCertPool().AppendCertsFromPEM(files[rootsPath]) {
		t.Errorf("its program needs %v (%v), or it has no CA roots", needs, err)
	}
}
