package format

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/vendorize/vendorize/internal/kube/builtin"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/plan"
	"github.com/vendorize/vendorize/internal/support/parallel"
	"github.com/vendorize/vendorize/internal/support/shell"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

// missingNamespaces returns those that the objects are in, and that neither the module nor the cluster makes.
func missingNamespaces(p *plan.Plan) []string {
	used, made := map[string]bool{}, map[string]bool{"": true}
	for _, o := range p.Objects {
		if used[o.ID.Namespace] = true; o.ID.GroupKind() == object.Namespace {
			made[o.ID.Name] = true
		}
	}
	return parallel.Map(slices.DeleteFunc(slices.Sorted(maps.Keys(used)), func(name string) bool {
		return made[name] || builtin.MadeByCluster(object.ID{APIVersion: "v1", Kind: object.Namespace.Kind, Name: name})
	}), shell.Quote)
}

// passwordSteps returns the commands that carry each generated password over a reinstall, if data can outlive the module.
func passwordSteps(p *plan.Plan) string {
	var steps strings.Builder
	leavesData := slices.ContainsFunc(p.Objects, func(o *plan.Object) bool {
		return tree.Len(tree.Get(o.Root, "spec", "volumeClaimTemplates")) > 0 || o.IsCustom() || strings.HasPrefix(o.ID.Kind, "PersistentVolume")
	})
	for _, g := range p.Generated {
		if leavesData && resource.IsPassword(g.Address) && !g.Cosmetic {
			attribute := "result"
			if strings.HasPrefix(g.Address, "random_bytes.") {
				attribute = "base64"
			}
			fmt.Fprintf(&steps, "\n    echo 'nonsensitive(sensitive(%s.%s))' | terraform console\n    terraform import %[1]s VALUE", g.Address, attribute)
		}
	}
	return steps.String()
}
