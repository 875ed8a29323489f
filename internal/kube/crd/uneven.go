package crd

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// isUneven reports whether a map is one that kubernetes_manifest refuses. It demands one
// type of all of a map's entries, and takes the type of their untyped parts from their values.
func isUneven(values, entries *tree.Node) bool {
	types := map[string]bool{}
	for _, entry := range tree.Fields(entries) {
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
		parts = append(parts, fmt.Sprintf("%d(%s)", i, inferredType(cmp.Or(schemaAt(schema, ""), unseen), item)))
	}
	for key, child := range tree.Fields(value) {
		if inferred := inferredType(cmp.Or(schemaAt(schema, key), unseen), child); inferred != "" {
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

// unseen stands for the schema of a key that kubernetes_manifest does not see, which adds nothing to a type.
var unseen = tree.Texts(keyType, "string")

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
