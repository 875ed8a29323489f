package plan

import (
	"github.com/vendorize/vendorize/internal/kube/builtin"
	"github.com/vendorize/vendorize/internal/kube/crd"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/terraform/memory"
	"github.com/vendorize/vendorize/internal/terraform/resource"
	"github.com/vendorize/vendorize/internal/terraform/state"
)

func (p *Plan) remember(declared map[string][]string, inputs memory.Inputs) memory.Memory {
	next := memory.Memory{Objects: make(map[string]memory.Object, len(p.Objects)), Declared: declared, Schemas: map[string]string{}, Lasts: true, TakeOver: p.takeOverStage}
	next.Inputs, next.Generated, next.Releases, next.Forgotten = inputs, map[string][]string{}, map[string]string{}, map[string]memory.Forgotten{}
	next.Revisions, next.Adopted = map[string]memory.Revision{}, p.adoptedAddresses()
	for _, install := range p.Installs {
		if next.Releases[install.Release] = install.Digest; install.Revision.Digest != "" {
			next.Revisions[install.Release] = install.Revision
		}
	}
	for _, g := range p.Generated {
		next.Generated[g.Address] = g.Places
	}
	for _, o := range p.Objects {
		if o.ID.Name == "" {
			continue
		}
		remembered := memory.Object{ID: o.ID, Name: o.Name, FormerNames: o.FormerNames, Digest: o.Facts.Digest, Trigger: o.Trigger, Takeover: o.Takeover}
		remembered.FieldManager, remembered.Adopted = o.InheritedManager, o.Adopts && o.Limits().Releases
		remembered.Marked, remembered.Kept = o.marked, o.Type == resource.KeepingType() && (o.Kept || o.change.Before != nil && o.change.Before.Kept)
		remembered.Guarded = builtin.LossOf(o.ID, o.Root).Destroyed != ""
		remembered.Read = func() memory.Written {
			return memory.Written{Manifest: o.Root, Computed: o.ComputedFields(), Cleared: o.Cleared, GoesLast: o.GoesLast, Inherited: o.ExistsOn(resource.Inherited)}
		}
		if o.Type != nil {
			remembered.ResourceType = o.Type.Name()
		}
		if p.Target.HasBlocks() {
			remembered.Block = o.Block
		}
		next.Objects[o.ID.Key()] = remembered
		// A CRD in the output is read back from its file instead.
		if key := memory.SchemaKey(o.ID); o.Schema != nil && o.Limits().Typed && next.Schemas[key] == "" && p.byKey[memory.DefinitionKey(p.Definitions[o.ID.GroupKind()].Name)] == nil {
			next.Schemas[key] = string(tree.JSON(crd.Skeleton(o.Schema.Schema)))
		}
	}
	return next
}

// rememberStates keeps the instances of each resource from which an object moves, so that a run without the state's file writes the same blocks.
func (p *Plan) rememberStates(states []state.State, released []holding) {
	moving := map[string]bool{}
	for _, o := range p.Objects {
		for _, h := range o.holdings {
			moving[h.Resource] = true
		}
	}
	for _, h := range released {
		moving[h.Resource] = true
	}
	p.Memory.States = map[string][]memory.Instance{}
	for _, s := range states {
		p.Memory.States[s.File] = []memory.Instance{}
		for _, instance := range s.Instances {
			if moving[instance.Resource] {
				p.Memory.States[s.File] = append(p.Memory.States[s.File], instance.Remember())
			}
		}
	}
}
