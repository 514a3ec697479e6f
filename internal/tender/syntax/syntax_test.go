package syntax_test

import (
	"encoding/json"
	"testing"

	"github.com/bidproof/bidproof/internal/tender/syntax"
)

func FuzzATreeIsReadOrRefusedAndOnlyJSONIsJSON(f *testing.F) {
	for _, text := range []string{`{"a": [1, 2.5e3, null, true, {"b": "\u00e9"}]}`, "{}\n[]", `{"a": 1, "a": 2}`, "a: &x [1, {b: 2}]\nc: {<<: {d: *x}}\n", "- |\n  a\n- ? b\n---\n"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if root, err := syntax.JSON(text); (root == nil) == (err == nil) || err == nil && !json.Valid([]byte(text)) {
			t.Fatalf("as JSON: %v, %v", root, err)
		}
		if root, err := syntax.YAML(text); (root == nil) == (err == nil) {
			t.Fatalf("as YAML: %v, %v", root, err)
		}
	})
}
