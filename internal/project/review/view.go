package review

import (
	"strings"

	"github.com/vendorize/vendorize/internal/kube/crd"
	"github.com/vendorize/vendorize/internal/kube/defaults"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/terraform/hcl"
)

// view returns a copy of an object as the cluster would have it if no root module set a variable.
// It has every default and no digest, so that what vendorize itself writes makes no difference.
func view(root *tree.Node, values map[string]*tree.Node, schema *crd.Version) *tree.Node {
	if root == nil {
		return nil
	}
	root = tree.Clone(root)
	if annotations := tree.Get(root, "metadata", "annotations"); tree.IsUnknown(annotations) {
		if end := strings.LastIndex(annotations.Value, `, { "`+object.DigestAnnotation); end > 0 {
			annotations.Value = strings.TrimPrefix(annotations.Value[:end], "merge(")
		}
	}
	tree.Walk(root, func(_ tree.Path, n *tree.Node) bool {
		// This default is written as an expression of the image, whose own change is shown.
		if policy := tree.Get(n, "imagePullPolicy"); tree.IsUnknown(policy) && strings.Contains(policy.Value, `"Always"`) && strings.Contains(policy.Value, tree.Text(n, "image")) {
			tree.Delete(n, "imagePullPolicy")
		}
		return true
	})
	if root = defaults.AsStored(hcl.WithValues(root, values)); schema != nil {
		crd.NewDefaulter(schema.Schema).Fill(root)
	}
	return root
}
