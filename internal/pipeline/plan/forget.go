package plan

import (
	"maps"
	"slices"
	"strings"

	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/change"
	"github.com/vendorize/vendorize/internal/pipeline/report"
	"github.com/vendorize/vendorize/internal/terraform/facts"
	"github.com/vendorize/vendorize/internal/terraform/memory"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

// HandoverFile holds the import blocks that the user is to copy into the root module.
const HandoverFile = "for-root-module/imports.tf"

// findLeftAddresses returns the addresses that leave Terraform's state while their objects stay in the cluster: those of the
// objects that the rules disowned, and those that a handover leaves. A folder has them until the user accepts
// that it is done. A single file keeps the blocks that it has. Standard output cannot know what the state holds,
// and forgets all that is disowned.
func (p *Plan) findLeftAddresses(in Input) (pending []memory.Forgotten) {
	byKey := map[string]memory.Forgotten{}
	maps.Copy(byKey, in.Memory.Forgotten)
	leave := func(before memory.Object) {
		addresses := slices.Clone(byKey[before.ID.Key()].Addresses)
		for _, name := range append(slices.Clone(before.FormerNames), before.Name) { // since a move may not have been applied
			for _, address := range resource.InstalledAddresses(before, name) {
				addresses = append(addresses, address, resource.InModule(p.Target.ModuleOf(before.ID), address))
			}
		}
		byKey[before.ID.Key()] = memory.Forgotten{ID: before.ID, Addresses: addresses}
	}
	for _, c := range p.Changes {
		if (c.Action == change.HandOver || c.Action == change.Forget) && c.Before.Name != "" {
			leave(*c.Before)
		}
	}
	for _, id := range in.Disowned {
		if !in.Memory.Lasts && id.Name != "" {
			leave(memory.Object{ID: id, ResourceType: in.TypeOf(id, &facts.Object{}).Name(), Name: resource.BaseName(id)})
		}
	}
	inUse, written := map[string]bool{}, map[string]bool{}
	for _, move := range p.Moves {
		inUse[move.From] = true
	}
	for _, o := range p.Objects {
		for _, address := range o.Addresses(o.Name) {
			inUse[resource.InModule(o.Module, address)] = true
		}
		written[o.Forgets] = true
	}
	for _, address := range in.Memory.Removed {
		if t, name, _ := strings.Cut(address, "."); tree.IsIdentifier(t) && tree.IsIdentifier(name) && !inUse[address] && !written[address] {
			p.Removed, inUse[address] = append(p.Removed, address), true
		}
	}
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		f := byKey[key]
		if f.Addresses = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(f.Addresses))), func(a string) bool { return inUse[a] }); len(f.Addresses) > 0 {
			pending = append(pending, f)
		}
	}
	return pending
}

// awaitHandover asks whether every state has forgotten some addresses. Without its block an old address would
// be destroyed, so consent is none if it stood there all along, or is there for another hazard of the object.
func (p *Plan) awaitHandover(f memory.Forgotten, earlier memory.Memory) change.Hazard {
	h := change.Hazard{
		Kind: change.Kind{Rule: report.RuleHandover, Type: "pending-handover"}, Gate: change.Awaited, Object: f.ID, Evidence: strings.Join(f.Addresses, " "),
		Early: !slices.Equal(f.Addresses, earlier.Forgotten[f.ID.Key()].Addresses), Doubted: f.AcceptedEarly,
		Message: "the object stays in the cluster, and leaves Terraform's state",
	}
	steps := "apply each root module whose state has the object"
	if o := p.byKey[f.ID.Key()]; o != nil {
		h.Object, h.Message = o.ID, "the object has a new apiVersion or resource type, for which Terraform would replace it, so it is handed over to the address "+o.FullAddress()
		h.Doubted = h.Doubted || slices.ContainsFunc(o.change.Hazards, func(other change.Hazard) bool { return other.Gate == change.NeedsAccept })
		if !o.Limits().Adopts {
			steps = "copy " + HandoverFile + " into each root module whose state has the object, apply, and delete the copy"
		}
		if o.Limits().OnlySecrets {
			h.Steps.Then = "; OpenTofu prints all that it forgets, so with it first take the Secret's old address out of the state"
		}
	}
	h.Steps.First = steps + "; then regenerate with "
	return h
}

// keepForgetting writes the blocks of a handover that the user has not confirmed.
func (p *Plan) keepForgetting(f memory.Forgotten, v change.Verdict) {
	f.AcceptedEarly = v.Selected && (v.Early || v.Doubted)
	p.Memory.Forgotten[f.ID.Key()], p.Removed = f, append(p.Removed, f.Addresses...)
	if o := p.byKey[f.ID.Key()]; o != nil {
		// The provider replaces what it imports while the cluster's CRD is schemaless.
		o.AwaitsImport = true
		o.PreventDestroy = o.PreventDestroy || o.IsCustom() && o.Limits().Typed && (o.Schema == nil || o.Schema.RootWasDeclared())
	}
}

// forgetOnce leaves to the list of removed blocks each address that a Secret would forget by itself.
func (p *Plan) forgetOnce() {
	for _, o := range p.Objects {
		if o.Forgets != "" && (slices.Contains(p.Removed, o.Forgets) || slices.Contains(p.ForRoot.Removed, resource.InModule(p.ImportModule, o.Forgets))) {
			o.Forgets = ""
		}
	}
}
