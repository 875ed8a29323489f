package plan

import (
	"slices"

	"github.com/vendorize/vendorize/filters"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/report"
	"github.com/vendorize/vendorize/internal/terraform/hcl"
	"github.com/vendorize/vendorize/internal/terraform/memory"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

// adoptGenerated has an adoption keep the passwords and the checksums that the cluster has, and every later output go on using them.
func (p *Plan) adoptGenerated(earlier memory.Memory, notes *report.Notes) {
	p.Generated = slices.Clone(p.Generated)
	values, adopted := map[string]*resource.Generated{}, map[string]bool{}
	for _, address := range earlier.Adopted {
		adopted[address] = true
	}
	for i, g := range p.Generated {
		values[g.Address], p.Generated[i].Adopted = &p.Generated[i], adopted[g.Address]
	}
	// An output that does not remember an adoption would give the values up at the next run.
	reads := earlier.Lasts && slices.ContainsFunc(p.Types(), resource.ReadsCluster)
	for _, o := range p.Objects {
		if reads && o.Adopted && o.ID.GroupKind() == object.Secret {
			o.offerLiveValues(values, notes)
		}
	}
	overwritten := p.overwrittenValues(values)
	p.StandIns = resource.StandInsOf(p.Generated)
	for _, o := range p.Objects {
		if !o.UsesGenerated {
			continue
		}
		o.StandIns = p.StandIns
		checksums := &resource.Checksums{Object: o.ID}
		if reads && o.Adopted && !o.RunsAsHook() {
			checksums.Live = slices.DeleteFunc(resource.ChecksumsIn(o.Root), func(s resource.Placed) bool {
				return slices.ContainsFunc(hcl.ResourcesIn(s.Value), overwritten)
			})
		}
		if len(checksums.Live) > 0 || adopted[checksums.Address()] {
			o.Checksums, p.Checksums = checksums, append(p.Checksums, checksums)
		}
	}
}

// offerLiveValues gives each password a key of this Secret from which it can be read, if there is one.
func (o *Object) offerLiveValues(values map[string]*resource.Generated, notes *report.Notes) {
	for key, written := range tree.Fields(hcl.Entries(tree.Get(o.Root, "data"))) {
		if !tree.IsUnknown(written) {
			continue
		}
		reference, _ := hcl.Inverse(written, tree.Null())
		if g := values[hcl.AddressOf(reference)]; g != nil && g.Live == nil && resource.IsPassword(g.Address) && reference == g.Reference() {
			g.Live, g.Adopted = &resource.LiveValue{Secret: o.ID, Key: key, Written: written}, true
			finding := notes.Add(filters.Info, report.RuleImport, o.Root, "the chart generates this value", "keep the one that the cluster has")
			finding.Path, finding.Fixed = tree.NewPath("data", key).String(), true
		}
	}
}

// overwrittenValues returns whether a reference is to a value that an adoption makes anew, so that pods must restart for it.
func (p *Plan) overwrittenValues(values map[string]*resource.Generated) func(reference string) bool {
	var overwritten func(reference string) bool
	overwritten = func(reference string) bool {
		g := values[hcl.AddressOf(reference)]
		if g != nil && resource.IsDigest(g.Address) {
			return slices.ContainsFunc(hcl.ResourcesIn(g.Arguments), overwritten)
		}
		return g != nil && !g.Cosmetic && g.Live == nil && p.byKey[object.Identify(g.Holder).Key()] != nil
	}
	return overwritten
}

// adoptedAddresses returns what [memory.Memory] is to have as Adopted.
func (p *Plan) adoptedAddresses() (addresses []string) {
	for _, g := range p.Generated {
		if g.Adopted {
			addresses = append(addresses, g.Address)
		}
	}
	for _, checksums := range p.Checksums {
		addresses = append(addresses, checksums.Address())
	}
	return addresses
}

// notePrintedValues goes on warning of what plans print, once a guard has nothing more to refuse.
func (p *Plan) notePrintedValues(notes *report.Notes) {
	for _, o := range p.Objects {
		for _, path := range o.change.StillPrinted() {
			notes.Add(filters.Warning, report.RuleSecretInPlan, o.Root, o.change.PrintedMessage(), o.change.PrintedRemedy()).Path = path.String()
		}
	}
	for _, g := range p.Generated {
		if g.Confidential && resource.IsPrintedUUID(g.Address) {
			notes.Add(filters.Warning, report.RuleSecretInPlan, g.Holder, "every plan prints this value, since it is the id of "+g.Address+"; vendorize keeps that resource, since another would change the value",
				"give the chart the value as a sensitive variable").Path = g.Path.String()
		}
	}
}
