package plan

import (
	"fmt"
	"maps"
	"slices"

	"github.com/vendorize/vendorize/filters"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/pipeline/report"
	"github.com/vendorize/vendorize/internal/terraform/memory"
)

// guardRemovals stands in for prevent_destroy, which is no help once its block is gone.
func (p *Plan) guardRemovals(remembered memory.Memory, disowned []object.ID, notes *report.Notes) {
	var doomed []object.ID
	for _, key := range slices.Sorted(maps.Keys(remembered.Objects)) {
		if id := remembered.Objects[key].ID; LossOf(id).Guarded && p.byKey[key] == nil {
			doomed = append(doomed, id)
		}
	}
	if p.Target.Blocks {
		doomed = slices.DeleteFunc(doomed, func(id object.ID) bool { return slices.Contains(disowned, id) })
	}
	allowed := p.selects(p.AllowRemoval, doomed)
	for i, id := range doomed {
		severity, remedy := filters.Error, fmt.Sprintf("to keep it, `terraform state rm` it first; then, or to let it go, pass --allow-removal %s", id)
		if allowed[i] {
			severity, remedy = filters.Warning, "to keep it in the cluster, `terraform state rm` it before you apply"
		}
		message := fmt.Sprintf("regenerating would drop this %s, and destroying it destroys %s", id.Kind, LossOf(id).Contents)
		notes.Add(severity, report.RuleRemoval, nil, message, remedy).Object = filters.Object(id)
	}
}
