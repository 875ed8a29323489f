package crd

import (
	"cmp"
	"slices"

	"github.com/vendorize/vendorize/internal/manifest/tree"
)

const keyMapType = "x-kubernetes-map-type"

// Emptied returns the maps and merged lists that had content and now have none. Server-side
// apply turns such a value into null, which the server then refuses or stores. The schema may be nil.
func Emptied(schema, installed, next *tree.Node) (paths []tree.Path) {
	for key, value := range tree.Fields(next) {
		if !IsObjectKey(key) && key != "status" {
			paths = append(paths, emptiedAt(tree.NewPath(key), partOf(schema, key), tree.Get(installed, key), value)...)
		}
	}
	return paths
}

func partOf(schema *tree.Node, key string) *tree.Node {
	return cmp.Or(tree.Get(Properties(schema), key), Elements(schema))
}

func emptiedAt(path tree.Path, schema, old, next *tree.Node) (paths []tree.Path) {
	listType := tree.Text(schema, "x-kubernetes-list-type")
	merged := tree.IsMap(old) && tree.IsMap(next) && tree.Text(schema, keyMapType) != "atomic" ||
		tree.IsList(old) && tree.IsList(next) && (listType == "map" || listType == "set")
	if !merged || tree.Len(old) == 0 {
		return nil
	}
	if tree.Len(next) == 0 {
		return []tree.Path{slices.Clone(path)}
	}
	before := tree.Lookup(old)
	for key, value := range tree.Fields(next) {
		paths = append(paths, emptiedAt(path.Key(key), partOf(schema, key), before(key), value)...)
	}
	keys := tree.Items(tree.Get(schema, "x-kubernetes-list-map-keys"))
	for i, item := range tree.Items(next) {
		same := slices.IndexFunc(old.Content, func(other *tree.Node) bool {
			return !slices.ContainsFunc(keys, func(key *tree.Node) bool { return !tree.Equal(tree.Get(item, key.Value), tree.Get(other, key.Value)) })
		})
		if len(keys) > 0 && same >= 0 {
			paths = append(paths, emptiedAt(path.Index(i), Elements(schema), old.Content[same], item)...)
		}
	}
	return paths
}

// EnclosingObject returns the innermost schema of type object on a resource's path below its root, and its own path.
func EnclosingObject(root *tree.Node, path tree.Path) (found *tree.Node, at tree.Path) {
	schema, general := root, tree.Path{}
	for _, step := range path {
		key, _ := step.Key()
		if Elements(schema) == nil {
			general = general.Key(key)
		} else {
			general = general.Any()
		}
		if schema = partOf(schema, key); Type(schema) == "object" {
			found, at = schema, slices.Clone(general)
		}
	}
	return found, at
}

// MakeAtomic makes the server replace the enclosing object whole, so that an empty value in it arrives as it is.
// It returns that object's path, and false if there is none or it was atomic.
func MakeAtomic(root *tree.Node, path tree.Path) (tree.Path, bool) {
	schema, at := EnclosingObject(root, path)
	if schema == nil || tree.Text(schema, keyMapType) == "atomic" {
		return nil, false
	}
	tree.Set(schema, keyMapType, tree.String("atomic"))
	return at, true
}
