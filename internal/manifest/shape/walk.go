package shape

import (
	"slices"

	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// Value is a node with what the Go types say about it. It is valid only during the visit.
type Value struct {
	Node   *tree.Node
	Path   tree.Path
	Shape  *Shape // nil for a field that the struct does not have
	Parent *Shape
	// OmitsZero is the Field's, for a struct field.
	OmitsZero bool
	// InCollection reports whether a list or a map type lies on the way here.
	InCollection bool
}

// IsField reports whether the value is a known field of a struct.
func (v *Value) IsField() bool { return v.Shape != nil && v.Parent.Kind == Struct }

// Is reports whether the value has the kind, and a JSON type that fits it.
func (v *Value) Is(kind Kind) bool {
	return v.Shape != nil && v.Shape.Kind == kind && v.Shape.Accepts(v.Node)
}

// Action is what becomes of a visited value.
type Action bool

// The actions. Only the value of a key can be dropped.
const (
	Keep Action = false
	Drop Action = true
)

// Walk visits all that is below root, children before their parent, apart from unknown values in known fields.
func Walk(root *tree.Node, s *Shape, visit func(*Value) Action) {
	w := walker{visit: visit}
	tree.FromRoot(func(path tree.Path) { w.children(root, s, path, false) })
}

type walker struct {
	visit   func(*Value) Action
	current Value // reused, so that a visit allocates nothing
}

func (w *walker) children(n *tree.Node, s *Shape, path tree.Path, inCollection bool) {
	if s == nil || s.Kind == Opaque || len(n.Content) == 0 || !s.Accepts(n) {
		return
	}
	inCollection = inCollection || s.Kind != Struct
	if s.Kind == List {
		for i, item := range n.Content {
			w.value(item, Field{Shape: s.Elem}, s, path.Index(i), inCollection)
		}
		return
	}
	var dropped []*tree.Node
	for i := 0; i+1 < len(n.Content); i += 2 {
		key, value := n.Content[i].Value, n.Content[i+1]
		field := Field{Shape: s.Elem}
		if s.Kind == Struct {
			field = s.Fields[key]
		}
		if (field.Shape != nil || !s.Partial) && w.value(value, field, s, path.Key(key), inCollection) == Drop {
			dropped = append(dropped, value)
		}
	}
	if len(dropped) > 0 {
		tree.DeleteFunc(n, func(_ string, value *tree.Node) bool { return slices.Contains(dropped, value) })
	}
}

func (w *walker) value(n *tree.Node, field Field, parent *Shape, path tree.Path, inCollection bool) Action {
	if tree.IsUnknown(n) && field.Shape != nil {
		return Keep
	}
	s := field.Shape.choose(n)
	w.children(n, s, path, inCollection)
	w.current = Value{Node: n, Path: path, Shape: s, Parent: parent, OmitsZero: field.OmitsZero, InCollection: inCollection}
	return w.visit(&w.current)
}

// Structs visits root and each struct below it, parents first, for as long as visit
// returns true. A visit may add fields. The path is valid only during the visit.
func Structs(root *tree.Node, s *Shape, visit func(tree.Path, *tree.Node, *Shape) bool) {
	tree.FromRoot(func(path tree.Path) { structs(path, root, s, visit) })
}

func structs(path tree.Path, n *tree.Node, s *Shape, visit func(tree.Path, *tree.Node, *Shape) bool) {
	if s == nil || s.Kind == Opaque || tree.IsScalar(n) || !s.Accepts(n) || s.Kind == Struct && !visit(path, n, s) {
		return
	}
	for i, item := range tree.Items(n) {
		structs(path.Index(i), item, s.Elem, visit)
	}
	for key, value := range tree.Fields(n) {
		if !tree.IsScalar(value) {
			structs(path.Key(key), value, s.Child(key), visit)
		}
	}
}

// IsSchema reports whether the shape is a CRD's schema, which is large and has no defaults, keys or gates of interest.
func (s *Shape) IsSchema() bool { return s.Name == "JSONSchemaProps" }
