package change

import (
	"maps"
	"slices"
	"strings"

	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/report"
	"github.com/vendorize/vendorize/internal/terraform/hcl"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

var valueReplaced = Kind{report.RuleGenerated, "value-replaced"}

// guardGenerated refuses to put a new password or certificate where the cluster has one already, since a database would keep the old.
func guardGenerated(c *Change) (hazards []Hazard) {
	if c.After == nil {
		return nil
	}
	for _, g := range c.values[c.ID.Key()] {
		why, steps := c.overwrites(g)
		path := g.Path.String()
		if why == "" || g.Cosmetic || slices.ContainsFunc(hazards, func(h Hazard) bool { return h.Paths[0] == path }) {
			continue
		}
		steps = "before you apply, " + steps
		hazards = append(hazards, Hazard{
			Kind: valueReplaced, Gate: NeedsAccept, Paths: []string{path}, Message: why, Evidence: g.Address, Standing: c.After.Adopted,
			Steps: Steps{"give the chart the existing value in its values, for example as a sensitive variable; or regenerate with ", " and, " + steps, steps},
		})
	}
	return hazards
}

// overwrites says which live value a resource would take the place of, if any, and how to keep that.
func (c *Change) overwrites(g resource.Generated) (why, steps string) {
	const overwritten = "the chart generates this value, and a new one would overwrite the one in the cluster"
	steps = "make sure that nothing else relies on the old certificate or key, since Terraform cannot import one"
	if resource.IsPassword(g.Address) {
		steps = "run " + Command("terraform", "import", g.Address, "EXISTING_VALUE") + ChildModuleAdvice
	}
	if c.After.Adopted {
		return overwritten, steps
	}
	if g.Doubtful {
		return "this text now holds another number of generated values, and vendorize cannot tell which of them are the earlier ones, so two could change places",
			"compare the text in both outputs, and put each old value at its new address with " + Command("terraform", "state", "mv")
	}
	if _, known := c.earlier.Generated[g.Address]; known {
		return "", ""
	}
	resourceType, _, _ := strings.Cut(g.Address, ".")
	for _, address := range slices.Sorted(maps.Keys(c.earlier.Generated)) {
		if c.output.Inputs.Generated[address] == nil && resource.IsPassword(address) && strings.HasPrefix(address, resourceType+".") {
			return "the chart generates a new value here and no longer uses " + address + ", so it may have moved a password that must stay the same",
				"if it is the same password, run " + Command("terraform", "state", "mv", address, g.Address) + ChildModuleAdvice
		}
	}
	path := slices.Clone(g.Path)
	if path[:1].Last() == "stringData" {
		path = append(tree.NewPath("data"), path[1:]...)
	}
	for _, match := range tree.Find(c.Installed(), path) {
		if tree.Text(match.Value) != "" && len(hcl.ResourcesIn(match.Value)) == 0 {
			return overwritten, steps
		}
	}
	return "", ""
}

// guardRenewed tells of a key or a certificate that Terraform makes anew, since the chart asks for another kind.
func guardRenewed(c *Change) []Hazard {
	renewed := slices.DeleteFunc(c.RenewedInputs(), func(reference string) bool { return !resource.IsGenerated(reference) || resource.IsPassword(reference) })
	if len(renewed) == 0 {
		return nil
	}
	return []Hazard{{
		Kind:    valueReplaced,
		Message: "Terraform will replace " + strings.Join(renewed, ", ") + ", so the object gets a new key or certificate, and whatever relies on the old one stops working",
	}}
}
