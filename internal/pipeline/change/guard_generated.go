package change

import (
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
		if why == "" || g.Cosmetic || g.Live != nil || resource.IsDigest(g.Address) || slices.ContainsFunc(hazards, func(h Hazard) bool { return h.Paths[0] == path }) {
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
	if resource.IsHiddenUUID(g.Address) {
		steps = "make sure that nothing else relies on the old value"
	} else if resource.IsPassword(g.Address) {
		steps = "run " + c.importCommands(g) + ", with the value as the chart made it, before any base64; that command prints it" + ChildModuleAdvice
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
	for _, address := range c.unused {
		const moved = ", so it may have moved a password that must stay the same"
		if why = "the chart generates a new value here and no longer uses " + address + moved; strings.HasPrefix(address, resourceType+".") && resource.IsHiddenUUID(address) == resource.IsHiddenUUID(g.Address) {
			return why, "if it is the same password, run " + Command("terraform", "state", "mv", address, g.Address) + ChildModuleAdvice
		}
	}
	if len(c.unused) > 0 && resource.IsPassword(g.Address) {
		return why, "make sure that nothing relies on the old value, which the new generator cannot take over"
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

// importCommands first applies the helpers of a release on which a count depends, since Terraform refuses any import until it knows each count.
func (c *Change) importCommands(g resource.Generated) string {
	command, targets := Command("terraform", "import", g.Address, "EXISTING_VALUE"), []string{"terraform", "apply"}
	for _, install := range c.output.Installs {
		if c.After.Adopted && slices.ContainsFunc(c.output.Objects, func(o State) bool { return o.Release == install.Release && (o.Once || o.During != nil) }) {
			targets = append(targets, "-target="+install.LastAddress())
		}
	}
	if len(targets) > 2 {
		return Command(targets...) + " and " + command
	}
	return command
}

// guardRenewed tells of a key or a certificate that Terraform makes anew, since the chart asks for another kind.
func guardRenewed(c *Change) []Hazard {
	renewed := slices.DeleteFunc(c.RenewedInputs(), func(reference string) bool {
		return !resource.IsGenerated(reference) || resource.IsPassword(reference) || resource.IsDigest(reference)
	})
	if len(renewed) == 0 {
		return nil
	}
	return []Hazard{{
		Kind:    valueReplaced,
		Message: "Terraform will replace " + strings.Join(renewed, ", ") + ", so the object gets a new key or certificate, and whatever relies on the old one stops working",
	}}
}
