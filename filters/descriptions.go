package filters

import (
	"fmt"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/vendorize/vendorize/internal/kube/crd"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// Descriptions removes the descriptions from CRDs' schemas.
type Descriptions struct {
	Context *Context
	Strip   bool
}

// Name implements [Rule].
func (Descriptions) Name() string { return "descriptions" }

// Reason implements [Rule].
func (Descriptions) Reason() string {
	return "With `--strip-descriptions`, removes the descriptions from the schemas of CRDs. Plans get faster and the state gets smaller, but " +
		"`kubectl explain` has no text to show. A property that is named `description` stays."
}

// Filter implements [kio.Filter].
func (f Descriptions) Filter(nodes []*yaml.RNode) ([]*yaml.RNode, error) {
	if !f.Strip {
		return nodes, nil
	}
	return f.Context.each(f, nodes, func(s *subject) {
		if !s.is(object.CRD) {
			return
		}
		for _, schema := range crd.Schemas(s.root) {
			count := 0
			crd.Walk(schema.Value, func(at crd.Place) bool {
				if tree.Delete(at.Schema, "description") != nil {
					count++
				}
				return true
			})
			if count > 0 {
				s.fixed(schema.Path, problem{message: fmt.Sprintf("the schema has %d descriptions", count), remedy: "remove them"})
			}
		}
	})
}
