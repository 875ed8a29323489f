package filters

import (
	"sync"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/vendorize/vendorize/internal/kube/crd"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// customDefaults writes a CRD's defaults into its resources.
type customDefaults struct{ context *Context }

func (customDefaults) Name() string { return "custom-defaults" }

func (customDefaults) Reason() string {
	return "In output for `kubernetes_manifest`, writes a CRD's defaults into its resources, as the server would. Otherwise, when a list's " +
		"items move, an update would give one item the old defaults of another."
}

func (f customDefaults) Filter(nodes []*yaml.RNode) ([]*yaml.RNode, error) {
	var defaulters sync.Map // of a function for each schema, so that each is built once
	return f.context.eachWithCRDs(f, nodes, func(s *subject, index crd.Index) {
		version := index.VersionOf(s.id)
		if !s.limits.ResendsValues || version == nil || s.isBuiltIn() {
			return
		}
		defaulter, _ := defaulters.LoadOrStore(version, sync.OnceValue(func() crd.Defaulter { return crd.NewDefaulter(version.Schema) }))
		fill := defaulter.(func() crd.Defaulter)().Fill
		if s.brief.Target.AsWritten {
			foreseeDefaults(s, version, fill)
			return
		}
		count := countPath(s, index)
		hadCount := count == nil || len(tree.Find(s.root, count)) > 0
		if fill(s.root) == 0 {
			return
		}
		s.fixed(nil, problem{message: "the resource relies on its CRD's defaults, and at an update the provider would send the old ones again", remedy: "write them out"})
		if !hadCount { // which is for whatever scales it
			for _, match := range tree.Find(s.root, count) {
				match.Remove()
			}
		}
	})
}

// foreseeDefaults reports the defaults on which the provider fails when the server adds them. It leaves the
// resource as it is, since the provider sends no default and so has fewer troubles with one than with a written value.
func foreseeDefaults(s *subject, version *crd.Version, fill func(*tree.Node) int) {
	filled := tree.Clone(s.root)
	if fill(filled) == 0 || version.Schemaless() {
		return
	}
	for _, path := range crd.UnexpectedDefaults(version.Schema, s.root, filled) {
		s.report(Error, path, problem{"kubernetes_manifest cannot read back the default that the server adds here",
			"let `vendorize fetch` write the defaults out; it says if they need --schemaless declare", inconsistent})
	}
}
