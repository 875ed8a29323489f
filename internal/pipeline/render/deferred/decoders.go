package deferred

import (
	"cmp"
	"encoding/json"
	"text/template"

	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"
	"sigs.k8s.io/yaml"

	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// decoders returns the functions that parse a text. As in Helm, each puts a failure into its result.
func (t *Table) decoders() template.FuncMap {
	functions := template.FuncMap{}
	for name, unmarshal := range map[string]func([]byte, any) error{
		"fromJson": json.Unmarshal,
		"fromYaml": func(data []byte, into any) error { return yaml.Unmarshal(data, into) },
	} {
		functions[name] = func(text string) any {
			fields := map[string]any{}
			err := unmarshal([]byte(text), &fields)
			if err != nil {
				fields["Error"] = err.Error()
			}
			return t.parsed(name, text, fields, err)
		}
		functions[name+"Array"] = func(text string) any {
			items := []any{}
			err := unmarshal([]byte(text), &items)
			if err != nil {
				items = []any{err.Error()}
			}
			return t.parsed(name+"Array", text, items, err)
		}
	}
	return functions
}

// parsed takes from the markers in a value the quoting that its parser has read.
func (t *Table) parsed(function, text string, value any, err error) any {
	if !t.Holds(text) {
		return value
	}
	var document tree.Node
	if err != nil || kyaml.Unmarshal([]byte(text), &document) != nil {
		if v := t.variableIn(text); v != nil { // whose real value might be read
			t.misuse(function, v)
		}
		return value
	}
	unquoted := map[string]string{}
	var visit func(n *tree.Node)
	visit = func(n *tree.Node) {
		if plain := t.unquoted(n); plain != n.Value {
			if !isBare(n) && !t.isText(plain) {
				plain = t.add(symbol{operation: &textValue, operand: plain})
			}
			unquoted[n.Value] = plain
		}
		for _, child := range n.Content {
			visit(child)
		}
	}
	visit(&document)
	return MapTexts(value, nil, func(_ []string, text string) any { return cmp.Or(unquoted[text], text) })
}

func isBare(n *tree.Node) bool { return n.Style&^kyaml.FlowStyle == 0 }

// unquoted returns the text of a scalar without the level of quoting that its parser has read.
func (t *Table) unquoted(n *tree.Node) string {
	return t.rewrite(n.Value, func(p piece) string {
		switch op := p.symbol.operation; {
		case op == nil || op.quoting == 0:
		case op.quoting == inQuotes && n.Style&kyaml.DoubleQuotedStyle != 0, op.quoting != inQuotes && isBare(n) && p.text == n.Value:
			return p.symbol.operand
		}
		return p.text
	})
}
