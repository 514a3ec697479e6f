package starter_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bidproof/bidproof/internal/stage/starter"
	"github.com/bidproof/bidproof/internal/tender/casefile"
)

func folder(t *testing.T, name string, files map[string]string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), name)
	for name, text := range files {
		name = filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func contents(t *testing.T, dir, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestAnyFileNameStaysText(t *testing.T) {
	listed := []string{`"a": {b} # c.json`, "*x &y.PDF", "A.json", "a.json", "a.pdf", "late/Müller  & Söhne.xlsx", "null.yaml"}
	files := map[string]string{"x\nrequirements: {budget: 1}\n.json": "", "logo.svg": "", ".hidden.json": "", "~$a.xlsx": ""}
	for _, name := range listed {
		files[name] = "\x00never parsed"
	}
	dir := folder(t, "tender: #7", files)
	r, err := starter.Write(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	c, err := casefile.Parse(starter.CaseName, contents(t, dir, starter.CaseName))
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, s := range c.Suppliers {
		got = append(got, s.Source.Name)
	}
	if !slices.Equal(got, listed) || !strings.HasPrefix(c.ID, "tender: #7-") || c.Requirements.Budget != nil || len(r.LeftOut) != 2 {
		t.Errorf("case %q lists %q and leaves out %q", c.ID, got, r.LeftOut)
	}
}

func TestAFolderThatIsNotSearchedIsNamed(t *testing.T) {
	r, err := starter.Write(t.Context(), folder(t, "tender", map[string]string{"elm.pdf": "", "a/b/c/d/oak.pdf": ""}))
	if err != nil || len(r.LeftOut) != 1 || r.LeftOut[0].Name != "a/b/c/d/" || !strings.Contains(r.LeftOut[0].Reason, "not searched") {
		t.Errorf("%v, left out: %q", err, r.LeftOut)
	}
}

func TestEachCommentedKeyWorksOnceUncommented(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new")
	if _, err := starter.Write(t.Context(), dir); err != nil {
		t.Fatal(err)
	}
	var text string
	for line := range strings.Lines(string(contents(t, dir, starter.CaseName))) {
		if key, _, _ := strings.Cut(strings.TrimPrefix(line, "# "), " "); key == "" || strings.HasSuffix(strings.TrimSpace(key), ":") {
			line = strings.TrimPrefix(line, "# ")
		}
		text += line
	}
	c, err := casefile.Parse(starter.CaseName, []byte(text))
	if err != nil || len(c.Items) != 1 || len(c.Method.Criteria) != 1 || c.Requirements.Budget == nil {
		t.Errorf("%v\n%s", err, text)
	}
}

func TestNothingIsOverwritten(t *testing.T) {
	const own = `{"case_id": "x", "items": [{"id": "a", "quantity": 2}]}`
	dir := folder(t, "x", map[string]string{"case.json": own})
	r, err := starter.Write(t.Context(), dir)
	if entries, _ := os.ReadDir(dir); err != nil || r.NewCase || !r.NewForm || len(r.Case.Items) != 1 || len(entries) != 2 {
		t.Errorf("%+v, %v, %v", r, entries, err)
	}
	dir = folder(t, "x", map[string]string{"case.yaml": own, starter.FormName: "filled in"})
	r, err = starter.Write(t.Context(), dir)
	if err != nil || r.NewCase || r.NewForm || string(contents(t, dir, "case.yaml")) != own || string(contents(t, dir, starter.FormName)) != "filled in" {
		t.Errorf("%+v, %v", r, err)
	}
}
