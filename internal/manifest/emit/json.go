package emit

import "github.com/vendorize/vendorize/internal/manifest/tree"

// JSON returns a value as an indented file.
func JSON(root *tree.Node) []byte {
	return append(tree.AppendJSON(make([]byte, 0, SizeHint(root)), root, 0), '\n')
}

// JSONList returns the objects as one Kubernetes List.
func JSONList(roots []*tree.Node) []byte {
	list := tree.Texts("apiVersion", "v1", "kind", "List")
	tree.Append(list, "items", tree.List(roots...))
	return JSON(list)
}
