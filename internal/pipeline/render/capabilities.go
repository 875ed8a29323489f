package render

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/chart/common"

	"github.com/vendorize/vendorize/internal/kube/builtin"
	"github.com/vendorize/vendorize/internal/kube/crd"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/config"
)

// capabilitiesOf returns what a chart is told of the cluster: what its version serves by default, and the kinds of the CRDs that will be there.
func capabilitiesOf(spec config.Spec, definitions []*tree.Node) (*common.Capabilities, error) {
	text := cmp.Or(string(spec.KubeVersion), builtin.Newest.String()+".0")
	version, err := common.ParseKubeVersion(text)
	if err != nil {
		return nil, fmt.Errorf("--kube-version: %w", err)
	}
	release, _ := builtin.ParseRelease(text) // which a valid spec has passed
	served := slices.Clone(spec.Helm.APIVersions)
	serve := func(apiVersion, kind string) { served = append(served, apiVersion, apiVersion+"/"+kind) }
	for _, id := range builtin.Served(release) {
		serve(id.APIVersion, id.Kind)
	}
	for _, given := range spec.Helm.APIVersions {
		if strings.Count(given, "/") == 2 {
			serve(path.Dir(given), path.Base(given))
		}
	}
	for kind, definition := range crd.NewIndex(definitions) {
		for _, version := range definition.Versions {
			if version.Served {
				serve(kind.Group+"/"+version.Name, kind.Kind)
			}
		}
	}
	capabilities := common.DefaultCapabilities.Copy()
	capabilities.KubeVersion, capabilities.APIVersions = *version, slices.Compact(slices.Sorted(slices.Values(served)))
	return capabilities, nil
}
