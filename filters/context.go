package filters

import (
	"fmt"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/vendorize/vendorize/internal/crd"
	"github.com/vendorize/vendorize/internal/decode"
	"github.com/vendorize/vendorize/internal/object"
	"github.com/vendorize/vendorize/internal/parallel"
	"github.com/vendorize/vendorize/internal/tree"
)

// Target is what will apply the objects.
type Target int

// The targets.
const (
	Kubectl            Target = iota // or anything else that sends YAML or JSON as it is
	KubernetesManifest               // the resource type of hashicorp/kubernetes
	KubectlManifest                  // the resource type of alekc/kubectl
)

// Context is what rules share beside the objects. A rule whose Context is nil
// runs for kubectl and discards its findings.
type Context struct {
	Target Target
	// With holds CRDs and sample resources to learn from, which are not emitted.
	With []*yaml.RNode

	findings []Finding
	records  map[*tree.Node]*record
}

type record struct {
	file     string
	findings []int
}

// SetFile names the file that an object came from, for the positions of its
// findings. It also vouches that the object has no aliases or duplicate keys
// and that its scalars are spelt as in JSON. Rules bring any other object into
// that form first.
func (c *Context) SetFile(node *yaml.RNode, file string) {
	if c.records == nil {
		c.records = map[*tree.Node]*record{}
	}
	c.records[node.YNode()] = &record{file: file}
}

// Findings returns all findings so far, by rule and then by object.
func (c *Context) Findings() []Finding { return slices.Clone(c.findings) }

// FindingsFor returns the findings so far about one object.
func (c *Context) FindingsFor(node *yaml.RNode) []Finding {
	var findings []Finding
	if r := c.records[node.YNode()]; r != nil {
		for _, i := range r.findings {
			findings = append(findings, c.findings[i])
		}
	}
	return findings
}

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
	for _, node := range slices.Concat(c.With, nodes) {
		if err := c.adopt(node); err != nil {
			return nil, fmt.Errorf("%s: %w", rule.Name(), err)
		}
	}
	r := &run{context: c, rule: rule.Name(), subjects: make([]*subject, len(nodes))}
	subjects := make([]subject, len(nodes))
	for i, node := range nodes {
		root := node.YNode()
		subjects[i] = subject{node: node, root: root, id: object.Identify(root), record: c.records[root], target: c.Target}
		r.subjects[i] = &subjects[i]
	}
	return r, nil
}

func (c *Context) adopt(node *yaml.RNode) error {
	root := node.YNode()
	if c.records[root] != nil {
		return nil
	}
	if !tree.IsMap(root) {
		return fmt.Errorf("an item is not a Kubernetes object but %s", tree.TypeName(root))
	}
	if err := decode.Settle(root); err != nil {
		return fmt.Errorf("%s: %w", object.Identify(root), err)
	}
	c.SetFile(node, "")
	return nil
}

// known returns the objects to learn from, then those to emit.
func (r *run) known() []*tree.Node {
	var roots []*tree.Node
	for _, node := range r.context.With {
		roots = append(roots, node.YNode())
	}
	for _, s := range r.subjects {
		roots = append(roots, s.root)
	}
	return roots
}

// each visits the objects in parallel, so visit must change its own subject only.
func (r *run) each(visit func(*subject)) {
	parallel.Map(r.subjects, func(s *subject) struct{} {
		visit(s)
		return struct{}{}
	})
}

// finish records the findings, and returns the objects that were not left out.
func (r *run) finish() []*yaml.RNode {
	nodes := make([]*yaml.RNode, 0, len(r.subjects))
	for _, s := range r.subjects {
		for _, finding := range s.findings {
			finding.Rule = r.rule
			s.record.findings = append(s.record.findings, len(r.context.findings))
			r.context.findings = append(r.context.findings, finding)
		}
		if !s.leftOut {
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
	index := crd.NewIndex(r.known())
	r.each(func(s *subject) { visit(s, index) })
	return r.finish(), nil
}
