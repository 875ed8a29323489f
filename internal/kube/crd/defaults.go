package crd

import (
	"slices"

	"github.com/vendorize/vendorize/internal/manifest/decode"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// Defaulter writes a schema's defaults into resources. It does not call the server's code for that, which
// brings the whole of CEL and slows every start, but its test holds it to that code.
type Defaulter struct{ root *defaulted }

// defaulted is as much of a schema as leads to a default.
type defaulted struct {
	value    *tree.Node
	nullable bool
	// keys are those of properties, sorted.
	keys          []string
	properties    map[string]*defaulted
	values, items *defaulted
}

// NewDefaulter returns the defaulter of a version's schema, which may be nil.
func NewDefaulter(schema *tree.Node) Defaulter {
	root := withDefaults(schema)
	if root != nil {
		root.keys = slices.DeleteFunc(root.keys, func(key string) bool { return IsObjectKey(key) || key == "status" })
	}
	return Defaulter{root}
}

// withDefaults returns nil for a schema that has no default at any depth.
func withDefaults(schema *tree.Node) *defaulted {
	if !tree.IsMap(schema) {
		return nil
	}
	d := defaulted{values: withDefaults(valuesOf(schema)), items: withDefaults(tree.Get(schema, keyItems))}
	if value := tree.Get(schema, "default"); !tree.IsAbsent(value) {
		d.value = value
	}
	for key, property := range tree.Fields(Properties(schema)) {
		if inner := withDefaults(property); inner != nil {
			if d.properties == nil {
				d.properties = map[string]*defaulted{}
			}
			d.keys, d.properties[key] = append(d.keys, key), inner
		}
	}
	if d.value == nil && d.properties == nil && d.values == nil && d.items == nil {
		return nil
	}
	slices.Sort(d.keys)
	found := d
	found.nullable = tree.IsTrue(tree.Get(schema, "nullable"))
	return &found
}

// Fill writes the defaults that a resource lacks, and returns their number. Its status and metadata get none.
func (d Defaulter) Fill(root *tree.Node) int {
	if d.root == nil {
		return 0
	}
	filled := tree.Clone(root)
	d.root.apply(filled)
	return addMissing(root, filled)
}

// apply gives a value its defaults as the server does: for a key that is missing, and for a null where none is allowed.
func (d *defaulted) apply(n *tree.Node) {
	if d == nil {
		return
	}
	if tree.IsNull(n) && !d.nullable && d.value != nil {
		tree.Replace(n, d.newValue())
	}
	for _, item := range tree.Items(n) {
		d.items.apply(item)
	}
	for key, value := range tree.Fields(n) {
		if d.properties[key] == nil {
			d.values.apply(value)
		}
	}
	for _, key := range d.keys {
		property, value := d.properties[key], tree.Get(n, key)
		if value == nil && property.value != nil && tree.IsMap(n) {
			value = property.newValue()
			tree.Append(n, key, value)
		}
		if value != nil {
			property.apply(value)
		}
	}
}

// newValue returns the default without the layout that it has in the CRD.
func (d *defaulted) newValue() *tree.Node {
	value, _ := decode.JSON(string(tree.JSON(d.value)))
	tree.ForgetLines(value)
	return value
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
