package plan

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/vendorize/vendorize/internal/kube/hook"
	"github.com/vendorize/vendorize/internal/manifest/object"
)

// moment is a part of the apply. Without hooks, all is in the ordinary one.
type moment int

const (
	foundation moment = iota - 4
	// hashed holds the objects that are destroyed last, which must depend on nothing that Terraform may replace.
	hashed
	// given holds the accounts and the configuration from outside the charts, such as the Secret that a migration reads.
	given
	early
	ordinary
	late
)

// step is the place that a chart's hooks give an object. Objects of one step and stage are applied together.
type step struct {
	moment moment
	hook.Turn
}

func (s step) compare(other step) int {
	return cmp.Or(cmp.Compare(s.moment, other.moment), s.Compare(other.Turn))
}

// hookStep puts accounts and configuration as early as any of their phases needs them.
func (o *Object) hookStep() step {
	h := o.Facts.Hook
	if h.IsEarly() || o.Stage < object.StageWorkloads && h.Side(true).AtUpgrade() {
		return step{early, h.TurnOf(o.ID)}
	}
	return step{late, h.TurnOf(o.ID)}
}

// sortSteps puts hooks around the other objects, which are in the order of their stages.
func sortSteps(objects []*Object) {
	hasHooks := slices.ContainsFunc(objects, func(o *Object) bool { return o.Facts.Hook != nil })
	for _, o := range objects {
		switch {
		case o.Stage.IsFirst():
			o.step.moment = foundation
		case o.GoesLast:
			o.step.moment = hashed
		case o.Facts.Hook != nil:
			o.step = o.hookStep()
		case hasHooks && o.Facts.Release == nil && (o.appliedIn() == object.StageAccounts || o.appliedIn() == object.StageConfig):
			o.step.moment = given
		}
	}
	slices.SortStableFunc(objects, func(a, b *Object) int { return a.step.compare(b.step) })
}

var (
	momentNames = map[moment]string{hashed: "hashed_", given: "own_", early: "early_", late: "late_"}
	stageNames  = map[object.Stage]string{
		object.StageAccounts: "accounts", object.StageBindings: "bindings", object.StageConfig: "configuration", object.StageWorkloads: "workloads",
		object.StageCustom: "custom_resources", object.StageDependent: "dependent_workloads",
		object.StageAdmission: "admission", object.StageAdmitted: "admitted_resources",
	}
)

// stepName is the same for the objects that are applied together, and depends on no other object.
func (o *Object) stepName() string {
	switch {
	case o.step.Name != "":
		return "hook_" + o.Name
	case o.Facts.Hook != nil:
		return fmt.Sprintf("%shook_%s_of_weight_%d", momentNames[o.step.moment], stageNames[o.Stage], o.step.Weight)
	}
	return momentNames[o.step.moment] + stageNames[o.appliedIn()]
}
