package filters

import (
	"strings"

	"github.com/vendorize/vendorize/internal/kube/hook"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// chartHook returns nil unless the object is a hook of a chart. In a plain manifest the annotations order nothing, as with kubectl.
func (s *subject) chartHook() *hook.Hook {
	if s.facts.Release == nil {
		return nil
	}
	return hook.Read(s.root)
}

// makeStep records a chart's hook for the plan, and says what of it the output cannot keep.
// The messages name no object, so that the report shows each of them once.
func makeStep(s *subject) {
	h, path := s.chartHook(), annotationPath(hook.Annotation)
	if h.Phase() == "" {
		return
	}
	if !s.inBlock {
		if h.AtInstall() {
			s.report(Warning, path, problem{
				message: "this format cannot order a chart's hooks, wait for them, run them again for a new release or delete them, so they are applied like any other object",
				remedy:  "use --format module, which makes them ordered steps",
			})
		}
		return
	}
	if s.facts.Hook == nil { // or else it has the place of an earlier definition
		s.facts.Hook = h
	}
	s.fixed(path, problem{message: "the object is a hook for " + h.Phase(), remedy: "make it a step of the apply"})
	if prefix := strings.TrimRight(tree.Text(s.root, "metadata", "generateName"), "-."); s.id.Name == "" && prefix != "" {
		tree.Delete(tree.Get(s.root, "metadata"), "generateName")
		s.rename(prefix, h.Phase(), "Terraform cannot create a hook that has only a generateName")
	}
	if h.AsksForDeletion() && !s.is(object.CRD) {
		s.report(Warning, annotationPath(hook.PolicyAnnotation), problem{
			message: "Terraform cannot follow a hook's deletion policy, so the hook stays in the cluster after it has run, with any permissions that it grants",
			remedy:  "leave it there, since the next apply would create it again; or leave the hook out with --exclude",
		})
	}
	switch {
	case h.Runs && h.IsEarly() && h.Has(hook.PostInstall, hook.PostUpgrade):
		s.report(Warning, path, problem{
			message: "Terraform can run a hook at only one point in the apply, so this hook runs before the release's other objects and never after them",
			remedy:  "if it must run after them, patch its annotation to name only post-install and post-upgrade",
		})
	case h.Runs && !h.IsEarly() && h.Has(hook.PreUpgrade):
		s.report(Warning, path, problem{
			message: "Terraform can run a hook at only one point in the apply, so this hook runs after the release's other objects, even at an upgrade",
			remedy:  "if it must run first, patch its annotation to pre-install,pre-upgrade once the release is installed",
		})
	}
}

// rename names a hook after a phase.
func (s *subject) rename(stem, phase, why string) {
	const longest = 63 // a Job's name becomes a label
	name := strings.TrimRight(stem[:min(len(stem), longest-len(phase)-1)], "-.") + "-" + phase
	tree.Set(tree.Get(s.root, "metadata"), "name", tree.String(name))
	s.identify()
	s.changed(tree.NewPath("metadata", "name"), problem{message: why + ", so it is named " + name, remedy: "to choose another name, patch it"})
}
