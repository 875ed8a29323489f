package plan

import (
	"maps"
	"slices"

	"github.com/vendorize/vendorize/internal/kube/builtin"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/pipeline/memory"
	"github.com/vendorize/vendorize/internal/support/parallel"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

// forget takes the objects that the rules disowned out of Terraform's state, and leaves them in
// the cluster. A folder does so for those that it held, until the user accepts that it is done.
// Any other output cannot know what the state holds, and does so for all.
func (p *Plan) forget(disowned []object.ID, remembered memory.Memory, typeOf func(object.ID) resource.Type) {
	pending := map[string]memory.Forgotten{}
	maps.Copy(pending, remembered.Forgotten)
	for _, id := range disowned {
		before, held := remembered.Objects[id.Key()]
		if !p.Target.Folder {
			before, held = memory.Object{ResourceType: typeOf(id).Name(), Name: baseName(id)}, true
		}
		if held {
			pending[id.Key()] = memory.Forgotten{ID: id, Addresses: p.addressesOf(id, before)}
		}
	}
	for _, o := range p.Objects { // which has come back to its address
		if slices.Contains(pending[o.ID.Key()].Addresses, o.FullAddress()) {
			delete(pending, o.ID.Key())
		}
	}
	keys := slices.Sorted(maps.Keys(pending))
	done := p.selects(p.Accept, parallel.Map(keys, func(key string) object.ID { return pending[key].ID }))
	p.Memory.Forgotten = map[string]memory.Forgotten{}
	for i, key := range keys {
		// An object is accepted only after a run has told the user of it.
		if _, told := remembered.Forgotten[key]; !done[i] || !told {
			p.Memory.Forgotten[key], p.Removed = pending[key], append(p.Removed, pending[key].Addresses...)
		}
	}
}

// addressesOf returns every address at which the state may hold an object, since a move may not have been applied.
func (p *Plan) addressesOf(id object.ID, before memory.Object) []string {
	var addresses []string
	for _, name := range append(slices.Clone(before.FormerNames), before.Name) {
		address := before.ResourceType + "." + name
		if addresses = append(addresses, address); p.moduleOf(builtin.Stage(id)) != "" {
			addresses = append(addresses, resource.InModule(FirstStageModule, address))
		}
	}
	return addresses
}
