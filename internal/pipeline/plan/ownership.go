package plan

import (
	"slices"

	"github.com/vendorize/vendorize/filters"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/change"
	"github.com/vendorize/vendorize/internal/pipeline/report"
	"github.com/vendorize/vendorize/internal/terraform/facts"
	"github.com/vendorize/vendorize/internal/terraform/memory"
)

// takeOwnership has Terraform become the only manager of each adopted object's fields. A helper clears the
// server's record of managers, and the object's next update fills it again. So that there is such an update even for
// an object that Terraform has already, each take-over turns a setting on or off that has no other effect.
func (p *Plan) takeOwnership(remembered memory.Memory) {
	for _, o := range p.Objects {
		o.TakesOver = p.TakeOver && o.Adopted && o.Limits().DefaultManager != "" && !o.Shared
		starts := o.TakesOver && remembered.TakeOver != memory.TakingOver
		if o.marked = remembered.Object(o.ID).Marked != starts; o.marked {
			o.Computed = append(o.Computed, tree.NewPath("metadata", "managedFields"))
		}
	}
	switch {
	case p.TakeOver:
		p.takeOverStage = memory.TakingOver
	case remembered.TakeOver != "":
		p.takeOverStage = memory.TookOver
	}
}

// noteOwnership says where an import hides drift for now, and what an adoption leaves to the user.
func (p *Plan) noteOwnership(notes *report.Notes) {
	for _, o := range p.Objects {
		for _, path := range o.Takeover.Computed {
			finding := notes.Add(filters.Info, report.RuleHandover, o.Root,
				"the vendor removed something here, and after an import the provider would send it again; the field is therefore computed, and drift in it does not show until the object next changes", "")
			finding.Path, finding.Fixed = path, true
		}
	}
	if !p.TakeOver && slices.ContainsFunc(p.Objects, func(o *Object) bool { return o.Imported && o.Limits().DefaultManager != "" }) {
		notes.Add(filters.Warning, report.RuleImport, nil, "after the import, whatever installed these objects, such as kubectl or Helm, still co-owns their fields; "+
			"a field that a later release removes, such as privileged: true, then lingers in the cluster while the plan is empty", "add --take-over")
	}
	if !slices.ContainsFunc(p.Objects, func(o *Object) bool { return o.Imported && len(o.holdings) == 0 }) {
		return
	}
	var releases []*facts.Release
	for _, o := range p.Objects {
		if o.Facts.Release != nil && !slices.Contains(releases, o.Facts.Release) {
			releases = append(releases, o.Facts.Release)
		}
	}
	if len(releases) == 0 && p.TakeOver {
		releases = append(releases, &facts.Release{Name: "RELEASE", Namespace: "NAMESPACE"})
	}
	for _, release := range releases {
		notes.Add(filters.Warning, report.RuleImport, nil, "if Helm installed these objects, it still lists the release, and `helm uninstall` would delete them",
			"after the apply, retire the release without uninstalling it: run "+change.ForgetRelease(release.Name, release.Namespace))
	}
}
