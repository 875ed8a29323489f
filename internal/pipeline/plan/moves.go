package plan

import (
	"slices"

	"github.com/vendorize/vendorize/internal/terraform/resource"
)

func (p *Plan) move() {
	for _, o := range p.Objects {
		var from string
		for i, name := range append(slices.Clone(o.FormerNames), o.Name) {
			address := o.Type.Name() + "." + name
			if i == 0 {
				from = address // where tfk8s and the hcl format have it
			}
			if to := resource.InModule(o.Module, address); from != to {
				p.Moves, from = append(p.Moves, Move{from, to}), to
			}
		}
	}
}
