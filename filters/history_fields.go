package filters

import (
	"slices"

	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/terraform/facts"
	"github.com/vendorize/vendorize/internal/terraform/hcl"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

// absorb makes an object at an upgrade stand for the one at the install too.
func (s *subject) absorb(install *subject) {
	own, other := s.facts, install.facts
	own.Computed, own.Tolerated = slices.Concat(own.Computed, other.Computed), slices.Concat(own.Tolerated, other.Tolerated)
	own.Conditional = slices.Concat(own.Conditional, other.Conditional)
	if s.limits.OnlySecrets {
		s.mergeSecret(install.root)
	} else {
		s.atInstall, own.AtInstall = install, &facts.OtherForm{Root: install.root, Facts: other}
		s.leaveInstallFields()
	}
	both := tree.List(s.root, install.root)
	own.Variables, own.Generated = hcl.VariablesIn(both), hcl.ResourcesIn(both)
}

// leaveInstallFields keeps an upgrade from sending a default where the chart has stopped sending anything.
func (s *subject) leaveInstallFields() {
	if s.facts.Hook != nil && s.facts.Hook.Runs {
		return
	}
	for _, path := range droppedFields(nil, s.atInstall.facts.Form.Rendered, s.facts.Form.Rendered) {
		for _, match := range tree.Find(s.root, path) {
			match.Remove()
		}
		if whole := resource.Nameable(resource.Traversal(path, s.id, s.version())); len(whole) > 0 && !isComputedByDefault(whole) && s.limits.DefaultManager != "" {
			s.tolerate(whole, "the chart sets this only at the install, and then leaves it to others")
		}
	}
}

// droppedFields returns the paths in one value at which another had a field. It pairs list items by their name, or else by their position.
func droppedFields(path tree.Path, old, next *tree.Node) (paths []tree.Path) {
	if tree.IsMap(old) && tree.IsMap(next) {
		for key, value := range tree.Fields(old) {
			if below, kept := slices.Clip(path).Key(key), tree.Get(next, key); !tree.IsAbsent(kept) {
				paths = append(paths, droppedFields(below, value, kept)...)
			} else if !tree.IsAbsent(value) {
				paths = append(paths, below)
			}
		}
	}
	before := tree.Items(old)
	for i, item := range tree.Items(next) {
		name, j := tree.Text(item, "name"), i
		if name != "" {
			j = slices.IndexFunc(before, func(other *tree.Node) bool { return tree.Text(other, "name") == name })
		}
		if j >= 0 && (name != "" || len(before) == tree.Len(next)) {
			paths = append(paths, droppedFields(slices.Clip(path).Index(i), before[j], item)...)
		}
	}
	return paths
}

// mergeSecret chooses entry by entry, since helpers apply those. An entry that only the install has stays, since it may exist nowhere else.
func (s *subject) mergeSecret(install *tree.Node) {
	upgraded := resource.OnOccasions(s.facts.Release.Name, resource.AsUpgraded...)
	for _, keys := range [][]string{{"data"}, {"metadata", "labels"}, {"metadata", "annotations"}} {
		for key, first := range tree.Fields(tree.Get(install, keys...)) {
			entries := tree.Ensure(s.root, keys...)
			if later := tree.Get(entries, key); later == nil {
				tree.Append(entries, key, first)
			} else if !tree.Equal(first, later) {
				tree.Replace(later, hcl.Expressionf("%s ? %s : %s", upgraded, later, first))
			}
		}
	}
}
