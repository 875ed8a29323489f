package resource

import (
	"fmt"

	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/terraform/hcl"
)

const keyHelperType, placeholdersSuffix, keysSuffix = "kubernetes_config_map_v1_data", "_placeholders", "_keys"

// Placeholders returns the keys of a ConfigMap whose values are empty.
func Placeholders(configMap *tree.Node) (keys []string) {
	for key, value := range tree.Fields(tree.Get(configMap, "data")) {
		if tree.IsString(value) && value.Value == "" {
			keys = append(keys, key)
		}
	}
	return keys
}

// writeKeyBlocks writes the helpers of a ConfigMap that a controller also writes. Each instance has a field manager
// of its own, since an apply takes away whatever else its manager had sent.
func (r *Resource) writeKeyBlocks(w *hcl.Writer) {
	if !r.SharesKeys {
		return
	}
	placeholders, manager, own := Placeholders(r.Root), tree.String(Suffixed("vendorize", r.Name)), hcl.Expression(r.Address())
	if len(placeholders) > 0 {
		w.Block(fmt.Sprintf("resource %q %q", keyHelperType, r.Name+placeholdersSuffix), func() {
			w.Call("for_each", "toset(", tree.Strings(placeholders...), ")")
			r.writeKeyTarget(w)
			w.Attribute("field_manager", hcl.Template(manager, tree.String("_"), hcl.Expression("substr(sha256(each.key), 0, 8)")))
			w.Attribute("data", hcl.Expressionf(`{ (each.key) = try(%s.object.data[each.key], "") }`, own))
			// The manifest's manager owns an empty map as a whole. In any other, a conflict means that a controller has filled the key.
			w.Attribute("force", hcl.Expressionf("try(length(%s.object.data), 0) == 0", own))
			w.Block("lifecycle", func() { w.Attribute("ignore_changes", hcl.Expressions([]string{"data", "force"})) })
		}, "Creates each placeholder that is missing, and never writes it again.")
	}
	if r.WatchesKeys && len(placeholders) < tree.Len(tree.Get(r.Root, "data")) {
		w.Block(fmt.Sprintf("resource %q %q", keyHelperType, r.Name+keysSuffix), func() {
			r.writeKeyTarget(w)
			arguments := tree.MapOf("field_manager", manager)
			tree.Append(arguments, "force", tree.Bool(true))
			tree.Append(arguments, "data", hcl.Expressionf("{ for key, value in %s.manifest.data : key => value if value != null }", own))
			w.Gap()
			w.Attributes(arguments)
		}, "Shows and repairs drift in the vendor's keys, and looks at no other.")
	}
}

func (r *Resource) writeKeyTarget(w *hcl.Writer) {
	r.writeProvider(w)
	target := tree.Map()
	for _, key := range []string{"name", "namespace"} {
		if value := tree.Get(r.Root, "metadata", key); value != nil {
			tree.Append(target, key, value)
		}
	}
	w.Block("metadata", func() { w.Attributes(target) })
}
