package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vendorize/vendorize/filters"
	"github.com/vendorize/vendorize/internal/kube/hook"
	"github.com/vendorize/vendorize/internal/pipeline/report"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

// runHooks has the apply wait for each hook that runs, and ties those that run once to their release's first install.
func (p *Plan) runHooks(notes *report.Notes) {
	installs := map[string]*resource.Install{}
	for _, o := range p.Objects {
		if o.Facts.Release == nil {
			continue
		}
		install := installs[o.Facts.Release.Name]
		if install == nil {
			install = p.addInstall(o.Facts.Release.Name, o.Facts.Release.Digest)
			installs[o.Facts.Release.Name] = install
		}
		if !o.RunsAsHook() {
			continue
		}
		if o.PreventDestroy = false; o.Wait == nil {
			o.Wait = completion(o)
		}
		switch {
		case o.Facts.Hook.RunsOnce():
			if o.OnlyAt = install; !p.Adopts() {
				install.Hooks = append(install.Hooks, o.ID.Key())
			}
			o.notePassedOver(p.Adopts(), notes)
		case p.Adopts() && !o.Adopted:
			notes.Add(filters.Warning, report.RuleImport, o.Root, "Helm has left nothing of this hook to import, so the apply runs it, as `helm upgrade` would",
				"if an earlier run of it is still in the cluster, delete that first")
		}
	}
	slices.SortFunc(p.Installs, func(a, b *resource.Install) int { return cmp.Compare(a.Label, b.Label) })
}

func (p *Plan) addInstall(release, digest string) *resource.Install {
	install := &resource.Install{Label: "release_" + resource.Underscored(release), Release: release, Digest: digest}
	if strings.Contains(release, ".") { // or a.b and a-b would share a label
		install.Label = resource.Suffixed(install.Label, release)
	}
	p.Installs = append(p.Installs, install)
	return install
}

func completion(o *Object) *resource.Wait {
	if o.ID.GroupKind() == hook.Pod {
		return &resource.Wait{Fields: map[string]string{"status.phase": "^Succeeded$"}}
	}
	return &resource.Wait{Conditions: []resource.Condition{{Type: "Complete", Status: "True"}}}
}

func (o *Object) notePassedOver(importing bool, notes *report.Notes) {
	switch {
	case importing:
		notes.Add(filters.Info, report.RuleImport, o.Root, "this hook ran when Helm installed the release, so it is neither imported nor run again", "").Fixed = true
	case o.change.PassedOver() && o.change.Before == nil:
		notes.Add(filters.Warning, report.RuleHooks, o.Root, "this install hook is new, so, as in Helm, it runs in new clusters and not where the release is installed already",
			"to run it there too, patch its annotation to name an upgrade phase as well").Fixed = true
	}
}

// isLeftByHelm reports whether an install by Helm leaves an object that Terraform is to import. An import of a missing one fails.
func (o *Object) isLeftByHelm() bool {
	return o.Facts.Hook == nil || o.Facts.Hook.AtInstall() && !o.Facts.Hook.Transient && !o.Facts.Hook.RunsOnce()
}
