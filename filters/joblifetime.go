package filters

import (
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// jobLifetime keeps a finished Job in the cluster.
type jobLifetime struct{ context *Context }

func (jobLifetime) Name() string { return "job-lifetime" }

func (jobLifetime) Reason() string {
	return "In Terraform formats, removes a Job's `ttlSecondsAfterFinished`. The cluster would delete the finished Job, " +
		"and the next apply would run it again."
}

func (f jobLifetime) Filter(nodes []*yaml.RNode) ([]*yaml.RNode, error) {
	return f.context.each(f, nodes, func(s *subject) {
		if s.forTerraform && s.is(object.Job) {
			s.remove(tree.NewPath("spec", "ttlSecondsAfterFinished"), problem{
				"the cluster would delete the finished Job, and Terraform would run it again", "remove it", outcome{Differs, "will be created"},
			})
		}
	})
}
