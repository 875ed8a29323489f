// Package policy resolves a spec into each object's resource type and settings.
package policy

import (
	"github.com/vendorize/vendorize/internal/kube/builtin"
	"github.com/vendorize/vendorize/internal/kube/crd"
	"github.com/vendorize/vendorize/internal/kube/selection"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/config"
	"github.com/vendorize/vendorize/internal/pipeline/plan"
	"github.com/vendorize/vendorize/internal/pipeline/report"
	"github.com/vendorize/vendorize/internal/support/parallel"
	"github.com/vendorize/vendorize/internal/terraform/facts"
	"github.com/vendorize/vendorize/internal/terraform/memory"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

// Policy is the user's choices for one target.
type Policy struct {
	spec        config.Spec
	target      facts.Target
	earlier     memory.Memory
	typeChoices map[string][]typeChoice
}

// New returns the policy of a valid spec.
func New(spec config.Spec, target facts.Target, earlier memory.Memory) Policy {
	return Policy{spec: spec, target: target, earlier: earlier, typeChoices: indexTypeChoices(spec.Objects)}
}

// Brief returns the choices that the rules need.
func (p Policy) Brief(variables []resource.Variable) facts.Brief {
	brief := facts.Brief{Target: p.target, TypeOf: p.TypeOf, Memory: p.earlier, Computed: map[string][]object.Selector{}}
	brief.Variables = map[string]resource.Variable{}
	for _, v := range variables {
		brief.Variables[v.Name] = v
	}
	brief.Importing = p.Options().Adopts()
	brief.KeptHooks, _ = object.ParseSelectors(p.spec.KeepHook)
	for _, override := range p.spec.Overrides() {
		selector, _ := object.ParseSelector(override.Select)
		for _, text := range override.Computed {
			path, _ := tree.ParsePath(text)
			brief.Computed[path.String()] = append(brief.Computed[path.String()], selector)
		}
	}
	return brief
}

// Options returns the choices that hold for the whole output.
func (p Policy) Options() plan.Options {
	options := plan.Options{Target: p.target, ProviderAliases: p.spec.ProviderAliases(), Wait: p.spec.Wait, PreventDestroy: p.spec.PreventDestroy}
	options.DependsOn = p.spec.DependsOn
	options.ImportModule, options.Import = p.spec.Imports()
	options.MovesIn, options.TakeOver = len(p.spec.MovedFrom) > 0, p.spec.TakeOver
	options.Consent.AllowRemoval, _ = object.ParseSelectors(p.spec.AllowRemoval)
	options.Consent.Accept = p.spec.Accept
	options.Release, _ = builtin.ParseRelease(string(p.spec.KubeVersion)) // zero if there is none
	return options
}

// Entries pairs each object with its facts and the choices for it, and notes the choices that match nothing.
func (p Policy) Entries(roots []*tree.Node, ledger *facts.Ledger, definitions crd.Index, notes *report.Notes) ([]plan.Entry, error) {
	ids := parallel.Map(roots, object.Identify)
	entries := make([]plan.Entry, len(roots))
	for i, root := range roots {
		entries[i] = plan.Entry{Root: root, ID: ids[i], Facts: ledger.Of(root), Type: p.TypeOf(ids[i], ledger.Of(root))}
		entries[i].Settings = resource.Settings{FieldManager: p.spec.FieldManager, ForceConflicts: p.forces(entries[i])}
	}
	overrides := p.spec.Overrides()
	if len(overrides) == 0 || !p.target.NamesObjects() {
		return entries, p.checkTypes(entries, notes)
	}
	finder := selection.Scopes{Definitions: definitions, Namespace: p.spec.Namespace}.NewFinder(ids)
	askedToForce := map[int]bool{}
	for _, override := range overrides {
		selector, _ := object.ParseSelector(override.Select)
		var selected []*plan.Entry
		for _, i := range finder.Find(selector) {
			selected = append(selected, &entries[i])
			askedToForce[i] = askedToForce[i] || override.ForceConflicts != nil
		}
		if err := applyOverride(override, selected, definitions, notes); err != nil {
			return nil, err
		}
	}
	for i := range entries {
		if p.spec.ForceConflicts == nil && !askedToForce[i] && len(sentThoughComputed(entries[i])) > 0 {
			entries[i].Settings.ForceConflicts = false
		}
		checkComputedIsNotSent(entries[i], notes)
	}
	return entries, p.checkTypes(entries, notes)
}

// forces reports whether an apply takes back a field that someone has changed, so that it repairs drift.
func (p Policy) forces(entry plan.Entry) bool {
	if p.spec.ForceConflicts != nil {
		return *p.spec.ForceConflicts
	}
	return p.target.HasSettings() && !entry.Facts.Contested
}
