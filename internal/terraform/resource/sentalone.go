package resource

import (
	"slices"
	"strings"

	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// markerPrefix starts the key of a null entry, which is never sent. It makes a computed map change whenever its object does.
// The provider would otherwise send the map as it was at the plan, with the entries of others, and expect it back as it was.
const markerPrefix = "vendorize.dev/unsent-"

// markedManifest returns the manifest with a marker in each map that is sent alone, and with a null for each placeholder and each field in SpeltAsNull.
func (r *Resource) markedManifest() *tree.Node {
	root := r.Root
	for _, path := range r.SpeltAsNull {
		root = withCopyOf(root, path, func(value *tree.Node) { tree.Replace(value, tree.Null()) })
	}
	if len(r.SentAlone) == 0 {
		return root
	}
	marker := markerPrefix + tree.Digest(r.Root)[:8]
	for _, path := range r.SentAlone {
		root = withCopyOf(root, path, func(m *tree.Node) { tree.Append(m, marker, tree.Null()) })
	}
	if r.SharesKeys {
		for _, key := range Placeholders(r.Root) {
			root = withCopyOf(root, tree.NewPath("data", key), func(value *tree.Node) { tree.Replace(value, tree.Null()) })
		}
	}
	return root
}

// withCopyOf edits a copy of the value at a path, which is a new map if there is none. All that is off the path is shared.
func withCopyOf(n *tree.Node, path tree.Path, edit func(*tree.Node)) *tree.Node {
	own := *n
	if own.Content = slices.Clone(n.Content); len(path) == 0 {
		edit(&own)
	} else if found := tree.Find(n, path[:1]); len(found) == 0 {
		tree.Append(&own, path[:1].Last(), withCopyOf(tree.Map(), path[1:], edit))
	} else {
		own.Content[slices.Index(own.Content, found[0].Value)] = withCopyOf(found[0].Value, path[1:], edit)
	}
	return &own
}

// unmark undoes markedManifest in a manifest that was read back.
func unmark(root *tree.Node) *tree.Node {
	data := tree.Get(root, "data")
	entries := tree.Len(data)
	inGroup := strings.Contains(tree.Text(root, "apiVersion"), ".")
	tree.Walk(root, func(path tree.Path, n *tree.Node) bool {
		tree.DeleteFunc(n, func(key string, value *tree.Node) bool {
			return tree.IsNull(value) && (strings.HasPrefix(key, markerPrefix) || inGroup && len(path) == 1)
		})
		return true
	})
	if tree.Text(root, "kind") != "ConfigMap" || tree.Len(data) == entries {
		return root
	}
	for _, value := range tree.Fields(data) {
		if tree.IsNull(value) {
			tree.Replace(value, tree.String(""))
		}
	}
	if tree.Len(data) == 0 {
		tree.Delete(root, "data")
	}
	return root
}
