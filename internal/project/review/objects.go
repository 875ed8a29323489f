package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/vendorize/vendorize/internal/kube/crd"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/plan"
	"github.com/vendorize/vendorize/internal/project/review/security"
)

const updatedInPlace = "updated in place"

// object compares the two releases of an object, one of which may be nil. loss is what destroying it would cost.
func (c *comparison) object(old, next *plan.Object, loss string) {
	transition, id := plan.Between(old, next), cmp.Or(next, old).ID
	if transition.Action == plan.Keep && old != nil && tree.Equal(old.Root, next.Root) && !c.defaultsChange(next) {
		return
	}
	before, after := c.views(old, next)
	found := difference{path: tree.NewPath(), old: before, next: after}.leaves()
	if transition.Action == plan.Keep && old != nil && len(found) > 0 && tree.Equal(old.Root, next.Root) {
		transition = betweenDefaults(old, next, before, after)
	}
	address := c.address(id, next)
	if transition.Action != plan.Keep {
		c.Plan = append(c.Plan, Step{transition.Action, id, address})
	}
	if next != nil {
		c.addSecurity(security.Compare(before, after))
	}
	change := Change{Object: id, Images: imagesIn(id, found)}
	if old != nil && next != nil {
		change.Fields = fieldsOf(slices.DeleteFunc(found, func(d difference) bool { return d.path.String() == "apiVersion" }))
	}
	note := func(level Level, changeType, message string) {
		change.Level, change.Type, change.Message = level, changeType, message
		c.add(change)
	}
	switch {
	case transition.Action == plan.Keep && old == nil:
		note(Info, typeAdded, "added: this hook runs only at a first install")
	case transition.Action == plan.Keep && len(found) == 0:
	case old == nil:
		note(Info, typeAdded, "added")
	case next == nil && loss != "":
		note(Breaking, typeRemoved, "removed: Terraform will destroy it, which "+loss+c.command("; to keep it, first run %s", address, "state", "rm", address))
	case next == nil:
		note(Warning, typeRemoved, "removed: Terraform will destroy it")
	case next.FormerType != "":
		note(Warning, typeNeedsImport, "its resource type goes from "+next.FormerType+" to "+next.Type.Name()+": it keeps its data, and regenerating prints the steps")
	case next.HandedOver:
		note(Breaking, typeNeedsImport, fmt.Sprintf("its apiVersion goes from %s to %s: it keeps its data, and you must import it to %s", old.ID.APIVersion, id.APIVersion, c.quoteAddress(address)))
	case transition.Cause == plan.Schemaless:
		note(Breaking, typeReplaced, "changed, and it is schemaless: Terraform will replace it, which can lose the data behind it, unless you use --schemaless declare")
	default:
		c.update(change, next, transition, address)
	}
	if old != nil && next != nil && id.GroupKind() == object.CRD {
		c.definition(id, crd.Read(old.Root), crd.Read(next.Root))
	}
}

func (c *comparison) defaultsChange(o *plan.Object) bool {
	return slices.ContainsFunc(o.Variables, func(name string) bool { return !tree.Equal(c.old.defaults[name], c.next.defaults[name]) })
}

// views leaves out of a CRD what [comparison.definition] compares.
func (c *comparison) views(old, next *plan.Object) (before, after *tree.Node) {
	one := func(o *plan.Object, s side) *tree.Node {
		if o == nil {
			return nil
		}
		if o.ID.GroupKind() != object.CRD {
			return view(o.Root, s.defaults, cmp.Or(next, old).Schema)
		}
		root := tree.Map()
		for _, path := range [][]string{{"metadata"}, {"spec", "names"}, {"spec", "conversion", "webhook"}} {
			if value := tree.Get(o.Root, path...); value != nil {
				tree.Set(tree.Ensure(root, path[:len(path)-1]...), path[len(path)-1], tree.Clone(value))
			}
		}
		tree.Delete(tree.Get(root, "spec", "names"), "kind")
		object.RemoveAnnotation(root, object.SchemalessAnnotation)
		return view(root, s.defaults, nil)
	}
	return one(old, c.old), one(next, c.next)
}

// betweenDefaults returns what Terraform does with an object of which only a variable's default changes.
func betweenDefaults(old, next *plan.Object, before, after *tree.Node) plan.Transition {
	a, b := *old, *next
	a.Root, b.Root = before, after
	if len(next.TriggerVariables) > 0 && next.Trigger != "" && (next.RunsAsHook() || next.ID.GroupKind() == object.Job || len(plan.Between(&a, &b).Immutable) > 0) {
		b.Trigger += "+"
	}
	return plan.Between(&a, &b)
}

// update tells of an object that keeps its address. change has its fields and images.
func (c *comparison) update(change Change, next *plan.Object, transition plan.Transition, address string) {
	how, effect := updatedInPlace, "the update would be refused, so "+next.RecreationSteps(transition.Immutable)
	switch {
	case next.ID.GroupKind() == object.CRD: // whose other changes are told one by one
		if transition.Immutable = nil; len(change.Fields) == 0 {
			return
		}
	case transition.Action == plan.Keep:
		how = "changed, but this hook does not run again"
	case transition.Action == plan.Replace && next.RunsAsHook():
		c.add(Change{Level: Warning, Type: typeReplaced, Object: next.ID, Message: "an upgrade hook: Terraform will replace it, so it runs again"})
		if how = "changed"; len(change.Fields) == 0 {
			return
		}
	case transition.Action == plan.Replace && next.ID.GroupKind() == object.Job:
		how, transition.Immutable = "changed", nil
		c.add(Change{Level: Warning, Type: typeReplaced, Object: next.ID, Message: "changed: Terraform will replace it, so it runs again"})
	case transition.Action == plan.Replace:
		effect = "Terraform will replace the object, which " + next.ReplacementCost()
	case !next.HoldsState() && len(transition.Immutable) > 0:
		effect = "the update will be refused, so you must replace the object" + c.command(" with %s", address, "apply", "-replace="+address) + ", which " + next.ReplacementCost()
	}
	for _, path := range transition.Immutable {
		how = "changed"
		c.add(Change{Level: Breaking, Type: typeImmutable, Object: next.ID, Path: path.String(), Message: "this immutable field changes: " + effect})
	}
	change.Level, change.Type, change.lead = Info, typeChanged, how
	switch change.Message = how + ": " + summarize(pathsOf(change.Fields)); {
	case len(change.Fields) == 0:
		change.Message, change.minor = how+": only how Terraform manages it", "only in how Terraform manages them"
	case !slices.ContainsFunc(change.Fields, func(f Field) bool { return !f.isLabel }):
		change.minor = "only in their labels"
	case next.ID.GroupKind() == object.CRD && !slices.ContainsFunc(change.Fields, func(f Field) bool { return strings.HasPrefix(f.Path, "spec") }):
		change.minor = "in the labels or annotations of a CRD"
	}
	c.add(change)
}
