package selftest

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/evidence"
	"github.com/bidproof/bidproof/internal/sandbox"
)

func TestEachFaultOfAPodFailsItsOwnCheck(t *testing.T) {
	type pod struct {
		image      fstest.MapFS
		bwrap      sandbox.Bubblewrap
		controller evidence.Privileges
	}
	record, _ := json.Marshal(deployment.Provenance{
		Schema: deployment.ProvenanceSchema, Version: "0.12.0", Source: "Debian", SHA256: fmt.Sprintf("%x", sha256.Sum256([]byte("bwrap"))),
	})
	for name, c := range map[string]struct {
		spoil func(*pod)
		fails []evidence.ID
	}{
		"sound":           {func(*pod) {}, nil},
		"another bwrap":   {func(p *pod) { p.image["usr/bin/bwrap"].Data = nil }, []evidence.ID{evidence.LayerProvenance}},
		"another version": {func(p *pod) { p.bwrap.Version = "0.8.0" }, []evidence.ID{evidence.LayerProvenance}},
		"no record":       {func(p *pod) { delete(p.image, deployment.ProvenancePath[1:]) }, []evidence.ID{evidence.LayerProvenance}},
		"root":            {func(p *pod) { p.controller.UID = 0 }, []evidence.ID{evidence.ControllerUID}},
		"a capability":    {func(p *pod) { p.controller.Capabilities.Permitted = "200000" }, []evidence.ID{evidence.ControllerCaps}},
		"new privileges":  {func(p *pod) { p.controller.NoNewPrivs = false }, []evidence.ID{evidence.ControllerNoNewPrivs}},
		"a setuid file":   {func(p *pod) { p.image["opt/su"] = &fstest.MapFile{Mode: fs.ModeSetuid} }, []evidence.ID{evidence.ControllerNoSetuid}},
		"a setgid file":   {func(p *pod) { p.image["opt/wall"] = &fstest.MapFile{Mode: fs.ModeSetgid} }, []evidence.ID{evidence.ControllerNoSetuid}},
	} {
		p := pod{
			fstest.MapFS{"usr/bin/bwrap": {Data: []byte("bwrap")}, deployment.ProvenancePath[1:]: {Data: record}, "tmp": {Mode: fs.ModeDir | fs.ModeSetgid}},
			sandbox.Bubblewrap{Path: "/usr/bin/bwrap", Version: "0.12.0"},
			evidence.Privileges{UID: 1000, NoNewPrivs: true, Capabilities: evidence.Capabilities{Permitted: "0", Effective: "0", Ambient: "0", Bounding: "1ffffffffff"}},
		}
		c.spoil(&p)
		var failed []evidence.ID
		for _, check := range podChecks(p.image, p.bwrap, p.controller) {
			if !check.Passed {
				failed = append(failed, check.ID)
			}
		}
		if !slices.Equal(failed, c.fails) {
			t.Errorf("%s: %v failed; want %v", name, failed, c.fails)
		}
	}
}
