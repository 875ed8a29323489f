package pipeline

import (
	"slices"

	"github.com/vendorize/vendorize/internal/kube/builtin"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/terraform/facts"
)

// withNamespace adds the Namespace that the spec asks for. One that a dependency has is for a rule to leave out, so that Terraform forgets it.
func withNamespace(in Input, target facts.Target, objects []*tree.Node) []*tree.Node {
	id := object.ID{APIVersion: "v1", Kind: object.Namespace.Kind, Name: in.Spec.Namespace}
	isIt := func(root *tree.Node) bool {
		other := object.Identify(root)
		return other.GroupKind() == object.Namespace && other.Name == id.Name
	}
	if !in.Spec.CreateNamespace || builtin.MadeByCluster(id) || slices.ContainsFunc(objects, isIt) || !target.ForTerraform() && in.Dependency != nil && in.Dependency(id) != "" {
		return objects
	}
	root := tree.Texts("apiVersion", id.APIVersion, "kind", id.Kind)
	tree.Append(root, "metadata", tree.Texts("name", id.Name))
	return slices.Insert(objects, 0, root)
}
