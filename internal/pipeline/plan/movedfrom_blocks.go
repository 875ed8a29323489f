package plan

import (
	"slices"

	"github.com/vendorize/vendorize/filters"
	"github.com/vendorize/vendorize/internal/pipeline/change"
	"github.com/vendorize/vendorize/internal/pipeline/report"
	"github.com/vendorize/vendorize/internal/terraform/resource"
	"github.com/vendorize/vendorize/internal/terraform/state"
)

// StateChanges are blocks for the root module that calls the output.
type StateChanges struct {
	Moves   []Move
	Removed []string
}

// leaveOldAddresses moves each object from where the user's states have it, or has Terraform forget it there.
func (p *Plan) leaveOldAddresses(states []state.State, forgotten []holding, notes *report.Notes) {
	if len(states) == 0 {
		return
	}
	var changes StateChanges
	for _, o := range p.Objects {
		// The output's own moves lead on from the first of its addresses, and no two moves may end at one address.
		own, sources := p.ownAddresses(o), []string{}
		for _, h := range o.holdings {
			p.checkProvider(h, notes)
			switch {
			case slices.Contains(own, h.Address), h.Address == o.Instance(own[0]):
			case !o.canMoveFrom(h):
				forgotten = append(forgotten, h)
			case !slices.Contains(sources, h.Address):
				sources = append(sources, h.Address)
			}
		}
		for i, source := range sources {
			changes.Moves = append(changes.Moves, Move{source, append(sources, o.Instance(own[0]))[i+1]})
		}
	}
	p.forgetHoldings(states, forgotten, &changes, notes)
	p.checkAddresses(states, changes, notes)
	if p.ImportModule != "" {
		p.ForRoot = changes
		return
	}
	p.Moves = append(p.Moves, changes.Moves...)
	for _, address := range changes.Removed {
		if !slices.Contains(p.Removed, address) {
			p.Removed = append(p.Removed, address)
		}
	}
}

// forgetHoldings forgets a resource whole if all its instances go. A removed block cannot name
// one instance, so each of the others is first moved to a resource of its own.
func (p *Plan) forgetHoldings(states []state.State, forgotten []holding, changes *StateChanges, notes *report.Notes) {
	staying := map[string]int{}
	for _, s := range states {
		for _, instance := range s.Instances {
			staying[instance.Resource]++
		}
	}
	for _, h := range forgotten {
		staying[h.Resource]--
	}
	written := map[string]bool{}
	for _, h := range forgotten {
		address := h.Resource
		if staying[h.Resource] > 0 && h.KeyHidden {
			h.note(notes, filters.Error, "other instances of this resource stay, so a moved block would have to repeat this one's key, which may be secret",
				"take the instance out of the state with `terraform state rm`, which leaves its object in the cluster; then read the state again, and add --import")
			continue
		} else if staying[h.Resource] > 0 {
			address = h.Type + "." + resource.Suffixed("vendorize_forgets", h.Address)
		}
		if written[address] {
			continue
		}
		if written[address] = true; address != h.Resource {
			changes.Moves = append(changes.Moves, Move{h.Address, address})
		}
		changes.Removed = append(changes.Removed, address)
		if t := resource.TypeNamed(h.Type); t != nil && p.ImportModule == "" && h.Provider != "" {
			p.leavingProviders = append(p.leavingProviders, resource.Provider{Name: t.Provider().Name, Source: h.Provider, Version: ">= 0.0.0"})
		}
	}
}

// checkProvider refuses a fork of a provider that the output uses, since a module has one provider for each name.
func (p *Plan) checkProvider(h holding, notes *report.Notes) {
	t := resource.TypeNamed(h.Type)
	if t == nil || h.Provider == "" || h.Provider == t.Provider().Source || !slices.Contains(p.Types(), t) {
		return
	}
	h.note(notes, filters.Error, "the state has "+h.Type+" from the provider "+h.Provider+", and the output needs it from "+t.Provider().Source,
		"run "+change.Command("terraform", "state", "replace-provider", h.Provider, t.Provider().Source)+", and read the state again")
}

// checkAddresses refuses blocks that would act on another object than they are meant for.
func (p *Plan) checkAddresses(states []state.State, changes StateChanges, notes *report.Notes) {
	left := map[string]bool{}
	for _, move := range changes.Moves {
		left[move.From] = true
	}
	declared := map[string]*Object{}
	for _, o := range p.Objects {
		for _, address := range p.ownAddresses(o) {
			declared[address] = o
		}
	}
	earlier := map[string]string{}
	for _, s := range states {
		for _, instance := range s.Instances {
			key, o := instance.Keys()[0], declared[instance.Resource]
			if o != nil && instance.ID.Name != "" && (!slices.Contains(instance.Keys(), state.KeyOf(o.ID)) || !o.canMoveFrom(holding{Instance: instance})) {
				notes.Add(filters.Error, report.RuleMovedFrom, o.Root, s.File+" has another object, or another version of this one, at "+instance.Address+", which is where the output puts this object",
					"give the old resource another name with `terraform state mv`, and read the state again")
			}
			if other, seen := earlier[instance.Address]; seen && other != key && left[instance.Address] {
				notes.Add(filters.Error, report.RuleMovedFrom, nil, "the states have different objects at "+instance.Address+", so one set of blocks cannot serve them all",
					"run vendorize once for each state, and copy each result into that state's root module").Position.File = s.File
			}
			earlier[instance.Address] = key
		}
	}
}
