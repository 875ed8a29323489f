package plan

import (
	"cmp"
	"maps"

	"github.com/vendorize/vendorize/filters"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/report"
	"github.com/vendorize/vendorize/internal/support/shell"
	"github.com/vendorize/vendorize/internal/terraform/memory"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

// followTypes keeps each object whose resource type changes, since no move can cross types. It returns
// the memory of the other objects, since a handover takes care of a new version too.
func (p *Plan) followTypes(remembered memory.Memory, notes *report.Notes) memory.Memory {
	rest := remembered
	for _, o := range p.Objects {
		before := remembered.Objects[o.ID.Key()]
		old := resource.TypeNamed(before.ResourceType)
		o.inheritedManager, o.Adopts = before.FieldManager, o.Adopts || before.Adopted
		if old != nil && old != o.Type {
			if len(rest.Objects) == len(remembered.Objects) { // which is the caller's until then
				rest.Objects = maps.Clone(remembered.Objects)
			}
			delete(rest.Objects, o.ID.Key())
			p.retype(o, before, old, notes)
		}
		if o.Type.Limits().DefaultManager != "" && o.inheritedManager != o.Type.Limits().DefaultManager {
			o.FieldManager = cmp.Or(o.FieldManager, o.inheritedManager)
		}
	}
	return rest
}

func (p *Plan) retype(o *Object, before memory.Object, old resource.Type, notes *report.Notes) {
	o.FormerNames, o.FormerType, o.Adopts = nil, old.Name(), true
	// Under the old manager's name the new type owns the same fields, so that one which leaves the manifest leaves the object.
	o.inheritedManager = cmp.Or(o.inheritedManager, old.Limits().DefaultManager)
	if p.Target.Folder {
		o.takeOver(memory.Takeover{Computed: o.dropped(before), ForceConflicts: old.Limits().DefaultManager == ""})
	}
	change := "its resource type goes from " + old.Name() + " to " + o.Type.Name()
	switch {
	case o.ReplacedOnChange():
		notes.Add(filters.Error, report.RuleHandover, o.Root, change+", and Terraform replaces a schemaless resource that it imports", "first regenerate with --schemaless declare and the old type, and apply that")
	case o.isSealedSecret():
		o.refuseSealedSecret(report.RuleHandover, notes)
	case !p.serves(before.ID):
		p.refuseReimport(o, before, "apiVersion", change+", and the cluster will not serve "+before.ID.APIVersion+", under which Terraform has it", nil)
	case !p.Target.Folder: // which could not remember the manager
		if o.inheritedManager != "" && o.FieldManager == "" && o.limits().DefaultManager != "" {
			notes.Add(filters.Warning, report.RuleHandover, o.Root, "the new resource type has another field manager, so a later change would conflict with the old one",
				"from now on pass --field-manager "+o.inheritedManager)
		}
		o.inheritedManager = ""
		p.refuseReimport(o, before, "", change+", for which Terraform would destroy and recreate it", nil)
	default:
		p.leaving = append(p.leaving, before)
	}
	if old.Limits().Releases {
		notes.Add(filters.Warning, report.RuleHandover, o.Root, "the object's Helm release stays in the cluster, and uninstalling it would delete the object",
			"after the apply, run "+forgetRelease(before.ID))
	}
}

// forgetRelease returns the command that removes Helm's record of an object's release, and leaves the object.
func forgetRelease(id object.ID) string {
	return forgetNamedRelease(resource.Release(id))
}

func forgetNamedRelease(name, namespace string) string {
	return "`" + shell.Join([]string{"kubectl", "delete", "secret", "--namespace=" + namespace, "--selector=owner=helm,name=" + name}) + "`"
}

// isSealedSecret reports whether importing the object would replace it, since the import puts its values in another argument.
func (o *Object) isSealedSecret() bool {
	return o.limits().OnlySecrets && tree.IsTrue(tree.Get(o.Root, "immutable"))
}

func (o *Object) refuseSealedSecret(rule string, notes *report.Notes) {
	notes.Add(filters.Error, rule, o.Root, o.Type.Name()+" would destroy and recreate an immutable Secret that it imports", "give it another type with objects[].resourceType")
}
