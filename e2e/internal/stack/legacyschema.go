package stack

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"

	v1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

type schema = v1.JSONSchemaProps

// schemaRepair makes the changes that v1 forces on a v1beta1 schema. It drops a constraint only
// where a finding reports the loss, so a silent one shows as a difference or as the server's refusal.
type schemaRepair struct {
	// keptUnknown is whether the v1beta1 CRD pruned nothing.
	keptUnknown bool
	lost        map[string][]string
}

func (r schemaRepair) root(root *schema) {
	if root.Type == "" {
		root.Type = "object"
	}
	r.repair(root, "")
}

func (r schemaRepair) repair(s *schema, place string) {
	if place == "metadata" {
		r.metadata(s)
		return
	}
	for _, keyword := range r.lost[place] {
		dropKeyword(s, keyword)
	}
	spellIntOrString(s)
	for _, branch := range branches(s) {
		moveStructureOut(branch, s)
	}
	r.addType(s, place)
	r.keepUnknownFields(s)
	for name, property := range s.Properties {
		r.repair(&property, withKey(place, name))
		s.Properties[name] = property
	}
	if s.Type == "array" && s.Items == nil {
		s.Items = &v1.JSONSchemaPropsOrArray{Schema: &schema{}}
	}
	if s.Items != nil && s.Items.Schema != nil {
		r.repair(s.Items.Schema, place+"[*]")
	}
	if hasValueSchema(s) {
		r.repair(s.AdditionalProperties.Schema, place+"[*]")
	}
}

// metadata leaves what v1 allows of an object's own metadata: a type, and limits on its name.
func (r schemaRepair) metadata(s *schema) {
	isName := func(key string) bool { return key == "name" || key == "generateName" }
	if len(r.lost["metadata"]) > 0 {
		s.Required = nil
		maps.DeleteFunc(s.Properties, func(key string, _ schema) bool { return !isName(key) })
	}
	s.Type, s.Description = "object", ""
	for key, property := range s.Properties {
		if isName(key) {
			property.Type = "string"
			s.Properties[key] = property
		}
	}
}

func (r schemaRepair) addType(s *schema, place string) {
	switch {
	case s.Type != "" || s.XIntOrString:
	case place == "apiVersion" || place == "kind":
		s.Type = "string"
	case len(s.Properties) > 0 || hasValueSchema(s) || s.XEmbeddedResource:
		s.Type = "object"
	case s.Items != nil:
		s.Type = "array"
	default: // v1's way to say "any value"
		s.XPreserveUnknownFields, s.Nullable = new(true), s.Nullable || r.keptUnknown
	}
}

func (r schemaRepair) keepUnknownFields(s *schema) {
	if !r.keptUnknown || s.Type != "object" || hasValueSchema(s) {
		return
	}
	s.XPreserveUnknownFields = new(true)
	if s.AdditionalProperties != nil && s.AdditionalProperties.Allows {
		s.AdditionalProperties = nil // it would prune inside the values
	}
}

func hasValueSchema(s *schema) bool {
	return s.AdditionalProperties != nil && s.AdditionalProperties.Schema != nil
}

func dropKeyword(s *schema, keyword string) {
	var keywords map[string]json.RawMessage
	_ = json.Unmarshal([]byte(asJSON(s)), &keywords) // both read what was just encoded
	delete(keywords, keyword)
	*s = schema{}
	_ = json.Unmarshal([]byte(asJSON(keywords)), s)
}

// spellIntOrString writes a choice of just those two types in the only way that v1 has for it.
func spellIntOrString(s *schema) {
	integer, text := schema{Type: "integer"}, schema{Type: "string"}
	for _, choice := range []*[]schema{&s.AnyOf, &s.OneOf} {
		if s.Type == "" && (reflect.DeepEqual(*choice, []schema{integer, text}) || reflect.DeepEqual(*choice, []schema{text, integer})) {
			*choice, s.XIntOrString = nil, true
		}
	}
}

func branches(s *schema) []*schema {
	var all []*schema
	for _, junctor := range [][]schema{s.AllOf, s.AnyOf, s.OneOf} {
		for i := range junctor {
			all = append(all, &junctor[i])
		}
	}
	return slices.DeleteFunc(append(all, s.Not), func(branch *schema) bool { return branch == nil })
}

// moveStructureOut leaves a junctor's branch only its checks, and names the fields that it checks outside it.
func moveStructureOut(branch, outside *schema) {
	branch.Description, branch.Title = "", ""
	if branch.Type == outside.Type {
		branch.Type = ""
	}
	for name, property := range branch.Properties {
		if outside.Properties == nil {
			outside.Properties = map[string]schema{}
		}
		named := outside.Properties[name]
		moveStructureOut(&property, &named)
		branch.Properties[name], outside.Properties[name] = property, named
	}
	if branch.Items != nil && branch.Items.Schema != nil && outside.Items != nil && outside.Items.Schema != nil {
		moveStructureOut(branch.Items.Schema, outside.Items.Schema)
	}
	for _, inner := range branches(branch) {
		moveStructureOut(inner, outside)
	}
}
