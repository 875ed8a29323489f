package hcl

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// An entry of a map may be there for only some values of a variable. A null in its place would not do: the provider plans that
// as unknown in a map of texts. So the map is written as a merge, and in a tree the entry stays one value among the others.

const unless = " ? null : "

// Optional returns a map's value that is left out, with its key, while a condition holds.
func Optional(absent string, value *tree.Node) *tree.Node {
	return Expression("(" + absent + ")" + unless + Inline(value))
}

// splitOptional undoes [Optional].
func splitOptional(n *tree.Node) (absent, value string, isOptional bool) {
	if !tree.IsUnknown(n) || !strings.HasPrefix(n.Value, "(") || !strings.Contains(n.Value, unless) {
		return "", "", false
	}
	choice, isChoice := parse(n.Value).(*hclsyntax.ConditionalExpr)
	if !isChoice {
		return "", "", false
	}
	absent = n.Value[:choice.Condition.Range().End.Byte]
	value, isOptional = strings.CutPrefix(n.Value[len(absent):], unless)
	return absent, value, isOptional
}

// HasOptional reports whether a map has an entry from [Optional].
func HasOptional(m *tree.Node) bool {
	return tree.IsMap(m) && slices.ContainsFunc(m.Content, func(n *tree.Node) bool {
		_, _, isOptional := splitOptional(n)
		return isOptional
	})
}

// optionalParts returns a map without its optional entries, and for each of those a map that has it or is empty.
func optionalParts(m *tree.Node) (fixed *tree.Node, parts []string) {
	fixed = tree.Map()
	for key, n := range tree.Fields(m) {
		if absent, value, isOptional := splitOptional(n); isOptional {
			parts = append(parts, "{ for entry in("+absent+" ? [] : ["+Inline(tree.String(key))+"]) : entry => "+value+" }")
		} else {
			tree.Append(fixed, key, n)
		}
	}
	return fixed, parts
}

// readOptional reads such a merge back as one map. It returns nil for any other call.
func readOptional(call *hclsyntax.FunctionCallExpr, source []byte) *tree.Node {
	if call.Name != "merge" || len(call.Args) < 2 {
		return nil
	}
	m := toNode(call.Args[0], source)
	for _, part := range call.Args[1:] {
		loop, isLoop := part.(*hclsyntax.ForExpr)
		if !isLoop || loop.ValVar != "entry" || !tree.IsMap(m) {
			return nil
		}
		within, _ := loop.CollExpr.(*hclsyntax.ParenthesesExpr)
		choice, isChoice := cmp.Or(within, &hclsyntax.ParenthesesExpr{}).Expression.(*hclsyntax.ConditionalExpr)
		if !isChoice || tree.Len(toNode(choice.FalseResult, source)) != 1 {
			return nil
		}
		text := string(choice.Condition.Range().SliceBytes(source)) + unless + string(loop.ValExpr.Range().SliceBytes(source))
		tree.Append(m, toNode(choice.FalseResult, source).Content[0].Value, Expression(text))
	}
	return m
}
