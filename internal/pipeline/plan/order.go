package plan

import (
	"maps"
	"slices"

	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/support/parallel"
	"github.com/vendorize/vendorize/internal/terraform/facts"
)

// mostDirect is the largest stage that every resource of the next lists in full.
const mostDirect = 8

// sortByStage keeps the vendor's order within each stage.
func sortByStage(objects []*Object) {
	stages := map[object.Stage][]*Object{}
	for _, o := range objects {
		stages[o.appliedIn()] = append(stages[o.appliedIn()], o)
	}
	objects = objects[:0]
	for _, stage := range slices.Sorted(maps.Keys(stages)) {
		objects = append(objects, stages[stage]...)
	}
}

// Gate is a local value that a stage waits for, and that waits for the stage before it. An object names only its
// own stage's gate, so that its file stays the same when other objects come and go.
type Gate struct {
	Name  string
	After []string
}

// order makes each stage wait for the one before it.
func (p *Plan) order() {
	first, rest := p.steps()
	switch {
	case !p.Target.HasRecord(): // several such files may share a module, in which their gates would collide
		chain(slices.Concat(first, rest))
	case p.Target == facts.Module:
		p.addGates(rest, nil, facts.FirstStageModule)
	default:
		p.addGates(rest, addressesOf(first))
	}
}

// steps is [Plan.Stages] with the hooks' second resources in their places.
func (p *Plan) steps() (first, rest []*Object) {
	if first, rest = p.Stages(); len(p.reruns) > 0 {
		rest = slices.SortedStableFunc(slices.Values(slices.Concat(rest, p.reruns)), func(a, b *Object) int { return a.step.compare(b.step) })
	}
	return first, rest
}

func (p *Plan) addGates(objects []*Object, previous []string, always ...string) {
	for _, stage := range splitStages(objects) {
		gate := Gate{"before_" + stage[0].stepName(), previous}
		for _, o := range stage {
			o.DependsOn = append(slices.Clip(always), "local."+gate.Name)
		}
		p.Gates, previous = append(p.Gates, gate), addressesOf(stage)
	}
}

func addressesOf(objects []*Object) []string {
	return slices.Sorted(slices.Values(slices.Concat(parallel.Map(objects, (*Object).AwaitedAddresses)...)))
}

// chain sets DependsOn for resources in apply order, with no gates.
// After a large stage, one resource waits for all of it and
// the others wait for that one, which keeps the configuration linear in size
// and adds nothing to the plan.
func chain(resources []*Object) {
	var previous []string
	for _, stage := range splitStages(resources) {
		var viaLeader []string
		leader := leaderOf(stage)
		if leader != nil && len(previous) > mostDirect {
			viaLeader = []string{leader.Address()}
		}
		for _, r := range stage {
			if r.DependsOn = viaLeader; viaLeader == nil || r == leader {
				r.DependsOn = previous
			}
		}
		previous = addressesOf(stage)
	}
}

// splitStages groups resources by step and stage. Namespaces and CRDs need nothing of each other, and share one.
func splitStages(resources []*Object) [][]*Object {
	var stages [][]*Object
	for i, r := range resources {
		if i == 0 || r.step != resources[i-1].step || r.appliedIn() != resources[i-1].appliedIn() && r.Stage != object.StageCRDs {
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

// LastStage returns the addresses of what is applied after all the rest.
func (p *Plan) LastStage() []string {
	_, rest := p.steps()
	if stages := splitStages(rest); len(stages) > 0 {
		return addressesOf(stages[len(stages)-1])
	}
	return []string{facts.FirstStageModule}
}

// placeAggregatedRoles has an uninstall remove each before the roles that feed it. The controller would otherwise
// answer their removal with an apply, which can bring the role back and leave Terraform waiting for it to go.
func (p *Plan) placeAggregatedRoles() {
	for _, o := range p.Objects {
		if o.Stage == object.StageAccounts && tree.IsMap(tree.Get(o.Root, "aggregationRule")) {
			o.movedTo = object.StageBindings
		}
	}
}
