package render

import (
	"cmp"
	"fmt"
	"slices"

	"helm.sh/helm/v4/pkg/chart/common"

	"github.com/vendorize/vendorize/internal/kube/builtin"
	"github.com/vendorize/vendorize/internal/kube/crd"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/config"
)

// capabilitiesOf returns what a chart is told of the cluster: what `helm template` says, and the kinds of the CRDs that will be there.
func capabilitiesOf(spec config.Spec, definitions []*tree.Node) (*common.Capabilities, error) {
	version, err := common.ParseKubeVersion(cmp.Or(string(spec.KubeVersion), builtin.Newest.String()+".0"))
	if err != nil {
		return nil, fmt.Errorf("--kube-version: %w", err)
	}
	capabilities := common.DefaultCapabilities.Copy()
	capabilities.KubeVersion = *version
	capabilities.APIVersions = slices.Concat(capabilities.APIVersions, spec.Helm.APIVersions)
	var defined []string
	for kind, definition := range crd.NewIndex(definitions) {
		for _, version := range definition.Versions {
			if groupVersion := kind.Group + "/" + version.Name; version.Served {
				defined = append(defined, groupVersion, groupVersion+"/"+kind.Kind)
			}
		}
	}
	capabilities.APIVersions = append(capabilities.APIVersions, slices.Compact(slices.Sorted(slices.Values(defined)))...)
	return capabilities, nil
}
