package change

import (
	"slices"
	"strings"

	"github.com/vendorize/vendorize/internal/kube/hook"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/pipeline/report"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

// guardUpgradeHook refuses an upgrade that would take objects away before its pre-upgrade hooks have succeeded.
// Terraform destroys first, so a failed migration would leave the old release broken.
func guardUpgradeHook(c *Change) []Hazard {
	if !c.runsBeforeUpgrade() || c.changes[slices.IndexFunc(c.changes, (*Change).runsBeforeUpgrade)] != c {
		return nil
	}
	var lost []string
	command := []string{"terraform", "apply"}
	for _, other := range c.changes {
		if other.runsBeforeUpgrade() {
			name := other.After.Name
			if !other.After.Facts.Hook.IsEarly() {
				name += resource.AgainSuffix
			}
			command = append(command, "-target="+other.After.ResultAddress(name))
		} else if other.interruptsService() {
			lost = append(lost, other.ID.String())
		}
	}
	if len(lost) == 0 {
		return nil
	}
	steps := "run " + Command(command...) + " before the whole apply" + ChildModuleAdvice
	return []Hazard{{
		Kind: Kind{report.RuleHooks, "hook-first"}, Gate: NeedsAccept, Evidence: c.After.Trigger + strings.Join(lost, " "),
		Message: "Terraform would destroy " + strings.Join(lost, ", ") + " before this pre-upgrade hook runs, so the old release would not be whole if the hook failed",
		Steps:   Steps{First: "regenerate with ", Then: ", and " + steps, Reminder: steps},
	}}
}

func (c *Change) runsBeforeUpgrade() bool {
	return c.After != nil && c.After.Reruns && c.After.Facts.Hook.Side(true).AtUpgrade() && c.upgraded[c.After.Release]
}

// interruptsService reports whether the apply starts by deleting an object that the running release may need.
func (c *Change) interruptsService() bool {
	if c.Action != Destroy && c.Action != Replace || c.ID.GroupKind() == object.Job || c.After != nil && c.After.Facts.Hook != nil {
		return false
	}
	return hook.Read(c.Installed()) == nil && !c.outlivesItsResource() && (c.Action == Replace || !c.Before.Written().GoesLast)
}
