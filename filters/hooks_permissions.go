package filters

import (
	"slices"

	release "helm.sh/helm/v4/pkg/release/v1"

	"github.com/vendorize/vendorize/internal/kube/rbac"
	"github.com/vendorize/vendorize/internal/manifest/object"
)

// reportLastingPermissions names what the hooks' bindings go on allowing, where Helm would have deleted the binding, its role or its account.
func reportLastingPermissions(r *run) {
	deleted := map[object.ID]bool{}
	for _, s := range r.subjects {
		if s.facts.Hook != nil && s.facts.Hook.Deleted && !s.leftOut {
			deleted[rbac.Identify(s.id.Kind, s.id.Namespace, s.id.Name)] = true
		}
	}
	if len(deleted) == 0 {
		return
	}
	for _, grant := range rbac.Read(r.roots()) {
		if !slices.ContainsFunc(grant.Parts(), func(id object.ID) bool { return deleted[id] }) {
			continue
		}
		i := slices.IndexFunc(r.subjects, func(s *subject) bool { return s.root == grant.Binding })
		if s := r.subjects[i]; !s.leftOut {
			s.report(Warning, annotationPath(release.HookDeleteAnnotation), problem{
				message: "Helm would take these permissions away once its hooks have run, and under Terraform they stay until the uninstall: " + grant.String(),
				remedy:  "if that is too much, turn the hook off in the chart's values, or leave it out with --exclude; do not delete the binding, since the next apply would create it again",
			})
		}
	}
}
