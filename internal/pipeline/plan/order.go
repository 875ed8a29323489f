package plan

import (
	"maps"
	"slices"

	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/support/parallel"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

// mostDirect is the largest stage that every resource of the next lists in full.
const mostDirect = 8

// sortByStage keeps the vendor's order within each stage.
func sortByStage(objects []*Object) {
	stages := map[object.Stage][]*Object{}
	for _, o := range objects {
		stages[o.Stage] = append(stages[o.Stage], o)
	}
	objects = objects[:0]
	for _, stage := range slices.Sorted(maps.Keys(stages)) {
		objects = append(objects, stages[stage]...)
	}
}

// waitForCRDs makes each CRD wait until it is established, wherever resources may follow it.
func (p *Plan) waitForCRDs() {
	if !p.Target.Staged && !slices.ContainsFunc(p.Objects, (*Object).IsCustom) {
		return
	}
	for _, o := range p.Objects {
		// A CRD that is adopted is established already, and a wait that watches for news of it might get none.
		if o.Stage == object.StageCRDs && o.Wait == nil && (!p.Import || !o.limits().Adopts) {
			o.Wait = &resource.Wait{Conditions: []resource.Condition{{Type: "Established", Status: "True"}}}
		}
	}
}

// order makes each stage wait for the one before it.
func (p *Plan) order() {
	if !p.Target.Staged {
		chain(p.Objects, nil)
		return
	}
	first, rest := p.Stages()
	chain(first, nil)
	chain(rest, []string{FirstStageModule})
}

// chain sets DependsOn for resources in apply order, of which the first stage
// waits for previous. After a large stage, one resource waits for all of it and
// the others wait for that one, which keeps the configuration linear in size
// and adds nothing to the plan.
func chain(resources []*Object, previous []string) {
	for _, stage := range splitStages(resources) {
		var viaLeader []string
		leader := leaderOf(stage)
		if leader != nil && len(previous) > mostDirect {
			viaLeader = []string{leader.Address()}
		}
		addresses := make([]string, len(stage))
		for i, r := range stage {
			if r.DependsOn = viaLeader; viaLeader == nil || r == leader {
				r.DependsOn = previous
			}
			addresses[i] = r.Address()
		}
		slices.Sort(addresses)
		previous = addresses
	}
}

// splitStages groups resources by step and stage. Namespaces and CRDs need nothing of each other, and share one.
func splitStages(resources []*Object) [][]*Object {
	var stages [][]*Object
	for i, r := range resources {
		if i == 0 || r.step != resources[i-1].step || r.Stage != resources[i-1].Stage && r.Stage != object.StageCRDs {
			stages = append(stages, nil)
		}
		stages[len(stages)-1] = append(stages[len(stages)-1], r)
	}
	return stages
}

// leaderOf passes over resources that wait, since one may be waiting for its neighbours.
func leaderOf(stage []*Object) *Object {
	var leader *Object
	for _, r := range stage {
		if r.Wait == nil && (leader == nil || r.Name < leader.Name) {
			leader = r
		}
	}
	return leader
}

// LastStage returns the addresses of the objects that are applied after all the others.
func LastStage(objects []*Object) []string {
	stages := splitStages(objects)
	return slices.Sorted(slices.Values(parallel.Map(stages[len(stages)-1], func(o *Object) string { return o.Address() })))
}
