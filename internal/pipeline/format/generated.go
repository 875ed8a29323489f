package format

import (
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/plan"
	"github.com/vendorize/vendorize/internal/terraform/hcl"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

// generatedFiles holds the resources that make a chart's passwords and certificates.
func generatedFiles(p *plan.Plan) []File {
	if len(p.Generated)+len(p.Checksums) == 0 {
		return nil
	}
	return []File{{generatedFile, resource.GeneratedBlocks(p.Generated, p.Checksums, p.ProviderAliases)}}
}

// firstStageInputs returns the variables of the first stage's module, and what its caller passes for each.
func firstStageInputs(p *plan.Plan, first []*plan.Object) (variables []resource.Variable, arguments *tree.Node) {
	variables, arguments = p.VariablesOf(first), tree.Map()
	for _, v := range variables {
		tree.Append(arguments, v.Name, hcl.Variable(v.Name))
	}
	for _, g := range p.Generated {
		if g.Passed != "" {
			variables = append(variables, resource.Variable{Name: resource.PassedAs(g.Address), Type: "string"})
			tree.Append(arguments, resource.PassedAs(g.Address), p.StandIns.In(hcl.Expression(g.Address+"."+g.Passed)))
		}
	}
	return variables, arguments
}
