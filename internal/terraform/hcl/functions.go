package hcl

import (
	"encoding/base64"
	"maps"
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
	"sigs.k8s.io/yaml"

	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// Compute returns the value of any expression that vendorize writes for variables, given their values, or nil if it has none.
// The result may hold whatever the values do, so it is for checks and never for a message.
func Compute(n *tree.Node, values map[string]*tree.Node) *tree.Node {
	return evaluate(n, values, allFunctions())
}

var allFunctions = sync.OnceValue(func() map[string]function.Function {
	functions := map[string]function.Function{
		"can": tryfunc.CanFunc, "chomp": stdlib.ChompFunc, "concat": stdlib.ConcatFunc, "contains": stdlib.ContainsFunc, "floor": stdlib.FloorFunc,
		"indent": stdlib.IndentFunc, "join": stdlib.JoinFunc, "jsonencode": stdlib.JSONEncodeFunc, "regex": stdlib.RegexFunc,
		"trimprefix": stdlib.TrimPrefixFunc, "trimspace": stdlib.TrimSpaceFunc, "trimsuffix": stdlib.TrimSuffixFunc,
		// Terraform also takes a pattern between slashes, which is written only for generated values.
		"replace": stdlib.ReplaceFunc,
		"base64encode": ofOne(cty.String, func(text cty.Value) (cty.Value, error) {
			return cty.StringVal(base64.StdEncoding.EncodeToString([]byte(text.AsString()))), nil
		}),
		"length": ofOne(cty.DynamicPseudoType, func(collection cty.Value) (cty.Value, error) {
			return cty.NumberIntVal(int64(collection.LengthInt())), nil
		}),
		"anytrue": ofOne(cty.List(cty.Bool), func(list cty.Value) (cty.Value, error) {
			return cty.BoolVal(slices.ContainsFunc(list.AsValueSlice(), cty.Value.True)), nil
		}),
		"yamldecode": ofOne(cty.String, func(text cty.Value) (cty.Value, error) {
			data, err := yaml.YAMLToJSON([]byte(text.AsString()))
			if err != nil {
				return cty.NilVal, err
			}
			return stdlib.JSONDecode(cty.StringVal(string(data)))
		}),
	}
	maps.Copy(functions, conversions)
	return functions
})

func ofOne(parameter cty.Type, body func(cty.Value) (cty.Value, error)) function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{{Type: parameter}},
		Type:   function.StaticReturnType(cty.DynamicPseudoType),
		Impl:   func(args []cty.Value, _ cty.Type) (cty.Value, error) { return body(args[0]) },
	})
}
