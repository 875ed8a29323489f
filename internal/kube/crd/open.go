package crd

import (
	"slices"

	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// OpenPaths returns where the version's resources are schemaless: a missing or
// open root, open subtrees and untyped fields.
func (v *Version) OpenPaths() []tree.Path {
	if v.Schemaless() {
		return []tree.Path{{}}
	}
	var paths []tree.Path
	Walk(v.Schema, func(at Place) bool {
		if at.Constraint {
			return false
		}
		if IsOpen(at.Schema) {
			paths = append(paths, slices.Clone(at.Path))
		}
		return true
	})
	return paths
}
