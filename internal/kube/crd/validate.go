package crd

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// Fits reports whether a value has the JSON type that its schema asks for.
func Fits(schema, value *tree.Node) bool {
	if tree.IsUnknown(value) {
		return true
	}
	switch want, have := Type(schema), tree.TypeName(value); want {
	case "", have:
		return true
	case "int-or-string":
		return have == "integer" || have == "string" || have == "null"
	default:
		return have == "null" || want == "number" && have == "integer"
	}
}

// Bound is a schema keyword that limits a value's size.
type Bound struct {
	Keyword string
	Upper   bool
	// Type is the JSON type that the bound applies to.
	Type string
}

// Bounds lists every such keyword.
var Bounds = []Bound{
	{"minimum", false, "number"}, {"maximum", true, "number"},
	{"minLength", false, "string"}, {"maxLength", true, "string"},
	{"minItems", false, "array"}, {"maxItems", true, "array"},
	{"minProperties", false, "object"}, {"maxProperties", true, "object"},
}

// Of returns the schema's limit, which is infinite if it sets none.
func (b Bound) Of(schema *tree.Node) float64 {
	if limit, err := strconv.ParseFloat(tree.Text(schema, b.Keyword), 64); err == nil {
		return limit
	}
	if b.Upper {
		return math.Inf(1)
	}
	return math.Inf(-1)
}

// Exceeds reports whether size lies beyond limit.
func (b Bound) Exceeds(size, limit float64) bool {
	return b.Upper && size > limit || !b.Upper && size < limit
}

func sizeOf(value *tree.Node) (size float64, typeName string) {
	switch {
	case tree.IsNumber(value):
		size, _ = strconv.ParseFloat(value.Value, 64) // settled numbers always parse
		return size, "number"
	case tree.IsString(value):
		return float64(utf8.RuneCountInString(value.Value)), "string"
	}
	return float64(tree.Len(value)), tree.TypeName(value)
}

// Required returns the keys that a resource must set, which leaves out those with a default.
func Required(schema *tree.Node) []string {
	var keys []string
	property := tree.Lookup(Properties(schema))
	for _, key := range tree.Items(tree.Get(schema, "required")) {
		if tree.Get(property(key.Value), "default") == nil {
			keys = append(keys, key.Value)
		}
	}
	return keys
}

// Violations returns the constraints that the value itself breaks, without
// quoting it. Formats, junctors and CEL rules are left to the server.
func (u Use) Violations() []string {
	if u.Schema == nil || tree.IsNull(u.Value) || tree.IsUnknown(u.Value) {
		return nil
	}
	var broken []string
	for _, key := range Required(u.Schema) {
		// The server does not ask for a status when it is created through a subresource.
		if tree.IsMap(u.Value) && tree.Get(u.Value, key) == nil && (len(u.Path) > 0 || key != "status") {
			broken = append(broken, fmt.Sprintf("the required field %q is missing", key))
		}
	}
	if enum := tree.Get(u.Schema, "enum"); tree.Len(enum) > 0 && !slices.ContainsFunc(enum.Content, func(v *tree.Node) bool { return tree.Equal(v, u.Value) }) {
		broken = append(broken, "the value is not one of "+string(tree.JSON(enum)))
	}
	if pattern := tree.Text(u.Schema, "pattern"); pattern != "" && tree.IsString(u.Value) {
		if matched, err := regexp.MatchString(pattern, u.Value.Value); err == nil && !matched {
			broken = append(broken, "the value does not match the pattern "+pattern)
		}
	}
	size, typeName := sizeOf(u.Value)
	for _, bound := range Bounds {
		// Defaults may add to a map before the server counts its keys.
		if bound.Type == typeName && bound.Keyword != "minProperties" && bound.Exceeds(size, bound.Of(u.Schema)) {
			broken = append(broken, fmt.Sprintf("the value breaks %s: %s", bound.Keyword, tree.Text(u.Schema, bound.Keyword)))
		}
	}
	return broken
}
