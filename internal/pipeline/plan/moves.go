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
		if o.Trigger != "" {
			p.moveTrigger(o)
		}
	}
}

// moveTrigger keeps a renamed object's trigger in the state, where it must be to notice a change.
func (p *Plan) moveTrigger(o *Object) {
	names := append(slices.Clone(o.FormerNames), o.Name)
	for i := range o.FormerNames {
		p.Moves = append(p.Moves, Move{resource.TriggerAddress(names[i]), resource.TriggerAddress(names[i+1])})
	}
}
