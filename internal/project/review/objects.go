package review

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/vendorize/vendorize/internal/kube/crd"
	"github.com/vendorize/vendorize/internal/kube/defaults"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/plan"
)

const updatedInPlace = "updated in place: "

// object compares the two releases of an object, one of which may be nil. loss is what destroying it would cost.
func (c *comparison) object(old, next *plan.Object, loss string) {
	transition, id := plan.Between(old, next), cmp.Or(next, old).ID
	if transition.Action == plan.Keep {
		return
	}
	c.Plan = append(c.Plan, Step{transition.Action, id})
	note := func(level Level, changeType, message string) {
		c.add(Change{Level: level, Type: changeType, Object: id, Message: message})
	}
	switch {
	case transition.Action == plan.Create:
		note(Info, typeAdded, "added")
	case transition.Action == plan.Destroy && loss != "":
		note(Breaking, typeRemoved, "removed: Terraform will destroy it, which "+loss)
	case transition.Action == plan.Destroy:
		note(Warning, typeRemoved, "removed: Terraform will destroy it")
	case next.FormerType != "":
		note(Warning, typeNeedsImport, "its resource type goes from "+next.FormerType+" to "+next.Type.Name()+": it keeps its data, and regenerating prints the steps")
	case next.HandedOver:
		note(Breaking, typeNeedsImport, fmt.Sprintf("its apiVersion goes from %s to %s: it keeps its data, and you must import it to a new address", old.ID.APIVersion, id.APIVersion))
	case transition.Cause == plan.Schemaless:
		note(Breaking, typeReplaced, "changed, and it is schemaless: Terraform will replace it, which can lose the data behind it, unless you use --schemaless declare")
	case id.GroupKind() != object.CRD: // whose changes are told below
		c.fields(old, next, transition)
	}
	if old != nil && next != nil && id.GroupKind() == object.CRD {
		c.definition(id, crd.Read(old.Root), crd.Read(next.Root))
	}
}

func (c *comparison) fields(old, next *plan.Object, transition plan.Transition) {
	how, effect := updatedInPlace, "the update would be refused, so "+next.RecreationSteps(transition.Immutable)
	switch {
	case transition.Action == plan.Replace && next.RunsAsHook():
		c.add(Change{Level: Warning, Type: typeReplaced, Object: next.ID, Message: "an upgrade hook: Terraform will replace it, so it runs again"})
		if how = "changed: "; tree.Equal(old.Root, next.Root) {
			return
		}
	case transition.Action == plan.Replace && next.ID.GroupKind() == object.Job:
		how, transition.Immutable = "changed: ", nil
		c.add(Change{Level: Warning, Type: typeReplaced, Object: next.ID, Message: "changed: Terraform will replace it, so it runs again"})
	case transition.Action == plan.Replace:
		effect = "Terraform will replace the object, which " + next.ReplacementCost()
	case !next.HoldsState():
		effect = "the update will be refused, so the object needs `terraform apply -replace`, which " + next.ReplacementCost()
	}
	for _, path := range transition.Immutable {
		how = "changed: "
		c.add(Change{Level: Breaking, Type: typeImmutable, Object: next.ID, Path: path.String(), Message: "this immutable field changes: " + effect})
	}
	found := differences(tree.NewPath(), defaults.AsStored(old.Root), defaults.AsStored(next.Root))
	if len(found) == 0 {
		c.add(Change{Level: Info, Type: typeChanged, Object: next.ID, Message: how + "only how Terraform manages it"})
		return
	}
	onlyLabels := len(found) == 1 && slices.Equal(found[0].path, labelsPath)
	c.add(Change{Level: Info, Type: typeChanged, Object: next.ID, Message: how + summarize(imagesFirst(found)), onlyLabels: onlyLabels})
}
