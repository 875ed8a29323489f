package filters

import (
	"fmt"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/vendorize/vendorize/internal/kube/builtin"
	"github.com/vendorize/vendorize/internal/kube/crd"
	"github.com/vendorize/vendorize/internal/kube/migrate"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// installedVersion keeps an object at the apiVersion under which Terraform has it.
type installedVersion struct {
	context     *Context
	kubeVersion string
}

func (installedVersion) Name() string { return "installed-version" }

func (installedVersion) Reason() string {
	return "In Terraform formats, keeps the `apiVersion` that you installed when the vendor moves an object to another one, as long as the " +
		"installed version is still served and means the same. Terraform would destroy and recreate the object if its `apiVersion` changed."
}

func (f installedVersion) Filter(nodes []*yaml.RNode) ([]*yaml.RNode, error) {
	release, err := parseRelease(f.kubeVersion, builtin.Newest)
	if err != nil {
		return nil, err
	}
	return f.context.eachWithCRDs(f, nodes, func(s *subject, index crd.Index) {
		installed := s.brief.Memory.Object(s.id).ID
		if !s.forTerraform || installed.APIVersion == "" || installed.APIVersion == s.id.APIVersion {
			return
		}
		if s.isBuiltIn() && !migrate.MeansTheSame(s.root, installed, release) || !s.isBuiltIn() && !index[s.id.GroupKind()].MeansTheSame(s.root, installed.Version()) {
			return
		}
		s.changed(apiVersionPath, problem{
			message: fmt.Sprintf("the vendor moves to %s, but %s is still served and means the same, so vendorize keeps it", s.id.APIVersion, installed.APIVersion),
			remedy:  "nothing is needed; to move while both are served, regenerate once with --skip " + f.Name(),
		})
		tree.Set(s.root, "apiVersion", tree.String(installed.APIVersion))
		s.identify()
	})
}
