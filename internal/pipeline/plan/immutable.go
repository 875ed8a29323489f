package plan

import (
	"strings"

	"github.com/vendorize/vendorize/filters"
	"github.com/vendorize/vendorize/internal/kube/builtin"
	"github.com/vendorize/vendorize/internal/kube/crd"
	"github.com/vendorize/vendorize/internal/kube/defaults"
	"github.com/vendorize/vendorize/internal/kube/immutable"
	"github.com/vendorize/vendorize/internal/kube/migrate"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/report"
	"github.com/vendorize/vendorize/internal/support/parallel"
	"github.com/vendorize/vendorize/internal/support/shell"
	"github.com/vendorize/vendorize/internal/terraform/memory"
)

// immutableChanges returns the fields whose change since an earlier manifest the server would refuse.
func (o *Object) immutableChanges(installed *tree.Node) []tree.Path {
	if o.Schema != nil {
		return immutable.CustomChanges(o.comparable(installed), o.comparable(o.Root), o.Schema)
	}
	return immutable.Changes(migrate.To(installed, o.ID.APIVersion), o.Root, o.release)
}

// differsFrom reports whether the object means something else than an earlier manifest did.
func (o *Object) differsFrom(installed *tree.Node) bool {
	return !tree.Equal(o.comparable(installed), o.comparable(o.Root))
}

// comparable leaves out of a manifest what only the rules put there or take away.
func (o *Object) comparable(root *tree.Node) *tree.Node {
	root = defaults.AsStored(root)
	if o.Schema != nil {
		crd.NewDefaulter(o.Schema.Schema).Fill(root)
	}
	if o.ID.GroupKind() == object.Job {
		tree.Delete(tree.Get(root, "spec"), "ttlSecondsAfterFinished")
	}
	return root
}

// setTrigger keeps the trigger that an object has for as long as an update can reach the new manifest.
func (o *Object) setTrigger(before memory.Object, installed *tree.Node) {
	isJob := o.ID.GroupKind() == object.Job
	switch {
	case !o.replaceable || before.Trigger == "" && !immutable.Has(o.Root):
		return
	case before.Trigger != "" && (o.isUnchanged(before) || installed != nil && !o.differsFrom(installed)),
		before.Trigger != "" && installed != nil && !isJob && len(o.immutableChanges(installed)) == 0:
		o.Trigger = before.Trigger
		return
	case isJob:
		o.Trigger = tree.Digest(o.comparable(o.Root))
	default:
		o.Trigger = immutable.Digest(o.Root)
	}
	if o.Trigger == before.Trigger && installed != nil { // it was kept through changes that have now been undone
		o.Trigger = tree.Digest(tree.String(o.Trigger))
	}
}

func (o *Object) isUnchanged(before memory.Object) bool {
	return o.digest != "" && o.digest == before.Digest
}

// followInstalled decides what each object's change since the last run calls for.
func (p *Plan) followInstalled(remembered memory.Memory, notes *report.Notes) {
	installed := parallel.Map(p.Objects, func(o *Object) *tree.Node {
		var root *tree.Node
		before := remembered.Objects[o.ID.Key()]
		if !o.isUnchanged(before) {
			root = before.Written().Manifest
		}
		if o.HandedOver {
			before.Trigger = "" // which stays behind with the old address
		}
		if o.RunsAsHook() {
			o.setHookTrigger(before, root)
		} else {
			o.setTrigger(before, root)
		}
		return root
	})
	accepted := p.selects(p.Accept, parallel.Map(p.Objects, func(o *Object) object.ID { return o.ID }))
	for i, o := range p.Objects {
		if o.RunsAsHook() {
			p.followRelease(o)
			continue
		}
		if o.followVariables(installed[i], notes); installed[i] == nil || o.ReplacedOnChange() {
			continue
		}
		before := remembered.Objects[o.ID.Key()]
		if changed := o.immutableChanges(installed[i]); len(changed) > 0 && (o.Trigger == "" || before.Trigger == "" || o.HandedOver) {
			o.noteRefusedUpdate(changed, accepted[i], notes)
		}
		if o.limits().ResendsValues && o.FormerType == "" && (remembered.Unprepared || o.lacksDefaults(installed[i])) && o.differsFrom(installed[i]) {
			notes.Add(filters.Warning, report.RuleUnprepared, o.Root,
				"the object changes, but an earlier vendorize wrote its installed form without the server's defaults, so the apply may fail or keep old values",
				"regenerate from the sources that are installed, apply that, and only then regenerate from the new ones")
		}
	}
}

// lacksDefaults reports whether an installed manifest left to the server a default that the new one has.
func (o *Object) lacksDefaults(installed *tree.Node) bool {
	return defaults.Fill(tree.Clone(installed), builtin.Oldest) > 0 && defaults.Fill(tree.Clone(o.Root), builtin.Oldest) == 0
}

func (o *Object) noteRefusedUpdate(changed []tree.Path, accepted bool, notes *report.Notes) {
	var paths []string
	for _, path := range changed {
		paths = append(paths, path.String())
	}
	severity, message := filters.Warning, "the server refuses an update of "+strings.Join(paths, ", ")
	var remedy string
	switch {
	case !o.HoldsState():
		remedy = "run " + terraform("apply", "-replace="+o.address()) + ", which " + o.ReplacementCost() + childModuleAdvice
	case accepted:
		remedy = "unless you have done so: " + o.RecreationSteps(changed)
	default:
		severity, message = filters.Error, message+", and replacing the object would lose "+o.state()
		remedy = o.RecreationSteps(changed) + "; then regenerate with --accept " + shell.Quote(o.ID.String()) + ", and apply"
	}
	notes.Add(severity, report.RuleImmutable, o.Root, message, remedy).Path = paths[0]
}
