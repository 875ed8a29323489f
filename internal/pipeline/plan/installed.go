package plan

import (
	"cmp"
	"maps"
	"slices"

	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/support/parallel"
	"github.com/vendorize/vendorize/internal/terraform/memory"
)

// Installed returns the objects that a Terraform output holds, as a plan to compare the next one with.
func Installed(remembered memory.Memory, next *Plan) *Plan {
	p := &Plan{Options: next.Options}
	p.Objects = parallel.Map(slices.Sorted(maps.Keys(remembered.Objects)), func(key string) *Object {
		before, o := remembered.Objects[key], &Object{}
		if current := next.byKey[key]; current != nil {
			*o = *current // whose settings and, if its file is lost, whose manifest stand in
		}
		o.ID, o.Trigger = before.ID, before.Trigger
		if o.Root != nil && o.isUnchanged(before) {
			return o
		}
		o.Root = cmp.Or(before.Written().Manifest, o.Root, tree.Texts("apiVersion", before.ID.APIVersion, "kind", before.ID.Kind))
		return o
	})
	return p
}
