package plan

import (
	"maps"
	"slices"

	"github.com/vendorize/vendorize/filters"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/change"
	"github.com/vendorize/vendorize/internal/pipeline/report"
	"github.com/vendorize/vendorize/internal/terraform/facts"
	"github.com/vendorize/vendorize/internal/terraform/memory"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

// tieToHistory settles on which occasions of its release a chart's object exists, or runs.
func (o *Object) tieToHistory(earlier memory.Memory) {
	if o.Facts.Release == nil {
		return
	}
	o.Release, o.Presence = o.Facts.Release.Name, o.Facts.Presence
	if other := o.Facts.AtInstall; other != nil {
		o.AtInstall = &resource.Resource{Root: other.Root, SentAlone: other.Facts.SentAlone, SpeltAsNull: other.Facts.SpeltAsNull}
		o.AtInstall.Maps = resource.MapsOfUnknowns(other.Root, o.ID, o.Schema)
	}
	switch h, when := o.Facts.Hook, o.Facts.Form.When; {
	case o.Stage.IsFirst(): // which is applied before the history is known, and holds too much to come and go
	case o.RunsAsHook():
		o.Once, o.Reruns = h.RunsOnce() && !o.Facts.EveryRelease, h.AtUpgrade() && when != facts.AtInstall
		o.Checked = o.Wait == nil && o.Limits().ChecksHooks && !tree.IsTrue(tree.Get(o.Root, "spec", "suspend"))
		if install, upgrade := o.runsOn(h.IsEarly()); !o.Once && !o.Facts.EveryRelease && install != upgrade {
			o.During = map[bool][]resource.Occasion{true: resource.AsInstalled, false: {resource.Upgraded}}[install]
		}
	case h != nil && !h.AtInstall() && !o.Facts.EveryRelease:
		o.During = []resource.Occasion{resource.Upgraded}
	case h != nil: // Helm never deletes such a hook because its template has stopped writing it
	case when == facts.AtUpgrade:
		o.During = resource.AsUpgraded
	case when == facts.AtInstall && !o.Kept:
		o.During = resource.AsInstalled
	}
	// An earlier vendorize created some upgrade hooks at the install, and regenerating must not destroy them.
	if slices.Equal(o.During, []resource.Occasion{resource.Upgraded}) && earlier.Objects[o.ID.Key()].Written().Inherited {
		o.During = []resource.Occasion{resource.Inherited, resource.Upgraded}
	}
}

// runsOn reports whether a hook runs on one side of the ordinary objects at an install, and at an upgrade.
func (o *Object) runsOn(early bool) (install, upgrade bool) {
	side := o.Facts.Hook.Side(early)
	return side.AtInstall(), side.AtUpgrade() && o.Facts.Form.When != facts.AtInstall
}

// trackReleases gives each release the helpers that its objects need.
func (p *Plan) trackReleases(earlier memory.Memory) {
	byName := map[string][]*Object{}
	for _, o := range p.Objects {
		if o.Release != "" {
			byName[o.Release] = append(byName[o.Release], o)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		install := &resource.Install{Release: name, Digest: byName[name][0].Facts.Release.Digest, Adopts: p.Adopts()}
		var digests []string
		asked := slices.ContainsFunc(p.Generated, func(g resource.Generated) bool { return g.RenewedBy == name })
		for _, o := range byName[name] {
			if o.Once && !p.Adopts() {
				install.Hooks = append(install.Hooks, o.ID.Key())
			}
			digests, install.Variables = append(digests, o.Facts.Release.Digest+o.Facts.Release.UpgradeDigest), append(install.Variables, o.Variables...)
			asked = asked || o.During != nil || o.AtInstall != nil || o.Reruns || o.runsAgain() || slices.ContainsFunc(o.Facts.Generated, resource.IsRevision)
		}
		if install.Variables = slices.Compact(slices.Sorted(slices.Values(install.Variables))); asked {
			install.Revision.Digest = tree.Digest(tree.Strings(slices.Compact(slices.Sorted(slices.Values(digests)))...))
			install.Revision.Upgraded = earlier.Revisions[name].Upgraded || change.IsUpgrade(earlier, install)
		}
		p.Installs = append(p.Installs, install)
	}
}

// noteLeftovers is for an adoption, which cannot know how far Helm has taken the release.
func (p *Plan) noteLeftovers(notes *report.Notes) {
	for _, o := range p.Objects {
		switch h := o.Facts.Hook; {
		case !p.Adopts() || len(o.holdings) > 0:
		case o.Once:
			notes.Add(filters.Info, report.RuleImport, o.Root, "this hook ran when Helm installed the release, so it is neither imported nor run again", "").Fixed = true
		case o.Presence != nil && o.Adopted:
			notes.Add(filters.Warning, report.RuleImport, o.Root, "the chart has this object only while "+o.Presence.Value, "where that does not hold, delete the object's import block")
		case h == nil && o.During != nil && o.Adopted:
			notes.Add(filters.Warning, report.RuleImport, o.Root, "the chart has this object only from its first upgrade on", "if Helm never upgraded the release, delete the object's import block")
		case h != nil && !h.Transient && !o.ExistsOn(resource.Adopted):
			notes.Add(filters.Warning, report.RuleImport, o.Root, "Helm may have left this hook in the cluster, where the next upgrade could not create it",
				"run "+change.Command(append(append([]string{"kubectl"}, o.ID.KubectlArguments("delete")...), "--ignore-not-found")...))
		case o.RunsAsHook() && !o.Adopted && o.ExistsOn(resource.Adopted):
			notes.Add(filters.Warning, report.RuleImport, o.Root, "Helm has left nothing of this hook to import, so the apply runs it, as `helm upgrade` would",
				"if an earlier run of it is still in the cluster, delete that first")
		}
	}
}

// isLeftByHelm reports whether Helm leaves an object that Terraform is to import. An import of a missing one fails.
func (o *Object) isLeftByHelm() bool {
	return o.ExistsOn(resource.Adopted) && (o.Facts.Hook == nil || o.Facts.Hook.AtInstall() && !o.Facts.Hook.Transient)
}
