package deferred

import (
	"slices"

	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/terraform/hcl"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

// claimMoved keeps a password whose key a release has renamed: the only one to leave a Secret, if the only one to come is made in the same way.
func (r *Resolver) claimMoved(claim func(*recipe, string)) {
	var secrets []*tree.Node
	arrivals := map[*tree.Node][]*recipe{}
	for _, made := range r.recipes {
		if at := r.landings[made][0]; r.addresses[made] == "" && at.inSecret() && resource.IsPassword(made.resourceType+".") {
			if arrivals[at.root] = append(arrivals[at.root], made); len(arrivals[at.root]) == 1 {
				secrets = append(secrets, at.root)
			}
		}
	}
	for _, root := range secrets {
		made, earlier, now := arrivals[root][0], r.earlierScalars(root), resource.ScalarsByPlace(root)
		if _, known := earlier[r.landings[made][0].place]; known || len(arrivals[root]) > 1 {
			continue
		}
		var departures []string
		for place, old := range earlier {
			_, stays := now[place]
			for _, slot := range hcl.Slots(old.Value) {
				if address := hcl.AddressOf(slot.Reference); !stays && resource.IsPassword(address) && !r.Taken[address] && !slices.Contains(departures, address) {
					departures = append(departures, address)
				}
			}
		}
		if len(departures) == 1 && hasArguments(r.Earlier.Inputs.Generated[departures[0]], made.arguments) {
			claim(made, departures[0])
		}
	}
}

func hasArguments(block, arguments *tree.Node) bool {
	return block != nil && !slices.ContainsFunc(tree.Keys(arguments), func(key string) bool { return !tree.Equal(tree.Get(block, key), tree.Get(arguments, key)) })
}
