package plan

import (
	"maps"
	"slices"
	"strings"

	"github.com/vendorize/vendorize/internal/kube/builtin"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/support/parallel"
	"github.com/vendorize/vendorize/internal/terraform/memory"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

// forget takes addresses out of Terraform's state while their objects stay in the cluster: those of the
// objects that the rules disowned, and those that a handover leaves. A folder does so until the user accepts
// that it is done. A single file keeps the blocks that it has. Standard output cannot know what the state holds,
// and forgets all that is disowned.
func (p *Plan) forget(in Input) {
	for _, id := range in.Disowned {
		if before := in.Memory.Object(id); !in.Memory.Lasts && id.Name != "" {
			p.leaving = append(p.leaving, memory.Object{ID: id, ResourceType: in.TypeOf(id).Name(), Name: baseName(id)})
		} else if before.Name != "" {
			p.leaving = append(p.leaving, before)
		}
	}
	pending, isNew := map[string]memory.Forgotten{}, map[string]bool{}
	maps.Copy(pending, in.Memory.Forgotten)
	for _, before := range p.leaving {
		key := before.ID.Key()
		pending[key], isNew[key] = memory.Forgotten{ID: before.ID, Addresses: slices.Concat(pending[key].Addresses, p.addressesOf(before))}, true
	}
	inUse := map[string]bool{}
	for _, move := range p.Moves {
		inUse[move.From] = true
	}
	for _, o := range p.Objects {
		inUse[o.FullAddress()] = true
	}
	for _, address := range in.Memory.Removed {
		if t, name, _ := strings.Cut(address, "."); tree.IsIdentifier(t) && tree.IsIdentifier(name) && !inUse[address] {
			p.Removed, inUse[address] = append(p.Removed, address), true
		}
	}
	keys := slices.Sorted(maps.Keys(pending))
	accepted := p.selects(p.Accept, parallel.Map(keys, func(key string) object.ID { return pending[key].ID }))
	p.Memory.Forgotten = map[string]memory.Forgotten{}
	for i, key := range keys {
		forgotten := pending[key]
		forgotten.Addresses = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(forgotten.Addresses))), func(a string) bool { return inUse[a] })
		// Without its block the old address would be destroyed, so consent that stood there all along is none.
		forgotten.AcceptedEarly = accepted[i] && (isNew[key] || forgotten.AcceptedEarly)
		if len(forgotten.Addresses) == 0 || accepted[i] && !forgotten.AcceptedEarly {
			continue
		}
		p.Memory.Forgotten[key], p.Removed = forgotten, append(p.Removed, forgotten.Addresses...)
		if o := p.byKey[key]; o != nil {
			// The provider replaces what it imports while the cluster's CRD is schemaless.
			o.AwaitsImport = true
			o.PreventDestroy = o.PreventDestroy || o.IsCustom() && o.limits().Typed && (o.Schema == nil || o.Schema.RootWasDeclared())
		}
	}
}

// addressesOf returns every address at which the state may hold an object, since a move may not have been applied.
func (p *Plan) addressesOf(before memory.Object) []string {
	var addresses []string
	for _, name := range append(slices.Clone(before.FormerNames), before.Name) {
		address := before.ResourceType + "." + name
		addresses = append(addresses, address, resource.InModule(p.moduleOf(builtin.Stage(before.ID)), address))
	}
	return addresses
}
