package project

import (
	"slices"

	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/pipeline/config"
	"github.com/vendorize/vendorize/internal/pipeline/plan"
	"github.com/vendorize/vendorize/internal/project/output"
)

// holders knows which bundles have an object.
type holders map[string][]string

func (h holders) add(bundle string, key string) {
	if !slices.Contains(h[key], bundle) {
		h[key] = append(h[key], bundle)
	}
}

// dependencyOf returns a look-up of the bundle that has an object, among those that have taught a bundle.
func (r *runner) dependencyOf(b config.Bundle) func(object.ID) string {
	if len(b.Spec.DependsOn) == 0 {
		return nil
	}
	return func(id object.ID) string {
		for _, name := range r.teachers[id.Key()] {
			if r.project.dependsOn(b, name, map[string]bool{}) {
				return name
			}
		}
		return ""
	}
}

func (p *Project) dependsOn(b config.Bundle, name string, seen map[string]bool) bool {
	return slices.ContainsFunc(b.Spec.DependsOn, func(direct string) bool {
		if seen[direct] {
			return false
		}
		seen[direct] = true
		return direct == name || p.dependsOn(p.byName[direct], name, seen)
	})
}

// neighboursOf returns a look-up of the other bundles that have an object, apart from those that are variants of a bundle or have another provider.
func (r *runner) neighboursOf(b config.Bundle) func(object.ID) []string {
	return func(id object.ID) []string {
		return slices.DeleteFunc(slices.Concat(r.written()[id.Key()], r.planned[id.Key()]), func(name string) bool {
			other := r.project.byName[name].Spec
			return name == b.Metadata.Name || other.Extends+b.Spec.Extends != "" || other.Provider != b.Spec.Provider ||
				slices.ContainsFunc(other.Sources, func(source string) bool { return slices.Contains(b.Spec.Sources, source) }) ||
				r.replanned[name] && !slices.Contains(r.planned[id.Key()], name)
		})
	}
}

// readHolders reads what the project's Terraform outputs have. One that cannot be read is for its own run to report.
func (p *Project) readHolders() holders {
	written := holders{}
	for _, b := range p.bundles {
		if destination, err := output.Open(b.Spec, p.dir()); err == nil && b.Spec.Target().ForTerraform() {
			for key := range destination.Memory().Objects {
				written.add(b.Metadata.Name, key)
			}
		}
	}
	return written
}

// notePlanned has a bundle's new objects take the place of those that its output has.
func (r *runner) notePlanned(name string, p *plan.Plan) {
	if p == nil || !p.Target.ForTerraform() {
		return
	}
	r.replanned[name] = true
	for key := range p.Memory.Objects {
		r.planned.add(name, key)
	}
}
