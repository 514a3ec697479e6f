package casefile_test

import (
	"encoding/json"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/bidproof/bidproof/examples"
	"github.com/bidproof/bidproof/internal/tender/casefile"
	"github.com/bidproof/bidproof/internal/tender/proposal"
	"github.com/bidproof/bidproof/internal/tender/syntax"
)

func compile(t *testing.T, definition string) *jsonschema.Schema {
	t.Helper()
	schema, err := jsonschema.NewCompiler().Compile("../../../docs/case.schema.json" + definition)
	if err != nil {
		t.Fatal(err)
	}
	return schema
}

// plain returns a node as an editor would see it.
func plain(n *syntax.Node) any {
	switch n.Kind {
	case syntax.Map:
		entries := map[string]any{}
		for _, child := range n.Children {
			entries[child.Key] = plain(child)
		}
		return entries
	case syntax.List:
		items := []any{}
		for _, child := range n.Children {
			items = append(items, plain(child))
		}
		return items
	case syntax.Numeral:
		return json.Number(n.Text)
	case syntax.Bool:
		return n.Text == "true"
	case syntax.Null:
		return nil
	}
	return n.Text
}

func validate(schema *jsonschema.Schema, data []byte) error {
	root, err := syntax.YAML(string(data))
	if err != nil {
		return err
	}
	return schema.Validate(plain(root))
}

func TestTheSchemaKnowsExactlyTheParsersKeys(t *testing.T) {
	parts := maps.Clone(casefile.Keys)
	parts["a line"], parts["a tier"] = proposal.LineKeys, proposal.TierKeys
	for part, keys := range parts {
		definition := "#/$defs/" + part[strings.LastIndex(part, " ")+1:]
		if part == "the case" {
			definition = ""
		}
		got := slices.Sorted(maps.Keys(compile(t, definition).Properties))
		if want := slices.Sorted(slices.Values(keys)); !slices.Equal(got, want) {
			t.Errorf("%s: the schema has %v, the parser %v", part, got, want)
		}
	}
}

func TestTheSchemaAndTheParserAgreeOnCases(t *testing.T) {
	schema := compile(t, "")
	sound := [][]byte{full(t), complete("")}
	names, _ := fs.Glob(examples.Files, "*/case.yaml")
	for _, name := range names {
		data, _ := examples.Files.ReadFile(name)
		sound = append(sound, data)
	}
	for _, data := range sound {
		_, err := casefile.Parse("case.yaml", data)
		if refusal := validate(schema, data); err != nil || refusal != nil || len(names) == 0 {
			t.Errorf("%s\nparser: %v\nschema: %v", data, err, refusal)
		}
	}
	for _, c := range mistakes {
		if strings.HasPrefix(c[1], "*") && validate(schema, complete(c[0])) == nil {
			t.Errorf("the schema allows %.100s", c[0])
		}
	}
}
