package config

import (
	"encoding/json"
	"errors"
	"slices"

	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// layered lists the keys of helm that a variant does not inherit, since its values go on top of all of its base's.
var layered = []string{"valuesFiles", "values", "set", "setString", "setJson"}

// withoutValues returns a Bundle's spec without those keys.
func withoutValues(spec *tree.Node) *tree.Node {
	helm := tree.Get(spec, "helm")
	if !tree.IsMap(helm) {
		return spec
	}
	spec = withContent(spec, slices.Clone(spec.Content))
	spec.Content[slices.Index(spec.Content, helm)] = withContent(helm, without(helm, func(key string) bool { return slices.Contains(layered, key) }))
	return spec
}

// addBases gives a variant what it needs of each Bundle that it extends, apart from their merged keys.
func (v *variants) addBases(bundle *Bundle, root *tree.Node) error {
	var errs []error
	for spec := &bundle.Spec; baseOf(root) != ""; {
		root = v.byName[baseOf(root)][0]
		if tree.Len(tree.Get(root, "spec", "sources")) > 0 { // one without is only shared settings, perhaps of several charts
			spec.BaseName = nameOf(root)
		}
		helm := tree.Get(root, "spec", "helm")
		var base Helm
		if !tree.IsMap(helm) || json.Unmarshal(tree.JSON(helm), &base) != nil { // which is reported as the base's own fault
			continue
		}
		spec.Helm.Bases = slices.Insert(spec.Helm.Bases, 0, base)
		if !bundle.OnlyBase {
			errs = append(errs, spec.referenceFaults(v.file, tree.MapOf("spec", tree.MapOf("helm", helm)))...)
		}
	}
	return errors.Join(errs...)
}
