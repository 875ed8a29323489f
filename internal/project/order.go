package project

import (
	"fmt"
	"slices"
	"strings"

	"github.com/vendorize/vendorize/internal/pipeline/config"
)

// order puts each bundle after those that it depends on, and otherwise keeps the order of the file.
func (p *Project) order() (errs []error) {
	p.byName = map[string]config.Bundle{}
	for _, b := range p.bundles {
		p.byName[b.Metadata.Name] = b
	}
	var ordered []config.Bundle
	var trail []string
	started, placed := map[string]bool{}, map[string]bool{}
	var place func(config.Bundle)
	place = func(b config.Bundle) {
		own := b.Metadata.Name
		if started[own] {
			return
		}
		refuse := func(message string, args ...any) {
			errs = append(errs, fmt.Errorf("%s: spec.dependsOn: %s", b.Place, fmt.Sprintf(message, args...)))
		}
		started[own], trail = true, append(trail, own)
		for _, name := range b.Spec.DependsOn {
			switch dependency, known := p.byName[name]; {
			case p.bases[name]:
				refuse("%s has no output, so it is only a base; name a Bundle that extends it", name)
			case !known:
				refuse("this file has no Bundle named %q", name)
			case started[name] && !placed[name]:
				refuse("the Bundles form a circle: %s depends on %s", own, strings.Join(trail[slices.Index(trail, name):], ", which depends on "))
			default:
				place(dependency)
			}
		}
		placed[own], trail, ordered = true, trail[:len(trail)-1], append(ordered, b)
	}
	for _, b := range p.bundles {
		place(b)
	}
	p.bundles = ordered
	return errs
}
