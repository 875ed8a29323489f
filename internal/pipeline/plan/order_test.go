package plan

import (
	"fmt"
	"testing"

	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/pipeline/change"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

func TestDependenciesAreCompleteAndLinear(t *testing.T) {
	const perStage = 50
	var resources []*Object
	byAddress := map[string]*Object{}
	for stage := object.StageAccounts; stage <= object.StageAdmission; stage++ {
		for i := range perStage {
			r := &Object{State: change.State{Resource: resource.Resource{Type: resource.DefaultType(), Stage: stage, Name: fmt.Sprint("r_", stage, "_", i)}}}
			if i == 0 {
				r.Wait = &resource.Wait{Rollout: true}
			}
			resources, byAddress[r.Address()] = append(resources, r), r
		}
	}
	chain(resources)
	edges := 0
	var reach func(*Object, map[*Object]bool)
	reach = func(r *Object, seen map[*Object]bool) {
		for _, address := range r.DependsOn {
			if next := byAddress[address]; !seen[next] {
				seen[next] = true
				reach(next, seen)
			}
		}
	}
	for _, r := range resources {
		edges += len(r.DependsOn)
		seen := map[*Object]bool{}
		reach(r, seen)
		for _, other := range resources {
			if other.Stage < r.Stage && !seen[other] || seen[other] && (other.Stage > r.Stage || other == r || other.Stage == r.Stage && other.Wait != nil) {
				t.Fatalf("%s waits for %s: %v", r.Name, other.Name, seen[other])
			}
		}
	}
	if edges > 2*len(resources) {
		t.Errorf("%d edges for %d resources", edges, len(resources))
	}
}
