package filters

import (
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/vendorize/vendorize/internal/kube/builtin"
	"github.com/vendorize/vendorize/internal/kube/immutable"
)

// replacement finds the objects that Terraform is to replace when an update would be refused.
type replacement struct{ context *Context }

func (replacement) Name() string { return "replacement" }

func (replacement) Reason() string {
	return "In `hcl` and `module`, makes Terraform replace an object that holds no data when one of its immutable fields changes, such as a " +
		"Deployment's selector or a binding's role. Terraform replaces a Job at any change, so the Job runs once for each change."
}

func (f replacement) Filter(nodes []*yaml.RNode) ([]*yaml.RNode, error) {
	return f.context.each(f, nodes, func(s *subject) {
		s.facts.Replaceable = s.brief.Target.Blocks && !s.facts.Shared && builtin.LossOf(s.id, s.root).Replaced == ""
		if s.facts.Replaceable && immutable.Has(s.root) {
			s.fixed(nil, problem{message: "the object has fields that no update can change", remedy: "replace it when one does"})
		}
	})
}
