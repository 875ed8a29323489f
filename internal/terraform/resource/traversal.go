package resource

import (
	"slices"

	"github.com/vendorize/vendorize/internal/kube/builtin"
	"github.com/vendorize/vendorize/internal/kube/crd"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// Traversal returns a path into an object as a typed resource reads it: it matches
// a["b"] only in a map type, and a.b only in an object type. The version may be nil.
func Traversal(path tree.Path, id object.ID, version *crd.Version) tree.Path {
	if version != nil && (version.Schemaless() || path[:1].Last() != "metadata") {
		return crd.AsTraversal(version.Schema, path)
	}
	return builtin.Shape(id).AsTraversal(path)
}

// Nameable returns the longest start of a traversal that can be made computed, which may be empty.
func Nameable(traversal tree.Path) tree.Path {
	path := slices.Clone(traversal.AboveEntries())
	for !path.IsTraversal() {
		path = path[:len(path)-1]
	}
	return path
}
