package crd

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// Uneven reports whether the value is a map that kubernetes_manifest refuses. It
// demands one type of all of a map's entries, and takes the type of their
// untyped parts from their values.
func (u Use) Uneven() bool {
	values := valuesOf(u.Schema)
	if values == nil || u.Dynamic {
		return false
	}
	types := map[string]bool{}
	for _, entry := range tree.Fields(u.Value) {
		types[inferredType(values, entry)] = true
	}
	return len(types) > 1
}

// inferredType spells the part of a value's type that its schema does not fix.
func inferredType(schema, value *tree.Node) string {
	dynamic := IsDynamic(schema)
	if tree.IsAbsent(value) || !dynamic && !hasDynamicPart(schema) {
		return ""
	}
	var parts []string
	for i, item := range tree.Items(value) {
		parts = append(parts, fmt.Sprintf("%d(%s)", i, inferredType(below(schema, ""), item)))
	}
	for key, child := range tree.Fields(value) {
		if inferred := inferredType(below(schema, key), child); inferred != "" {
			if valuesOf(schema) != nil {
				key = ""
			}
			parts = append(parts, fmt.Sprintf("%q(%s)", key, inferred))
		}
	}
	slices.Sort(parts)
	if dynamic {
		parts = append(parts, jsonType(value))
	}
	return strings.Join(slices.Compact(parts), "")
}

// below returns the schema that kubernetes_manifest uses for a key or an item.
func below(schema *tree.Node, key string) *tree.Node {
	switch {
	case IsDynamic(schema):
		return nil
	case Elements(schema) != nil:
		return Elements(schema)
	}
	if property := tree.Get(Properties(schema), key); property != nil {
		return property
	}
	return tree.Texts(keyType, "string") // a key that it does not see adds nothing to the type
}

func hasDynamicPart(schema *tree.Node) bool {
	found := false
	Walk(schema, func(at Place) bool {
		found = found || !at.Constraint && IsDynamic(at.Schema)
		return !found && !at.Constraint
	})
	return found
}

// jsonType is the value's type, with no difference between integers and other numbers.
func jsonType(value *tree.Node) string {
	if tree.IsNumber(value) {
		return "number"
	}
	return tree.TypeName(value)
}

// EvenOut gives types to the untyped parts of each map that is uneven in one of the resources.
func (v *Version) EvenOut(resources []*tree.Node) {
	usages, uneven := map[*tree.Node]*Usage{}, map[*tree.Node]bool{}
	for _, root := range resources {
		WalkResource(root, v.Schema, func(use Use) bool {
			if values := valuesOf(use.Schema); values != nil {
				if usages[values] == nil {
					usages[values] = &Usage{}
				}
				for _, entry := range tree.Fields(use.Value) {
					usages[values].Add(entry)
				}
				uneven[values] = uneven[values] || use.Uneven()
			}
			return use.Schema != nil
		})
	}
	Walk(v.Schema, func(at Place) bool {
		if uneven[at.Schema] {
			pinTypes(at.Schema, usages[at.Schema])
		}
		return !uneven[at.Schema]
	})
}

func pinTypes(schema *tree.Node, usage *Usage) {
	if Type(schema) == "" && len(usage.types) == 1 && !usage.types["object"] {
		tree.Set(schema, keyType, tree.String(slices.Collect(maps.Keys(usage.types))[0]))
		if Type(schema) == "array" {
			tree.SetDefault(schema, keyItems, newProperty("", false))
			new(declarer).declare(Elements(schema), usage.item(), nil, false)
		}
	}
	if elements := Elements(schema); elements != nil {
		pinTypes(elements, usage.elements())
	}
	for key, property := range tree.Fields(Properties(schema)) {
		if used := usage.keys[key]; used != nil {
			pinTypes(property, used)
		}
	}
}
