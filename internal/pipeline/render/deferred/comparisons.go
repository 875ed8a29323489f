package deferred

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"helm.sh/helm/v4/pkg/chart/common"

	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/terraform/hcl"
)

// anyFunction is the form of Go's own template functions.
type anyFunction = func(args ...any) (any, error)

// decidingFunctions returns those that decide by a variable's case, given the functions that they stand in front of.
func (t *Table) decidingFunctions(watched template.FuncMap) template.FuncMap {
	functions := t.roles()
	for _, name := range []string{"eq", "ne", "lt", "le", "gt", "ge"} {
		compare := watched[name].(anyFunction)
		functions[name] = func(args ...any) (any, error) { return compare(t.compared(name, args)...) }
	}
	for _, name := range []string{"int", "int64", "float64"} {
		functions[name] = func(value any) any {
			v := t.sole(value)
			if v == nil || v.Kind != Number || t.Decisions.Domains[v.Name].isFinite() {
				return call(watched[name], t.concrete(value))
			}
			if name != "float64" {
				t.Decisions.Domains[v.Name].requireWholeNumber()
			}
			return value
		}
	}
	for name, keepsFirst := range map[string]string{"min": "le", "max": "ge"} {
		functions[name] = func(args ...any) any {
			if len(args) == 2 && (t.sole(args[0]) == nil) != (t.sole(args[1]) == nil) {
				if first, err := functions[keepsFirst].(anyFunction)(args...); err == nil {
					return args[map[bool]int{false: 1}[first == true]]
				}
			}
			return call(watched[name], mapItems(args, t.concrete)...)
		}
	}
	for _, name := range []string{"has", "mustHas"} {
		functions[name] = func(needle, list any) any {
			if items, isList := list.([]any); isList && len(items) > 0 && t.sole(needle) != nil {
				needle = t.compared("eq", append([]any{needle}, items...))[0]
			}
			return call(watched[name], t.concrete(needle), t.concrete(list))
		}
	}
	for _, name := range []string{"merge", "mustMerge", "mergeOverwrite", "mustMergeOverwrite"} {
		functions[name] = func(maps ...any) (any, error) { return t.merge(name, watched[name], maps) }
	}
	functions["join"] = func(separator string, list any) any {
		if v := t.sole(list); v != nil && v.Kind == Collection && !t.Decisions.Domains[v.Name].IsMap && !t.Holds(separator) {
			if list = t.tested("join", list); !isEmpty(list) {
				joining := &operation{function: "join " + separator, expression: "join(" + asFormat(hcl.Inline(tree.String(separator))) + ", %s)", ofWhole: true}
				return t.add(symbol{operation: joining, operand: list.(string)})
			}
		}
		return call(watched["join"], separator, list)
	}
	functions["toString"] = func(value any) any {
		if v := t.sole(value); v != nil && (v.Kind == Bool || v.Kind == Number) {
			return t.add(symbol{operation: &asText, operand: value.(string)})
		}
		return call(watched["toString"], value)
	}
	return functions
}

// asText makes a chart take a number or a boolean for text. Wherever that is written, Terraform converts it by itself.
var asText = operation{function: "toString", expression: "%s", apply: strings.Clone}

// call runs a template function, and panics with its error, which a template reports as any other.
func call(function any, args ...any) any {
	f := reflect.ValueOf(function)
	values := make([]reflect.Value, len(args))
	for i, arg := range args {
		wanted := f.Type().In(min(i, f.Type().NumIn()-1))
		if f.Type().IsVariadic() && i >= f.Type().NumIn()-1 {
			wanted = wanted.Elem()
		}
		if values[i] = reflect.ValueOf(arg); arg == nil {
			values[i] = reflect.Zero(wanted)
		}
	}
	results := f.Call(values)
	if len(results) > 1 && !results[1].IsNil() {
		panic(results[1].Interface())
	}
	return results[0].Interface()
}

// compared gives a variable that is compared with constants its value in this pass, and splits its domain at those.
func (t *Table) compared(function string, args []any) []any {
	args = mapItems(args, t.concrete)
	isMarked := func(arg any) bool { text, _ := arg.(string); return t.Holds(text) }
	at := slices.IndexFunc(args, isMarked)
	if at < 0 || len(args) < 2 || slices.ContainsFunc(args[at+1:], isMarked) {
		return args
	}
	marker, constants, isEquality := args[at].(string), slices.Delete(slices.Clone(args), at, at+1), function == "eq" || function == "ne"
	only := t.only(marker)
	spelt := only != nil && only.operation == &asText
	v := t.sole(marker)
	if spelt {
		v = t.sole(only.operand)
	}
	switch {
	case isEquality && len(constants) == 1 && constants[0] == "" && (v == nil || v.Kind == Text):
		args[at] = t.tested(function, marker)
	case v == nil || v.Part != Whole || t.Decisions.Domains[v.Name].Declared.Sensitive || v.Kind != t.Decisions.Domains[v.Name].Kind:
	case v.Kind == Text && isEquality:
		args[at] = t.decide(v, func(d *Domain) {
			for _, constant := range constants {
				if text, isText := constant.(string); isText {
					d.addText(text)
				}
			}
		})
	case v.Kind == Number && (isEquality || !spelt):
		if cuts, whole := cutsOf(function, at == 0, constants); whole {
			value := t.decide(v, func(d *Domain) { d.addCuts(cuts...) })
			if args[at] = fmt.Sprint(value); !spelt && reflect.ValueOf(constants[0]).CanConvert(reflect.TypeOf(value)) {
				args[at] = reflect.ValueOf(value).Convert(reflect.TypeOf(constants[0])).Interface()
			}
		}
	}
	return args
}

// cutsOf returns the lowest whole numbers from which on a comparison has another answer, unless a constant is a fraction.
func cutsOf(function string, variableIsFirst bool, constants []any) (cuts []int, whole bool) {
	for _, constant := range constants {
		number, err := strconv.Atoi(fmt.Sprint(constant))
		_, isText := constant.(string)
		switch {
		case err != nil && isText: // which no number is equal to
		case err != nil:
			return nil, false
		case function == "eq" || function == "ne":
			cuts = append(cuts, number, number+1)
		case variableIsFirst == (function == "lt" || function == "ge"):
			cuts = append(cuts, number)
		default:
			cuts = append(cuts, number+1)
		}
	}
	return cuts, true
}

// merge passes a map on that has nothing to be merged with. Where two maps have one key, the merge asks which value is empty.
func (t *Table) merge(name string, ordinary any, maps []any) (any, error) {
	filled := slices.DeleteFunc(mapItems(maps, func(m any) any { return t.tested(name, m) }), isEmpty)
	if i := slices.IndexFunc(filled, func(m any) bool { return t.sole(m) != nil }); i >= 0 {
		if len(filled) > 1 {
			t.misuse(name, t.sole(filled[i]))
		}
		return filled[i], nil
	}
	maps = mapItems(maps, func(m any) any { return t.tested(name, m) })
	for i, m := range maps {
		for _, later := range maps[i+1:] {
			t.testSharedKeys(name, m, later)
		}
	}
	return call(ordinary, maps...), nil
}

func (t *Table) testSharedKeys(function string, first, second any) {
	a, b := entriesOf(first), entriesOf(second)
	for key := range a {
		if _, shared := b[key]; !shared {
			continue
		}
		for _, side := range [][2]map[string]any{{a, b}, {b, a}} {
			if v := t.sole(side[0][key]); v != nil && v.Kind == Collection && len(entriesOf(side[1][key])) > 0 {
				t.misuse(function, v)
			}
			side[0][key] = t.tested(function, side[0][key])
		}
		t.testSharedKeys(function, a[key], b[key])
	}
}

func entriesOf(value any) map[string]any {
	if top, isTop := value.(common.Values); isTop {
		return top
	}
	entries, _ := value.(map[string]any)
	return entries
}
