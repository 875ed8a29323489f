package hcl

import (
	hashicorp "github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/vendorize/vendorize/internal/manifest/decode"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// conversions has no function that encodes or digests, whose argument can be the text of a Secret.
var conversions = map[string]function.Function{
	"tostring": stdlib.MakeToFunc(cty.String),
	"tonumber": stdlib.MakeToFunc(cty.Number),
	"tobool":   stdlib.MakeToFunc(cty.Bool),
	"tomap":    stdlib.MakeToFunc(cty.Map(cty.DynamicPseudoType)),
	"merge":    stdlib.MergeFunc,
	"try":      tryfunc.TryFunc,
}

// Evaluate returns the value of an expression that only converts and joins variables, given their values. It returns nil for any other.
func Evaluate(n *tree.Node, values map[string]*tree.Node) *tree.Node {
	return evaluate(n, values, conversions)
}

func evaluate(n *tree.Node, values map[string]*tree.Node, functions map[string]function.Function) *tree.Node {
	variables := map[string]cty.Value{}
	for _, name := range VariablesIn(n) {
		if values[name] == nil {
			return nil
		}
		variables[name], _ = parse(Inline(values[name])).Value(nil)
	}
	value, diagnostics := parse(n.Value).Value(&hashicorp.EvalContext{Variables: map[string]cty.Value{"var": cty.ObjectVal(variables)}, Functions: functions})
	if diagnostics.HasErrors() || value.IsNull() {
		return nil
	}
	encoded, err := ctyjson.SimpleJSONValue{Value: value}.MarshalJSON()
	if err != nil {
		return nil
	}
	result, _ := decode.JSON(string(encoded))
	return result
}

// WithValues returns a copy of a manifest in which each expression that [Evaluate] can work out has its value.
func WithValues(root *tree.Node, values map[string]*tree.Node) *tree.Node {
	root = tree.Clone(root)
	tree.Walk(root, func(_ tree.Path, n *tree.Node) bool {
		if !tree.IsUnknown(n) {
			return true
		}
		if value := Evaluate(n, values); value != nil {
			tree.Replace(n, value)
		}
		return false
	})
	return root
}
