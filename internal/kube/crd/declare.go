package crd

import (
	"maps"
	"slices"

	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// Declare makes each open part of the version's schema name the keys that are
// used there, and returns their paths. Those parts stay open, and leaves and
// lists get no type.
func (v *Version) Declare(usage *Usage) []tree.Path {
	if v.Schema == nil {
		if v.Schema = tree.Ensure(v.Node, "schema", "openAPIV3Schema"); v.Schema == nil {
			return nil
		}
	}
	if Type(v.Schema) == "" {
		tree.Set(v.Schema, keyType, tree.String("object"))
		tree.Set(v.Schema, keyPreserve, tree.Bool(true))
	}
	maps.DeleteFunc(usage.keys, func(key string, _ *Usage) bool { return IsObjectKey(key) || key == "status" })
	if IsOpen(v.Schema) && (v.Schemaless() || len(usage.keys) == 0) {
		usage.key("spec")
		usage.key("status")
	}
	var d declarer
	d.declare(v.Schema, usage, tree.NewPath(), false)
	usage.mixed = d.mixed
	return d.paths
}

type declarer struct{ paths, mixed []tree.Path }

func (d *declarer) declare(schema *tree.Node, usage *Usage, path tree.Path, inOpenList bool) {
	// The server refuses a schema that its own default does not fit.
	if value := tree.Get(schema, "default"); value != nil {
		usage.Add(value)
	}
	switch values := valuesOf(schema); {
	case Type(schema) == "array":
		if items := tree.Get(schema, keyItems); tree.IsMap(items) && usage.items != nil {
			d.declare(items, usage.items, path.Any(), inOpenList || IsOpen(schema))
		}
	case values != nil:
		d.declare(values, usage.elements(), path.Any(), false)
	case len(usage.keys) > 0 && (Type(schema) == "object" || Type(schema) == "" && usage.onlyMaps()):
		d.declareKeys(schema, usage, path, inOpenList || IsOpen(schema))
	case len(usage.keys) > 0 && Type(schema) == "":
		d.mixed = append(d.mixed, slices.Clone(path))
	}
}

func (d *declarer) declareKeys(schema *tree.Node, usage *Usage, path tree.Path, open bool) {
	embedded := tree.IsTrue(tree.Get(schema, keyEmbedded))
	existing := tree.Lookup(Properties(schema))
	for _, key := range slices.Sorted(maps.Keys(usage.keys)) {
		property, implicit := existing(key), embedded && IsObjectKey(key)
		if property == nil && (open || implicit) {
			tree.SetDefault(schema, keyType, tree.String("object"))
			properties := tree.Ensure(schema, keyProperties)
			if properties == nil {
				return
			}
			property = newProperty(key, implicit)
			tree.Append(properties, key, property)
			d.paths = append(d.paths, slices.Clone(path.Key(key)))
		}
		if tree.IsMap(property) && !implicit {
			d.declare(property, usage.keys[key], path.Key(key), false)
		}
	}
}

func newProperty(key string, implicit bool) *tree.Node {
	switch {
	case implicit && key == "metadata":
		return tree.MapOf(keyType, tree.String("object"))
	case implicit:
		return tree.MapOf(keyType, tree.String("string"))
	}
	// Without nullable the server would start to prune nulls, which it kept while the key had no name.
	property := tree.MapOf(keyPreserve, tree.Bool(true))
	tree.Append(property, "nullable", tree.Bool(true))
	return property
}

// RootWasDeclared reports whether the root may name its keys only through Declare: it is open, and so is each of its properties.
func (v *Version) RootWasDeclared() bool {
	for key, property := range tree.Fields(Properties(v.Schema)) {
		if !IsObjectKey(key) && !IsOpen(property) {
			return false
		}
	}
	return IsOpen(v.Schema)
}
