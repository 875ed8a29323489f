package deferred

import (
	"strings"

	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/support/parallel"
	"github.com/vendorize/vendorize/internal/terraform/hcl"
)

// Kind is the type that a chart takes a variable for.
type Kind int

// The kinds.
const (
	Text Kind = iota
	Number
	Bool
	Collection
)

// Part is the part of a variable that a marker stands for.
type Part int

// The parts. A template that goes through a list or a map is given one entry that stands for each.
const (
	Whole Part = iota
	EachKey
	EachItem
)

// Variable is one use of a Terraform variable in a chart's values.
type Variable struct {
	Name string
	// Key is the path of the value, such as image.tag.
	Key  string
	Kind Kind
	Part Part
	// Defaults is the map into which Helm merges the variable, if that has entries.
	Defaults *tree.Node
}

func (v *Variable) part(part Part) *Variable {
	other := *v
	other.Part = part
	return &other
}

// Reference returns the expression for what the chart sees.
func (v *Variable) Reference() *tree.Node {
	switch {
	case v.Part != Whole:
		return hcl.Expression(v.Name + map[Part]string{EachKey: "_key", EachItem: "_item"}[v.Part])
	case v.Defaults != nil:
		return merged(v.Defaults, hcl.Variable(v.Name))
	}
	return hcl.Variable(v.Name)
}

// merged does as Helm does with a map of values: it merges at every depth, and a null takes an entry away.
func merged(defaults, given *tree.Node) *tree.Node {
	parts, nested := []*tree.Node{defaults, given}, tree.Map()
	for key, value := range tree.Fields(defaults) {
		if tree.IsMap(value) && tree.Len(value) > 0 {
			own := hcl.Expressionf("try(%s[%s], {})", given, tree.String(key))
			tree.Append(nested, key, hcl.Expressionf("%s == null ? null : %s", own, merged(value, own)))
		}
	}
	if tree.Len(nested) > 0 {
		parts = append(parts, nested)
	}
	return hcl.Expression("{ for key, value in merge(" + strings.Join(parallel.Map(parts, hcl.Inline), ", ") + ") : key => value if value != null }")
}
