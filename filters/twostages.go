package filters

import (
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/vendorize/vendorize/internal/kube/crd"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

// TwoStages reports resources that are planned together with their CRD.
type TwoStages struct {
	Context *Context
	// Staged says that CRDs are applied before the other objects are planned.
	Staged bool
}

// Name implements [Rule].
func (TwoStages) Name() string { return "two-stages" }

// Reason implements [Rule].
func (TwoStages) Reason() string {
	return "Warns of a custom resource whose CRD is in the same Terraform configuration. `kubernetes_manifest` cannot plan the resource until " +
		"the CRD exists in the cluster, even with `depends_on`. A module puts its CRDs in `module.crds`, so that you can apply them first."
}

// Filter implements [kio.Filter].
func (f TwoStages) Filter(nodes []*yaml.RNode) ([]*yaml.RNode, error) {
	r, err := f.Context.start(f, nodes)
	if err != nil {
		return nil, err
	}
	index := crd.NewIndex(r.emittedCRDs())
	r.each(func(s *subject) {
		switch {
		case !s.limits.Typed || index[s.id.GroupKind()] == nil:
		case f.Staged && s.brief.Target.Blocks:
			s.report(Info, apiVersionPath, problem{message: "the resource needs two applies, the first with -target for its CRD", remedy: "for one apply use " + resource.OneApplyAdvice()})
		case !f.Staged:
			s.report(Warning, apiVersionPath, problem{
				"the resource cannot be planned until its CRD, which is in this bundle too, has been applied",
				"for one apply use " + resource.OneApplyAdvice() + "; or use --format module, or apply the CRDs first with -target",
				outcome{text: unknownKind.text},
			})
		}
	})
	return r.finish(), nil
}
