// Package tree reads and edits settled YAML nodes: no aliases, unique string
// keys, and a JSON type on every scalar. Readers accept nil, so that a lookup
// in a malformed object finds nothing instead of panicking.
package tree

import (
	"slices"
	"strconv"

	yaml "go.yaml.in/yaml/v3"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"
)

// Node is the node type that kyaml's RNode wraps.
type Node = yaml.Node

// The tags that a settled node can have.
const (
	TagString = "!!str"
	TagBool   = "!!bool"
	TagInt    = "!!int"
	TagFloat  = "!!float"
	TagNull   = "!!null"
	TagMap    = "!!map"
	TagList   = "!!seq"
	// TagUnknown marks a scalar whose text is an expression, for a value of any type that only Terraform will know.
	TagUnknown = "!unknown"
)

// String returns a new string node.
func String(s string) *Node { return &Node{Kind: yaml.ScalarNode, Tag: TagString, Value: s} }

// Bool returns a new boolean node.
func Bool(b bool) *Node {
	return &Node{Kind: yaml.ScalarNode, Tag: TagBool, Value: strconv.FormatBool(b)}
}

// Int returns a new integer node.
func Int(i int) *Node { return &Node{Kind: yaml.ScalarNode, Tag: TagInt, Value: strconv.Itoa(i)} }

// Null returns a new null.
func Null() *Node { return &Node{Kind: yaml.ScalarNode, Tag: TagNull, Value: "null"} }

// List returns a new list of the items.
func List(items ...*Node) *Node { return &Node{Kind: yaml.SequenceNode, Tag: TagList, Content: items} }

// Strings returns a new list of strings.
func Strings(values ...string) *Node {
	list := List()
	for _, v := range values {
		list.Content = append(list.Content, String(v))
	}
	return list
}

// Field is a key with its value.
type Field struct {
	Key   string
	Value *Node
}

// Map returns a new map of the fields, whose keys must differ.
func Map(fields ...Field) *Node {
	m := &Node{Kind: yaml.MappingNode, Tag: TagMap}
	for _, f := range fields {
		Append(m, f.Key, f.Value)
	}
	return m
}

// MapOf returns a new map with one key.
func MapOf(key string, value *Node) *Node { return Map(Field{key, value}) }

// Texts returns a new map of strings, from alternating keys and values.
func Texts(keysAndValues ...string) *Node {
	m := Map()
	m.Content = Strings(keysAndValues...).Content
	return m
}

// IsMap reports whether n is a map.
func IsMap(n *Node) bool { return n != nil && n.Kind == yaml.MappingNode }

// IsList reports whether n is a list.
func IsList(n *Node) bool { return n != nil && n.Kind == yaml.SequenceNode }

// IsScalar reports whether n is a string, number, boolean or null.
func IsScalar(n *Node) bool { return n != nil && n.Kind == yaml.ScalarNode }

// IsString reports whether n is a string.
func IsString(n *Node) bool { return IsScalar(n) && n.Tag == TagString }

// IsNumber reports whether n is an integer or a float.
func IsNumber(n *Node) bool { return IsScalar(n) && (n.Tag == TagInt || n.Tag == TagFloat) }

// IsUnknown reports whether n stands for a value that is not known yet.
func IsUnknown(n *Node) bool { return IsScalar(n) && n.Tag == TagUnknown }

// IsNull reports whether n is an explicit null.
func IsNull(n *Node) bool { return IsScalar(n) && n.Tag == TagNull }

// IsAbsent reports whether n is missing or null.
func IsAbsent(n *Node) bool { return n == nil || IsNull(n) }

// IsTrue reports whether n is the boolean true.
func IsTrue(n *Node) bool { return IsScalar(n) && n.Tag == TagBool && n.Value == "true" }

// IsFalse reports whether n is the boolean false.
func IsFalse(n *Node) bool { return IsScalar(n) && n.Tag == TagBool && n.Value == "false" }

// Len returns the number of a map's keys or a list's items.
func Len(n *Node) int {
	if IsMap(n) {
		return len(n.Content) / 2
	}
	return len(Items(n))
}

// TypeName returns the OpenAPI name of n's type.
func TypeName(n *Node) string {
	switch {
	case IsMap(n):
		return "object"
	case IsList(n):
		return "array"
	case IsAbsent(n):
		return "null"
	case n.Tag == TagBool:
		return "boolean"
	case n.Tag == TagInt:
		return "integer"
	case n.Tag == TagFloat:
		return "number"
	}
	return "string"
}

// Clone returns a deep copy of n.
func Clone(n *Node) *Node { return kyaml.CopyYNode(n) }

// Equal reports whether a and b hold the same data, whatever their key order.
func Equal(a, b *Node) bool {
	switch {
	case a == nil || b == nil:
		return a == b
	case a.Kind != b.Kind || len(a.Content) != len(b.Content):
		return false
	case IsList(a):
		return slices.EqualFunc(a.Content, b.Content, Equal)
	case IsMap(a):
		other := Lookup(b)
		for key, value := range Fields(a) {
			if !Equal(value, other(key)) {
				return false
			}
		}
		return true
	case a.Tag == TagFloat && b.Tag == TagFloat:
		x, _ := strconv.ParseFloat(a.Value, 64)
		y, _ := strconv.ParseFloat(b.Value, 64)
		return x == y
	}
	return a.Tag == b.Tag && a.Value == b.Value
}
