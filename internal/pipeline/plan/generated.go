package plan

import (
	"maps"
	"slices"
	"strings"

	"github.com/vendorize/vendorize/filters"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/report"
	"github.com/vendorize/vendorize/internal/support/parallel"
	"github.com/vendorize/vendorize/internal/support/shell"
	"github.com/vendorize/vendorize/internal/terraform/hcl"
	"github.com/vendorize/vendorize/internal/terraform/memory"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

// guardGenerated refuses to put a new password or certificate where the cluster has one already, since a database would keep the old.
func (p *Plan) guardGenerated(remembered memory.Memory, notes *report.Notes) {
	holders := parallel.Map(p.Generated, func(g resource.Generated) object.ID { return object.Identify(g.Holder) })
	accepted, said := p.selects(p.Accept, holders), map[string]bool{}
	for i, g := range p.Generated {
		why, steps := p.overwrites(g, holders[i], remembered)
		place := holders[i].Key() + g.Path.String()
		if why == "" || g.Cosmetic || said[place] || p.byKey[holders[i].Key()] == nil {
			continue
		}
		said[place] = true
		severity, remedy := filters.Warning, "before you apply, "+steps
		if !accepted[i] {
			severity = filters.Error
			remedy = "give the chart the existing value in its values, for example as a sensitive variable; or regenerate with --accept " + shell.Quote(holders[i].String()) + " and, " + remedy
		}
		notes.Add(severity, report.RuleGenerated, g.Holder, why, remedy).Path = g.Path.String()
	}
}

// overwrites says which live value a resource would take the place of, if any, and how to keep that.
func (p *Plan) overwrites(g resource.Generated, holder object.ID, remembered memory.Memory) (why, steps string) {
	const overwritten = "the chart generates this value, and a new one would overwrite the one in the cluster"
	steps = "make sure that nothing else relies on the old certificate or key, since Terraform cannot import one"
	if resource.IsPassword(g.Address) {
		steps = "run " + terraform("import", g.Address, "EXISTING_VALUE") + childModuleAdvice
	}
	if o := p.byKey[holder.Key()]; o != nil && o.isAdopted() {
		return overwritten, steps
	}
	if _, known := remembered.Generated[g.Address]; known {
		return "", ""
	}
	resourceType, _, _ := strings.Cut(g.Address, ".")
	for _, address := range slices.Sorted(maps.Keys(remembered.Generated)) {
		_, stays := p.Memory.Generated[address]
		if !stays && resource.IsPassword(address) && strings.HasPrefix(address, resourceType+".") {
			return "the chart generates a new value here and no longer uses " + address + ", so it may have moved a password that must stay the same",
				"if it is the same password, run " + terraform("state", "mv", address, g.Address) + childModuleAdvice
		}
	}
	path := slices.Clone(g.Path)
	if path[:1].Last() == "stringData" {
		path = append(tree.NewPath("data"), path[1:]...)
	}
	for _, match := range tree.Find(remembered.Object(holder).Written().Manifest, path) {
		if tree.Text(match.Value) != "" && len(hcl.ResourcesIn(match.Value)) == 0 {
			return overwritten, steps
		}
	}
	return "", ""
}
