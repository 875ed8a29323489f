package defaults

import (
	"github.com/vendorize/vendorize/internal/kube/builtin"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/shape"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// Replicas is the count of a workload that sets none.
const Replicas = 1

// HasReplicas reports whether a built-in kind has a spec.replicas, with a default.
func HasReplicas(kind object.GroupKind) bool {
	return kind.Group == "apps" && (kind.Kind == "Deployment" || kind.Kind == "ReplicaSet" || kind.Kind == "StatefulSet") ||
		kind == object.GroupKind{Kind: "ReplicationController"}
}

// AsStored returns a copy of an object in which two that mean the same are equal: it has every
// default, and neither vendorize's digest nor a placeholder for what the cluster sets.
func AsStored(root *tree.Node) *tree.Node {
	root = tree.Clone(root)
	object.RemoveAnnotation(root, object.DigestAnnotation)
	id := object.Identify(root)
	if id.GroupKind() == object.Service || id.GroupKind().Group == "admissionregistration.k8s.io" {
		shape.Walk(root, builtin.Shape(id), func(v *shape.Value) shape.Action {
			empty := v.Node.Value == "0" || v.Node.Value == "" && tree.Len(v.Node) == 0
			return shape.Action(v.IsField() && (tree.IsNull(v.Node) || v.OmitsZero && empty))
		})
	}
	if Fill(root, builtin.Newest); HasReplicas(id.GroupKind()) {
		tree.SetDefault(tree.Get(root, "spec"), "replicas", tree.Int(Replicas))
	}
	return root
}
