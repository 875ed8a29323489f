package filters

import (
	"fmt"

	"github.com/vendorize/vendorize/internal/kube/builtin"
	"github.com/vendorize/vendorize/internal/manifest/object"
)

// moveToDefaultAPI deals with an API that the release has, and serves only if it is told to.
func moveToDefaultAPI(s *subject, release builtin.Release) {
	lifecycle, _ := builtin.LifecycleOf(s.id)
	best := object.ID{APIVersion: builtin.Replacement(s.id, release), Kind: s.id.Kind}
	p := problem{
		message: fmt.Sprintf("Kubernetes %s serves %s %s only if that API is turned on", release, s.id.APIVersion, s.id.Kind),
		remedy:  fmt.Sprintf("check that the API server has --runtime-config=%s=true and the feature's gate", s.id.APIVersion),
	}
	switch {
	case builtin.IsAlpha(s.id) || builtin.IsOffByDefault(best): // whoever uses it must have meant to
		s.report(Warning, apiVersionPath, p)
	case s.apiIsInstalled():
		p.message += ", and it is kept because the earlier output has it"
		p.remedy = "if that output was never applied, delete it and generate it again, which moves to " + best.APIVersion
		s.report(Warning, apiVersionPath, p)
	case lifecycle.Successor == best.APIVersion && moveTo(s, best.APIVersion) == nil:
		reportMove(s, "is off by default", best.APIVersion)
	default:
		p.remedy = fmt.Sprintf("rewrite it for %s, or pass --skip removed-api if your cluster has it on", best.APIVersion)
		p.outcome = unknownKind
		s.report(Error, apiVersionPath, p)
	}
}
