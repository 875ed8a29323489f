package terraform

import (
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// Maps returns the manifests by their keys, ready for for_each: CRDs and
// Namespaces under "crds", and the rest under "resources".
func Maps(resources []*Resource) *tree.Node {
	first, rest := tree.Map(), tree.Map()
	for _, r := range resources {
		if object.StageOf(r.ID.GroupKind(), true).IsFirst() {
			tree.Append(first, r.ID.Key(), r.Root)
		} else {
			tree.Append(rest, r.ID.Key(), r.Root)
		}
	}
	return tree.Map(tree.Field{Key: "crds", Value: first}, tree.Field{Key: "resources", Value: rest})
}

// HasSettings reports whether the resource needs more arguments than its manifest.
func (r *Resource) HasSettings() bool {
	return len(r.Computed) > 0 || r.FieldManager != "" || r.ForceConflicts || r.Wait != nil
}
