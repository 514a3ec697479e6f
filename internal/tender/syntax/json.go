package syntax

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// JSON parses text that holds exactly one value.
func JSON(text string) (*Node, error) {
	values, err := JSONLines(text)
	if err != nil {
		return nil, err
	}
	if len(values) > 1 {
		return nil, values[1].Errorf("a second JSON value begins here; keep one in each file")
	}
	return values[0], nil
}

// JSONLines parses one or more values that follow each other.
func JSONLines(text string) ([]*Node, error) {
	p := jsonParser{decoder: json.NewDecoder(strings.NewReader(text)), text: text, line: 1}
	p.decoder.UseNumber()
	var values []*Node
	for end := len(strings.TrimRight(text, " \t\n\r")); len(values) == 0 || p.offset < end; {
		n, err := p.value(1)
		if err != nil {
			return nil, err
		}
		values = append(values, n)
	}
	return values, nil
}

type jsonParser struct {
	decoder        *json.Decoder
	text           string
	offset, values int
	line           int32
}

func (p *jsonParser) token() (json.Token, error) {
	token, err := p.decoder.Token()
	end := int(p.decoder.InputOffset())
	if err != nil {
		end = len(p.text) - len(strings.TrimLeft(p.text[end:], " \t\n\r"))
	}
	p.line += int32(strings.Count(p.text[p.offset:end], "\n"))
	p.offset = end
	switch {
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return nil, fmt.Errorf("line %d: the JSON ends before it is complete; the file may have been cut short, so get a whole copy", p.line)
	case err != nil:
		return nil, fmt.Errorf("line %d: this is not valid JSON (%w); check the commas, quotes and brackets here", p.line, err)
	}
	return token, nil
}

func (p *jsonParser) value(depth int) (*Node, error) {
	token, err := p.token()
	if err != nil {
		return nil, err
	}
	n := &Node{Line: p.line}
	p.values++
	if err := n.checkLimits(depth, p.values); err != nil {
		return nil, err
	}
	switch token := token.(type) {
	case bool:
		n.Kind, n.Text = Bool, strconv.FormatBool(token)
	case json.Number:
		n.Kind, n.Text = Number, string(token)
	case string:
		n.Kind, n.Text = String, token
	case json.Delim:
		if n.Kind = List; token == '{' {
			n.Kind = Map
		}
		return n, p.children(n, depth)
	}
	return n, nil
}

func (p *jsonParser) children(n *Node, depth int) error {
	for p.decoder.More() {
		var key string
		if n.Kind == Map {
			token, err := p.token()
			if err != nil {
				return err
			}
			key, _ = token.(string) // the decoder refuses any other key
		}
		child, err := p.value(depth + 1)
		if err != nil {
			return err
		}
		child.Key = key
		n.Children = append(n.Children, child)
	}
	if _, err := p.token(); err != nil {
		return err
	}
	return checkKeys(n)
}
