package filters

import (
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/vendorize/vendorize/internal/kube/crd"
	"github.com/vendorize/vendorize/internal/kube/status"
	"github.com/vendorize/vendorize/internal/manifest/object"
)

// statusStep hands a relocated status to the plan.
type statusStep struct{ context *Context }

func (statusStep) Name() string { return "status-step" }

func (statusStep) Reason() string {
	return "In the `hcl` and `module` formats, takes a relocated status out of its annotation, since a step after " +
		"the object's creation sets it there."
}

func (f statusStep) Filter(nodes []*yaml.RNode) ([]*yaml.RNode, error) {
	return f.context.eachWithCRDs(f, nodes, func(s *subject, index crd.Index) {
		if s.facts.Status = status.Read(s.root, index); s.facts.Status != nil && s.brief.Target.Blocks {
			object.RemoveAnnotation(s.root, object.StatusAnnotation)
		}
	})
}
