package review

import (
	"strings"

	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/project/review/security"
)

func (c *comparison) addSecurity(findings []security.Finding) {
	for _, f := range findings {
		change := Change{Level: Warning, Security: true, Type: f.Type, Object: f.Object, Message: f.Message, Subjects: f.Subjects, Permissions: f.Permissions}
		if len(f.Permissions) > 0 {
			var parts []string
			for _, p := range f.Permissions {
				parts = append(parts, p.String())
			}
			change.lead, change.Message = f.Message+":", f.Message+": "+strings.Join(parts, "; ")
		}
		c.add(change)
	}
}

// permissions looks at all roles and bindings at once, since a change to one affects those that refer to it.
func (c *comparison) permissions() {
	rbac := func(s side) (roots []*tree.Node) {
		// A role that is only learnt from says what a binding to it gives. An output does not remember such roles.
		for _, root := range s.References {
			if id := object.Identify(root); security.IsRBAC(id) && strings.HasSuffix(id.Kind, "Role") {
				roots = append(roots, root)
			}
		}
		for _, o := range s.Objects {
			if security.IsRBAC(o.ID) {
				roots = append(roots, view(o.Root, s.defaults, nil))
			}
		}
		return roots
	}
	c.addSecurity(security.Permissions(rbac(c.old), rbac(c.next)))
}
