package filters

import (
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

var secretsInPlans = rule{
	name:   "secret-in-plan",
	reason: "Warns of a Secret that has data and uses `kubernetes_manifest` or `helm_release`, since those types print the data in plans.",
	only:   func(s *subject) bool { return s.limits.PrintsSecrets && s.is(object.Secret) },
	visit: func(s *subject) {
		if data := tree.Get(s.root, "data"); tree.Len(data) > 0 || tree.IsUnknown(data) {
			s.report(Warning, tree.NewPath("data"), problem{
				message: s.typeName + " prints a Secret's data in plans, and stores it in state",
				remedy:  "use --secret-type " + resource.SecretType().Name() + ", or leave it out with --exclude Secret and manage it with a secrets operator",
			})
		}
	},
}
