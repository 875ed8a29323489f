package filters

import (
	"cmp"
	"fmt"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/vendorize/vendorize/internal/manifest/object"
)

// Select keeps the objects that the selectors ask for.
type Select struct {
	Context *Context
	// Include and Exclude are selectors: KIND[.GROUP][/[NAMESPACE/]NAME], with globs.
	Include, Exclude []string
	// Namespace is where an object that names none will go.
	Namespace string
}

// Name implements [Rule].
func (Select) Name() string { return "select" }

// Reason implements [Rule].
func (Select) Reason() string {
	return "Keeps the objects that `--include` selects and `--exclude` does not. A CRD that is left out still " +
		"tells the other rules about its resources."
}

// Filter implements [kio.Filter].
func (f Select) Filter(nodes []*yaml.RNode) ([]*yaml.RNode, error) {
	selectors, err := object.ParseSelectors(slices.Concat(f.Include, f.Exclude))
	if err != nil || len(selectors) == 0 {
		return nodes, err
	}
	r, err := f.Context.start(f, nodes)
	if err != nil {
		return nil, err
	}
	index := r.index()
	used := make([]bool, len(selectors))
	for _, s := range r.subjects {
		placed := s.id
		if namespaced, _ := scopeOf(s.id, index); namespaced {
			placed.Namespace = cmp.Or(placed.Namespace, f.Namespace, "default")
		}
		included, excluded := len(f.Include) == 0, false
		for i, selector := range selectors {
			if selector.Matches(placed) {
				used[i] = true
				included, excluded = included || i < len(f.Include), excluded || i >= len(f.Include)
			}
		}
		if s.leftOut = !included || excluded; s.leftOut {
			s.fixed(nil, problem{message: "the object is not selected", remedy: "leave it out"})
			if s.is(object.CRD) {
				r.context.With = append(r.context.With, s.node)
			}
		}
	}
	for i, selector := range selectors {
		if !used[i] {
			r.context.findings = append(r.context.findings, Finding{
				Severity: Warning,
				Rule:     r.rule,
				Message:  fmt.Sprintf("the selector %q matches no object", selector),
				Remedy:   "write it as KIND[.GROUP][/[NAMESPACE/]NAME], with the kind in full and in the singular",
			})
		}
	}
	return r.finish(), nil
}
