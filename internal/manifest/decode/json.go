package decode

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"

	yaml "go.yaml.in/yaml/v3"

	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// jsonParser builds nodes from JSON tokens, since the YAML parser rejects
// JSON streams and some of JSON's escapes.
type jsonParser struct {
	*json.Decoder
	data   []byte
	offset int
	line   int
}

var errTooDeep = errors.New("too deep")

func parseJSON(data []byte) ([]*tree.Node, *Error) {
	p := jsonParser{Decoder: json.NewDecoder(bytes.NewReader(data)), data: data, line: 1}
	p.UseNumber()
	var values []*tree.Node
	for len(bytes.TrimLeft(data[p.InputOffset():], " \t\r\n")) > 0 {
		value, err := p.value(0)
		switch {
		case errors.Is(err, errTooDeep):
			return nil, tooDeep(p.line)
		case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
			return nil, errorAt(p.line, "the JSON ends early; was the file cut short?")
		case err != nil:
			return nil, errorAt(p.advance(), "invalid JSON: %v", err)
		}
		values = append(values, value)
	}
	return values, nil
}

// advance returns the line that the decoder has reached.
func (p *jsonParser) advance() int {
	offset := int(p.InputOffset())
	p.line += bytes.Count(p.data[p.offset:offset], []byte("\n"))
	p.offset = offset
	return p.line
}

func (p *jsonParser) value(depth int) (*tree.Node, error) {
	if depth > MaxDepth {
		return nil, errTooDeep
	}
	token, err := p.Token()
	if err != nil {
		return nil, err
	}
	n := &tree.Node{Kind: yaml.ScalarNode, Tag: tree.TagNull, Value: "null"}
	switch token := token.(type) {
	case string:
		n.Tag, n.Value, n.Style = tree.TagString, token, yaml.TaggedStyle
	case json.Number:
		n.Tag, n.Value, n.Style = tree.TagFloat, token.String(), yaml.TaggedStyle
	case bool:
		n = tree.Bool(token)
	case json.Delim:
		if n = tree.List(); token == '{' {
			n = tree.Map()
		}
	}
	n.Line = p.advance()
	if tree.IsScalar(n) {
		return n, nil
	}
	for p.More() {
		child, err := p.value(depth + 1)
		if err != nil {
			return nil, err
		}
		n.Content = append(n.Content, child)
	}
	_, err = p.Token()
	return n, err
}
