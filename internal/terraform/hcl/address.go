package hcl

import (
	hashicorp "github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// ParseAddress returns a resource instance's address as it may be written into a file, and that of its resource, which has no keys.
func ParseAddress(text string) (instance, resource string, valid bool) {
	traversal, diagnostics := hclsyntax.ParseTraversalAbs([]byte(text), "", hashicorp.InitialPos)
	if diagnostics.HasErrors() {
		return "", "", false
	}
	for _, step := range traversal {
		switch step := step.(type) {
		case hashicorp.TraverseRoot:
			instance, resource = step.Name, step.Name
		case hashicorp.TraverseAttr:
			instance, resource = instance+"."+step.Name, resource+"."+step.Name
		case hashicorp.TraverseIndex:
			if step.Key.Type() == cty.String {
				instance += "[" + Inline(tree.String(step.Key.AsString())) + "]"
			} else {
				instance += "[" + step.Key.AsBigFloat().Text('f', -1) + "]"
			}
		}
	}
	return instance, resource, true
}
