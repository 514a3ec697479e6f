package syntax

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/bidproof/bidproof/internal/tender/notation"
)

// YAML parses text that holds one document. With none, the node is Null.
func YAML(text string) (*Node, error) {
	if fewestValues(text) > MaxValues {
		return nil, fmt.Errorf("line 1: %w", errValues)
	}
	decoder := yaml.NewDecoder(strings.NewReader(text))
	root := &Node{Line: 1}
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return root, nil
		}
		if err != nil {
			return nil, yamlError(err)
		}
		n, err := (&yamlWalker{anchors: map[*yaml.Node]anchor{}}).value(document.Content[0], 1)
		switch {
		case err != nil:
			return nil, err
		case n.Kind == Null:
		case root.Kind != Null:
			return nil, n.Errorf("a second YAML document begins here; join the two, or keep one in each file")
		default:
			root = n
		}
	}
}

// fewestValues counts the marks that each begin a value, since the library builds a whole document before it returns.
func fewestValues(text string) int {
	count := func(marks ...string) (n int) {
		for _, mark := range marks {
			n += strings.Count(text, mark)
		}
		return n
	}
	return max(count(",", "[", "{", "- ", "-\n", "-\t"), count(": ", ":\n", ":\t"), count("? ", "?\n", "?\t"))
}

func yamlError(err error) error {
	place, cause := "line 1", strings.TrimPrefix(err.Error(), "yaml: ")
	if strings.HasPrefix(cause, "line ") {
		place, cause, _ = strings.Cut(cause, ": ")
	}
	if strings.HasPrefix(cause, "exceeded max depth") { // the library's own limit, far past ours
		return fmt.Errorf("%s: %w", place, errDepth)
	}
	return fmt.Errorf("%s: this is not valid YAML (%.200s); near here, use ordinary spaces to indent and after each colon, close each bracket, "+
		"and put quotes around text that has a colon", place, cause)
}

// An anchor is a finished node that aliases share, with what each use of it costs.
type anchor struct {
	node           *Node
	values, height int
}

type yamlWalker struct {
	anchors         map[*yaml.Node]anchor
	values, deepest int
}

func (w *yamlWalker) value(y *yaml.Node, depth int) (*Node, error) {
	n := &Node{Line: int32(y.Line), Text: y.Value}
	if y.Kind == yaml.AliasNode {
		a, finished := w.anchors[y.Alias]
		if !finished {
			return nil, n.Errorf("the alias *%s stands inside its own anchor or for a key; write the value out", y.Value)
		}
		w.values, w.deepest = w.values+a.values, max(w.deepest, depth+a.height)
		n.Kind, n.Text, n.Children = a.node.Kind, a.node.Text, a.node.Children
		return n, n.checkLimits(w.deepest, w.values)
	}
	before, deepest := w.values, w.deepest
	w.values, w.deepest = w.values+1+len(y.Value)/64, depth // long text weighs more, or aliases could multiply it freely
	err := n.checkLimits(depth, w.values)
	switch {
	case err != nil:
	case y.Kind == yaml.MappingNode:
		err = w.mapping(n, y, depth)
	case y.Kind == yaml.SequenceNode:
		err = w.sequence(n, y, depth)
	default:
		n.Kind = scalarKind(y)
	}
	if y.Anchor != "" {
		w.anchors[y] = anchor{n, w.values - before, w.deepest - depth}
	}
	w.deepest = max(w.deepest, deepest)
	return n, err
}

func scalarKind(y *yaml.Node) Kind {
	switch y.ShortTag() {
	case "!!null":
		return Null
	case "!!bool":
		return Bool
	case "!!int", "!!float":
		if _, err := notation.Literal(y.Value); err == nil {
			return Numeral
		}
	}
	return String
}

func (w *yamlWalker) sequence(n *Node, y *yaml.Node, depth int) error {
	n.Kind = List
	for _, item := range y.Content {
		child, err := w.value(item, depth+1)
		if err != nil {
			return err
		}
		n.Children = append(n.Children, child)
	}
	return nil
}

func (w *yamlWalker) mapping(n *Node, y *yaml.Node, depth int) error {
	n.Kind = Map
	var merged []*Node
	for pair := range slices.Chunk(y.Content, 2) {
		key := pair[0]
		child, err := w.value(pair[1], depth+1)
		if err != nil {
			return err
		}
		if child.Key = key.Value; child.Kind == Null || child.Kind >= List {
			child.Line = int32(key.Line)
		}
		switch {
		case key.Kind != yaml.ScalarNode:
			return child.Errorf("a key must be plain text; check the brackets here")
		case y.Style&yaml.FlowStyle != 0 && pair[1].Value == "" && child.Kind == Null && strings.ContainsAny(key.Value, "0123456789:"):
			// YAML takes {price: 120,000} and {freight:40} for keys with no value, which would lose the figure.
			return child.Errorf("%s stands alone between braces; write a colon and a space after each key, "+
				"and where a value has a comma, put the whole value in quotes", notation.Quote(key.Value))
		case key.ShortTag() != "!!merge":
			n.Children = append(n.Children, child)
		case child.Kind == Map:
			merged = append(merged, child)
		case child.Kind == List && !slices.ContainsFunc(child.Children, func(c *Node) bool { return c.Kind != Map }):
			merged = append(merged, child.Children...)
		default:
			return child.Errorf("<< can only merge keys and values; write them out")
		}
	}
	if err := checkKeys(n); err != nil || len(merged) == 0 {
		return err
	}
	taken := map[string]bool{}
	own := &Node{Children: n.Children}
	n.Children = nil
	for _, source := range slices.Insert(merged, 0, own) {
		for _, child := range source.Children {
			if !taken[child.Key] {
				taken[child.Key] = true
				n.Children = append(n.Children, child)
			}
		}
	}
	return nil
}
