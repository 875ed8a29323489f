package filters

import "github.com/vendorize/vendorize/internal/terraform/resource"

var twoStages = rule{
	name: "two-stages",
	reason: "Warns of a custom resource whose CRD is in the same Terraform configuration. `kubernetes_manifest` cannot plan the resource until " +
		"the CRD exists in the cluster, even with `depends_on`. A module puts its CRDs in `module.crds`, so that you can apply them first.",
	only: func(s *subject) bool { return s.limits.Typed && s.definitionIsEmitted() },
	visit: func(s *subject) {
		switch {
		case s.isStaged && s.inBlock:
			s.report(Info, apiVersionPath, problem{message: "the resource needs two applies, the first with -target for its CRD", remedy: "for one apply use " + resource.OneApplyAdvice()})
		case !s.isStaged:
			s.report(Warning, apiVersionPath, problem{
				"the resource cannot be planned until its CRD, which is in this bundle too, has been applied",
				"for one apply use " + resource.OneApplyAdvice() + "; or use --format module, or apply the CRDs first with -target",
				outcome{text: unknownKind.text},
			})
		}
	},
}
