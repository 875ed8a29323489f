package filters

import (
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// SecretsInPlans reports Secrets that Terraform will print.
type SecretsInPlans struct{ Context *Context }

// Name implements [Rule].
func (SecretsInPlans) Name() string { return "secret-in-plan" }

// Reason implements [Rule].
func (SecretsInPlans) Reason() string {
	return "Warns of a Secret with data in output for `kubernetes_manifest`, which prints it in plans and stores " +
		"it in state."
}

// Filter implements [kio.Filter].
func (f SecretsInPlans) Filter(nodes []*yaml.RNode) ([]*yaml.RNode, error) {
	return f.Context.each(f, nodes, func(s *subject) {
		if s.limits.PrintsSecrets && s.is(object.Secret) && tree.Len(tree.Get(s.root, "data")) > 0 {
			s.report(Warning, tree.NewPath("data"), problem{
				message: "kubernetes_manifest prints a Secret's data in plans, and stores it in state",
				remedy:  "leave it out with --exclude Secret, and manage it with kubernetes_secret_v1 or a secrets operator",
			})
		}
	})
}
