package change

import (
	"slices"

	"github.com/vendorize/vendorize/internal/kube/builtin"
	"github.com/vendorize/vendorize/internal/pipeline/report"
)

// guardShared refuses to create a CRD or a Namespace that another bundle has. Two bundles that share more than those are copies for different clusters.
func guardShared(c *Change) []Hazard {
	if c.Action != Create || c.earlier.HeldBy == nil || !c.After.Stage.IsFirst() || !c.After.Limits().OnlyCreates || c.After.Adopted {
		return nil
	}
	for _, bundle := range c.earlier.HeldBy(c.ID) {
		if slices.ContainsFunc(c.changes, func(other *Change) bool {
			return !builtin.Stage(other.ID).IsFirst() && slices.Contains(c.earlier.HeldBy(other.ID), bundle)
		}) {
			continue
		}
		return []Hazard{{
			Kind: Kind{report.RuleAddress, "object-shared"}, Gate: NeedsAccept, Evidence: bundle,
			Message: "the Bundle " + bundle + " has this object too, and only one module can create it in a cluster",
			Steps:   Steps{First: "add " + bundle + " to this Bundle's dependsOn, which leaves the object to it; or, if the two are for different clusters, regenerate with ", Reminder: "apply the two to different clusters"},
		}}
	}
	return nil
}
