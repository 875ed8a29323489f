package bundle

import (
	"cmp"
	"fmt"
	"os"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/vendorize/vendorize/filters"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/config"
	"github.com/vendorize/vendorize/internal/pipeline/patch"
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
// It finds every path before it removes any, since a removal shifts the indices after it.
func (r *Result) removePaths() error {
	var doomed []tree.Match
	for _, override := range r.Spec.Objects {
		for _, path := range override.Remove {
			matches := r.findToRemove(override.Select, tree.MustParsePath(path))
			if doomed = append(doomed, matches...); len(matches) == 0 {
				r.matchesNothing(override.Select + ":" + path)
			}
		}
	}
	for _, match := range doomed {
		if path := match.Path.String(); path == "apiVersion" || path == "kind" {
			return fmt.Errorf("an object cannot lose its %s; to leave the object out, use exclude", path)
		}
		match.Remove()
	}
	return nil
}

func (r *Result) findToRemove(selectorText string, path tree.Path) (matches []tree.Match) {
	selector, _ := object.ParseSelector(selectorText)
	for _, node := range r.Objects {
		id := object.Identify(node.YNode())
		if id.Namespace = cmp.Or(id.Namespace, r.fallbackNamespace()); !selector.Matches(id) {
			continue
		}
		for _, match := range tree.Find(node.YNode(), path) {
			finding := r.notice(filters.Info, config.RuleOverrides, node, "the configuration removes this path", "remove it")
			finding.Path, finding.Fixed, matches = match.Path.String(), true, append(matches, match)
		}
	}
	return matches
}

func (r *Result) matchesNothing(what string) {
	r.notice(filters.Warning, config.RuleOverrides, nil, fmt.Sprintf("%q matches nothing", what), "check its spelling, or remove it if the vendor has dropped what it was for")
}
