package syntax

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/tender/notation"
)

const maxProblems = 20

// Problems collects what is wrong with a file, so that all can be put right in one go.
type Problems struct {
	found []problem
	more  int
}

type problem struct {
	at *Node
	// key is set where the text is about the value of one.
	key, text string
}

// Addf records a problem at a node.
func (p *Problems) Addf(at *Node, format string, args ...any) {
	p.add(problem{at: at, text: fmt.Sprintf(format, args...)})
}

func (p *Problems) add(found problem) {
	if len(p.found) == maxProblems {
		p.more++
		return
	}
	p.found = append(p.found, found)
}

// Check records err, if any, as a problem with the value of a key, and reports whether it was nil.
func (p *Problems) Check(at *Node, err error) bool {
	if err != nil {
		p.add(problem{at, notation.Clean(at.Key), err.Error()})
	}
	return err == nil
}

// Each yields the problems, without the keys that Err starts them with.
func (p *Problems) Each(yield func(at *Node, text string) bool) {
	for _, found := range p.found {
		if !yield(found.at, found.text) {
			return
		}
	}
}

// Unknown records that a node's key is none of the known ones, and names the nearest.
func (p *Problems) Unknown(n *Node, where string, known []string) {
	nearest, distance := Nearest(n.Key, known)
	if distance <= max(2, len(nearest)/3) {
		p.Addf(n, "unknown key %s in %s; did you mean %s?", notation.Quote(n.Key), where, nearest)
		return
	}
	p.Addf(n, "unknown key %s in %s; the nearest is %s, and the keys here are %s", notation.Quote(n.Key), where, nearest, strings.Join(known, ", "))
}

// Is reports whether n is a List or Map as wanted. Any other value that is present is a problem.
func (p *Problems) Is(n *Node, want Kind) bool {
	if n == nil || n.Kind == Null || n.Kind == want {
		return n != nil && n.Kind == want
	}
	if want == List {
		return p.Check(n, errors.New("this must be a list, as in [a, b]"))
	}
	return p.Check(n, errors.New("this must be keys with values, as in {key: value}"))
}

// Scalar reports whether n is a single value. A List or Map is a problem.
func (p *Problems) Scalar(n *Node) bool {
	if n != nil && n.Kind >= List {
		p.Check(n, errors.New("this must be a single value; remove the brackets or the indented lines"))
	}
	return n.IsScalar()
}

// Len returns the number of problems so far.
func (p *Problems) Len() int { return len(p.found) + p.more }

// Err returns the problems, one a line and in the file's order, or nil.
func (p *Problems) Err(file string) error {
	slices.SortStableFunc(p.found, func(a, b problem) int { return cmp.Compare(a.at.Line, b.at.Line) })
	var all []error
	for _, found := range p.found {
		if found.key != "" {
			found.text = fmt.Sprintf("%.60s: %s", found.key, found.text)
		}
		all = append(all, fmt.Errorf("%s, %s: %s", file, found.at.At(), found.text))
	}
	if p.more > 0 {
		all = append(all, fmt.Errorf("%s: and %d more", file, p.more))
	}
	return errors.Join(all...)
}

// Nearest returns the known word that is the fewest slips of the keyboard away, and their number.
func Nearest(word string, known []string) (nearest string, distance int) {
	word = strings.ToLower(word[:min(len(word), 100)])
	for i, k := range known {
		if d := slips(word, strings.ToLower(k[:min(len(k), 100)])); i == 0 || d < distance {
			nearest, distance = k, d
		}
	}
	return nearest, distance
}

// slips is the edit distance, with two neighbours swapped counting as one.
func slips(a, b string) int {
	older, old, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		older, old, row = old, row, older
		row[0] = i + 1
		for j := range len(b) {
			change := old[j]
			if a[i] != b[j] {
				change++
			}
			row[j+1] = min(change, old[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
