package format

import (
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/plan"
	"github.com/vendorize/vendorize/internal/terraform/hcl"
)

// orderFiles holds the gates between the stages.
func orderFiles(p *plan.Plan) []File {
	if len(p.Gates) == 0 {
		return nil
	}
	var w hcl.Writer
	w.Block("locals", func() {
		for _, gate := range p.Gates {
			if len(gate.After) == 0 {
				w.Attribute(gate.Name, tree.List())
			} else {
				w.Call(gate.Name, "[for none in [] : ", hcl.Expressions(gate.After), "]")
			}
		}
	}, "Each object depends on one of these, and so is applied after the objects that it names.", "Only the references matter. The empty loops keep the values out of the result.")
	return []File{{"apply-order.tf", w.Bytes()}}
}
