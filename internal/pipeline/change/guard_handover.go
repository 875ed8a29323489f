package change

import "github.com/vendorize/vendorize/internal/terraform/resource"

// guardHandover tells of an object that goes to a new address, and of what its old resource type leaves behind.
func guardHandover(c *Change) (hazards []Hazard) {
	warn := func(message, steps string) {
		hazards = append(hazards, Hazard{Kind: needsImport, Gate: Warned, Mild: true, Message: message, Steps: Steps{First: steps}})
	}
	o := c.After
	switch {
	case !c.Retyped() && c.Action == HandOver:
		return []Hazard{{Kind: needsImport, Message: c.describeVersions() + ", so you must import it to the new address `" + c.address() + "`"}}
	case !c.Retyped():
		return nil
	case c.Action == HandOver:
		hazards = append(hazards, Hazard{Kind: needsImport, Mild: true, Message: c.describeRetyping() + ", so it is handed over to the address `" + c.address() + "`; regenerating prints the steps"})
	}
	old := c.formerType().Limits()
	if !c.output.Target.HasRecord() && old.DefaultManager != "" && o.FieldManager == "" && o.Limits().DefaultManager != "" {
		warn("the new resource type has another field manager, so a later change would conflict with the old one", "from now on pass --field-manager "+old.DefaultManager)
	}
	if old.Releases {
		warn("the object's Helm release stays in the cluster, and uninstalling it would delete the object", "after the apply, run "+ForgetRelease(resource.Release(c.Before.ID)))
	}
	return hazards
}
