package builtin

import (
	"slices"

	"github.com/vendorize/vendorize/internal/manifest/object"
)

// subresourceKinds are listed by discovery under the API of the resource that they belong to.
var subresourceKinds = map[string][]string{
	"v1":      {"Eviction", "NodeProxyOptions", "PodAttachOptions", "PodExecOptions", "PodPortForwardOptions", "PodProxyOptions", "Scale", "ServiceProxyOptions", "TokenRequest"},
	"apps/v1": {"Scale"},
}

// neverServed have Go types, and are no resource of their own API.
var neverServed = []string{"Eviction", "PodStatusResult", "RangeAllocation", "Scale", "TokenRequest"}

// Served returns the kinds that a cluster of a release serves unless it is told otherwise.
func Served(r Release) []object.ID {
	ids := All()
	for removed := range removedAPIs {
		ids = append(ids, object.ID{APIVersion: removed.apiVersion, Kind: removed.kind})
	}
	ids = slices.DeleteFunc(ids, func(id object.ID) bool {
		lifecycle, _ := LifecycleOf(id)
		return !lifecycle.ServedBy(r) || IsOffByDefault(id) || slices.Contains(neverServed, id.Kind)
	})
	for apiVersion, kinds := range subresourceKinds {
		for _, kind := range kinds {
			ids = append(ids, object.ID{APIVersion: apiVersion, Kind: kind})
		}
	}
	return ids
}
