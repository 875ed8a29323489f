package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/vendorize/vendorize/filters"
	"github.com/vendorize/vendorize/internal/kube/builtin"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/pipeline/report"
	"github.com/vendorize/vendorize/internal/support/parallel"
	"github.com/vendorize/vendorize/internal/support/shell"
	"github.com/vendorize/vendorize/internal/terraform/memory"
)

// Removal is an object that a regeneration drops, and what goes with it.
type Removal struct {
	ID object.ID
	// Loss is as from [LossOf].
	Loss string
}

// guardRemovals stands in for prevent_destroy, which is no help once its block is gone.
func (p *Plan) guardRemovals(remembered memory.Memory, disowned []object.ID, notes *report.Notes) {
	p.Removals = p.findRemovals(remembered, disowned)
	allowed := p.selects(p.AllowRemoval, parallel.Map(p.Removals, func(r Removal) object.ID { return r.ID }))
	for i, removal := range p.Removals {
		keep := "to keep it in the cluster, tell the tool that applies this output, such as Flux or Argo CD, not to delete it"
		if p.Target.Terraform {
			keep = "to keep it in the cluster, run " + terraform("state", "rm", p.installedAddress(remembered.Object(removal.ID), nil)) + " before you apply (in a child module, with module.NAME. in front of the address)"
		}
		severity, remedy := filters.Error, keep+"; then, or to let it go, pass --allow-removal "+shell.Quote(removal.ID.String())
		if allowed[i] {
			severity, remedy = filters.Warning, keep
		}
		message := fmt.Sprintf("regenerating would drop this %s, and destroying it %s", removal.ID.Kind, removal.Loss)
		notes.Add(severity, report.RuleRemoval, nil, message, remedy).Object = filters.Object(removal.ID)
	}
}

func (p *Plan) findRemovals(remembered memory.Memory, disowned []object.ID) (removals []Removal) {
	if len(remembered.Objects) == 0 {
		return nil
	}
	spared := map[string]bool{}
	for _, id := range disowned {
		spared[id.Key()] = p.Target.Blocks
	}
	generations := map[string]bool{}
	for _, o := range p.Objects {
		if _, known := remembered.Objects[o.ID.Key()]; !known {
			generations[withoutHash(o.ID)] = true
			// The same object was written with no namespace while its scope was unknown.
			o := o.ID
			o.Namespace = ""
			spared[o.Key()] = true
		}
	}
	for _, key := range slices.Sorted(maps.Keys(remembered.Objects)) {
		before := remembered.Objects[key]
		if p.byKey[key] != nil || spared[key] {
			continue
		}
		root := before.Written().Manifest
		if generation := withoutHash(before.ID); generation != "" && generations[generation] && !builtin.MarkedToKeep(root) {
			continue
		}
		if loss := LossOf(before.ID, root); loss != "" || root == nil && before.Guarded {
			removals = append(removals, Removal{before.ID, cmp.Or(loss, "may delete data")})
		}
	}
	return removals
}
