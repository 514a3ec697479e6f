package purchase

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Path returns a place in a case, such as suppliers/2/name. A string is a key, and an int is a place in a list.
func Path(steps ...any) string { return Under("", steps...) }

// Under returns a place below another.
func Under(at string, steps ...any) string {
	for _, step := range steps {
		s := fmt.Sprint(step)
		if _, isKey := step.(string); isKey && isIndex(s) {
			s = fmt.Sprintf("%%%X%s", s[0], s[1:])
		} else if isKey {
			s = url.PathEscape(s)
		}
		at = strings.TrimPrefix(at+"/"+s, "/")
	}
	return at
}

func isIndex(step string) bool { return step != "" && strings.Trim(step, "0123456789") == "" }

func within(at, parent string) bool { return at == parent || strings.HasPrefix(at, parent+"/") }

func unescaped(step string) string {
	key, _ := url.PathUnescape(step) // Path escaped it
	return key
}

func keyIndex(n *yaml.Node, key string) int {
	for i := 0; n != nil && n.Kind == yaml.MappingNode && i < len(n.Content); i += 2 {
		if n.Content[i].Value == key {
			return i
		}
	}
	return -1
}

// child is nil where n has no such key or place.
func child(n *yaml.Node, key string) *yaml.Node {
	if i := keyIndex(n, key); i >= 0 {
		return n.Content[i+1]
	}
	if i, err := strconv.Atoi(key); err == nil && n != nil && n.Kind != yaml.MappingNode && i >= 0 && i < len(n.Content) {
		return n.Content[i]
	}
	return nil
}

func (d *Document) find(at string) *yaml.Node {
	n := d.root()
	for step := range strings.FieldsFuncSeq(at, func(r rune) bool { return r == '/' }) {
		n = child(n, unescaped(step))
	}
	if n == nil || n.Tag == "!!null" || isGap(n) {
		return nil
	}
	return n
}

func (d *Document) put(at string, value *yaml.Node) {
	n := d.root()
	for step := range strings.SplitSeq(at, "/") {
		n = makeChild(n, step)
	}
	value.HeadComment, value.LineComment, value.FootComment = n.HeadComment, n.LineComment, n.FootComment
	*n, d.changed = *value, true
}

// makeChild turns n into the list or the map that the step needs.
func makeChild(n *yaml.Node, step string) *yaml.Node {
	kind, key := yaml.MappingNode, unescaped(step)
	if isIndex(step) {
		kind = yaml.SequenceNode
	}
	if n.Kind != kind || len(n.Content) == 0 {
		n.Kind, n.Tag, n.Value, n.Style, n.Content = kind, "", "", 0, nil
	}
	for child(n, key) == nil {
		if kind == yaml.MappingNode {
			n.Content = append(n.Content, text(key))
		}
		n.Content = append(n.Content, gap())
	}
	return child(n, key)
}

// A gap is what a deleted value leaves.
func gap() *yaml.Node { return &yaml.Node{} }

// isGap also holds for a list or a map that has only gaps left.
func isGap(n *yaml.Node) bool {
	for i, c := range n.Content {
		if isKey := n.Kind == yaml.MappingNode && i%2 == 0; !isKey && !isGap(c) {
			return false
		}
	}
	return n.Kind == 0 || len(n.Content) > 0
}

func closeGaps(n *yaml.Node) {
	size := 1
	if n.Kind == yaml.MappingNode {
		size = 2
	}
	var kept []*yaml.Node
	for entry := range slices.Chunk(n.Content, size) {
		if value := entry[size-1]; !isGap(value) {
			closeGaps(value)
			kept = append(kept, entry...)
		}
	}
	n.Content = kept
}
