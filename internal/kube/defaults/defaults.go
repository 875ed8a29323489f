// Package defaults knows the values that an API server gives the fields of
// built-in objects that were left unset. The e2e suite has real servers judge them.
package defaults

import (
	"github.com/vendorize/vendorize/internal/kube/builtin"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/shape"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// Fill writes into a built-in object what a server of the release would, and returns the
// number of values. It leaves out what the server allocates, and a workload's count of replicas.
func Fill(root *tree.Node, release builtin.Release) int {
	id := object.Identify(root)
	if !covers(id) {
		return 0
	}
	count := 0
	shape.Structs(root, builtin.Shape(id), func(path tree.Path, n *tree.Node, s *shape.Shape) bool {
		if s.IsSchema() || path.Last() == "status" {
			return false
		}
		f := fields{node: n, shape: s, release: release, count: &count}
		f.setAll(constants()[s.Name])
		if fill := dependent[s.Name]; fill != nil && !f.isSteeredByUnknown() {
			fill(f)
		}
		// The server returns these with their zero values. A missing spec is left for it to refuse.
		for _, key := range s.AlwaysEncoded {
			if child := s.Child(key); key != "status" && (len(path) > 0 || child.Kind != shape.Struct) && child.Kind != shape.Bytes && f.lacks(key) {
				f.set(key, child.Zero())
			}
		}
		return true
	})
	return count
}

// covers leaves out the beta APIs that had other defaults than their successors. None is served after 1.24.
func covers(id object.ID) bool {
	lifecycle, known := builtin.LifecycleOf(id)
	return known && (lifecycle.Removed == 0 || lifecycle.Removed > 22) && id.Kind != "PodSecurityPolicy"
}

// fields is one struct of an object.
type fields struct {
	node    *tree.Node
	shape   *shape.Shape
	release builtin.Release
	count   *int
}

func (f fields) get(keys ...string) *tree.Node { return tree.Get(f.node, keys...) }

func (f fields) text(keys ...string) string { return tree.Text(f.node, keys...) }

func (f fields) lacks(key string) bool { return tree.IsAbsent(f.get(key)) }

// set writes a copy of a default, unless the field is set or the server would not store it.
// Types of one name in several API groups share an entry, so the struct may lack the field.
func (f fields) set(key string, value *tree.Node) {
	field, known := f.shape.Fields[key]
	if !known || value == nil || !f.lacks(key) || field.OmitsZero && tree.IsString(value) && value.Value == "" {
		return
	}
	if f.release >= since[typeField{f.shape.Name, key}] {
		tree.Set(f.node, key, tree.Clone(value))
		*f.count++
	}
}

func (f fields) setText(key, value string) { f.set(key, tree.String(value)) }

func (f fields) setAll(values *tree.Node) {
	for key, value := range tree.Fields(values) {
		f.set(key, value)
	}
}

// in returns the struct at a key. If another type is in the way, setting its fields does nothing.
func (f fields) in(key string) fields {
	f.node, f.shape = tree.Ensure(f.node, key), f.shape.Child(key)
	return f
}

// items returns the structs in a list field.
func (f fields) items(key string) []fields {
	var items []fields
	for _, item := range tree.Items(f.get(key)) {
		items = append(items, fields{item, f.shape.Child(key).Elem, f.release, f.count})
	}
	return items
}

// addEntries copies into a map field the entries of other maps that it lacks.
func (f fields) addEntries(key string, sources ...*tree.Node) {
	for _, source := range sources {
		for name, value := range tree.Fields(source) {
			if f.get(key, name) == nil {
				tree.Set(tree.Ensure(f.node, key), name, tree.Clone(value))
				*f.count++
			}
		}
	}
}
