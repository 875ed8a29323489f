package crd

import (
	"maps"
	"slices"

	"github.com/vendorize/vendorize/internal/tree"
)

// Usage is the keys that resources use at one place, and below it.
type Usage struct {
	keys  map[string]*Usage
	items *Usage
	// other marks a place that was seen to hold a list or a scalar.
	other bool
}

func (u *Usage) key(key string) *Usage {
	if u.keys[key] == nil {
		if u.keys == nil {
			u.keys = map[string]*Usage{}
		}
		u.keys[key] = &Usage{}
	}
	return u.keys[key]
}

func (u *Usage) item() *Usage {
	if u.items == nil {
		u.items = &Usage{}
	}
	return u.items
}

// Add records the keys of a resource.
func (u *Usage) Add(value *tree.Node) {
	u.other = u.other || !tree.IsMap(value) && !tree.IsNull(value)
	for key, child := range tree.Fields(value) {
		u.key(key).Add(child)
	}
	for _, item := range tree.Items(value) {
		u.item().Add(item)
	}
}

// AddPath records a key that an earlier Declare returned.
func (u *Usage) AddPath(path tree.Path) {
	for _, step := range path {
		if key, isKey := step.Key(); isKey {
			u = u.key(key)
		} else {
			u = u.item()
		}
	}
}

func (u *Usage) merge(from *Usage) {
	u.other = u.other || from.other
	for key, child := range from.keys {
		u.key(key).merge(child)
	}
	if from.items != nil {
		u.item().merge(from.items)
	}
}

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
	return d.paths
}

type declarer struct{ paths []tree.Path }

func (d *declarer) declare(schema *tree.Node, usage *Usage, path tree.Path, inOpenList bool) {
	switch values := valuesOf(schema); {
	case Type(schema) == "array":
		if items := tree.Get(schema, keyItems); tree.IsMap(items) && usage.items != nil {
			d.declare(items, usage.items, path.Any(), inOpenList || IsOpen(schema))
		}
	case values != nil:
		all := &Usage{}
		all.merge(usage.item())
		for _, value := range usage.keys {
			all.merge(value)
		}
		d.declare(values, all, path.Any(), false)
	case len(usage.keys) > 0 && (Type(schema) == "object" || Type(schema) == "" && !usage.other):
		d.declareKeys(schema, usage, path, inOpenList || IsOpen(schema))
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
