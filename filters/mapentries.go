package filters

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/vendorize/vendorize/internal/kube/crd"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

// mapEntries lets a field leave an entry of a map.
type mapEntries struct{ context *Context }

func (mapEntries) Name() string { return "map-entries" }

func (mapEntries) Reason() string {
	return "In output for `kubernetes_manifest`, marks a custom resource's map of objects as computed once a release removes a field from one " +
		"of its entries. The provider would otherwise keep sending the removed field. Where vendorize cannot read its earlier output, as on " +
		"standard output, it marks such maps from the start."
}

func (f mapEntries) Filter(nodes []*yaml.RNode) ([]*yaml.RNode, error) {
	return f.context.eachWithCRDs(f, nodes, func(s *subject, index crd.Index) {
		version := index.VersionOf(s.id)
		if version == nil || !s.limits.ResendsValues {
			return
		}
		crd.WalkResource(s.root, version.Schema, func(use crd.Use) bool {
			if !tree.IsMap(use.Value) || crd.IsDynamic(use.Schema) || crd.NamesKeys(use.Schema) {
				return !crd.IsDynamic(use.Schema)
			}
			if path := resource.Nameable(use.Path); len(path) > 0 && crd.HasFields(crd.Elements(use.Schema)) && mayLoseFields(s, path, use) {
				s.tolerate(path, "if a release removes a field from an entry of this map, the provider would keep sending it")
			}
			return false
		})
	})
}

func mayLoseFields(s *subject, computed tree.Path, use crd.Use) bool {
	if !s.brief.Memory.Lasts {
		return true
	}
	written := s.brief.Memory.Object(s.id).Written()
	if slices.Contains(written.Computed, computed.String()) {
		return true
	}
	for _, before := range tree.Find(written.Manifest, use.Path) {
		for key, entry := range tree.Fields(use.Value) {
			if len(tree.Shrunk(tree.Get(before.Value, key), entry)) > 0 {
				return true
			}
		}
	}
	return false
}
