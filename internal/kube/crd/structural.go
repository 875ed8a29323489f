package crd

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// checkKeywords may stand anywhere in a structural schema.
var checkKeywords = []string{
	"allOf", "anyOf", "enum", "exclusiveMaximum", "exclusiveMinimum", "format", keyItems, "maxItems", "maxLength",
	"maxProperties", "maximum", "minItems", "minLength", "minProperties", "minimum", "multipleOf", "not", "oneOf",
	"pattern", keyProperties, "required", "uniqueItems",
}

// structureKeywords may not stand inside a junctor, and neither may x-kubernetes-*.
var structureKeywords = []string{keyValues, "default", "description", "example", "externalDocs", "nullable", "title", keyType}

// repair makes a v1beta1 schema structural. Where v1 cannot say the same, it
// accepts more and never less.
type repair struct {
	source      string
	keptUnknown bool
	losses      []Loss
}

func makeStructural(root *tree.Node, source string, keptUnknown bool) []Loss {
	r := repair{source: source, keptUnknown: keptUnknown}
	tree.Set(root, keyType, tree.String("object"))
	r.drop(Place{Schema: root}, keyValues, "v1 does not allow it at the root")
	Walk(root, func(at Place) bool {
		if at.Constraint {
			return false
		}
		if len(at.Path) == 1 && at.Path.Last() == "metadata" {
			r.metadata(at)
			return false
		}
		r.keywords(at)
		r.junctors(at)
		r.typeAndOpenness(at)
		return true
	})
	return r.losses
}

func (r *repair) drop(at Place, keyword, why string) {
	if removed := tree.Delete(at.Schema, keyword); removed != nil {
		r.losses = append(r.losses, Loss{r.source, removed.Line, fmt.Sprintf("%s at %s: %s", keyword, at.Path, why)})
	}
}

func (r *repair) keywords(at Place) {
	schema := at.Schema
	tree.DeleteFunc(schema, func(_ string, value *tree.Node) bool { return tree.IsNull(value) })
	for _, keyword := range tree.Keys(schema) {
		if !slices.Contains(checkKeywords, keyword) && !slices.Contains(structureKeywords, keyword) && !strings.HasPrefix(keyword, "x-kubernetes-") {
			r.drop(at, keyword, "v1 has no such keyword")
		}
	}
	if tree.IsTrue(tree.Get(schema, "uniqueItems")) {
		r.drop(at, "uniqueItems", "v1 forbids it")
	}
	if tree.IsList(tree.Get(schema, keyItems)) {
		r.drop(at, keyItems, "v1 has one schema for all items")
	}
	if values := tree.Get(schema, keyValues); tree.IsFalse(values) || tree.IsMap(values) && tree.Len(Properties(schema)) > 0 {
		r.drop(at, keyValues, "v1 cannot limit other keys in this way")
		tree.Set(schema, keyPreserve, tree.Bool(true))
	}
	if _, err := regexp.Compile(tree.Text(schema, "pattern")); err != nil {
		r.drop(at, "pattern", "it is not a valid Go regular expression")
	}
	for _, property := range tree.Fields(Properties(schema)) {
		if tree.IsNull(property) {
			tree.Replace(property, tree.Map())
		}
	}
}

// metadata keeps the only limits that v1 allows on an object's own metadata.
func (r *repair) metadata(at Place) {
	kept, trivial := tree.Map(), true
	for name, property := range tree.Fields(Properties(at.Schema)) {
		if (name == "name" || name == "generateName") && tree.IsMap(property) {
			tree.Set(property, keyType, tree.String("string"))
			tree.Append(kept, name, property)
		} else {
			trivial = false
		}
	}
	if !trivial || tree.Get(at.Schema, "required") != nil {
		r.losses = append(r.losses, Loss{r.source, at.Schema.Line, "the schema of metadata: v1 may limit only its name and generateName"})
	}
	tree.Replace(at.Schema, tree.MapOf(keyType, tree.String("object")))
	if tree.Len(kept) > 0 {
		tree.Append(at.Schema, keyProperties, kept)
	}
}

func (r *repair) typeAndOpenness(at Place) {
	schema := at.Schema
	if len(at.Path) == 1 && IsObjectKey(at.Path.Last()) {
		tree.Set(schema, keyType, tree.String("string"))
	}
	switch {
	case Type(schema) != "":
	case tree.Len(Properties(schema)) > 0, valuesOf(schema) != nil, tree.IsTrue(tree.Get(schema, keyEmbedded)):
		tree.Set(schema, keyType, tree.String("object"))
	case tree.Get(schema, keyItems) != nil:
		tree.Set(schema, keyType, tree.String("array"))
	default:
		tree.Set(schema, keyPreserve, tree.Bool(true))
		if r.keptUnknown { // nulls were not pruned either
			tree.Set(schema, "nullable", tree.Bool(true))
		}
	}
	switch Type(schema) {
	case "array":
		tree.SetDefault(schema, keyItems, tree.Map())
	case "object":
		if r.keptUnknown && valuesOf(schema) == nil {
			tree.Delete(schema, keyValues) // "true" would prune inside the values
			tree.Set(schema, keyPreserve, tree.Bool(true))
		}
	}
}

// junctors keeps each of allOf, anyOf, oneOf and not whole or not at all, since
// loosening one branch of the last two would reject values.
func (r *repair) junctors(at Place) {
	schema := at.Schema
	for _, keyword := range junctors {
		junctor := tree.Get(schema, keyword)
		if junctor == nil {
			continue
		}
		branches := oneOrMany(junctor)
		if (keyword == "anyOf" || keyword == "oneOf") && isIntOrString(branches) && tree.Get(schema, keyType) == nil {
			tree.Delete(schema, keyword)
			tree.Delete(schema, keyPreserve)
			tree.Set(schema, keyIntOrString, tree.Bool(true))
			continue
		}
		if slices.ContainsFunc(branches, func(branch *tree.Node) bool { return !reduceToChecks(branch, schema) }) {
			r.drop(at, keyword, "v1 allows no types or structure inside it")
			if Type(schema) == "object" && valuesOf(schema) == nil {
				tree.Set(schema, keyPreserve, tree.Bool(true))
			}
			continue
		}
		for _, branch := range branches {
			nameOutside(branch, schema)
		}
	}
}

func isIntOrString(branches []*tree.Node) bool {
	if len(branches) != 2 || tree.Len(branches[0]) != 1 || tree.Len(branches[1]) != 1 {
		return false
	}
	types := Type(branches[0]) + " " + Type(branches[1])
	return types == "integer string" || types == "string integer"
}

// reduceToChecks strips from a junctor's branch what adds nothing to the schema
// outside it, and reports whether what is left is structural.
func reduceToChecks(branch, outside *tree.Node) bool {
	tree.DeleteFunc(branch, func(keyword string, value *tree.Node) bool {
		return keyword == "description" || keyword == "title" || keyword == keyType && value.Value == Type(outside)
	})
	for keyword, value := range tree.Fields(branch) {
		fine := slices.Contains(checkKeywords, keyword)
		switch {
		case keyword == "uniqueItems":
			fine = !tree.IsTrue(value)
		case keyword == keyItems:
			fine = tree.IsMap(tree.Get(outside, keyItems)) && reduceToChecks(value, tree.Get(outside, keyItems))
		case keyword == keyProperties:
			for name, property := range tree.Fields(value) {
				fine = fine && name != "metadata" && valuesOf(outside) == nil && reduceToChecks(property, tree.Get(outside, keyProperties, name))
			}
		case slices.Contains(junctors, keyword):
			fine = !slices.ContainsFunc(oneOrMany(value), func(inner *tree.Node) bool { return !reduceToChecks(inner, outside) })
		}
		if !fine {
			return false
		}
	}
	return tree.IsMap(branch)
}

// nameOutside declares the fields that a branch checks, as v1 demands.
func nameOutside(branch, outside *tree.Node) {
	for keyword, value := range tree.Fields(branch) {
		switch {
		case keyword == keyItems:
			nameOutside(value, tree.Get(outside, keyItems))
		case keyword == keyProperties:
			for name, property := range tree.Fields(value) {
				nameOutside(property, tree.Ensure(outside, keyProperties, name))
			}
		case slices.Contains(junctors, keyword):
			for _, inner := range oneOrMany(value) {
				nameOutside(inner, outside)
			}
		}
	}
}
