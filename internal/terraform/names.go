package terraform

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/project/outdir"
)

// baseName is the name that tfk8s gives, so that its users keep their state.
// Names are in users' state, so this and suffixed must never change.
func baseName(id object.ID) string {
	name := id.Kind
	if id.Namespace != "" && id.Namespace != "default" {
		name += "_" + id.Namespace
	}
	name = strings.ToLower(strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' {
			return r
		}
		return '_'
	}, name+"_"+id.Name))
	if !tree.IsIdentifier(name) {
		return "_" + name
	}
	return name
}

func suffixed(name, identity string) string {
	sum := sha256.Sum256([]byte(identity))
	return fmt.Sprintf("%s_%x", name, sum[:4])
}

// AssignNames names the resources that have no explicit name, and returns those
// that needed a suffix. An object keeps the name that an earlier run gave it.
func AssignNames(resources []*Resource, earlier map[string]outdir.Object) (collided []*Resource, err error) {
	owners := map[string]*Resource{}
	wanted := map[string]int{}
	for _, r := range resources {
		if before, known := earlier[r.ID.Key()]; known {
			if r.Name == "" {
				r.Name = before.Name
			}
			r.FormerNames = slices.DeleteFunc(slices.Concat(before.FormerNames, []string{before.Name}), func(name string) bool { return name == r.Name })
		}
		if r.Name == "" {
			wanted[baseName(r.ID)]++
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
		r.Name = baseName(r.ID)
		if wanted[r.Name] > 1 || owners[r.Name] != nil {
			identity := r.ID.Key()
			if r.ID.Name == "" {
				identity = string(tree.JSON(r.Root))
			}
			for r.Name = suffixed(r.Name, identity); owners[r.Name] != nil || wanted[r.Name] > 0; {
				r.Name = suffixed(baseName(r.ID), r.Name)
			}
			collided = append(collided, r)
		}
		owners[r.Name] = r
	}
	return collided, nil
}
