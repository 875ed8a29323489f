package change

import (
	"slices"

	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/terraform/hcl"
	"github.com/vendorize/vendorize/internal/terraform/memory"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

// renewedInputs returns the references, such as var.size or tls_private_key.chart_web, that stand for another value than before.
// A variable counts with its default.
func renewedInputs(before, after memory.Inputs) map[string]bool {
	renewed := map[string]bool{}
	for name, value := range after.Defaults {
		if old := before.Defaults[name]; old != nil && !tree.Equal(old, value) {
			renewed["var."+name] = true
		}
	}
	// A certificate follows its key, and a key's certificates follow in turn. A password ignores its arguments.
	for count := -1; count < len(renewed); {
		count = len(renewed)
		for address, arguments := range after.Generated {
			if old := before.Generated[address]; old != nil && !resource.IsPassword(address) && (!tree.Equal(old, arguments) || len(among(renewed, arguments)) > 0) {
				renewed[address] = true
			}
		}
	}
	return renewed
}

// among returns those of the references that a value uses.
func among(references map[string]bool, value *tree.Node) (used []string) {
	for _, name := range hcl.VariablesIn(value) {
		used = append(used, "var."+name)
	}
	for _, attribute := range hcl.ResourcesIn(value) {
		used = append(used, hcl.AddressOf(attribute))
	}
	return slices.DeleteFunc(slices.Compact(used), func(reference string) bool { return !references[reference] })
}

// RenewedInputs returns the variables and the generated values through which the object changes, whatever its manifest does.
func (c *Change) RenewedInputs() []string {
	if len(c.renewed) == 0 || !c.stays() || !c.After.HasExpressions() {
		return nil
	}
	return among(c.renewed, c.After.Root)
}
