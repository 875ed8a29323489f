package crd

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"

	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"

	"github.com/vendorize/vendorize/internal/manifest/decode"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// Defaulter writes a schema's defaults into resources, with the server's own code.
type Defaulter struct{ schema *structural.Structural }

// NewDefaulter returns the defaulter of a version's schema, which may be nil.
func NewDefaulter(schema *tree.Node) Defaulter {
	root := withDefaults(schema)
	if root != nil {
		maps.DeleteFunc(root.Properties, func(key string, _ structural.Structural) bool { return IsObjectKey(key) || key == "status" })
	}
	return Defaulter{root}
}

// withDefaults returns as much of a schema as leads to a default, or nil if it has none.
func withDefaults(schema *tree.Node) *structural.Structural {
	if !tree.IsMap(schema) {
		return nil
	}
	var s structural.Structural
	if value := tree.Get(schema, "default"); !tree.IsAbsent(value) {
		s.Default.Object = toJSONValue(value)
	}
	for key, property := range tree.Fields(Properties(schema)) {
		if inner := withDefaults(property); inner != nil {
			if s.Properties == nil {
				s.Properties = map[string]structural.Structural{}
			}
			s.Properties[key] = *inner
		}
	}
	if values := withDefaults(valuesOf(schema)); values != nil {
		s.AdditionalProperties = &structural.StructuralOrBool{Structural: values}
	}
	s.Items, s.Nullable = withDefaults(tree.Get(schema, keyItems)), tree.IsTrue(tree.Get(schema, "nullable"))
	if s.Default.Object == nil && s.Properties == nil && s.AdditionalProperties == nil && s.Items == nil {
		return nil
	}
	found := s
	return &found
}

// toJSONValue keeps numbers as their text, so that none is rounded.
func toJSONValue(n *tree.Node) (value any) {
	decoder := json.NewDecoder(bytes.NewReader(tree.JSON(n)))
	decoder.UseNumber()
	_ = decoder.Decode(&value) // it was just encoded
	return value
}

// Fill writes the defaults that a resource lacks, and returns their number. Its status and metadata get none.
func (d Defaulter) Fill(root *tree.Node) int {
	if d.schema == nil {
		return 0
	}
	value := toJSONValue(root)
	defaulting.Default(value, d.schema)
	text, _ := json.Marshal(value) // it came from JSON
	filled, _ := decode.JSON(string(text))
	tree.ForgetLines(filled)
	return addMissing(root, filled)
}

// addMissing copies what only filled has, so that the resource keeps its order, comments and lines.
func addMissing(n, filled *tree.Node) (count int) {
	own := tree.Lookup(n)
	for key, value := range tree.Fields(filled) {
		if existing := own(key); !tree.IsAbsent(existing) {
			count += addMissing(existing, value)
		} else if !tree.IsNull(value) {
			dropNulls(value)
			tree.Set(n, key, value)
			count++
		}
	}
	for i, item := range tree.Items(filled) {
		if tree.IsNull(n.Content[i]) && !tree.IsNull(item) {
			n.Content[i], count = item, count+1
		} else {
			count += addMissing(n.Content[i], item)
		}
	}
	return count
}

// dropNulls leaves out of a default what Terraform could not send.
func dropNulls(value *tree.Node) {
	tree.Walk(value, func(_ tree.Path, n *tree.Node) bool {
		tree.DeleteFunc(n, func(_ string, child *tree.Node) bool { return tree.IsNull(child) })
		return true
	})
}

// UnexpectedDefaults returns where the provider fails on a resource that it sent as written, and that comes back filled with defaults.
func UnexpectedDefaults(schema, written, filled *tree.Node) (paths []tree.Path) {
	WalkResource(filled, schema, func(use Use) bool {
		added := len(tree.Find(written, use.Path)) == 0
		// It plans an untyped value as it is written, and an unset list with open items as having one item.
		if added && (use.Dynamic || isTuple(use.Schema) && tree.Len(use.Value) != 1) {
			paths = append(paths, slices.Clone(use.Path))
			return false
		}
		return !use.Hidden && (!added || !IsDynamic(use.Schema))
	})
	if len(paths) > 0 || slices.ContainsFunc(Troubles(schema, written), Trouble.StopsReading) {
		return paths
	}
	for _, trouble := range Troubles(schema, filled) {
		if trouble.StopsReading() {
			paths = append(paths, trouble.Path)
		}
	}
	return paths
}
