package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vendorize/vendorize/filters"
	"github.com/vendorize/vendorize/internal/kube/hook"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/report"
	"github.com/vendorize/vendorize/internal/terraform/memory"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

// RunsAsHook reports whether the object is a chart's Job or Pod that the apply runs as a step.
func (o *Object) RunsAsHook() bool { return o.hook != nil && o.hook.Runs }

// runHooks has the apply wait for each hook that runs, and ties those that run once to their release's first install.
func (p *Plan) runHooks(remembered memory.Memory, notes *report.Notes) {
	installs := map[string]*resource.Install{}
	for _, o := range p.Objects {
		if o.chart == nil {
			continue
		}
		install := installs[o.chart.Name]
		if install == nil {
			install = p.addInstall(o.chart.Name, o.chart.Digest)
			installs[o.chart.Name] = install
		}
		if !o.RunsAsHook() {
			continue
		}
		if o.PreventDestroy = false; o.Wait == nil {
			o.Wait = completion(o)
		}
		switch {
		case o.hook.RunsOnce():
			o.OnlyAt, o.passedOver = install, p.Adopts() || remembered.Releases[install.Release] != ""
			if !p.Adopts() {
				install.Hooks = append(install.Hooks, o.ID.Key())
			}
			o.notePassedOver(remembered, p.Adopts(), notes)
		case p.Adopts() && !o.isAdopted():
			notes.Add(filters.Warning, report.RuleImport, o.Root, "Helm has left nothing of this hook to import, so the apply runs it, as `helm upgrade` would",
				"if an earlier run of it is still in the cluster, delete that first")
		}
	}
	slices.SortFunc(p.Installs, func(a, b *resource.Install) int { return cmp.Compare(a.Label, b.Label) })
}

func (p *Plan) addInstall(release, digest string) *resource.Install {
	install := &resource.Install{Label: "release_" + underscored(release), Release: release, Digest: digest}
	if strings.Contains(release, ".") { // or a.b and a-b would share a label
		install.Label = suffixed(install.Label, release)
	}
	if p.Installs = append(p.Installs, install); p.Memory.Releases == nil {
		p.Memory.Releases = map[string]string{}
	}
	p.Memory.Releases[release] = digest
	return install
}

func completion(o *Object) *resource.Wait {
	if o.ID.GroupKind() == hook.Pod {
		return &resource.Wait{Fields: map[string]string{"status.phase": "^Succeeded$"}}
	}
	return &resource.Wait{Conditions: []resource.Condition{{Type: "Complete", Status: "True"}}}
}

func (o *Object) notePassedOver(remembered memory.Memory, importing bool, notes *report.Notes) {
	switch {
	case importing:
		notes.Add(filters.Info, report.RuleImport, o.Root, "this hook ran when Helm installed the release, so it is neither imported nor run again", "").Fixed = true
	case o.passedOver && remembered.Object(o.ID).Name == "":
		notes.Add(filters.Warning, report.RuleHooks, o.Root, "this install hook is new, so, as in Helm, it runs in new clusters and not where the release is installed already",
			"to run it there too, patch its annotation to name an upgrade phase as well").Fixed = true
	}
}

// isLeftByHelm reports whether an install by Helm leaves an object that Terraform is to import. An import of a missing one fails.
func (o *Object) isLeftByHelm() bool {
	return o.hook == nil || o.hook.AtInstall() && !o.hook.Transient && !o.hook.RunsOnce()
}

// setHookTrigger joins the release's digest to the hook's own, since no update can change what has run.
// A hook that runs once keeps a trigger too, which must be in the state if a later release has it run again.
func (o *Object) setHookTrigger(before memory.Object, installed *tree.Node) {
	if o.hook.RunsOnce() {
		o.Trigger = cmp.Or(before.Trigger, "once")
		return
	}
	own, _, joined := strings.Cut(before.Trigger, "+")
	if !joined || !o.isUnchanged(before) && (installed == nil || o.differsFrom(installed)) {
		own = tree.Digest(o.comparable(o.Root))
	}
	o.Trigger = own + "+" + o.chart.Digest
}

// followRelease has a hook run again when a variable changes the release. A sensitive value must stay out of a trigger, which plans show.
func (p *Plan) followRelease(o *Object) {
	for _, v := range p.Variables {
		if !o.hook.RunsOnce() && !v.Sensitive && (slices.Contains(o.chart.Variables, v.Name) || slices.Contains(o.Variables, v.Name)) {
			o.TriggerVariables = append(o.TriggerVariables, v.Name)
		}
	}
}

// betweenHooks is [Between] for a hook that runs, which is replaced or left alone, whatever else changes.
func betweenHooks(old, next *Object) Transition {
	switch {
	case old == nil && !next.passedOver:
		return Transition{Action: Create}
	case old == nil || old.Trigger == next.Trigger:
		return Transition{}
	}
	return Transition{Action: Replace, Cause: Triggered}
}
