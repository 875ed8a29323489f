package migrate

import (
	"github.com/vendorize/vendorize/internal/kube/builtin"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/shape"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// MeansTheSame reports whether a built-in object, sent unchanged under another version that the release serves, gives the same result.
func MeansTheSame(root *tree.Node, other object.ID, release builtin.Release) bool {
	lifecycle, known := builtin.LifecycleOf(other)
	if !known || !lifecycle.ServedBy(release) || builtin.Shape(other).Partial {
		return false
	}
	moved, fits := tree.Clone(root), true
	tree.Set(moved, "apiVersion", tree.String(other.APIVersion))
	shape.Walk(moved, builtin.Shape(other), func(v *shape.Value) shape.Action {
		fits = fits && v.Shape != nil && (tree.IsNull(v.Node) || v.Shape.Accepts(v.Node))
		return shape.Keep
	})
	// A move spells out the defaults in which the versions differ, so one that changes nothing shows that none applies.
	moved = To(moved, tree.Text(root, "apiVersion"))
	if stuck, _ := builtin.LifecycleOf(object.Identify(moved)); stuck.Successor != "" && object.Identify(moved) != object.Identify(root) {
		return false
	}
	tree.Set(moved, "apiVersion", tree.Get(root, "apiVersion"))
	return fits && tree.Equal(moved, root)
}

// To returns an object moved along its API's successors, as far towards an apiVersion as they lead. It leaves root as it is.
func To(root *tree.Node, apiVersion string) *tree.Node {
	for tree.Text(root, "apiVersion") != apiVersion {
		lifecycle, _ := builtin.LifecycleOf(object.Identify(root))
		if lifecycle.Successor == "" {
			break
		}
		moved := tree.Clone(root)
		if _, err := Move(moved, lifecycle.Successor); err != nil {
			break
		}
		root = moved
	}
	return root
}
