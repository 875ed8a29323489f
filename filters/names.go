package filters

import (
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// Names reports objects that have no name.
type Names struct{ Context *Context }

// Name implements [Rule].
func (Names) Name() string { return "name" }

// Reason implements [Rule].
func (Names) Reason() string {
	return "Reports an object that has no name. Terraform cannot create such an object, even if it has a `generateName`, so this is an error " +
		"in Terraform formats."
}

// Filter implements [kio.Filter].
func (f Names) Filter(nodes []*yaml.RNode) ([]*yaml.RNode, error) {
	return f.Context.each(f, nodes, func(s *subject) {
		if s.id.Name != "" {
			return
		}
		p := problem{"the object has no name, so it cannot be applied", "set metadata.name, or leave it out with --exclude", outcome{Rejected, "name is required"}}
		if tree.Text(s.root, "metadata", "generateName") != "" {
			p.message = "the object has a generateName and no name, so only `kubectl create` can create it, and Terraform cannot"
		}
		severity := Error
		if !s.forTerraform {
			severity = Warning
		}
		s.report(severity, tree.NewPath("metadata", "name"), p)
	})
}
