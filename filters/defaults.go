package filters

import (
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/vendorize/vendorize/internal/kube/builtin"
	"github.com/vendorize/vendorize/internal/kube/defaults"
)

// serverDefaults writes out what the server would fill in.
type serverDefaults struct {
	context     *Context
	kubeVersion string
}

func (serverDefaults) Name() string { return "defaults" }

func (serverDefaults) Reason() string {
	return "In output for `kubernetes_manifest`, writes the server's defaults into each built-in object. At an update the provider fills unset " +
		"fields from the live object and pairs list items by position, so an old default could land on the wrong item. The defaults are " +
		"those of `--kube-version`, or else those that all versions from 1.29 share."
}

func (f serverDefaults) Filter(nodes []*yaml.RNode) ([]*yaml.RNode, error) {
	release, err := parseRelease(f.kubeVersion, builtin.Baseline)
	if err != nil {
		return nil, err
	}
	return f.context.each(f, nodes, func(s *subject) {
		if s.limits.ResendsValues && s.isBuiltIn() && defaults.Fill(s.root, release) > 0 {
			s.fixed(nil, problem{message: "the object relies on the server's defaults, and at an update the provider would send the old ones again", remedy: "write them out"})
		}
	})
}
