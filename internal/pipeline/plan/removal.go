package plan

import (
	"fmt"
	"maps"
	"slices"

	"github.com/vendorize/vendorize/filters"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/pipeline/memory"
	"github.com/vendorize/vendorize/internal/pipeline/report"
)

// guardRemovals stands in for prevent_destroy, which is no help once its block is gone.
func (p *Plan) guardRemovals(remembered memory.Memory, disowned []object.ID, notes *report.Notes) {
	if len(remembered.Objects) == 0 {
		return
	}
	next := make(map[string]*Object, len(p.Objects))
	for _, o := range p.Objects {
		next[o.ID.Key()] = o
	}
	var doomed []object.ID
	for _, key := range slices.Sorted(maps.Keys(remembered.Objects)) {
		if id := remembered.Objects[key].ID; LossOf(id).Guarded && (next[key] == nil || next[key].replacesVersion(id)) {
			doomed = append(doomed, id)
		}
	}
	if p.Target.Blocks {
		doomed = slices.DeleteFunc(doomed, func(id object.ID) bool { return slices.Contains(disowned, id) })
	}
	allowed := p.selects(p.AllowRemoval, doomed)
	for i, id := range doomed {
		fate := "drop"
		if next[id.Key()] != nil {
			fate = "replace, for its new apiVersion,"
		}
		severity, remedy := filters.Error, fmt.Sprintf("to keep it, `terraform state rm` it first; then, or to let it go, pass --allow-removal %s", id)
		if allowed[i] {
			severity, remedy = filters.Warning, "to keep it in the cluster, `terraform state rm` it before you apply"
		}
		message := fmt.Sprintf("regenerating would %s this %s, and destroying it destroys %s", fate, id.Kind, LossOf(id).Contents)
		notes.Add(severity, report.RuleRemoval, nil, message, remedy).Object = filters.Object(id)
	}
}
