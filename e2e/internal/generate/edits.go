package generate

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/vendorize/vendorize/e2e/internal/stack"
)

type jsonObject = map[string]stack.Value

// Edit is an object with one field set, changed or removed.
type Edit struct {
	Path string
	// To is the field's new value, or nil.
	To     stack.Value
	Object stack.Object
}

// IsIn reports whether an object has the edited field.
func (e Edit) IsIn(value stack.Value) bool {
	for step := range strings.SplitSeq(e.Path, ".") {
		key, isItem := strings.CutSuffix(step, "[0]")
		fields, _ := value.(jsonObject)
		value = fields[key]
		if list, _ := value.([]stack.Value); isItem && len(list) > 0 {
			value = list[0]
		}
	}
	return value != nil
}

// Editor makes up edits from a server's schemas. Many are invalid, which is for the server to tell.
type Editor struct {
	Schemas map[string]*stack.Schema
	// Hints holds, by a field's name, the values to try where its type does not lead to a valid one.
	Hints map[string][]stack.Value
}

// Edits returns the edits of each field that an object has or could have beside those. Its stored form supplies the defaults.
func (e Editor) Edits(o, stored stack.Object) (edits []Edit) {
	for _, s := range e.Schemas {
		if len(s.Kinds) == 1 && s.Kinds[0].Kind == o.GetKind() {
			e.edit("", s, o.Object, stored.Object, func(path string, to, whole stack.Value) {
				content, _ := whole.(jsonObject)
				edits = append(edits, Edit{path[1:], to, stack.Object{Object: content}})
			})
		}
	}
	return edits
}

// found takes the place of an edit, the new value there, and a copy of the enclosing value that has it.
type found func(path string, to, whole stack.Value)

func (e Editor) edit(path string, s *stack.Schema, value, stored stack.Value, yield found) {
	s, _ = e.resolve(s)
	if list, _ := value.([]stack.Value); len(list) > 0 && s.Items != nil {
		var storedItem stack.Value
		if storedList, _ := stored.([]stack.Value); len(storedList) > 0 {
			storedItem = storedList[0]
		}
		e.edit(path+"[0]", s.Items, list[0], storedItem, func(path string, to, item stack.Value) {
			yield(path, to, append([]stack.Value{item}, list[1:]...))
		})
		if len(list) > 1 {
			reversed := slices.Clone(list)
			slices.Reverse(reversed)
			yield(path, reversed, reversed)
			yield(path, list[:1], list[:1])
		}
	}
	fields, isObject := value.(jsonObject)
	if !isObject {
		return
	}
	storedFields, _ := stored.(jsonObject)
	properties := s.Properties
	if s.AdditionalProperties != nil {
		properties = map[string]*stack.Schema{"other": s.AdditionalProperties}
		for key := range fields {
			properties[key] = s.AdditionalProperties
		}
	}
	for _, key := range slices.Sorted(maps.Keys(properties)) {
		if key == "status" || path == "" && (key == "apiVersion" || key == "kind" || key == "metadata") {
			continue
		}
		set := func(path string, to, field stack.Value) {
			whole := maps.Clone(fields)
			if whole[key] = field; field == nil {
				delete(whole, key)
			}
			yield(path, to, whole)
		}
		tried := []stack.Value{fields[key]}
		for _, to := range append(e.values(key, properties[key]), storedFields[key], nil) {
			if !slices.ContainsFunc(tried, func(other stack.Value) bool { return reflect.DeepEqual(other, to) }) {
				tried = append(tried, to)
				set(fmt.Sprint(path, ".", key), to, to)
			}
		}
		e.edit(fmt.Sprint(path, ".", key), properties[key], fields[key], storedFields[key], set)
	}
}

func (e Editor) resolve(s *stack.Schema) (_ *stack.Schema, name string) {
	if len(s.AllOf) > 0 {
		s = s.AllOf[0]
	}
	if name, isReference := strings.CutPrefix(s.Ref, "#/components/schemas/"); isReference {
		return e.Schemas[name], name
	}
	return s, ""
}

// values returns what to try in a field. The last is the likeliest to be valid.
func (e Editor) values(key string, s *stack.Schema) []stack.Value {
	s, name := e.resolve(s)
	last := func(key string, s *stack.Schema) stack.Value {
		values := e.values(key, s)
		return values[len(values)-1]
	}
	var values []stack.Value
	switch {
	case len(s.Enum) > 0:
		values = s.Enum
	case strings.HasSuffix(name, ".Quantity"):
		values = []stack.Value{"512Mi", "1024Mi", "1073741824", "2Gi"}
	case s.Type == "boolean":
		values = []stack.Value{false, true}
	case s.Type == "integer" || s.Format == "int-or-string":
		values = []stack.Value{0.0, 1.0, 3.0}
	case s.Format == "byte":
		values = []stack.Value{"Yg=="}
	case s.Type == "array":
		values = []stack.Value{[]stack.Value{}, []stack.Value{last("", s.Items)}}
	case s.AdditionalProperties != nil:
		values = []stack.Value{jsonObject{}, jsonObject{"b": last("", s.AdditionalProperties)}}
	case s.Type == "object":
		least := jsonObject{}
		for _, required := range s.Required {
			least[required] = last(required, s.Properties[required])
		}
		values = []stack.Value{least}
	default:
		values = []stack.Value{"", "b"}
	}
	return slices.Concat(values, e.Hints[key])
}
