package policy

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/vendorize/vendorize/filters"
	"github.com/vendorize/vendorize/internal/kube/crd"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/config"
	"github.com/vendorize/vendorize/internal/pipeline/plan"
	"github.com/vendorize/vendorize/internal/pipeline/report"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

func applyOverride(override config.Override, selected []*plan.Entry, definitions crd.Index, notes *report.Notes) error {
	if len(selected) == 0 && len(override.Remove) == 0 {
		notes.MatchesNothing(override.Select)
	}
	if override.Address != "" && len(selected) > 1 {
		return fmt.Errorf("the address %s is for one object, but %q selects %d", override.Address, override.Select, len(selected))
	}
	for _, entry := range selected {
		entry.Name = cmp.Or(override.Address, entry.Name)
		entry.Settings.FieldManager = cmp.Or(override.FieldManager, entry.Settings.FieldManager)
		if override.ForceConflicts != nil {
			entry.Settings.ForceConflicts = *override.ForceConflicts
		}
		if override.Wait != nil {
			entry.Settings.Wait = resolveWait(*override.Wait, entry, definitions, notes)
		}
		applyTimeouts(override.Timeouts, entry, notes)
	}
	for _, text := range override.Computed {
		found := false
		for _, entry := range selected {
			found = addComputed(entry, tree.MustParsePath(text), definitions, notes) || found
		}
		if len(selected) > 0 && !found {
			notes.MatchesNothing(override.Select + ":" + text)
		}
	}
	return nil
}

// addComputed expands wildcards, which Terraform does not take, and reports whether the object has the path.
func addComputed(entry *plan.Entry, pattern tree.Path, definitions crd.Index, notes *report.Notes) bool {
	matches := tree.Find(entry.Root, pattern)
	found := len(matches) > 0 || slices.ContainsFunc(entry.Facts.LeftToOthers, func(p tree.Path) bool { return p.String() == pattern.String() })
	if len(matches) == 0 && !pattern.HasWildcard() {
		matches = []tree.Match{{Path: pattern}}
	}
	for _, match := range matches {
		path := resource.Traversal(match.Path, entry.ID, definitions.VersionOf(entry.ID))
		if entry.Type != nil && entry.Type.Limits().Typed {
			path = nameable(path, entry.ID, notes)
		}
		entry.Settings.Computed = append(entry.Settings.Computed, path)
	}
	return found
}

// nameable returns the part of a path that computed_fields can name. The provider looks a
// computed path up in the manifest, where it finds no map's entry, and then does not send it.
func nameable(path tree.Path, id object.ID, notes *report.Notes) tree.Path {
	note := func(severity filters.Severity, message, remedy string) *filters.Finding {
		finding := notes.Add(severity, report.RuleOverrides, nil, message, remedy)
		finding.Object, finding.Path = filters.Object(id), path.String()
		return finding
	}
	whole := path.AboveEntries()
	if len(whole) < len(path) {
		note(filters.Info, "the provider would not send a single computed entry of a map, so all of "+whole.String()+" is computed and drift in it does not show", "name the map").Fixed = true
	}
	if !whole.IsTraversal() {
		note(filters.Warning, "computed_fields cannot name such a key, so it will not match", "name its parent instead")
	}
	return whole
}

// sentThoughComputed returns the computed fields that the resource type only hides from plans, and sends at every update.
func sentThoughComputed(entry plan.Entry) (sent []tree.Match) {
	if entry.Type == nil || entry.Type.Limits().ComparesResult || entry.Type.Limits().OnlySecrets {
		return nil
	}
	for _, path := range entry.Settings.Computed {
		sent = append(sent, tree.Find(entry.Root, path)...)
	}
	return sent
}

func checkComputedIsNotSent(entry plan.Entry, notes *report.Notes) {
	for _, match := range sentThoughComputed(entry) {
		severity, effect := filters.Error, "so the update fails once something else has changed the field"
		if entry.Settings.ForceConflicts {
			severity, effect = filters.Warning, "so the update undoes what something else has changed"
		} else if tree.IsMap(match.Value) { // to which others may add
			severity = filters.Warning
		}
		notes.Add(severity, report.RuleOverrides, entry.Root, entry.Type.Name()+" sends a computed field's value at every update, "+effect,
			"take the field out with objects[].remove, let the vendor's value win with --force-conflicts, or use "+resource.DefaultType().Name()).Path = match.Path.String()
	}
}
