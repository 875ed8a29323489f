package hcl

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// Outline returns the text that an expression encodes, with a [Gap] for each value of a resource, and those resources in order.
func Outline(n *tree.Node) (text string, addresses []string) {
	var visit func(hclsyntax.Expression)
	visit = func(expression hclsyntax.Expression) {
		switch expression := expression.(type) {
		case *hclsyntax.LiteralValueExpr:
			if expression.Val.Type() == cty.String {
				text += expression.Val.AsString()
			}
		case *hclsyntax.ScopeTraversalExpr:
			if reference := string(expression.Range().SliceBytes([]byte(n.Value))); expression.Traversal.RootName() != "var" {
				text, addresses = text+Gap, append(addresses, AddressOf(reference))
			}
		case *hclsyntax.TemplateExpr:
			for _, part := range expression.Parts {
				visit(part)
			}
		case *hclsyntax.TemplateWrapExpr:
			visit(expression.Wrapped)
		case *hclsyntax.ParenthesesExpr:
			visit(expression.Expression)
		case *hclsyntax.ConditionalExpr:
			visit(expression.TrueResult)
		case *hclsyntax.FunctionCallExpr:
			if expression.Name == "indent" {
				visit(expression.Args[len(expression.Args)-1])
			} else if len(expression.Args) > 0 {
				visit(expression.Args[0])
			}
		}
	}
	visit(parse(n.Value))
	return text, addresses
}
