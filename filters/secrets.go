package filters

import (
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

// SecretsInPlans reports Secrets that Terraform will print.
type SecretsInPlans struct{ Context *Context }

// Name implements [Rule].
func (SecretsInPlans) Name() string { return "secret-in-plan" }

// Reason implements [Rule].
func (SecretsInPlans) Reason() string {
	return "Warns of a Secret that has data and uses `kubernetes_manifest` or `helm_release`, since those types print the data in plans."
}

// Filter implements [kio.Filter].
func (f SecretsInPlans) Filter(nodes []*yaml.RNode) ([]*yaml.RNode, error) {
	return f.Context.each(f, nodes, func(s *subject) {
		if s.limits.PrintsSecrets && s.is(object.Secret) && (tree.Len(tree.Get(s.root, "data")) > 0 || tree.IsUnknown(tree.Get(s.root, "data"))) {
			s.report(Warning, tree.NewPath("data"), problem{
				message: s.brief.TypeOf(s.id).Name() + " prints a Secret's data in plans, and stores it in state",
				remedy:  "use --secret-type " + resource.SecretType().Name() + ", or leave it out with --exclude Secret and manage it with a secrets operator",
			})
		}
	})
}
