package deferred

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// Rewind starts another pass with the table. Each template is given the same generated values again, in the same order.
func (t *Table) Rewind() { t.asked = map[string]int{} }

// Fork returns a table that has the same markers so far.
func (t *Table) Fork() *Table {
	return &Table{prefix: t.prefix, symbols: slices.Clip(t.symbols), generated: maps.Clone(t.generated)}
}

func (t *Table) generate(resourceType, attribute, subject string, arguments ...tree.Field) string {
	made := &recipe{resourceType, tree.Map(arguments...), subject}
	call := t.Template + " " + t.describe(made)
	t.asked[call]++
	if call += fmt.Sprint(" ", t.asked[call]); t.generated[call] == "" {
		t.generated[call] = t.add(symbol{recipe: made, attribute: attribute})
	}
	return t.generated[call]
}

// describe is the same for two values that are made in the same way.
func (t *Table) describe(made *recipe) string {
	return made.resourceType + t.Evaluate(made.subject+string(tree.JSON(made.arguments)), nil)
}

// Stored returns an object as lookup would find it.
func (t *Table) Stored(root *tree.Node) (stored map[string]any) {
	root = tree.Clone(root)
	tree.Walk(root, func(_ tree.Path, n *tree.Node) bool {
		n.Value = t.unquoted(n)
		return true
	})
	if object.Identify(root).GroupKind() == object.Secret {
		for key, value := range tree.Fields(tree.Delete(root, "stringData")) {
			encoded := encoding.apply(value.Value)
			if t.Holds(value.Value) {
				encoded = t.add(symbol{operation: &encoding, operand: value.Value})
			}
			tree.Set(tree.Ensure(root, "data"), key, tree.String(encoded))
		}
	}
	_ = json.Unmarshal(tree.JSON(root), &stored) // a settled node is valid JSON
	return stored
}

var encoding = operation{function: "b64enc", expression: "base64encode(%s)", apply: func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }}
