package generate

import (
	"math/rand/v2"
	"slices"

	"github.com/vendorize/vendorize/e2e/internal/stack"
)

type shapeKind int

const (
	text shapeKind = iota
	integer
	number
	boolean
	intOrString
	untyped
	openObject
	// The kinds from here on hold other shapes.
	object
	openWithFields
	list
	mapping
)

// shape is a random schema, in a form that values can be drawn from.
type shape struct {
	kind shapeKind
	// parts holds the shapes of fieldNames in turn, or the one of all items or entries.
	parts        []shape
	defaultValue stack.Value
}

var (
	fieldNames = []string{"alpha", "beta", "gamma", "delta"}
	entryNames = []string{"first", "second", "example.com/third"}

	leafKinds  = []shapeKind{text, text, text, integer, integer, number, boolean, boolean, intOrString, untyped, openObject}
	innerKinds = []shapeKind{object, object, object, object, openWithFields, list, list, list, mapping, mapping}
)

func pick[T any](random *rand.Rand, choices []T) T { return choices[random.IntN(len(choices))] }

// drawShape returns a shape of a kind, whose parts nest to at most the depth.
func drawShape(random *rand.Rand, kind shapeKind, depth int) shape {
	s, count := shape{kind: kind}, 0
	switch kind {
	case object, openWithFields:
		count = 2 + random.IntN(2)
	case list, mapping:
		count = 1
	default:
	}
	for range count {
		kinds := leafKinds
		if depth > 0 && (count == 1 && random.IntN(5) > 0 || random.IntN(2) == 0) {
			kinds = innerKinds
		}
		part := drawShape(random, pick(random, kinds), depth-1)
		if count > 1 && random.IntN(5) == 0 {
			part.defaultValue = valueDrawer{random}.draw(part)
		}
		s.parts = append(s.parts, part)
	}
	return s
}

func (s shape) schema() entries {
	const open = "x-kubernetes-preserve-unknown-fields"
	schema := entries{}
	if name := []string{text: "string", integer: "integer", number: "number", boolean: "boolean", openObject: "object",
		object: "object", openWithFields: "object", list: "array", mapping: "object"}[s.kind]; name != "" {
		schema["type"] = name
	}
	if slices.Contains([]shapeKind{untyped, openObject, openWithFields}, s.kind) {
		schema[open] = true
	}
	if s.defaultValue != nil {
		schema["default"] = s.defaultValue
	}
	switch s.kind {
	case intOrString:
		schema["x-kubernetes-int-or-string"] = true
	case list:
		schema["items"] = s.parts[0].schema()
	case mapping:
		schema["additionalProperties"] = s.parts[0].schema()
	case object, openWithFields:
		properties := entries{}
		for i, part := range s.parts {
			properties[fieldNames[i]] = part.schema()
		}
		schema["properties"] = properties
	default:
	}
	return schema
}
