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
	"github.com/vendorize/vendorize/internal/terraform/facts"
)

// Context is what rules share beside the objects. Its zero value is ready to use, for plain
// manifests. A rule whose Context is nil discards its findings.
type Context struct {
	// With holds CRDs and sample resources to learn from, which are not emitted.
	With []*yaml.RNode
	// Ledger connects the rules to vendorize's own pipeline. Other callers leave it nil, and get an empty one.
	Ledger *facts.Ledger

	findings []Finding
	// subjects are the objects that the last rule returned.
	subjects []*subject
	// learnt has the CRDs of learntFrom, which is With as the last rule saw it.
	learnt     crd.Index
	learntFrom []*yaml.RNode
	// amongOthers is set outside the pipeline, where another filter may change an object between two rules.
	amongOthers bool
	// declaring reports whether CRDs may be changed to suit their resources.
	declaring bool
}

// Findings returns all findings so far, by rule and then by object.
func (c *Context) Findings() []Finding { return slices.Clone(c.findings) }

// admit makes the nodes the subjects. Most rules are given what the last one returned, which needs no work.
func (r *run) admit(nodes []*yaml.RNode) error {
	if r.Ledger == nil {
		r.Ledger, r.amongOthers = facts.NewLedger(facts.Brief{}), true
	}
	if !slices.Equal(r.With, r.learntFrom) {
		if err := r.settle(r.With); err != nil {
			return err
		}
		r.learntFrom, r.learnt = slices.Clone(r.With), crd.NewIndex(unwrap(r.With))
	}
	if !r.amongOthers && slices.EqualFunc(r.subjects, nodes, func(s *subject, node *yaml.RNode) bool { return s.node == node }) {
		return nil
	}
	if err := r.settle(nodes); err != nil {
		return err
	}
	r.subjects = make([]*subject, len(nodes))
	for i, node := range nodes {
		r.subjects[i] = &subject{node: node, root: node.YNode(), facts: r.Ledger.Of(node.YNode()), run: r}
	}
	parallel.Each(r.subjects, (*subject).identify)
	return nil
}

// settle is for the objects that the ledger does not know, which may have aliases, duplicate keys or scalars that are not spelt as in JSON.
func (c *Context) settle(nodes []*yaml.RNode) error {
	for _, root := range unwrap(nodes) {
		if c.Ledger.Objects[root] != nil {
			continue
		}
		if !tree.IsMap(root) {
			return fmt.Errorf("an item is not a Kubernetes object but %s", tree.TypeName(root))
		}
		if err := decode.Settle(root); err != nil {
			return fmt.Errorf("%s: %w", object.Identify(root), err)
		}
	}
	return nil
}
