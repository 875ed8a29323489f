package filters

import (
	"cmp"
	"fmt"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/vendorize/vendorize/internal/kube/crd"
	"github.com/vendorize/vendorize/internal/kube/selection"
	"github.com/vendorize/vendorize/internal/manifest/decode"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/support/parallel"
	"github.com/vendorize/vendorize/internal/terraform/facts"
)

// run is one rule's pass over the objects.
type run struct {
	context  *Context
	ledger   *facts.Ledger
	rule     string
	subjects []*subject
}

func (c *Context) start(rule Rule, nodes []*yaml.RNode) (*run, error) {
	if c == nil {
		c = &Context{}
	}
	r := &run{context: c, ledger: c.Ledger, rule: rule.Name()}
	if r.ledger == nil {
		r.ledger = facts.NewLedger(c.Target.brief())
	} else if slices.EqualFunc(c.current, nodes, func(s *subject, node *yaml.RNode) bool { return s.node == node }) && len(nodes) > 0 {
		// In the pipeline only rules touch the objects, and one that renames an object identifies it anew.
		r.subjects = c.current
		return r, nil
	}
	for i, node := range slices.Concat(c.With, nodes) {
		s, err := c.subject(node)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", rule.Name(), err)
		}
		s.brief, s.facts, s.isReference = &r.ledger.Brief, r.ledger.Of(s.root), i < len(c.With)
		r.subjects = append(r.subjects, s)
	}
	r.subjects = r.subjects[len(c.With):]
	r.each((*subject).identify)
	c.current = r.subjects
	return r, nil
}

func (s *subject) identify() {
	s.id = object.Identify(s.root)
	s.sender = senderOf(s.brief.TypeOf(s.id))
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
	s.node, s.leftOut = node, false
	return s, nil
}

// index returns the CRDs among the objects to learn from and to emit.
func (r *run) index() crd.Index {
	return crd.NewIndex(append(unwrap(r.context.With), r.emittedCRDs()...))
}

// emits reports whether a definition, which may be nil, is in the output.
func (r *run) emits(definition *crd.Definition) bool {
	return definition != nil && !r.context.subjects[definition.Root].isReference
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

func (r *run) ids() []object.ID {
	ids := make([]object.ID, len(r.subjects))
	for i, s := range r.subjects {
		ids[i] = s.id
	}
	return ids
}

// selected reports, for each object, whether one of the selectors matches it.
func (r *run) selected(selectors []object.Selector) []bool {
	if len(selectors) == 0 {
		return make([]bool, len(r.subjects))
	}
	return selection.Scopes{Definitions: r.index()}.NewFinder(r.ids()).FindAny(selectors)
}

// each visits the objects in parallel, so visit must change its own subject only.
func (r *run) each(visit func(*subject)) { parallel.Each(r.subjects, visit) }

// finish records the findings, and returns the objects that were not left out.
func (r *run) finish() []*yaml.RNode {
	nodes := make([]*yaml.RNode, 0, len(r.subjects))
	for _, s := range r.subjects {
		for _, finding := range s.findings {
			finding.Rule = cmp.Or(finding.Rule, r.rule)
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

func unwrap(nodes []*yaml.RNode) []*tree.Node {
	roots := make([]*tree.Node, len(nodes))
	for i, node := range nodes {
		roots[i] = node.YNode()
	}
	return roots
}
