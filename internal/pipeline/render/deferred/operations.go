package deferred

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// operation is a template function that Terraform can apply in the chart's place.
type operation struct {
	function string
	// expression is the same in Terraform, with %s for the operand.
	expression string
	// apply is the function itself, with its other arguments filled in.
	apply  func(string) string
	hashes bool
	// ofWhole marks one whose operand is a variable of any type, and no text.
	ofWhole bool
	// quoting is set for one that writes a value so that YAML or JSON reads it back.
	quoting quoting
}

var hashFunctions = map[string]string{"sha1sum": "sha1(%s)", "sha256sum": "sha256(%s)", "sha512sum": "sha512(%s)"}

// derive returns a marker for a function's result, if Terraform can work it out. A variable
// is only encoded, or hashed as part of a larger text, as a checksum of a ConfigMap is.
func (t *Table) derive(name string, args []reflect.Value, call func([]reflect.Value) []reflect.Value, showsVariable bool) (string, bool) {
	last := len(args) - 1
	if args[last].Kind() != reflect.String || !t.Holds(args[last].String()) {
		return "", false
	}
	operand, op := args[last].String(), &operation{function: name, expression: hashFunctions[name], hashes: hashFunctions[name] != ""}
	op.apply = func(text string) string { return call(append(args[:last:last], reflect.ValueOf(text)))[0].String() }
	switch only := t.only(operand); {
	case name == "b64enc":
		op.expression = encoding.expression
	case name == "b64dec" && only != nil && only.operation != nil && only.operation.function == "b64enc":
		return only.operand, true
	case name == "trim":
		op.expression, operand = "trimspace(%s)", strings.TrimSpace(operand)
	case op.hashes && only != nil && showsVariable:
		return "", false
	case op.hashes:
	case showsVariable:
		return "", false
	case name == "lower", name == "upper":
		op.expression = name + "(%s)"
	case name == "nospace":
		op.expression = `replace(%s, "/\\s/", "")`
	case name == "replace" && args[0].String() == "-" && args[1].String() == "": // as for a UUID
		op.expression = `replace(%s, "-", "")`
	case name == "trunc" && args[0].Int() >= 0:
		op.expression = fmt.Sprintf("substr(%%s, 0, %d)", args[0].Int())
	case name == "substr" && args[0].Int() >= 0 && args[1].Int() >= args[0].Int():
		op.expression = fmt.Sprintf("substr(%%s, %d, %d)", args[0].Int(), args[1].Int()-args[0].Int())
	default:
		return "", false
	}
	args = slices.Clone(args) // reflect may reuse them
	return t.add(symbol{operation: op, operand: operand}), true
}
