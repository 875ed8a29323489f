package filters

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/vendorize/vendorize/internal/kube/builtin"
	"github.com/vendorize/vendorize/internal/manifest/shape"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// featureGates allows for fields that the server may drop.
type featureGates struct {
	context     *Context
	kubeVersion string
}

func (featureGates) Name() string { return "feature-gates" }

func (featureGates) Reason() string {
	return "In Terraform formats, reports each field that needs a feature gate, since a cluster that has the gate off silently drops the " +
		"field. For `kubernetes_manifest` it marks the field as computed, so that the apply succeeds either way."
}

func (f featureGates) Filter(nodes []*yaml.RNode) ([]*yaml.RNode, error) {
	release, err := parseRelease(f.kubeVersion, builtin.Baseline)
	if err != nil {
		return nil, err
	}
	return f.context.each(f, nodes, func(s *subject) {
		if !s.forTerraform || !s.isBuiltIn() {
			return
		}
		shape.Structs(s.root, builtin.Shape(s.id), func(path tree.Path, n *tree.Node, parent *shape.Shape) bool {
			for key := range tree.Fields(n) {
				if gate, gated := builtin.GateOf(parent.Name, key, release); gated {
					reportGated(s, slices.Clone(path.Key(key)), gate, release)
				}
			}
			return !parent.IsSchema()
		})
	})
}

func reportGated(s *subject, path tree.Path, gate builtin.Gate, release builtin.Release) {
	p := problem{
		message: "a cluster drops this field unless its feature gate " + gate.Name + " is on",
		remedy:  "check that your cluster has the gate on, or that you can do without the field",
	}
	severity := Warning
	if gate.Usual != 0 && release >= gate.Usual {
		severity = Info
	}
	if s.limits.ComparesResult {
		p.message += ", so the field is computed and drift in it does not show"
		if severity == Info {
			s.facts.Tolerated = append(s.facts.Tolerated, path)
		} else {
			s.facts.Computed = append(s.facts.Computed, path)
		}
	}
	s.report(severity, path, p).Fixed = s.limits.ComparesResult && s.brief.Target.Settings
}
