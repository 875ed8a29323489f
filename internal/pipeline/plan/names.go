package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/vendorize/vendorize/filters"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/report"
	"github.com/vendorize/vendorize/internal/terraform/memory"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

// address gives each object its name.
func (p *Plan) address(remembered memory.Memory, notes *report.Notes) error {
	seen := make(map[string]bool, len(p.Objects))
	for _, o := range p.Objects {
		if seen[o.ID.Key()] && o.ID.Name != "" {
			return fmt.Errorf("%s is defined twice, and this output can hold it only once; do not skip the rule duplicate-object", o.ID)
		}
		seen[o.ID.Key()] = true
	}
	collided, err := assignNames(p.Objects, remembered.Objects)
	for _, o := range collided {
		if p.Target.HasBlocks() {
			notes.Add(filters.Warning, report.RuleAddress, nil, "its address would collide with another object's, so its resource is named "+o.Name,
				"if Terraform already has it under the plain address, add a moved block or set objects[].address").Object = filters.Object(o.ID)
		}
	}
	return err
}

// assignNames names the resources that have no explicit name, and returns those
// that needed a suffix. An object keeps the name that an earlier run gave it.
func assignNames(resources []*Object, remembered map[string]memory.Object) (collided []*Object, err error) {
	owners := map[string]*Object{}
	wanted := map[string]int{}
	for _, r := range resources {
		if before, known := remembered[r.ID.Key()]; known && before.Name != "" {
			if r.Name == "" {
				r.Name = before.Name
			}
			r.FormerNames = slices.DeleteFunc(slices.Concat(before.FormerNames, []string{before.Name}), func(name string) bool { return name == r.Name })
		}
		if r.Name == "" {
			wanted[resource.BaseName(r.ID)]++
			continue
		}
		for _, name := range slices.Concat(r.FormerNames, []string{r.Name}) {
			// File names follow from these, and must differ in more than case.
			if other := owners[strings.ToLower(name)]; other != nil && other != r {
				return nil, fmt.Errorf("the address %s is claimed by both %s and %s", name, other.ID, r.ID)
			}
			owners[strings.ToLower(name)] = r
		}
	}
	for _, r := range resources {
		if r.Name != "" {
			continue
		}
		r.Name = resource.BaseName(r.ID)
		if wanted[r.Name] > 1 || owners[r.Name] != nil {
			identity := r.ID.Key()
			if r.ID.Name == "" {
				identity = string(tree.JSON(r.Root))
			}
			for r.Name = resource.Suffixed(r.Name, identity); owners[r.Name] != nil || wanted[r.Name] > 0; {
				r.Name = resource.Suffixed(resource.BaseName(r.ID), r.Name)
			}
			collided = append(collided, r)
		}
		owners[r.Name] = r
	}
	return collided, nil
}
