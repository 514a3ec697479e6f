package ubl

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
	"github.com/bidproof/bidproof/internal/tender/syntax"
)

// An element is known by its local name. A nil *element is an absent one, and its methods may be called.
type element struct {
	name, text string
	// code is the currencyID of an amount, or the unitCode of a quantity.
	code     string
	line     int
	children []*element
	// used is set once the element's text has been taken, so that what is left over can be found.
	used bool
}

// all follows a path of names, such as "Price/PriceAmount", through every match.
func (e *element) all(path string) []*element {
	if e == nil {
		return nil
	}
	name, rest, deeper := strings.Cut(path, "/")
	var found []*element
	for _, child := range e.children {
		if child.name == name && deeper {
			found = append(found, child.all(rest)...)
		} else if child.name == name && (child.text != "" || child.children != nil) {
			found = append(found, child)
		}
	}
	return found
}

// first returns the first match of the first path that has one.
func (e *element) first(paths ...string) *element {
	for _, path := range paths {
		if found := e.all(path); found != nil {
			return found[0]
		}
	}
	return nil
}

func (e *element) String() string {
	if e == nil {
		return ""
	}
	return e.text
}

// use returns the text of an element that the offer accounts for.
func (e *element) use() string {
	if e != nil {
		e.used = true
	}
	return e.String()
}

func (e *element) at() offer.Place {
	if e == nil {
		return ""
	}
	return offer.Place(fmt.Sprintf("line %d", e.line))
}

func (e *element) errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %.60s: %w", e.at(), e.name, fmt.Errorf(format, args...))
}

// parse expands no entity of the document's own, and fetches nothing.
func parse(text string) (*element, error) {
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	document := &element{}
	open, content := []*element{document}, []byte(nil)
	for count := 0; ; {
		line, _ := decoder.InputPos()
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		}
		if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
			line, err = syntax.Line, errors.New(syntax.Msg)
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: this is not valid XML (%.200s); get a whole copy", line, err.Error())
		}
		parent := open[len(open)-1]
		switch token := token.(type) {
		case xml.StartElement:
			count++
			if err := syntax.CheckLimits(len(open), count); err != nil {
				return nil, fmt.Errorf("line %d: %w", line, err)
			}
			e := &element{name: token.Name.Local, code: codeOf(token), line: line}
			parent.children, open, content = append(parent.children, e), append(open, e), content[:0]
		case xml.CharData:
			content = append(content, token...)
		case xml.EndElement:
			parent.text, open, content = notation.Clean(string(content)), open[:len(open)-1], content[:0]
		}
	}
	if len(document.children) != 1 {
		return nil, fmt.Errorf("it holds %d XML documents; keep one in each file", len(document.children))
	}
	return document.children[0], nil
}

func codeOf(start xml.StartElement) string {
	for _, attribute := range start.Attr {
		if attribute.Name.Local == "currencyID" || attribute.Name.Local == "unitCode" {
			return strings.TrimSpace(attribute.Value)
		}
	}
	return ""
}
