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
	return "In `hcl` and `module`, moves a relocated status from its annotation into a step that sets the status after Terraform has created " +
		"the object."
}

func (f statusStep) Filter(nodes []*yaml.RNode) ([]*yaml.RNode, error) {
	return f.context.eachWithCRDs(f, nodes, func(s *subject, index crd.Index) {
		if s.facts.Status = status.Read(s.root, index); s.facts.Status != nil && s.brief.Target.Blocks {
			object.RemoveAnnotation(s.root, object.StatusAnnotation)
		}
	})
}
