package change

import (
	"fmt"
	"slices"

	"github.com/vendorize/vendorize/internal/kube/builtin"
	"github.com/vendorize/vendorize/internal/pipeline/report"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

// guardRemoval stands in for prevent_destroy, which is no help once its block is gone.
func guardRemoval(c *Change) []Hazard {
	if c.Action != Destroy {
		return nil
	}
	if c.outlivesItsResource() {
		return []Hazard{{Kind: Kind{report.RuleRemoval, "object-removed"}, Mild: true, Message: "Terraform stops managing it, and it stays in the cluster, as its chart asks"}}
	}
	loss := builtin.LossOf(c.ID, c.Installed()).Destroyed
	if loss == "" && c.Installed() == nil && c.Before.Guarded {
		loss = "may delete data"
	}
	if loss == "" || c.isSuperseded() {
		return nil
	}
	keep := "to keep it in the cluster, tell the tool that applies this output, such as Flux or Argo CD, not to delete it"
	if c.output.Target.ForTerraform() {
		keep = "to keep it in the cluster, run " + c.forgetCommand() + " before you apply (in a child module, with module.NAME. in front of each address)"
	}
	return []Hazard{{
		Kind: Kind{report.RuleRemoval, "object-removed"}, Gate: NeedsAllowRemoval,
		Message: fmt.Sprintf("regenerating would drop this %s, and destroying it %s", c.ID.Kind, loss),
		Steps:   Steps{First: keep + "; then, or to let it go, pass ", Reminder: keep},
	}}
}

// isSuperseded reports whether a new object has all that this one had: it is the next generation of a
// Secret with a hashed name, or the same object, which was written with no namespace while its scope was unknown.
func (c *Change) isSuperseded() bool {
	return c.hasNextGeneration() && !builtin.MarkedToKeep(c.Installed()) ||
		c.ID.Namespace == "" && slices.ContainsFunc(c.arrivals[c.ID.GroupKind()], func(next *Change) bool { return next.ID.Name == c.ID.Name })
}

func (c *Change) outlivesItsResource() bool {
	return c.formerType() == resource.KeepingType() && builtin.KeptByHelm(c.Installed())
}
