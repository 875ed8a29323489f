package filters

import (
	"fmt"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/vendorize/vendorize/internal/kube/selection"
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
	return "Keeps the objects that match `--include` and do not match `--exclude`. If you leave a CRD out, the other rules still use its " +
		"schema to check its resources."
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
	finder := selection.Scopes{Definitions: r.index(), Namespace: f.Namespace}.NewFinder(r.ids())
	included, excluded := finder.FindAny(selectors[:len(f.Include)]), finder.FindAny(selectors[len(f.Include):])
	for i, s := range r.subjects {
		if s.leftOut = len(f.Include) > 0 && !included[i] || excluded[i]; s.leftOut {
			s.fixed(nil, problem{message: "the object is not selected", remedy: "leave it out"})
			if s.is(object.CRD) {
				r.context.With = append(r.context.With, s.node)
			}
		}
	}
	for _, selector := range selectors {
		if len(finder.Find(selector)) == 0 {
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
