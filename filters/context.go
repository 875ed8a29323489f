package filters

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/terraform/facts"
)

// Context is what rules share beside the objects. A rule whose Context is nil
// runs for kubectl and discards its findings.
type Context struct {
	Target Target
	// With holds CRDs and sample resources to learn from, which are not emitted.
	With []*yaml.RNode
	// Ledger connects the rules to vendorize's own pipeline, and then counts instead of Target.
	// Other callers leave it nil.
	Ledger *facts.Ledger

	findings []Finding
	subjects map[*tree.Node]*subject
	// current holds the subjects of the last rule.
	current []*subject
	// declaring reports whether CRDs may be changed to suit their resources.
	declaring bool
}

// SetFile names the file that an object came from, for the positions of its
// findings. It also vouches that the object has no aliases or duplicate keys
// and that its scalars are spelt as in JSON. Rules bring any other object into
// that form first.
func (c *Context) SetFile(node *yaml.RNode, file string) {
	if c.subjects == nil {
		c.subjects = map[*tree.Node]*subject{}
	}
	c.subjects[node.YNode()] = &subject{root: node.YNode(), file: file}
}

// Findings returns all findings so far, by rule and then by object.
func (c *Context) Findings() []Finding { return slices.Clone(c.findings) }

// FindingsFor returns the findings so far about one object.
func (c *Context) FindingsFor(node *yaml.RNode) []Finding {
	var findings []Finding
	if s := c.subjects[node.YNode()]; s != nil {
		for _, i := range s.recorded {
			findings = append(findings, c.findings[i])
		}
	}
	return findings
}
