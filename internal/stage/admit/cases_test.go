package admit

import (
	"archive/zip"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bidproof/bidproof/examples"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/test/expect"
)

func zipOf(member string) string {
	var out strings.Builder
	w := zip.NewWriter(&out)
	expect.Must(w.Create(member))
	_ = w.Close() // it writes to memory
	return out.String()
}

func TestACaseIsToldFromABidWhateverItsName(t *testing.T) {
	for _, c := range []struct {
		name, text string
		want       bool
	}{
		{"rules.json", `{"case_id":"c","suppliers" : []}`, true},
		{"no-id.yml", "suppliers:\r\n- source: a.pdf", true},
		{"slip.yaml", "description: Roof: 2\nmethod:\n envelopes: 2\n  criteria: [", true},
		{"utf-16.txt", "\xff\xfe" + strings.Join(strings.Split("case_id: c\ntabulation: t.csv", ""), "\x00"), true},
		{"Case.yaml.docx", "PK", true},
		{"tender.ZIP", zipOf("tender/Rules.yaml"), true},
		{"tender.zip", zipOf("case.json"), true},
		{"quote.zip", zipOf("showcase.json"), false},
		{"Case Ltd.yaml", "name: Case Ltd\nterms: {price: 5}", false},
		{"quote.txt", "case_id: RFP-1\nenvelopes: 500\nPayment method is by transfer to our suppliers", false},
		{"oak.txt", "Total: $1,200\nOur suppliers: Acme\nCountry of source: USA", false},
		{"oak.json", `{"schema": "offer", "case_id": "c", "terms": {"price": 5}}`, false},
		{"bom.txt", "\ufeffcase_id: c\nitems: []", true},
		{"release.json", `{"ocid": "x", "source": "y", "awards": [{"suppliers": []}]}`, false},
	} {
		if MayHoldCase(c.name, []byte(c.text)) != c.want {
			t.Errorf("%s: want %t", c.name, c.want)
		}
	}
	for _, name := range expect.Must(fs.Glob(examples.Files, "*/*.*")) {
		if MayHoldCase("renamed", expect.Must(fs.ReadFile(examples.Files, name))) != IsCaseName(name) {
			t.Errorf("%s is mistaken", name)
		}
	}
}

func TestAnArchiveOfACaseIsNotStoredAsATabulation(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "tender.zip"), []byte(zipOf("case.yaml")), 0o600); err != nil {
		t.Fatal(err)
	}
	// With no store, storing anything would panic.
	if _, err := Admit(t.Context(), nil, Request{Origin: run.Origin{File: "tender.zip"}, Folder: Dir(dir)}); err == nil || !strings.Contains(err.Error(), "seems to hold a case") {
		t.Errorf("it gave %v", err)
	}
}
