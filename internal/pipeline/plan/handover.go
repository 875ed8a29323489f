package plan

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/vendorize/vendorize/filters"
	"github.com/vendorize/vendorize/internal/kube/builtin"
	"github.com/vendorize/vendorize/internal/kube/crd"
	"github.com/vendorize/vendorize/internal/kube/defaults"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/report"
	"github.com/vendorize/vendorize/internal/support/shell"
	"github.com/vendorize/vendorize/internal/terraform/memory"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

// Refusal is a change that no apply can make until the user has taken some steps.
type Refusal struct {
	ID             object.ID
	Path           string
	Message, Steps string
	// PatchOnly marks one whose steps leave Terraform's state alone.
	PatchOnly bool
}

// HandoverFile holds the import blocks that the user is to copy into the root module.
const HandoverFile = "for-root-module/imports.tf"

// followVersions keeps each object across a change of its apiVersion or of its CRD.
func (p *Plan) followVersions(remembered memory.Memory, notes *report.Notes) {
	schemas := p.changedSchemas(remembered)
	for _, key := range slices.Sorted(maps.Keys(remembered.Objects)) {
		before, o := remembered.Objects[key], p.byKey[key]
		moves := o != nil && o.ID.APIVersion != before.ID.APIVersion
		// A Secret has no digest.
		if o != nil && (o.isUnchanged(before) || o.digest == "" && before.Takeover.ForceConflicts && tree.Equal(before.Written().Manifest, o.Root)) {
			o.takeOver(before.Takeover)
		}
		var obstacles []crd.Obstacle
		if old, changed := schemas(before); changed {
			obstacles = crd.Obstacles(old, p.Definitions.VersionOf(before.ID).Schema, before.Written().Manifest)
		}
		switch {
		case (moves || o == nil) && !p.serves(before.ID):
			p.refuseReimport(o, before, "apiVersion", "the cluster will not serve "+before.ID.APIVersion+", under which Terraform has the object, so no plan would work", nil)
		case len(obstacles) > 0:
			p.refuseReimport(o, before, obstacles[0].Path.String(), describeObstacle(obstacles[0]), obstacles)
		case moves && o.limits().Releases: // which Helm updates in place
		case moves && (!p.Target.Folder || !p.Target.Blocks || o.named || o.ReplacedOnChange()):
			p.refuseReimport(o, before, "apiVersion", fmt.Sprintf("its apiVersion goes from %s to %s, for which Terraform would destroy and recreate it", before.ID.APIVersion, o.ID.APIVersion), nil)
		case moves && p.outgrows(o, before):
			p.refuseReimport(o, before, "apiVersion", "the server has the object's fields on record under "+before.ID.APIVersion+", which cannot hold the new ones, so it would refuse the apply", nil)
		case moves:
			p.handOver(o, before)
		case o != nil:
			p.guardEmptied(o, before)
		}
	}
	p.guardStoredVersions(remembered)
	p.noteRefusals(notes)
}

// serves reports whether the cluster will serve an object's version, as far as is known.
func (p *Plan) serves(id object.ID) bool {
	if builtin.Is(id.GroupKind()) {
		lifecycle, _ := builtin.LifecycleOf(id)
		return lifecycle.Removed == 0 || p.Release < lifecycle.Removed
	}
	version := p.Definitions.VersionOf(id)
	return p.Definitions[id.GroupKind()] == nil || version != nil && version.Served
}

// changedSchemas returns a look-up of the schema under which a typed resource was installed, if that may have changed.
func (p *Plan) changedSchemas(remembered memory.Memory) func(memory.Object) (*tree.Node, bool) {
	return func(before memory.Object) (*tree.Node, bool) {
		t, definition := resource.TypeNamed(before.ResourceType), p.Definitions[before.ID.GroupKind()]
		if t == nil || !t.Limits().Typed || p.Definitions.VersionOf(before.ID) == nil {
			return nil, false
		}
		key := memory.DefinitionKey(definition.Name)
		if emitted := p.byKey[key]; emitted != nil && emitted.isUnchanged(remembered.Objects[key]) {
			return nil, false
		}
		return remembered.Schema(before.ID, definition.Name)
	}
}

func describeObstacle(obstacle crd.Obstacle) string {
	const effect = ", after which Terraform could not read the resource, so no plan would work"
	if obstacle.Retyped {
		return "the CRD changes the type of this field" + effect
	}
	return "the CRD gains an open field inside this list or map (which --schemaless declare allows for, if the CRD is in the bundle)" + effect
}

// handOver gives the object a new address. The old one leaves the state, and the user imports the object to the new.
func (p *Plan) handOver(o *Object, before memory.Object) {
	p.leaving = append(p.leaving, before)
	o.Name, o.FormerNames, o.HandedOver = suffixedWithVersion(o.Name, before.ID, o.ID), nil, true
	for p.nameIsTaken(o) {
		o.Name = suffixed(o.Name, o.ID.Key())
	}
	o.takeOver(memory.Takeover{Computed: o.dropped(before)})
}

func suffixedWithVersion(name string, old, next object.ID) string {
	tidy := func(id object.ID) string { return "_" + underscored(id.Version()) }
	return strings.TrimSuffix(name, tidy(old)) + tidy(next)
}

func (p *Plan) nameIsTaken(o *Object) bool {
	return slices.ContainsFunc(p.Objects, func(other *Object) bool {
		return other != o && (strings.EqualFold(other.Name, o.Name) || slices.Contains(other.FormerNames, o.Name))
	})
}

// dropped returns the paths below which the new manifest lacks something that the installed one has. After
// an import the provider knows of no earlier manifest, and would resend all that it finds in the live object.
func (o *Object) dropped(before memory.Object) (paths []string) {
	installed := before.Written().Manifest
	if installed == nil || !o.limits().ResendsValues {
		return nil
	}
	for _, path := range tree.Shrunk(defaults.AsStored(installed), defaults.AsStored(o.Root)) {
		if len(path) > 0 && path[:1].Last() != "metadata" {
			paths = append(paths, resource.Nameable(resource.Traversal(path, o.ID, o.Schema)).String())
		}
	}
	return slices.Compact(paths)
}

func (o *Object) takeOver(takeover memory.Takeover) {
	o.takeover, o.ForceConflicts = takeover, o.ForceConflicts || takeover.ForceConflicts
	for _, text := range takeover.Computed {
		if path, err := tree.ParsePath(text); err == nil && len(path) > 0 {
			o.Computed = append(o.Computed, path)
		}
	}
}

// noteTakeovers says what the user must do for each handover, and where drift is hidden for now.
func (p *Plan) noteTakeovers(notes *report.Notes) {
	for _, o := range p.Objects {
		if o.AwaitsImport {
			steps := "copy " + HandoverFile + " into each root module whose state has the object, apply, and delete the copy"
			if o.limits().Adopts {
				steps = "apply each root module whose state has the object"
			}
			notes.Add(filters.Warning, report.RuleHandover, o.Root,
				"the object has a new apiVersion or resource type, for which Terraform would replace it, so it is handed over to the address "+o.FullAddress(),
				steps+"; then regenerate with --accept "+shell.Quote(o.ID.String())).Fixed = true
		}
		for _, path := range o.takeover.Computed {
			finding := notes.Add(filters.Info, report.RuleHandover, o.Root,
				"the vendor removed something here, and after an import the provider would send it again; the field is therefore computed, and drift in it does not show until the object next changes", "")
			finding.Path, finding.Fixed = path, true
		}
	}
}
