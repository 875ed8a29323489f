package terraform

import (
	"slices"

	"github.com/vendorize/vendorize/internal/manifest/object"
)

// mostDirect is the largest stage that every resource of the next lists in full.
const mostDirect = 8

// dependencies returns the depends_on of each resource, which are in apply
// order; first is that of the first stage. After a large stage, one resource
// waits for all of it and the others wait for that one, which keeps the
// configuration linear in size and adds nothing to the plan.
func (o Options) dependencies(resources []*Resource, first []string) map[*Resource][]string {
	dependsOn := make(map[*Resource][]string, len(resources))
	previous := first
	for _, stage := range splitStages(resources) {
		var viaLeader []string
		leader := leaderOf(stage)
		if leader != nil && len(previous) > mostDirect {
			viaLeader = []string{o.address(leader.Name)}
		}
		addresses := make([]string, len(stage))
		for i, r := range stage {
			if dependsOn[r] = viaLeader; viaLeader == nil || r == leader {
				dependsOn[r] = previous
			}
			addresses[i] = o.address(r.Name)
		}
		slices.Sort(addresses)
		previous = addresses
	}
	return dependsOn
}

// splitStages groups resources by stage. Namespaces and CRDs need nothing of each other, and share one.
func splitStages(resources []*Resource) [][]*Resource {
	var stages [][]*Resource
	for i, r := range resources {
		if i == 0 || r.Stage != resources[i-1].Stage && r.Stage != object.StageCRDs {
			stages = append(stages, nil)
		}
		stages[len(stages)-1] = append(stages[len(stages)-1], r)
	}
	return stages
}

// leaderOf passes over resources that wait, since one may be waiting for its neighbours.
func leaderOf(stage []*Resource) *Resource {
	var leader *Resource
	for _, r := range stage {
		if r.Wait == nil && (leader == nil || r.Name < leader.Name) {
			leader = r
		}
	}
	return leader
}
