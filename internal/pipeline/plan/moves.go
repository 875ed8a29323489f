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
		p.moveHelpers(o)
	}
}

// moveHelpers keeps a renamed object's helpers in the state: a trigger must be there to notice a change, and a destroyed helper takes its entries along.
func (p *Plan) moveHelpers(o *Object) {
	names := append(slices.Clone(o.FormerNames), o.Name)
	helpers := func(name string) []string {
		addresses := o.Addresses(name)[1:]
		if o.Trigger != "" {
			addresses = append(addresses, resource.TriggerAddress(name))
		}
		if o.Again != nil {
			addresses = append(addresses, o.Type.Name()+"."+name+resource.AgainSuffix)
		}
		return addresses
	}
	for i := range o.FormerNames {
		for j, from := range helpers(names[i]) {
			p.Moves = append(p.Moves, Move{from, helpers(names[i+1])[j]})
		}
	}
}
