package deferred

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/support/parallel"
	"github.com/vendorize/vendorize/internal/terraform/hcl"
	"github.com/vendorize/vendorize/internal/terraform/resource"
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
	case !s.inAnnotation && s.withholds(sym.operand):
		return s.refuse(Problem{Message: "the chart hashes a generated value together with a value of a Secret that is not in the output, and not for an annotation"})
	case !s.inAnnotation:
		return hcl.Expressionf(sym.operation.expression, s.text(sym.operand))
	case !generates && !s.withholds(sym.operand):
		return hcl.Disclosed(hcl.Expressionf(sym.operation.expression, s.text(sym.operand)))
	}
	namedBefore := sync.OnceValue(s.namedTwinsBefore)
	s.table.each(sym.operand, func(below *symbol) bool {
		for _, twin := range s.twins(*below, namedBefore) {
			inputs = append(inputs, s.reference(twin).Value)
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

// mostTwins is how many values a checksum names one by one. If each of many checksums named them all, the output would grow with their square.
const mostTwins = 32

// twins returns a generated value itself if it shows anywhere, and else those that are made in the same way, or a digest of them.
func (s *site) twins(sym symbol, namedBefore func() bool) []symbol {
	switch {
	case sym.recipe == nil:
		return nil
	case s.landings[sym.recipe] != nil:
		return []symbol{sym}
	}
	kind := s.table.describe(sym.recipe)
	if len(s.alike[kind]) > mostTwins && !namedBefore() {
		return []symbol{{recipe: s.digestOf(kind, sym.attribute), attribute: digestAttribute}}
	}
	return parallel.Map(s.alike[kind], func(made *recipe) symbol { return symbol{recipe: made, attribute: sym.attribute} })
}

// namedTwinsBefore reports whether the earlier output has many values in this checksum, which must then stay as it is.
func (s *site) namedTwinsBefore() bool {
	if s.root == nil {
		return false
	}
	named := hcl.ResourcesIn(s.earlierAt(s.root, s.path))
	return len(named) > mostTwins && !slices.ContainsFunc(named, func(reference string) bool { return strings.HasSuffix(reference, digestAttribute) })
}

func (r *Resolver) groupAlike() {
	r.alike = map[string][]*recipe{}
	for _, made := range r.recipes {
		kind := r.table.describe(made)
		r.alike[kind] = append(r.alike[kind], made)
	}
}

// digestOf returns the resource that holds a digest of an attribute of all the values of one make.
func (r *Resolver) digestOf(kind, attribute string) *recipe {
	key := kind + attribute
	if r.digests[key] == nil {
		values := tree.List()
		for _, made := range slices.SortedFunc(slices.Values(r.alike[kind]), func(a, b *recipe) int { return cmp.Compare(r.addresses[a], r.addresses[b]) }) {
			values.Content = append(values.Content, tree.String(r.table.add(symbol{recipe: made, attribute: attribute})))
		}
		digest, at := &recipe{resourceType: resource.DigestType, arguments: tree.MapOf("keepers", values)}, r.landings[r.alike[kind][0]][0]
		at.place, at.qualified = "checksums", "checksums"
		r.digests[key], r.landings[digest] = digest, []landing{at}
		r.addresses[digest] = resource.DigestType + "." + resource.Suffixed(resource.GeneratedPrefix+"checksums", r.Release+key)
		for r.Taken[r.addresses[digest]] { // by another chart of the same release
			r.addresses[digest] += "_"
		}
		r.Taken[r.addresses[digest]] = true
	}
	return r.digests[key]
}
