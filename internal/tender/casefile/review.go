package casefile

import (
	"slices"

	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/syntax"
)

// A Problem is one thing that is wrong with a case, for a form to show in its place.
type Problem struct {
	// Path leads to the value: a string is a key, and an int a place in a list.
	Path []any
	Line int
	// Text does not start with the value's key.
	Text string
}

// Review returns a draft as far as it can be read, and its problems.
func Review(name string, data []byte) (tender.Case, []Problem) {
	root, err := Tree(name, data)
	if err != nil {
		return tender.Case{}, []Problem{{Text: err.Error()}}
	}
	p := read(name, root)
	var problems []Problem
	for at, text := range p.Each {
		path, found := pathTo(root, func(n *syntax.Node) bool { return n == at })
		if !found { // it is a copy under another name
			path, _ = pathTo(root, func(n *syntax.Node) bool { return n.Line == at.Line && n.Kind == at.Kind && n.Text == at.Text })
		}
		problems = append(problems, Problem{path, int(at.Line), text})
	}
	return p.c, problems
}

func pathTo(n *syntax.Node, is func(*syntax.Node) bool) (path []any, found bool) {
	for i, child := range n.Children {
		if path, found = pathTo(child, is); found && n.Kind == syntax.Map {
			return slices.Insert(path, 0, any(child.Key)), true
		} else if found {
			return slices.Insert(path, 0, any(i)), true
		}
	}
	return nil, is(n)
}
