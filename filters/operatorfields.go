package filters

import (
	"slices"

	"github.com/vendorize/vendorize/internal/kube/admission"
	"github.com/vendorize/vendorize/internal/kube/rbac"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

var operatorFields = rule{
	name: "operator-fields",
	reason: "In Terraform formats, marks as computed a vendor's `caBundle` in a webhook configuration, a CRD or an APIService, since a " +
		"controller may replace it. Where the sources' own roles let a service account write such an object, it also marks each webhook's " +
		"settings and the service that the server calls. A vendor's change to any of them is still sent.",
	only: func(s *subject) bool { return s.limits.DefaultManager != "" },
	run: func(r *run) {
		grants := rbac.Read(r.roots())
		r.each(func(s *subject) {
			clients := admission.Clients(s.root)
			for _, client := range clients {
				s.leaveToController(client, "a controller may replace this certificate", "caBundle")
			}
			if len(clients) == 0 || len(grants.Writers(s.id)) == 0 {
				return
			}
			const why = "the sources' roles let an operator rewrite this"
			for _, client := range clients {
				s.leaveToController(client, why, "service", "url", "insecureSkipTLSVerify")
			}
			// Each field is named by itself, so that a vendor's change to one does not send the vendor's values of the others.
			for _, webhook := range tree.Find(s.root, tree.NewPath("webhooks").Any()) {
				s.leaveToController(webhook, why, slices.DeleteFunc(tree.Keys(webhook.Value), func(key string) bool { return key == "name" || key == "clientConfig" })...)
			}
		})
	},
}

// leaveToController tolerates those of a map's keys that the manifest sets.
func (s *subject) leaveToController(parent tree.Match, why string, keys ...string) {
	for _, key := range keys {
		if !tree.IsAbsent(tree.Get(parent.Value, key)) {
			s.tolerate(slices.Clip(parent.Path).Key(key), why)
			s.facts.Contested = s.facts.Contested || !s.limits.ResendsValues
		}
	}
}
