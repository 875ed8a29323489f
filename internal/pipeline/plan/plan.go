// Package plan decides how each object is managed: its address, stage, order,
// protection and moves. Writers and the review read nothing else.
package plan

import (
	"slices"
	"sort"

	"github.com/vendorize/vendorize/internal/kube/builtin"
	"github.com/vendorize/vendorize/internal/kube/crd"
	"github.com/vendorize/vendorize/internal/kube/hook"
	"github.com/vendorize/vendorize/internal/kube/selection"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/report"
	"github.com/vendorize/vendorize/internal/terraform/facts"
	"github.com/vendorize/vendorize/internal/terraform/memory"
	"github.com/vendorize/vendorize/internal/terraform/resource"
	"github.com/vendorize/vendorize/internal/terraform/state"
)

// FirstStageModule holds the Namespaces and CRDs of an output that has blocks and stages.
const FirstStageModule = "module.crds"

// Plan is an output before it has a format.
type Plan struct {
	// Objects are in apply order.
	Objects []*Object
	// References were read to learn from, and are not in the output.
	References []*tree.Node
	// Definitions holds the CRDs that are at hand, in the output or not.
	Definitions crd.Index
	Options
	Variables []resource.Variable
	Generated []resource.Generated
	// HasOwnOutputs reports whether the user's files in the module leave no room for outputs.
	HasOwnOutputs bool
	// Installs has a helper for each chart's release.
	Installs []*resource.Install
	Gates    []Gate
	// Moves chain each object's addresses, oldest first, so that no change of address destroys it.
	Moves []Move
	// Removed holds the addresses that leave the state while their objects stay.
	Removed []string
	// ForRoot holds the blocks that adopt objects from other addresses, if the output is a child module.
	ForRoot StateChanges
	// Memory is for the next run.
	Memory memory.Memory
	// Refusals are the changes that need the user's steps, whether accepted or not.
	Refusals []Refusal
	// Removals are the objects that hold data and are dropped, whether allowed or not.
	Removals []Removal
	// NamesProviders reports whether flat output needs a required_providers block of its own.
	NamesProviders bool

	byKey map[string]*Object
	// leaving holds the addresses that this run takes out of the state.
	leaving []memory.Object
	// leavingProviders are needed only to read resources once more before they leave the state.
	leavingProviders []resource.Provider
	takeOverStage    memory.TakeOverStage
}

// Object is one object's part of a plan.
type Object struct {
	resource.Resource
	// File is the source file that the object came from.
	File string
	// Schema is the CRD version that describes a custom resource, or nil.
	Schema *crd.Version

	// HandedOver marks an object that this run gives a new address, and AwaitsImport one that the user may still have to import there.
	HandedOver, AwaitsImport bool

	// FormerType names the resource type that this run hands it over from.
	FormerType string

	// holdings are where the user's states have it, and imported is set if an adoption imports it.
	holdings         []holding
	imported, marked bool
	takeover         memory.Takeover
	inheritedManager string
	// named reports whether the user chose its name.
	named       bool
	digest      string
	replaceable bool
	// addressed reports whether vendorize chooses its address.
	addressed bool
	// needsSettings reports whether it fails without its settings, which a precaution alone does not make it.
	needsSettings bool
	release       builtin.Release

	// chart is the release that it came from, if any, and hook is set if it is a step of that.
	chart *facts.Release
	hook  *hook.Hook
	step  step
	// passedOver marks a hook that runs once, in a release that is installed already.
	passedOver bool
}

// Move is a change of address.
type Move struct{ From, To string }

// Options hold for a whole output.
type Options struct {
	Target facts.Target
	// ProviderAliases is keyed by each provider's name, or by "" for all the others.
	ProviderAliases map[string]string
	Wait            bool
	PreventDestroy  bool
	Import          bool
	// MovesIn is set if objects come from other addresses in the user's states.
	MovesIn  bool
	TakeOver bool
	// ImportModule is the address at which the output is a child module, if it is one.
	ImportModule string
	// Release is the cluster's, or zero.
	Release              builtin.Release
	AllowRemoval, Accept []object.Selector
	// DependsOn names the bundles that must be installed first.
	DependsOn []string
}

// Entry is an object that the rules have finished with, and what the user chose for it.
type Entry struct {
	Root  *tree.Node
	ID    object.ID
	Facts *facts.Object
	Type  resource.Type
	// Name is the resource name that the user gave it, if any.
	Name     string
	Settings resource.Settings
}

// Input is all that a plan follows from.
type Input struct {
	Entries     []Entry
	Variables   []resource.Variable
	Generated   []resource.Generated
	References  []*tree.Node
	Definitions crd.Index
	// Declared holds the keys that the CRDs declare.
	Declared map[string][]string
	// Disowned holds the objects that were left out and must not be destroyed.
	Disowned []object.ID
	States   []state.State
	TypeOf   func(object.ID) resource.Type
	Memory   memory.Memory
	Options
}

// New makes a plan, and notes what the user should know of it. It changes no object.
func New(in Input, notes *report.Notes) (*Plan, error) {
	p := &Plan{References: in.References, Definitions: in.Definitions, Options: in.Options, Variables: in.Variables, Generated: in.Generated, HasOwnOutputs: in.Memory.Neighbours.HasOutputs}
	for _, entry := range in.Entries {
		p.Objects = append(p.Objects, in.newObject(entry, notes.Files[entry.Root]))
	}
	sortByStage(p.Objects)
	sortSteps(p.Objects)
	p.byKey = make(map[string]*Object, len(p.Objects))
	for _, o := range p.Objects {
		p.byKey[o.ID.Key()] = o
	}
	if p.Target.Terraform || p.Target.Folder {
		if err := p.address(in.Memory, notes); err != nil {
			return nil, err
		}
	}
	var released []holding
	if p.Target.Blocks {
		released = p.findInStates(in, notes)
		p.guardAdoption(in, notes)
	}
	p.guardRemovals(in.Memory, in.Disowned, notes)
	if p.Target.Terraform {
		p.followVersions(p.followTypes(in.Memory, notes), notes)
		p.followInstalled(in.Memory, notes)
	}
	if p.Target.Blocks {
		p.takeOwnership(in.Memory)
	}
	p.Memory = p.remember(in.Declared)
	if p.Target.Blocks {
		if p.waitForCRDs(); p.Wait {
			p.waitForWorkloads(notes)
		}
		p.guardGenerated(in.Memory, notes)
		p.runHooks(in.Memory, notes)
		p.order()
		p.move()
		p.forget(in)
		p.leaveOldAddresses(in.States, released, notes)
		p.noteTakeovers(notes)
		p.noteOwnership(notes)
		p.assignAliases(notes)
	}
	if p.Target.Blocks && !p.Target.Staged {
		p.requireProviders(in.Memory, notes)
	}
	p.noteWhatIsNotCarried(notes)
	return p, nil
}

func (in Input) newObject(entry Entry, file string) *Object {
	o := &Object{File: file, Schema: in.Definitions.VersionOf(entry.ID), Resource: resource.Resource{
		Root: entry.Root, ID: entry.ID, Type: entry.Type, Stage: builtin.Stage(entry.ID),
		Name: entry.Name, Settings: entry.Settings, OpenPaths: entry.Facts.OpenPaths,
	}}
	o.digest, o.replaceable, o.addressed, o.release = entry.Facts.Digest, entry.Facts.Replaceable, in.Target.Blocks, in.Release
	o.chart, o.hook = entry.Facts.Release, entry.Facts.Hook
	if o.named = entry.Name != ""; entry.Facts.AfterAdmission {
		o.Stage = object.StageAdmitted
	}
	o.needsSettings = len(entry.Facts.Computed) > 0 || !entry.Settings.IsZero()
	o.Computed = slices.Concat(entry.Facts.Computed, entry.Facts.Tolerated, entry.Settings.Computed)
	o.PreventDestroy = in.PreventDestroy && (o.ReplacedOnChange() || LossOf(o.ID, o.Root) != "")
	if in.Target.Blocks {
		o.Status, o.Frozen, o.Shared = entry.Facts.Status, entry.Facts.Frozen, entry.Facts.Shared
		o.Variables, o.Conditional, o.imported = entry.Facts.Variables, entry.Facts.Conditional, in.Import && !in.MovesIn
		if o.UsesGenerated = len(entry.Facts.Generated) > 0; o.HasExpressions() && o.limits().ResendsValues {
			o.Maps = resource.MapsOfUnknowns(o.Root, o.ID, o.Schema)
		}
	}
	o.Module = in.moduleOf(o.Stage)
	return o
}

// Adopts reports whether the objects are in the cluster already, and are new to the output's addresses.
func (o Options) Adopts() bool { return o.Import || o.MovesIn }

func (o Options) moduleOf(stage object.Stage) string {
	if o.Target.Blocks && o.Target.Staged && stage.IsFirst() {
		return FirstStageModule
	}
	return ""
}

// selects reports, for each object, whether one of the selectors matches it.
func (p *Plan) selects(selectors []object.Selector, ids []object.ID) []bool {
	if len(selectors) == 0 {
		return make([]bool, len(ids))
	}
	return selection.Scopes{Definitions: p.Definitions}.NewFinder(ids).FindAny(selectors)
}

// HasOrMayDrop reports whether an object is in the plan, or the user allows it to go.
func (p *Plan) HasOrMayDrop(id object.ID) bool {
	return p.byKey[id.Key()] != nil || p.selects(p.AllowRemoval, []object.ID{id})[0]
}

// Types returns the resource types that the plan uses.
func (p *Plan) Types() []resource.Type {
	return slices.DeleteFunc(resource.Types(), func(t resource.Type) bool {
		return !slices.ContainsFunc(p.Objects, func(o *Object) bool { return o.Type == t })
	})
}

// Stages returns the objects that must exist before the rest can be planned, and the rest.
func (p *Plan) Stages() (first, rest []*Object) {
	boundary := sort.Search(len(p.Objects), func(i int) bool { return !p.Objects[i].Stage.IsFirst() })
	return p.Objects[:boundary], p.Objects[boundary:]
}

// NeedsTwoApplies reports whether an object cannot be planned until the first stage is applied.
func (p *Plan) NeedsTwoApplies() bool {
	return slices.ContainsFunc(p.Objects, func(o *Object) bool { return o.IsCustom() && o.limits().Typed })
}

// IsCustom reports whether a CRD defines the object's kind.
func (o *Object) IsCustom() bool {
	return o.Stage == object.StageCustom || o.Stage == object.StageAdmitted
}

func (o *Object) limits() resource.Limits {
	if o.Type == nil {
		return resource.Limits{}
	}
	return o.Type.Limits()
}
