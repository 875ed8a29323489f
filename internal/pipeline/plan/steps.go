package plan

import (
	"cmp"
	"fmt"
	"slices"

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
	weight int
	// turn is the name of a hook that acts. Helm takes equal weights one at a time, by name.
	// Accounts and configuration have none and so go first, since a Job cannot run without them.
	turn string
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
			if o.step = (step{moment: late, weight: o.Facts.Hook.Weight}); o.Facts.Hook.IsEarly() {
				o.step.moment = early
			}
			if o.Stage >= object.StageWorkloads {
				o.step.turn = o.ID.Name + " " + o.ID.Key()
			}
		case hasHooks && o.Facts.Release == nil && (o.appliedIn() == object.StageAccounts || o.appliedIn() == object.StageConfig):
			o.step.moment = given
		}
	}
	slices.SortStableFunc(objects, func(a, b *Object) int {
		return cmp.Or(cmp.Compare(a.step.moment, b.step.moment), cmp.Compare(a.step.weight, b.step.weight), cmp.Compare(a.step.turn, b.step.turn))
	})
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
	case o.step.turn != "":
		return "hook_" + o.Name
	case o.Facts.Hook != nil:
		return fmt.Sprintf("%shook_%s_of_weight_%d", momentNames[o.step.moment], stageNames[o.Stage], o.step.weight)
	}
	return momentNames[o.step.moment] + stageNames[o.appliedIn()]
}
