package purchase

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/casefile"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/syntax"
)

// A Document is a case file that can be changed one value at a time. Whatever a change does not touch
// stays, comments included. It may hold a case that is not valid.
type Document struct {
	// Name is case.yaml or case.json.
	Name string `json:"name"`
	Text string `json:"text"`

	top     *yaml.Node
	changed bool
	// review parses Text once.
	review func() (tender.Case, []casefile.Problem)
}

// NewDocument takes a file that holds keys with values, in YAML or, by its name, in JSON.
func NewDocument(name string, data []byte) (*Document, error) {
	if _, err := casefile.Tree(name, data); err != nil {
		return nil, err
	}
	d := &Document{Name: "case.yaml"}
	if strings.EqualFold(path.Ext(name), ".json") {
		d.Name = "case.json"
	}
	d.Text, _ = notation.Text(data) // Tree has decoded it
	return d, d.load()
}

func (d *Document) isJSON() bool { return path.Ext(d.Name) == ".json" }

func (d *Document) load() error {
	tree, err := casefile.Tree(d.Name, []byte(d.Text))
	if err != nil {
		return err
	}
	d.review = sync.OnceValues(func() (tender.Case, []casefile.Problem) { return casefile.Review(d.Name, []byte(d.Text)) })
	d.top = &yaml.Node{Kind: yaml.DocumentNode}
	var written yaml.Node
	if !d.isJSON() && yaml.Unmarshal([]byte(d.Text), &written) == nil && len(written.Content) == 1 {
		d.top = &written
	}
	d.top.Content = []*yaml.Node{rebuild(tree, d.root())}
	return nil
}

func (d *Document) root() *yaml.Node { return child(d.top, "0") }

// rebuild returns a tree's values, with the comments and the quoting of the same values as they were written, if they were.
// Aliases and merges come out in full, so that a change in one place is no change in another.
func rebuild(n *syntax.Node, written *yaml.Node) *yaml.Node {
	y := &yaml.Node{Kind: yaml.ScalarNode, Value: n.Text}
	if written != nil {
		y.HeadComment, y.LineComment, y.FootComment = written.HeadComment, written.LineComment, written.FootComment
		y.Style = written.Style &^ yaml.TaggedStyle
	}
	switch n.Kind {
	case syntax.Map:
		y.Kind = yaml.MappingNode
		for _, entry := range n.Children {
			key := text(entry.Key)
			if i := keyIndex(written, entry.Key); i >= 0 {
				key = written.Content[i]
			}
			y.Content = append(y.Content, key, rebuild(entry, child(written, entry.Key)))
		}
	case syntax.List:
		y.Kind = yaml.SequenceNode
		for i, item := range n.Children {
			y.Content = append(y.Content, rebuild(item, child(written, fmt.Sprint(i))))
		}
	case syntax.Null:
		y.Tag, y.Value = "!!null", "null"
	case syntax.String:
		y.Tag = "!!str"
	default:
	}
	return y
}

func text(s string) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: s} }

var (
	plainNumber = regexp.MustCompile(`^(0|[1-9]\d*)(\.\d+)?$`)
	// thousands is a number to YAML, but a form forces no decimal point on whoever types it.
	thousands = regexp.MustCompile(`^[1-9]\d{0,2}\.\d{3}$`)
)

func typed(s string) *yaml.Node {
	if plainNumber.MatchString(s) && !thousands.MatchString(s) {
		return &yaml.Node{Kind: yaml.ScalarNode, Value: s}
	}
	return text(s)
}

// Get returns the text at a path, or "" where there is no single value.
func (d *Document) Get(at string) string {
	if n := d.find(at); n != nil && n.Kind == yaml.ScalarNode {
		return n.Value
	}
	return ""
}

// Has reports whether anything stands at a path.
func (d *Document) Has(at string) bool { return d.find(at) != nil }

// Len returns the length of the list at a path.
func (d *Document) Len(at string) int {
	if n := d.find(at); n != nil && n.Kind == yaml.SequenceNode {
		return len(n.Content)
	}
	return 0
}

// Keys returns those of the map at a path, in order.
func (d *Document) Keys(at string) (keys []string) {
	if n := d.find(at); n != nil && n.Kind == yaml.MappingNode {
		for pair := range slices.Chunk(n.Content, 2) {
			keys = append(keys, pair[0].Value)
		}
	}
	return keys
}

// Values returns the single values of the list at a path.
func (d *Document) Values(at string) (values []string) {
	for i := range d.Len(at) {
		values = append(values, d.Get(Under(at, i)))
	}
	return values
}

// Set writes a value as a person typed it, and makes the parents that it lacks. A blank one is a Delete.
func (d *Document) Set(at, value string) {
	if value == "" {
		d.Delete(at)
	} else if value != d.Get(at) {
		d.put(at, typed(value))
	}
}

// SetValues writes a list of single values.
func (d *Document) SetValues(at string, values []string) {
	d.Delete(at)
	for i, value := range values {
		d.Set(Under(at, i), value)
	}
}

// Delete leaves a gap, so that a list's other paths hold until the document is written.
func (d *Document) Delete(at string) {
	if d.Has(at) {
		d.put(at, gap())
	}
}

// excerpt returns the value at a path, with its comments, as text for paste.
func (d *Document) excerpt(at string) string {
	n := d.find(at)
	closeGaps(n)
	out, _ := yaml.Marshal(map[string]*yaml.Node{"was": n}) // the document itself is written from such nodes
	return string(out)
}

// paste puts an excerpt at a path. An empty one changes nothing.
func (d *Document) paste(at, excerpt string) {
	if from, err := NewDocument("case.yaml", []byte(excerpt)); err == nil {
		d.put(at, from.find("was"))
	}
}

// Merge applies a JSON merge patch (RFC 7386).
func (d *Document) Merge(patch *syntax.Node) { d.merge("", patch) }

func (d *Document) merge(at string, patch *syntax.Node) {
	for _, entry := range patch.Entries() {
		switch inner := Under(at, entry.Key); entry.Kind {
		case syntax.Null:
			d.Delete(inner)
		case syntax.Map:
			d.merge(inner, entry)
		default:
			d.put(inner, rebuild(entry, nil))
		}
	}
}

// write brings Text up to date, and closes the gaps.
func (d *Document) write() error {
	if !d.changed {
		return nil
	}
	closeGaps(d.root())
	var out bytes.Buffer
	if d.isJSON() {
		if err := json.Indent(&out, append(appendJSON(nil, d.root()), '\n'), "", "  "); err != nil {
			return err
		}
	} else {
		encoder := yaml.NewEncoder(&out)
		encoder.SetIndent(2)
		if err := encoder.Encode(d.top); err != nil {
			return err
		}
	}
	d.Text, d.changed = out.String(), false
	return d.load()
}

func appendJSON(out []byte, n *yaml.Node) []byte {
	if n.Kind == yaml.ScalarNode && n.Tag != "!!str" {
		return append(out, n.Value...)
	} else if n.Kind == yaml.ScalarNode {
		quoted, _ := json.Marshal(n.Value) // a string always marshals
		return append(out, quoted...)
	}
	brackets, between := "[]", ",,"
	if n.Kind == yaml.MappingNode {
		brackets, between = "{}", ",:"
	}
	out = append(out, brackets[0])
	for i, c := range n.Content {
		if i > 0 {
			out = append(out, between[i%2])
		}
		out = appendJSON(out, c)
	}
	return append(out, brackets[1])
}
