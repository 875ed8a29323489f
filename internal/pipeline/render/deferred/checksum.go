package deferred

import (
	"slices"
	"strings"

	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/terraform/hcl"
)

// checksum follows what an annotation hashes. A chart works a checksum out by rendering its Secret a second time, so the
// generated values in it are not the ones that the Secret holds. Those of the same make that do show stand in for them.
func (s *site) checksum(sym *symbol) *tree.Node {
	var variables []*Variable
	var inputs []string
	generates, spelt := false, s.table.Evaluate(sym.operand, nil)
	s.table.each(sym.operand, func(below *symbol) bool {
		if below.variable != nil {
			variables, inputs = append(variables, below.variable), append(inputs, hcl.Variable(below.variable.Name).Value)
		}
		generates = generates || below.variable == nil && below.operation == nil
		return true
	})
	switch {
	case !s.inAnnotation && len(variables) > 0:
		return s.refuse(Problem{Message: "the chart hashes it with " + sym.operation.function + ", and not for an annotation", Variable: variables[0]})
	case !s.inAnnotation:
		return hcl.Expressionf(sym.operation.expression, s.text(sym.operand))
	case !generates && !slices.ContainsFunc(s.Withheld, func(text string) bool { return strings.Contains(spelt, text) }):
		return hcl.Disclosed(hcl.Expressionf(sym.operation.expression, s.text(sym.operand)))
	}
	s.table.each(sym.operand, func(below *symbol) bool {
		for _, made := range s.twins(below.recipe) {
			inputs = append(inputs, s.reference(symbol{recipe: made, attribute: below.attribute}).Value)
		}
		return true
	})
	rest := sym.operation.apply(spelt)
	if len(inputs) == 0 {
		only := s.table.only(sym.operand)
		s.hashesChance = only != nil && only.recipe != nil
		return tree.String(rest)
	}
	hashed := hcl.Expressions(slices.Compact(slices.Sorted(slices.Values(inputs))))
	hashed.Content = slices.Insert(hashed.Content, 0, tree.String(rest))
	return hcl.Disclosed(hcl.Expressionf(sym.operation.expression, hcl.Expressionf("jsonencode(%s)", hashed)))
}

// twins returns the resource itself if it shows anywhere, and else those that are made in the same way.
func (r *Resolver) twins(made *recipe) []*recipe {
	switch {
	case made == nil:
		return nil
	case r.landings[made] != nil:
		return []*recipe{made}
	}
	return slices.DeleteFunc(slices.Clone(r.recipes), func(other *recipe) bool { return r.table.describe(other) != r.table.describe(made) })
}
