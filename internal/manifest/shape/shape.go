// Package shape describes how a Go type reads and writes JSON, and walks nodes
// beside that description.
package shape

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// Kind is the JSON form of a Go type.
type Kind int

// The kinds. Opaque takes any value and keeps it as it is.
const (
	Opaque Kind = iota
	Struct
	Map
	List
	String
	Bool
	Integer
	Number
	Bytes
	Quantity
	IntOrString
	Time
	union
)

// Shape is the JSON form of one Go type.
type Shape struct {
	Kind   Kind
	Type   reflect.Type
	Name   string           // of the Go type, without its package
	Elem   *Shape           // of a Map or List
	Fields map[string]Field // of a Struct
	// AlwaysEncoded names the Struct's fields that encoding writes even when they were not set.
	AlwaysEncoded []string
	// Partial marks a Struct that has more fields than are known.
	Partial bool

	alternatives []*Shape
}

// Field is a struct field.
type Field struct {
	Shape *Shape
	// OmitsZero reports whether encoding leaves the field out when it was read from its zero value.
	OmitsZero bool
	// MergeKey is the key that tells a list's items apart, if it has one.
	MergeKey string
}

var (
	mutex  sync.Mutex
	shapes = map[reflect.Type]*Shape{}
)

// Of returns the shape of a Go type.
func Of(t reflect.Type) *Shape {
	mutex.Lock()
	defer mutex.Unlock()
	return build(t)
}

// customKinds are the types of apimachinery that encode themselves.
var customKinds = map[string]Kind{"Quantity": Quantity, "IntOrString": IntOrString, "Time": Time, "MicroTime": Time}

func build(t reflect.Type) *Shape {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if s, built := shapes[t]; built {
		return s
	}
	s := &Shape{Type: t, Name: t.Name()}
	shapes[t] = s // before its parts, since a schema holds schemas
	if reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()) {
		s.describeCustom()
		return s
	}
	switch t.Kind() {
	case reflect.Struct:
		s.Kind, s.Fields = Struct, map[string]Field{}
		s.addFields(t)
	case reflect.Map:
		s.Kind, s.Elem = Map, build(t.Elem())
	case reflect.Slice:
		if s.Kind = Bytes; t.Elem().Kind() != reflect.Uint8 {
			s.Kind, s.Elem = List, build(t.Elem())
		}
	case reflect.String:
		s.Kind = String
	case reflect.Bool:
		s.Kind = Bool
	case reflect.Int, reflect.Int32, reflect.Int64, reflect.Uint32, reflect.Uint64:
		s.Kind = Integer
	case reflect.Float64:
		s.Kind = Number
	}
	return s
}

func (s *Shape) describeCustom() {
	s.Kind = customKinds[s.Name]
	// A CRD's "schema or boolean" and its like hold each alternative in a field.
	if strings.HasPrefix(s.Name, "JSONSchemaPropsOr") {
		s.Kind = union
		for field := range s.Type.Fields() {
			s.alternatives = append(s.alternatives, build(field.Type))
		}
	}
}

func (s *Shape) addFields(t reflect.Type) {
	for field := range t.Fields() {
		options := strings.Split(field.Tag.Get("json"), ",")
		switch name := options[0]; {
		case name == "" && field.Anonymous:
			s.addFields(field.Type)
		case name != "" && name != "-":
			kind := field.Type.Kind()
			omits := slices.Contains(options[1:], "omitzero") || slices.Contains(options[1:], "omitempty") && kind != reflect.Struct
			s.Fields[name] = Field{Shape: build(field.Type), OmitsZero: omits && kind != reflect.Pointer, MergeKey: field.Tag.Get("patchMergeKey")}
			if !omits && kind != reflect.Pointer {
				s.AlwaysEncoded = append(s.AlwaysEncoded, name)
			}
		}
	}
}

// Accepts reports whether decoding would take a value of n's JSON type.
func (s *Shape) Accepts(n *tree.Node) bool {
	switch s.Kind {
	case Struct, Map:
		return tree.IsMap(n)
	case List:
		return tree.IsList(n)
	case String, Bytes, Time:
		return tree.IsString(n)
	case Bool:
		return n.Tag == tree.TagBool
	case Integer:
		return n.Tag == tree.TagInt
	case Number:
		return tree.IsNumber(n)
	case Quantity:
		return tree.IsString(n) || tree.IsNumber(n)
	case IntOrString:
		return tree.IsString(n) || n.Tag == tree.TagInt
	}
	return s.Kind == Opaque
}

// Zero returns what a missing or null value is decoded to, or nil if it stays null.
func (s *Shape) Zero() *tree.Node {
	switch s.Kind {
	case Struct:
		return tree.Map()
	case String, Bytes:
		return tree.String("")
	case Quantity:
		return tree.String("0")
	case Integer:
		return tree.Int(0)
	case Bool:
		return tree.Bool(false)
	}
	return nil
}

// TypeName returns the OpenAPI name of the type.
func (s *Shape) TypeName() string {
	switch s.Kind {
	case Struct, Map, union:
		return "object"
	case List:
		return "array"
	case Bool:
		return "boolean"
	case Integer:
		return "integer"
	case Number:
		return "number"
	}
	return "string"
}

// Child returns the shape of the value at key, or nil if it is unknown.
func (s *Shape) Child(key string) *Shape {
	if s.Kind == Map {
		return s.Elem
	}
	return s.Fields[key].Shape
}

// At returns the shape of the value at a path, or nil if it is unknown.
func (s *Shape) At(path tree.Path) *Shape {
	for _, step := range path {
		if s == nil {
			return nil
		} else if key, isKey := step.Key(); isKey {
			s = s.Child(key)
		} else {
			s = s.Elem
		}
	}
	return s
}

// AsTraversal returns a path as Terraform spells it, with the keys of maps in brackets.
func (s *Shape) AsTraversal(path tree.Path) tree.Path {
	var traversal tree.Path
	for _, step := range path {
		switch key, isKey := step.Key(); {
		case s == nil || s.IsSchema(): // which the provider leaves untyped
			traversal, s = append(traversal, step), nil
		case !isKey:
			traversal, s = append(traversal, step), s.Elem
		case s.Kind == Map:
			traversal, s = traversal.Entry(key), s.Elem
		default:
			traversal, s = traversal.Key(key), s.Child(key)
		}
	}
	return traversal
}

func (s *Shape) choose(n *tree.Node) *Shape {
	if s != nil {
		for _, alternative := range s.alternatives {
			if alternative.Accepts(n) {
				return alternative
			}
		}
	}
	return s
}
