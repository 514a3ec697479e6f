package selftest

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"strings"

	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/evidence"
	"github.com/bidproof/bidproof/internal/record/strictjson"
	"github.com/bidproof/bidproof/internal/sandbox"
)

// podChecks are the demands that a pod's controller and image must meet.
func podChecks(image fs.FS, bwrap sandbox.Bubblewrap, c evidence.Privileges) []evidence.Check {
	caps := c.Capabilities
	return []evidence.Check{
		check(evidence.LayerProvenance, provenance(image, bwrap)),
		check(evidence.ControllerUID, fact{fmt.Sprintf("the controller is uid %d", c.UID), c.UID == deployment.WorkerUID}),
		// A privileged pod keeps a full bounding set, which under NoNewPrivs nothing can draw on.
		check(evidence.ControllerCaps, fact{"capabilities: " + caps.String(), caps.Permitted == "0" && caps.Effective == "0" && caps.Ambient == "0"}),
		check(evidence.ControllerNoNewPrivs, fact{fmt.Sprintf("NoNewPrivs is %t", c.NoNewPrivs), c.NoNewPrivs}),
		check(evidence.ControllerNoSetuid, noSetuid(image)),
	}
}

func provenance(image fs.FS, bwrap sandbox.Bubblewrap) fact {
	var pinned deployment.Provenance
	record, err := fs.ReadFile(image, strings.TrimPrefix(deployment.ProvenancePath, "/"))
	if err == nil {
		err = strictjson.Decode(record, &pinned)
	}
	if err != nil {
		return fact{text: fmt.Sprintf("the image does not say which bubblewrap it holds: %v", err)}
	}
	program, err := fs.ReadFile(image, strings.TrimPrefix(bwrap.Path, "/"))
	digest := fmt.Sprintf("%x", sha256.Sum256(program))
	f := did(err, "%s is version %s with SHA-256 %s; the image pins version %s with SHA-256 %s, from %s",
		bwrap.Path, bwrap.Version, digest, pinned.Version, pinned.SHA256, pinned.Source)
	return fact{f.text, f.holds && pinned.Schema == deployment.ProvenanceSchema && pinned.Version == bwrap.Version && pinned.SHA256 == digest && pinned.Source != ""}
}

// noSetuid looks at every file that the controller could reach, outside the kernel's own filesystems.
func noSetuid(image fs.FS) fact {
	files := 0
	err := fs.WalkDir(image, ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case path == "proc" || path == "sys" || path == "dev":
			return fs.SkipDir
		case err != nil && path != ".":
			return unsearchable(image, path, err)
		case err != nil || !entry.Type().IsRegular():
			return err
		}
		files++
		if info, err := entry.Info(); err == nil && info.Mode()&(fs.ModeSetuid|fs.ModeSetgid) != 0 {
			return fmt.Errorf("/%s is setuid or setgid", path)
		}
		return nil
	})
	return did(err, "none of the image's %d files is setuid or setgid", files)
}

// unsearchable accepts a folder that cannot be listed only if others cannot enter it either.
func unsearchable(image fs.FS, path string, listErr error) error {
	if info, err := fs.Stat(image, path); err == nil && info.Mode()&0o001 != 0 {
		return listErr
	}
	return nil
}
