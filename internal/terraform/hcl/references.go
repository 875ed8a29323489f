package hcl

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	hashicorp "github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// AddressOf returns the resource or the variable that a reference leads into.
func AddressOf(reference string) string {
	steps := strings.SplitN(reference, ".", 3)
	return strings.Join(steps[:min(2, len(steps))], ".")
}

func sourceOf(n *tree.Node, within hashicorp.Range) string {
	return n.Value[within.Start.Byte:within.End.Byte]
}

// ReplaceReferences returns an expression with other references. replacement returns "" for one that stays.
func ReplaceReferences(n *tree.Node, replacement func(reference string) string) *tree.Node {
	traversals := parse(n.Value).Variables()
	slices.SortFunc(traversals, func(a, b hashicorp.Traversal) int { return a.SourceRange().Start.Byte - b.SourceRange().Start.Byte })
	var text strings.Builder
	end := 0
	for _, traversal := range traversals {
		at := traversal.SourceRange()
		reference := sourceOf(n, at)
		text.WriteString(n.Value[end:at.Start.Byte] + cmp.Or(replacement(reference), reference))
		end = at.End.Byte
	}
	return Expression(text.String() + n.Value[end:])
}

// Entries returns the map that an expression spells with [Optional] entries, and any other value itself.
func Entries(n *tree.Node) *tree.Node {
	if !tree.IsUnknown(n) || !strings.HasPrefix(n.Value, "merge(") {
		return n
	}
	if call, isCall := parse(n.Value).(*hclsyntax.FunctionCallExpr); isCall {
		return cmp.Or(readOptional(call, []byte(n.Value)), n)
	}
	return n
}

// WhenPresent returns an expression with another value, which stays [Optional] if it is that.
func WhenPresent(n *tree.Node, change func(*tree.Node) *tree.Node) *tree.Node {
	if absent, value, isOptional := splitOptional(n); isOptional {
		return Expression(absent + unless + change(Expression(value)).Value)
	}
	return change(n)
}

// LastArgument returns that of a function call, and any other expression itself.
func LastArgument(n *tree.Node) *tree.Node {
	if call, isCall := parse(n.Value).(*hclsyntax.FunctionCallExpr); isCall && len(call.Args) > 0 {
		return Expression(sourceOf(n, call.Args[len(call.Args)-1].Range()))
	}
	return n
}

// Inverse takes an expression that only encodes one reference or puts it in a fixed text. It returns the reference,
// and the expression that gets its value back from the result. For any other it returns no reference.
func Inverse(n, result *tree.Node) (reference string, value *tree.Node) {
	if _, present, isOptional := splitOptional(n); isOptional {
		n = Expression(present)
	}
	for expression := parse(n.Value); ; {
		switch outer := expression.(type) {
		case *hclsyntax.ScopeTraversalExpr:
			return sourceOf(n, outer.Range()), result
		case *hclsyntax.FunctionCallExpr:
			if outer.Name != "base64encode" || len(outer.Args) != 1 {
				return "", nil
			}
			expression, result = outer.Args[0], Expressionf("base64decode(%s)", result)
		case *hclsyntax.TemplateWrapExpr:
			expression = outer.Wrapped
		case *hclsyntax.TemplateExpr:
			pattern, holes := "", 0
			for _, part := range outer.Parts {
				if text, diagnostics := part.Value(nil); !diagnostics.HasErrors() && text.Type() == cty.String {
					pattern += regexp.QuoteMeta(text.AsString())
				} else {
					pattern, expression, holes = pattern+"(.*)", part, holes+1
				}
			}
			if holes != 1 {
				return "", nil
			}
			result = Expressionf("regex(%s, %s)[0]", tree.String("(?s)^"+pattern+"$"), result)
		default:
			return "", nil
		}
	}
}
