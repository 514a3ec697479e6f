// Package syntax parses JSON and YAML into one kind of node, which knows its line and keeps each
// number as it was written. A key that stands twice is an error in both.
package syntax

import (
	"fmt"
	"strconv"

	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// Limits on one file. In YAML an alias counts as all that it stands for.
const (
	MaxDepth  = 64
	MaxValues = 5_000_000
)

// A Kind is the sort of value that a Node holds.
type Kind uint8

// The kinds.
const (
	Null Kind = iota
	Bool
	Number  // in JSON, where a program wrote it
	Numeral // in YAML, where a person may have typed it
	String
	List
	Map
)

// A Node is one value. A nil *Node is an absent one, and its methods may be called.
type Node struct {
	Kind Kind
	Line int32
	// Key is the node's name in the Map that holds it.
	Key      string
	Text     string
	Children []*Node
}

// Get follows keys down through maps. It is nil where one is absent or null.
func (n *Node) Get(keys ...string) *Node {
	for _, key := range keys {
		var next *Node
		for _, child := range n.Entries() {
			if child.Key == key && child.Kind != Null {
				next = child
			}
		}
		n = next
	}
	return n
}

// Entries returns a Map's values in order, and nothing for another kind.
func (n *Node) Entries() []*Node { return n.childrenOf(Map) }

// Items returns a List's values, and nothing for another kind.
func (n *Node) Items() []*Node { return n.childrenOf(List) }

func (n *Node) childrenOf(kind Kind) []*Node {
	if n == nil || n.Kind != kind {
		return nil
	}
	return n.Children
}

// IsScalar reports whether n is present and is text, a number, true or false.
func (n *Node) IsScalar() bool { return n != nil && n.Kind != Null && n.Kind < List }

// String returns a scalar's text without outer or repeated spaces, and "" for anything else.
func (n *Node) String() string {
	if !n.IsScalar() {
		return ""
	}
	return notation.Clean(n.Text)
}

// At returns the node's place.
func (n *Node) At() offer.Place {
	if n == nil {
		return ""
	}
	return offer.Place("line " + strconv.Itoa(int(n.Line)))
}

// Errorf returns an error at the node's line.
func (n *Node) Errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %w", n.At(), fmt.Errorf(format, args...))
}

var (
	errDepth  = fmt.Errorf("values are nested more than %d deep, which is the limit; flatten the file", MaxDepth)
	errValues = fmt.Errorf("the file holds more than %d values, which is the limit; split it", MaxValues)
)

// CheckLimits says which limit a file has passed, once it has so many values and one at that depth.
func CheckLimits(depth, values int) error {
	switch {
	case depth > MaxDepth:
		return errDepth
	case values > MaxValues:
		return errValues
	}
	return nil
}

func (n *Node) checkLimits(depth, values int) error {
	if err := CheckLimits(depth, values); err != nil {
		return n.Errorf("%w", err)
	}
	return nil
}

func checkKeys(n *Node) error {
	seen := make(map[string]*Node, min(len(n.Children), 8))
	for _, child := range n.Entries() {
		if first, ok := seen[child.Key]; ok {
			return child.Errorf("the key %s also stands at %s; keep one", notation.Quote(child.Key), first.At())
		}
		seen[child.Key] = child
	}
	return nil
}
