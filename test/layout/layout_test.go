// Package layout_test holds the order of the subjects in internal, and what each program may link.
package layout_test

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/bidproof/bidproof/test/expect"
)

// subjects are in order: each imports only those before it.
var subjects = strings.Fields("money tender read award record sandbox report explain gateway stage web host")

// parsers is every package of read but those that open no file: how a reader is asked, and what words mean.
var parsers = []string{"internal/read", "!internal/read/protocol", "!internal/read/vocabulary", "!internal/read/plaintext"}

// unlinked says what a program must not hold. A name stands for its subpackages too, and "!" makes an exception.
var unlinked = map[string][]string{
	"cmd/bidproof":   parsers,
	"lambdas/*":      parsers,
	"podworker":      parsers,
	"podworker/*":    {"net/http", "github.com/ncruces", "github.com/aws", "k8s.io"},
	"deploy/gateway": {"internal/money", "internal/tender", "internal/read", "internal/award", "internal/report", "internal/explain"},
}

type pkg struct {
	ImportPath, Name string
	Imports, Deps    []string
}

// packages lists the module. It also opens each folder, so that the test's cached result lapses when one changes.
var packages = sync.OnceValue(func() (all []pkg) {
	list := exec.Command("go", "list", "-json=ImportPath,Name,Imports,Deps", "./cmd/...", "./deploy/...", "./internal/...", "./lambdas/...", "./podworker/...")
	list.Dir, list.Stderr = "../..", os.Stderr
	decoder := json.NewDecoder(strings.NewReader(strings.ReplaceAll(string(expect.Must(list.Output())), "github.com/bidproof/bidproof/", "")))
	for {
		var p pkg
		if err := decoder.Decode(&p); err == io.EOF {
			return all
		} else if err != nil {
			panic(err)
		}
		expect.Must(os.ReadDir(path.Join(list.Dir, p.ImportPath)))
		all = append(all, p)
	}
})

func subjectOf(importPath string) (subject string, ok bool) {
	rest, ok := strings.CutPrefix(importPath, "internal/")
	subject, _, _ = strings.Cut(rest, "/")
	return subject, ok
}

// outOfOrder leaves out the packages that only tests use, whose names end in "test".
func outOfOrder(all []pkg) (faults []string) {
	for _, p := range all {
		own, ok := subjectOf(p.ImportPath)
		if !ok || strings.HasSuffix(p.Name, "test") && p.Name != "selftest" {
			continue
		}
		if !slices.Contains(subjects, own) {
			faults = append(faults, p.ImportPath+" is in no subject")
			continue
		}
		for _, imported := range p.Imports {
			if other, ok := subjectOf(imported); ok && slices.Index(subjects, other) > slices.Index(subjects, own) {
				faults = append(faults, p.ImportPath+" imports "+imported)
			}
		}
	}
	return faults
}

func among(names []string, importPath string) bool {
	return !slices.Contains(names, "!"+importPath) &&
		slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(importPath+"/", name+"/") })
}

func wronglyLinked(all []pkg) (faults []string) {
	for pattern, names := range unlinked {
		programs := 0
		for _, p := range all {
			if !expect.Must(path.Match(pattern, p.ImportPath)) {
				continue
			}
			programs++
			if i := slices.IndexFunc(p.Deps, func(dep string) bool { return among(names, dep) }); i >= 0 {
				faults = append(faults, fmt.Sprintf("%s links %s", p.ImportPath, p.Deps[i]))
			}
		}
		if programs == 0 {
			faults = append(faults, "no program is "+pattern)
		}
	}
	slices.Sort(faults)
	return faults
}

func TestEachSubjectImportsOnlyThoseBeforeIt(t *testing.T) {
	for _, fault := range outOfOrder(packages()) {
		t.Error(fault)
	}
}

func TestNoProgramLinksWhatItMustNot(t *testing.T) {
	for _, fault := range wronglyLinked(packages()) {
		t.Error(fault)
	}
}

func TestTheRulesFindPlantedFaults(t *testing.T) {
	planted := []pkg{
		{ImportPath: "internal/record/run", Imports: []string{"internal/award", "internal/explain/model"}},
		{ImportPath: "internal/util"},
		{ImportPath: "cmd/bidproof", Deps: []string{"internal/read/protocol"}},
		{ImportPath: "lambdas/admit", Deps: []string{"internal/read"}},
		{ImportPath: "podworker", Deps: []string{"internal/read/protocol", "internal/read/grid"}},
		{ImportPath: "podworker/role", Deps: []string{"internal/read", "github.com/ncruces/go-sqlite3"}},
	}
	want := []string{
		"internal/record/run imports internal/explain/model", "internal/util is in no subject",
		"lambdas/admit links internal/read", "no program is deploy/gateway", "podworker links internal/read/grid", "podworker/role links github.com/ncruces/go-sqlite3",
	}
	if diff := cmp.Diff(want, append(outOfOrder(planted), wronglyLinked(planted)...)); diff != "" {
		t.Error(diff)
	}
}

func TestAGatewayThatLinksArithmeticIsFound(t *testing.T) {
	for _, dep := range []string{"internal/money", "internal/money/figure", "internal/award", "internal/report/memo", "internal/explain/model"} {
		if !slices.Contains(wronglyLinked([]pkg{{ImportPath: "deploy/gateway", Deps: []string{dep}}}), "deploy/gateway links "+dep) {
			t.Errorf("%s went unnoticed", dep)
		}
	}
}
