package bundle

import (
	"cmp"
	"fmt"
	"os"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/vendorize/vendorize/filters"
	"github.com/vendorize/vendorize/internal/config"
	"github.com/vendorize/vendorize/internal/object"
	"github.com/vendorize/vendorize/internal/patch"
	"github.com/vendorize/vendorize/internal/tree"
)

// applyPatches runs before the rules, so that what a patch adds is normalized too.
func (r *Result) applyPatches() error {
	for i, entry := range r.Spec.Patches {
		name, text := fmt.Sprintf("patches[%d]", i), []byte(entry.Patch)
		if entry.Path != "" {
			var err error
			if text, err = os.ReadFile(r.resolve(entry.Path)); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			name = entry.Path
		}
		patches, err := patch.Parse(name, text, entry.Target)
		if err != nil {
			return err
		}
		for _, p := range patches {
			if err := r.applyPatch(name, p); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *Result) applyPatch(name string, p patch.Patch) error {
	var kept []*yaml.RNode
	matched := false
	for _, node := range r.Objects {
		matches, err := p.Matches(node, r.fallbackNamespace())
		exists := true
		if matches {
			matched = true
			r.notice(filters.Info, config.RuleOverrides, node, name+" selects the object", "apply the patch").Fixed = true
			exists, err = p.Apply(node.YNode())
		}
		if err != nil {
			return fmt.Errorf("%s: cannot patch %s: %w", name, object.Identify(node.YNode()), err)
		}
		if exists {
			kept = append(kept, node)
		}
	}
	if !matched {
		return fmt.Errorf("%s: the patch matches no object; the vendor may have renamed or removed its target", name)
	}
	r.Objects = kept
	return nil
}

func (r *Result) fallbackNamespace() string { return cmp.Or(r.Spec.Namespace, "default") }

// removePaths runs before the rules, so that they do not report what the user removes.
func (r *Result) removePaths() {
	for _, override := range r.Spec.Objects {
		if len(override.Remove) == 0 {
			continue
		}
		selector, _ := object.ParseSelector(override.Select)
		selected := slices.DeleteFunc(slices.Clone(r.Objects), func(node *yaml.RNode) bool {
			id := object.Identify(node.YNode())
			id.Namespace = cmp.Or(id.Namespace, r.fallbackNamespace())
			return !selector.Matches(id)
		})
		for _, path := range override.Remove {
			found := false
			for _, node := range selected {
				for _, match := range tree.Find(node.YNode(), tree.MustParsePath(path)) {
					finding := r.notice(filters.Info, config.RuleOverrides, node, "the configuration removes this path", "remove it")
					finding.Path, finding.Fixed, found = match.Path.String(), true, true
					match.Remove()
				}
			}
			if !found {
				r.matchesNothing(override.Select + ":" + path)
			}
		}
	}
}

func (r *Result) matchesNothing(what string) {
	r.notice(filters.Warning, config.RuleOverrides, nil, fmt.Sprintf("%q matches nothing", what), "check its spelling, or remove it if the vendor has dropped what it was for")
}
