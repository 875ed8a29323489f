package filters

import (
	"fmt"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/vendorize/vendorize/internal/kube/crd"
	"github.com/vendorize/vendorize/internal/manifest/decode"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/support/parallel"
)

// run is one rule's pass over the objects.
type run struct {
	context  *Context
	rule     string
	subjects []*subject
}

func (c *Context) start(rule Rule, nodes []*yaml.RNode) (*run, error) {
	if c == nil {
		c = &Context{}
	}
	subjects := make([]*subject, 0, len(c.With)+len(nodes))
	for _, node := range slices.Concat(c.With, nodes) {
		s, err := c.subject(node)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", rule.Name(), err)
		}
		subjects = append(subjects, s)
	}
	// Any filter may have renamed an object since the last rule.
	parallel.Each(subjects[len(c.With):], func(s *subject) { s.id = object.Identify(s.root) })
	return &run{context: c, rule: rule.Name(), subjects: subjects[len(c.With):]}, nil
}

func (c *Context) subject(node *yaml.RNode) (*subject, error) {
	root := node.YNode()
	s := c.subjects[root]
	if s == nil {
		if !tree.IsMap(root) {
			return nil, fmt.Errorf("an item is not a Kubernetes object but %s", tree.TypeName(root))
		}
		if err := decode.Settle(root); err != nil {
			return nil, fmt.Errorf("%s: %w", object.Identify(root), err)
		}
		c.SetFile(node, "")
		s = c.subjects[root]
	}
	s.node, s.target, s.leftOut = node, c.Target, false
	return s, nil
}

// index returns the CRDs among the objects to learn from and to emit.
func (r *run) index() crd.Index {
	var roots []*tree.Node
	for _, node := range r.context.With {
		roots = append(roots, node.YNode())
	}
	return crd.NewIndex(append(roots, r.emittedCRDs()...))
}

func (r *run) emittedCRDs() []*tree.Node {
	var roots []*tree.Node
	for _, s := range r.subjects {
		if s.is(object.CRD) {
			roots = append(roots, s.root)
		}
	}
	return roots
}

// each visits the objects in parallel, so visit must change its own subject only.
func (r *run) each(visit func(*subject)) { parallel.Each(r.subjects, visit) }

// finish records the findings, and returns the objects that were not left out.
func (r *run) finish() []*yaml.RNode {
	nodes := make([]*yaml.RNode, 0, len(r.subjects))
	for _, s := range r.subjects {
		for _, finding := range s.findings {
			finding.Rule = r.rule
			s.recorded = append(s.recorded, len(r.context.findings))
			r.context.findings = append(r.context.findings, finding)
		}
		if s.findings = nil; !s.leftOut {
			nodes = append(nodes, s.node)
		}
	}
	return nodes
}

// each runs a rule that looks at one object at a time.
func (c *Context) each(rule Rule, nodes []*yaml.RNode, visit func(*subject)) ([]*yaml.RNode, error) {
	r, err := c.start(rule, nodes)
	if err != nil {
		return nil, err
	}
	r.each(visit)
	return r.finish(), nil
}

// eachWithCRDs is each for a rule that needs the objects' CRDs.
func (c *Context) eachWithCRDs(rule Rule, nodes []*yaml.RNode, visit func(*subject, crd.Index)) ([]*yaml.RNode, error) {
	r, err := c.start(rule, nodes)
	if err != nil {
		return nil, err
	}
	index := r.index()
	r.each(func(s *subject) { visit(s, index) })
	return r.finish(), nil
}
