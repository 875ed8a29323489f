package filters

import (
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/vendorize/vendorize/internal/kube/crd"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// CustomNulls removes the nulls in custom resources that cannot reach the cluster.
type CustomNulls struct{ Context *Context }

// Name implements [Rule].
func (CustomNulls) Name() string { return "custom-nulls" }

// Reason implements [Rule].
func (CustomNulls) Reason() string {
	return "Removes a null from a custom resource if the server would drop it anyway. A null that the server keeps may mean something, so the " +
		"rule warns of it. `kubernetes_manifest` cannot send such a null, so output for that type loses it, while other output keeps it."
}

// Filter implements [kio.Filter].
func (f CustomNulls) Filter(nodes []*yaml.RNode) ([]*yaml.RNode, error) {
	return f.Context.eachWithCRDs(f, nodes, func(s *subject, index crd.Index) {
		if s.isBuiltIn() {
			return
		}
		var schema *tree.Node
		if version := index.VersionOf(s.id); version != nil {
			schema = version.Schema
		}
		doomed := map[*tree.Node]bool{}
		crd.WalkResource(s.root, schema, func(use crd.Use) bool {
			if tree.IsNull(use.Value) && reportNull(s, use) {
				doomed[use.Value] = true
			}
			return true
		})
		tree.Prune(s.root, doomed)
	})
}

// reportNull reports whether the null is to be removed.
func reportNull(s *subject, use crd.Use) bool {
	_, isKey := use.Path[len(use.Path)-1].Key()
	result := differs
	switch {
	case use.Dynamic || !isKey:
		result = inconsistent
	case use.Hidden:
		result = missingAttribute(use.InCollection)
	case use.Schema != nil && crd.NamesKeys(use.Schema):
		result = harmless
	}
	meaningful := problem{
		message: "this null may mean something, and kubernetes_manifest cannot send a null",
		remedy:  "if the operator needs it, use " + unlimitedTypeFlag,
		outcome: result,
	}
	switch {
	case isKey && (use.Pruned || use.Schema != nil && !tree.IsTrue(tree.Get(use.Schema, "nullable"))):
		s.fixed(use.Path, problem{"the server prunes this null", "remove it", result})
		return true
	case s.limits.LosesValues:
		meaningful.message += ", so it is removed"
		s.changed(use.Path, meaningful)
		return true
	case s.foreseen.LosesValues:
		s.report(Warning, use.Path, meaningful)
	}
	return false
}
