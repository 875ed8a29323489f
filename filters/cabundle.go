package filters

import (
	"bytes"
	"encoding/base64"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// CABundle removes placeholder CA bundles.
type CABundle struct{ Context *Context }

// Name implements [Rule].
func (CABundle) Name() string { return "ca-bundle" }

// Reason implements [Rule].
func (CABundle) Reason() string {
	return "Removes an empty or placeholder `caBundle`, such as `Cg==`, from webhooks, CRDs and APIServices. " +
		"Terraform would put it back over the one that an injector writes. A real one stays."
}

var caBundlePaths = map[string][]string{
	"apiextensions.k8s.io":         {"spec.conversion.webhook.clientConfig.caBundle", "spec.conversion.webhookClientConfig.caBundle"},
	"apiregistration.k8s.io":       {"spec.caBundle"},
	"admissionregistration.k8s.io": {"webhooks[*].clientConfig.caBundle"},
}

// Filter implements [kio.Filter].
func (f CABundle) Filter(nodes []*yaml.RNode) ([]*yaml.RNode, error) {
	return f.Context.each(f, nodes, func(s *subject) {
		for _, path := range caBundlePaths[s.id.GroupKind().Group] {
			for _, match := range tree.Find(s.root, tree.MustParsePath(path)) {
				blank := problem{"the caBundle is a placeholder, which Terraform would put back over the injected one", "remove it", differs}
				switch bundle, err := base64.StdEncoding.DecodeString(tree.Text(match.Value)); {
				case err != nil:
					s.changed(match.Path, problem{
						"the caBundle is not base64, so it is taken for a placeholder and removed",
						"have an injector such as cert-manager set it, or set it with a patch",
						refusedByServer,
					})
				case len(bundle) == 0 && tree.IsString(match.Value):
					s.fixed(match.Path, blank.with(inconsistent))
				case len(bytes.TrimSpace(bundle)) == 0:
					s.fixed(match.Path, blank)
				default:
					continue
				}
				match.Remove()
			}
		}
	})
}
