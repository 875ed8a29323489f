package edit

import (
	"slices"

	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// graft gives old the data of patched, and keeps the order, comments and
// positions of all that the patch left alone.
func graft(old, patched *tree.Node) {
	switch {
	case tree.IsMap(old) && tree.IsMap(patched):
		before, after := tree.Lookup(old), tree.Lookup(patched)
		for key, value := range tree.Fields(patched) {
			if existing := before(key); existing != nil {
				graft(existing, value)
			} else {
				tree.Append(old, key, plain(value))
			}
		}
		tree.DeleteFunc(old, func(key string, _ *tree.Node) bool { return after(key) == nil })
	case tree.IsList(old) && tree.IsList(patched):
		unused := old.Content
		old.Content = nil
		for _, item := range patched.Content {
			if i := slices.IndexFunc(unused, func(candidate *tree.Node) bool { return sameItem(candidate, item) }); i >= 0 {
				graft(unused[i], item)
				old.Content = append(old.Content, unused[i])
				unused = slices.Delete(unused, i, i+1)
			} else {
				old.Content = append(old.Content, plain(item))
			}
		}
	case !tree.Equal(old, patched):
		tree.Replace(old, plain(patched))
	}
}

func sameItem(a, b *tree.Node) bool {
	if name := tree.Text(a, "name"); name != "" {
		return name == tree.Text(b, "name")
	}
	return tree.Equal(a, b)
}

// plain settles what a patch library built: it has no place in the source, and may lack a tag.
func plain(n *tree.Node) *tree.Node {
	n.Line = 0
	if tree.IsScalar(n) && n.Tag == "" {
		n.Tag = tree.TagString
	}
	for _, child := range n.Content {
		plain(child)
	}
	return n
}
