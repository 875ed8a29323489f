// Package plan lays the changes out for Terraform: each object's address, stage, order,
// protection and moves. Writers and the review read nothing else.
package plan

import (
	"slices"
	"sort"

	corev1 "k8s.io/api/core/v1"

	"github.com/vendorize/vendorize/filters"
	"github.com/vendorize/vendorize/internal/kube/builtin"
	"github.com/vendorize/vendorize/internal/kube/crd"
	"github.com/vendorize/vendorize/internal/kube/selection"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/change"
	"github.com/vendorize/vendorize/internal/pipeline/report"
	"github.com/vendorize/vendorize/internal/support/parallel"
	"github.com/vendorize/vendorize/internal/terraform/facts"
	"github.com/vendorize/vendorize/internal/terraform/memory"
	"github.com/vendorize/vendorize/internal/terraform/resource"
	"github.com/vendorize/vendorize/internal/terraform/state"
)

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
	// StandIns and Checksums are written in the place of some references to those.
	StandIns  resource.StandIns
	Checksums []*resource.Checksums
	// HasOwnOutputs reports whether the user's files in the module leave no room for outputs.
	HasOwnOutputs bool
	// Installs has a helper for each chart's release.
	Installs []*resource.Install
	Gates    []Gate
	// DeleteHooks are in Helm's order.
	DeleteHooks []DeleteHook
	// Moves chain each object's addresses, oldest first, so that no change of address destroys it.
	Moves []Move
	// Removed holds the addresses that leave the state while their objects stay.
	Removed []string
	// ForRoot holds the blocks that adopt objects from other addresses, if the output is a child module.
	ForRoot StateChanges
	// Memory is for the next run.
	Memory memory.Memory
	// Changes has one for each of Objects, in order, and then one for each object that leaves.
	Changes []*change.Change
	// Verdicts holds every hazard with its answer, and Refusals a finding for each that stops the run.
	Verdicts []change.Verdict
	Refusals []filters.Finding
	// NamesProviders reports whether flat output needs a required_providers block of its own.
	NamesProviders bool

	byKey map[string]*Object
	// reruns are the second resources of hooks. Each is a step of the apply, and no object of its own.
	reruns []*Object
	// leavingProviders are needed only to read resources once more before they leave the state.
	leavingProviders []resource.Provider
	takeOverStage    memory.TakeOverStage
}

// Object is one object's part of a plan.
type Object struct {
	change.State
	// File is the source file that the object came from.
	File string
	// AwaitsImport marks one that has been handed over to a new address, where the user may still have to import it.
	AwaitsImport bool

	change *change.Change
	// holdings are where the user's states have it.
	holdings []holding
	marked   bool
	// needsSettings reports whether it fails without its settings, which a precaution alone does not make it.
	needsSettings bool
	step          step
	// movedTo is the stage in which it is applied, where that is another than its kind's.
	movedTo object.Stage
	// awaited is what something else in the apply needs of it.
	awaited *resource.Wait
}

// Move is a change of address.
type Move struct{ From, To string }

// Options hold for a whole output.
type Options struct {
	Target facts.Target
	// ProviderAliases is keyed by each provider's name, or by "" for all the others.
	ProviderAliases map[string]string
	// Wait is true for every workload, false for none, and nil for those that something else in the apply needs.
	Wait           *bool
	PreventDestroy bool
	Import         bool
	// MovesIn is set if objects come from other addresses in the user's states.
	MovesIn  bool
	TakeOver bool
	// ImportModule is the address at which the output is a child module, if it is one.
	ImportModule string
	// Release is the cluster's, or zero.
	Release builtin.Release
	Consent change.Consent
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
	Exposures   []facts.Exposure
	References  []*tree.Node
	Definitions crd.Index
	// Declared holds the keys that the CRDs declare.
	Declared map[string][]string
	// Disowned holds the objects that were left out and must not be destroyed.
	Disowned    []object.ID
	States      []state.State
	DeleteHooks []facts.DeleteHook
	TypeOf      func(object.ID, *facts.Object) resource.Type
	Memory      memory.Memory
	Options
}

// New makes a plan, and notes what the user should know of it. It changes no object.
func New(in Input, notes *report.Notes) (*Plan, error) {
	p := &Plan{References: in.References, Definitions: in.Definitions, Options: in.Options, Variables: in.Variables, Generated: in.Generated, HasOwnOutputs: in.Memory.Neighbours.HasOutputs}
	p.byKey = make(map[string]*Object, len(in.Entries))
	for _, entry := range in.Entries {
		o := in.newObject(entry, notes.Files[entry.Root])
		p.Objects, p.byKey[o.ID.Key()] = append(p.Objects, o), o
	}
	if p.Target.HasBlocks() {
		p.placeAggregatedRoles()
		p.placeAroundServices(notes)
	}
	sortByStage(p.Objects)
	sortSteps(p.Objects)
	if p.Target.NamesObjects() {
		if err := p.address(in.Memory, notes); err != nil {
			return nil, err
		}
	}
	var released []holding
	if p.Target.HasBlocks() {
		released = p.findInStates(in, notes)
		p.adopt(in, notes)
		p.adoptGenerated(in.Memory, notes)
		p.trackReleases(in.Memory)
	}

	inputs := resource.InputsOf(p.Variables, p.Generated)
	p.Changes = change.Compute(in.Memory, change.Output{
		Objects: parallel.Map(p.Objects, func(o *Object) change.State { return o.State }), Generated: p.Generated, Inputs: inputs, Variables: p.Variables,
		Definitions: p.Definitions, Disowned: in.Disowned, Installs: p.Installs, Target: p.Target, Release: p.Release, Adopts: p.Adopts(),
	})
	for i, o := range p.Objects {
		o.State, o.change = *p.Changes[i].After, p.Changes[i]
	}

	var pending []memory.Forgotten
	if p.Target.HasBlocks() {
		p.takeOwnership(in.Memory)
		p.waitForReadiness(notes)
		p.runHooks(notes)
		p.orderDeleteHooks(in.DeleteHooks)
		p.order()
		p.move()
		pending = p.findLeftAddresses(in)
	}
	p.Memory = p.remember(in.Declared, inputs)
	p.judge(in.Memory, pending, in.Exposures, notes)
	if p.Target.HasBlocks() {
		p.leaveOldAddresses(in.States, released, notes)
		p.rememberStates(in.States, released)
		p.forgetOnce()
		p.noteLeftovers(notes)
		p.noteOwnership(notes)
		p.noteFixedVariables(notes)
		p.notePrintedValues(notes)
		p.assignAliases(notes)
		p.requireProviders(in.Memory, notes)
	}
	p.noteWhatIsNotCarried(notes)
	return p, nil
}

func (in Input) newObject(entry Entry, file string) *Object {
	o := &Object{File: file, State: change.State{Schema: in.Definitions.VersionOf(entry.ID), Facts: entry.Facts, Named: entry.Name != "", Resource: resource.Resource{
		Root: entry.Root, ID: entry.ID, Type: entry.Type, Stage: builtin.Stage(entry.ID), Module: in.Target.ModuleOf(entry.ID),
		Name: entry.Name, Settings: entry.Settings, OpenPaths: entry.Facts.OpenPaths,
	}}}
	o.needsSettings = len(entry.Facts.Computed) > 0 || !entry.Settings.IsZero()
	o.Computed = slices.Concat(entry.Facts.Computed, entry.Facts.Tolerated, entry.Settings.Computed)
	o.PreventDestroy = in.PreventDestroy && (o.ReplacedOnChange() || builtin.LossOf(o.ID, o.Root).Destroyed != "")
	if in.Target.HasBlocks() {
		o.Status, o.Frozen, o.Shared = entry.Facts.Status, entry.Facts.Frozen, entry.Facts.Shared
		o.Remembered, o.GoesLast, o.Contested = in.Memory.Lasts, in.goesLast(entry), entry.Facts.Contested
		o.SentAlone, o.SpeltAsNull, o.SharesKeys = entry.Facts.SentAlone, entry.Facts.SpeltAsNull, entry.Facts.SharesKeys
		o.WatchesKeys = o.SharesKeys && entry.Settings.ForceConflicts && !slices.ContainsFunc(entry.Settings.Computed, func(p tree.Path) bool { return p.Last() == "data" })
		o.Variables, o.Conditional, o.Imported = entry.Facts.Variables, entry.Facts.Conditional, in.Import && !in.MovesIn
		o.Kept = entry.Facts.Kept
		o.PreventDestroy = o.PreventDestroy || o.Kept && !o.Limits().CanKeep
		o.Renewals = resource.RenewalsOf(o.Root, o.ID)
		o.tieToHistory(in.Memory)
		if o.UsesGenerated = len(entry.Facts.Generated) > 0; o.HasExpressions() && o.Limits().ResendsValues {
			o.Maps = resource.MapsOfUnknowns(o.Root, o.ID, o.Schema)
		}
	}
	return o
}

// goesLast reports whether an object with a hashed name is to outlive the rollout that stops using it. Terraform then creates before it destroys
// for all that the object depends on too, which would fail for a Job of another bundle, and for the object itself if it is ever replaced under its name.
func (in Input) goesLast(entry Entry) bool {
	isToken := tree.Text(entry.Root, "type") == string(corev1.SecretTypeServiceAccountToken) // which is deleted unless its account exists
	return change.IsHashed(entry.ID) && len(in.DependsOn) == 0 && entry.Facts.Hook == nil && !isToken && !entry.Facts.Kept &&
		entry.Facts.Form.When == facts.Always && entry.Facts.AtInstall == nil && entry.Facts.Presence == nil
}

// Adopts reports whether the objects are in the cluster already, and are new to the output's addresses.
func (o Options) Adopts() bool { return o.Import || o.MovesIn }

// HasOrMayDrop reports whether an object is in the plan, or the user allows it to go.
func (p *Plan) HasOrMayDrop(id object.ID) bool {
	return p.byKey[id.Key()] != nil || selection.Scopes{Definitions: p.Definitions}.NewFinder([]object.ID{id}).FindAny(p.Consent.AllowRemoval)[0]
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
	return slices.ContainsFunc(p.Objects, func(o *Object) bool { return o.IsCustom() && o.Limits().Typed })
}
