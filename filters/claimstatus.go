package filters

import (
	"cmp"
	"strings"

	"github.com/vendorize/vendorize/internal/kube/crd"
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
	schema := s.schema()
	crd.WalkResource(s.root, schema, func(use crd.Use) bool {
		if tree.Get(use.Value, "status") != nil && isClaimTemplate(use, schema != nil) {
			s.fixed(use.Path.Key("status"), claimStatus)
			tree.Delete(use.Value, "status")
		}
		return true
	})
}

// isClaimTemplate needs more than a name, since a policy that matches claims looks like one.
// Either the schema is a claim's, or the status is what Go's encoder or the server left behind.
func isClaimTemplate(use crd.Use, hasSchema bool) bool {
	if len(use.Path) == 0 {
		return false
	}
	name := strings.ToLower(cmp.Or(use.Path.Last(), use.Path[:len(use.Path)-1].Last()))
	status := tree.Get(use.Value, "status")
	switch {
	case !strings.HasSuffix(strings.TrimSuffix(name, "s"), "volumeclaimtemplate"):
		return false
	case isEmptyStub(status), tree.Get(use.Schema, "properties", "spec", "properties", "accessModes") != nil:
		return true
	}
	return (!hasSchema || use.Schema != nil) && tree.Equal(status, tree.Texts("phase", "Pending")) && tree.Len(use.Value) > 1
}
