package filters

import (
	"cmp"
	"strings"

	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/shape"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

var claimStatus = problem{message: "a claim template's status has no effect", remedy: "remove it"}

// stripClaimStatus removes status from the volume claim templates inside an object.
func stripClaimStatus(s *subject) {
	if s.is(object.CRD) {
		return // holds no claims, and is the largest kind by far
	}
	if s.isBuiltIn() {
		s.walkTyped(func(v *shape.Value) shape.Action {
			if len(v.Path) == 1 || v.Parent.Name != "PersistentVolumeClaim" || v.Path.Last() != "status" {
				return shape.Keep
			}
			s.fixed(v.Path, claimStatus)
			return shape.Drop
		})
		return
	}
	// A custom resource has no Go type, so its templates are known by the usual names.
	tree.Walk(s.root, func(path tree.Path, n *tree.Node) bool {
		if len(path) == 1 && path.Last() == "status" {
			return false
		}
		if tree.Get(n, "status") != nil && isClaimTemplate(path, n) {
			s.fixed(path.Key("status"), claimStatus)
			tree.Delete(n, "status")
		}
		return true
	})
}

func isClaimTemplate(path tree.Path, n *tree.Node) bool {
	if len(path) == 0 {
		return false
	}
	name := strings.ToLower(cmp.Or(path.Last(), path[:len(path)-1].Last()))
	return strings.HasSuffix(strings.TrimSuffix(name, "s"), "volumeclaimtemplate") || tree.Text(n, "kind") == "PersistentVolumeClaim"
}
