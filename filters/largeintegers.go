package filters

import (
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/vendorize/vendorize/internal/kube/crd"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// largeIntegers keeps the typed provider from rounding an integer.
type largeIntegers struct{ context *Context }

func (largeIntegers) Name() string { return "large-integers" }

func (largeIntegers) Reason() string {
	return "In output for `kubernetes_manifest`, puts quotes around an integer of more than ten digits where a CRD takes an integer or a " +
		"string. The provider would round the bare number and store it as text, but it sends the quoted digits as the exact number."
}

func (f largeIntegers) Filter(nodes []*yaml.RNode) ([]*yaml.RNode, error) {
	const mostDigits = 10
	return f.context.eachWithCRDs(f, nodes, func(s *subject, index crd.Index) {
		version := index.VersionOf(s.id)
		if version == nil || !s.limits.Typed {
			return
		}
		crd.WalkResource(s.root, version.Schema, func(use crd.Use) bool {
			if use.Value.Tag == tree.TagInt && len(strings.TrimPrefix(use.Value.Value, "-")) > mostDigits && crd.Type(use.Schema) == "int-or-string" {
				s.fixed(use.Path, problem{"kubernetes_manifest would store this integer as rounded text", "put it in quotes", outcome{effect: Dropped}})
				use.Value.Tag = tree.TagString
			}
			return !crd.IsDynamic(use.Schema)
		})
	})
}
