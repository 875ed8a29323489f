package deferred

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/support/parallel"
	"github.com/vendorize/vendorize/internal/terraform/hcl"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

// Domain is the values that a variable can have, in as many cases as the chart tells apart.
type Domain struct {
	Declared resource.Variable
	Kind     Kind
	IsMap    bool
	// Narrow rules out every case but the first.
	Narrow bool

	// texts are those that the chart compares it with, and cuts the numbers at which the chart's answers change.
	texts []string
	cuts  []int
	// mayBeEmpty is set once the chart has asked whether a list or a map is empty.
	mayBeEmpty bool
	// refused holds the conditions of the cases for which the chart fails.
	refused      []string
	requirements []resource.Validation
}

// Case is a part of a domain in which the chart decides alike.
type Case struct {
	// Value is one of the part's values, and Exact reports whether it is the only one.
	Value *tree.Node
	Exact bool
	// Condition is what Terraform tests. It is empty for a whole domain.
	Condition string
}

// isFinite reports whether the chart can be rendered once for each value.
func (d *Domain) isFinite() bool { return d.Kind == Bool || len(d.Declared.Allowed) > 0 }

// Cases returns those that the output has. The first is the ordinary one, with a value that is not empty and nothing special.
func (d *Domain) Cases() []Case {
	cases := slices.DeleteFunc(d.all(), func(c Case) bool { return slices.Contains(d.refused, c.Condition) })
	if d.Narrow {
		return cases[:min(1, len(cases))]
	}
	return cases
}

func (d *Domain) all() (cases []Case) {
	reference := hcl.Variable(d.Declared.Name).Value
	switch {
	case len(d.Declared.Allowed) > 0:
		return parallel.Map(d.Declared.Allowed, func(value *tree.Node) Case { return Case{value, true, reference + " == " + hcl.Inline(value)} })
	case d.Kind == Bool:
		return []Case{{tree.Bool(true), true, "tobool(" + reference + ")"}, {tree.Bool(false), true, "!" + reference}}
	case d.Kind == Number:
		return d.intervals(reference)
	case d.Kind == Collection && d.mayBeEmpty:
		return []Case{{d.Holding(d.sample()+"a", d.sample()+"b"), false, "length(" + reference + ") > 0"}, {d.Holding(), true, "length(" + reference + ") == 0"}}
	case d.Kind == Collection:
		return []Case{{Value: d.Holding(d.sample()+"a", d.sample()+"b")}}
	}
	var others []string
	for _, text := range d.texts {
		is, isNot := reference+" == "+hcl.Inline(tree.String(text)), reference+" != "+hcl.Inline(tree.String(text))
		if text == "" && d.Declared.Type != "string" { // whose value may be any that a template takes for empty
			is = `contains(["\"\"", "false", "0", "[]", "{}"], jsonencode(` + reference + "))"
			isNot = "!" + is
		}
		cases, others = append(cases, Case{tree.String(text), true, is}), append(others, isNot)
	}
	return slices.Insert(cases, 0, Case{Value: tree.String(d.sample()), Condition: strings.Join(others, " && ")})
}

// sample is a word that no chart knows, and that differs between variables.
func (d *Domain) sample() string { return "x" + tree.Digest(tree.String(d.Declared.Name))[:6] + "x" }

// Holding returns a list or a map of texts, as the variable is.
func (d *Domain) Holding(texts ...string) *tree.Node {
	if !d.IsMap {
		return tree.Strings(texts...)
	}
	entries := tree.Map()
	for i, text := range texts {
		tree.Append(entries, d.sample()+strconv.Itoa(i), tree.String(text))
	}
	return entries
}

// intervals returns those between the cuts, the highest first.
func (d *Domain) intervals(reference string) (cases []Case) {
	const beyond = 7
	below, upper := "", math.MaxInt
	for _, cut := range slices.Backward(d.cuts) {
		cases = append(cases, Case{tree.Int(min(cut+beyond, upper-1)), upper == cut+1, fmt.Sprintf("%s >= %d%s", reference, cut, strings.TrimSuffix(" && "+below, " && "))})
		below, upper = fmt.Sprintf("%s < %d", reference, cut), cut
	}
	return append(cases, Case{Value: tree.Int(min(beyond, upper-1)), Condition: below})
}

// Require makes Terraform refuse the values that do not meet a condition.
func (d *Domain) Require(condition *tree.Node, message string) {
	if !slices.ContainsFunc(d.requirements, func(v resource.Validation) bool { return v.Condition.Value == condition.Value }) {
		d.requirements = append(d.requirements, resource.Validation{Condition: condition, Message: message})
	}
}

// Validations returns all that a value must meet for the objects to be those that Helm would write. decides reports whether the chart has looked at it.
func (d *Domain) Validations(decides bool) []resource.Validation {
	if len(d.cuts) > 0 {
		d.requireWholeNumber()
	}
	validations := slices.Clone(d.requirements)
	if cases := d.Cases(); decides && len(cases) < len(d.all()) {
		validations = append(validations, resource.Validation{
			Condition: hcl.Expression(strings.Join(parallel.Map(cases, func(c Case) string { return c.Condition }), " || ")),
			Message:   "For this value the chart fails, or it writes other objects, which this module does not have.",
		})
	}
	return validations
}

func (d *Domain) requireWholeNumber() {
	reference := hcl.Variable(d.Declared.Name)
	d.Require(hcl.Expressionf("floor(%s) == tonumber(%s)", reference, reference), "The chart takes this value for a whole number.")
}
