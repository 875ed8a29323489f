package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	yaml "go.yaml.in/yaml/v3"

	"github.com/vendorize/vendorize/internal/manifest/decode"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/support/parallel"
	"github.com/vendorize/vendorize/internal/terraform/hcl"
)

// Variable is an input of the generated module. All but its targets is as in Terraform.
type Variable struct {
	Type        string            `json:"type" doc:"A Terraform type, such as number or list(string)."`
	Default     json.RawMessage   `json:"default" doc:"By default, the vendor's value at the targets. With neither, the variable is required."`
	Description string            `json:"description"`
	Sensitive   bool              `json:"sensitive" doc:"Keep the value out of plans. Such a variable has no default."`
	Allowed     []json.RawMessage `json:"allowed" doc:"All the values that it may have. A chart may do anything with such a variable."`
	Targets     []string          `json:"targets" doc:"SELECTOR:PATH of each field that takes the value."`
}

// DefaultValue returns the default that the user gave, or nil.
func (v Variable) DefaultValue() *tree.Node {
	if value, _ := decode.JSON(string(v.Default)); !tree.IsAbsent(value) {
		return value
	}
	return nil
}

// AllowedValues returns those that the user listed, in the variable's type.
func (v Variable) AllowedValues() []*tree.Node {
	return parallel.Map(v.Allowed, func(text json.RawMessage) *tree.Node {
		value, _ := decode.JSON(string(text))
		if v.Type == "string" && tree.IsScalar(value) {
			return tree.String(value.Value)
		}
		return value
	})
}

// Target is one place of a variable.
type Target struct {
	Selector object.Selector
	Path     tree.Path
}

// ParseTarget reads SELECTOR:PATH.
func ParseTarget(text string) (Target, error) {
	override, err := parseComputed(text)
	if err != nil {
		return Target{}, err
	}
	selector, _ := object.ParseSelector(override.Select)
	return Target{selector, tree.MustParsePath(override.Computed[0])}, nil
}

// reservedNames are Terraform's own arguments of a module, and the inputs that a module may have of itself.
var reservedNames = []string{"source", "version", "providers", "count", "for_each", "lifecycle", "depends_on", "locals", "provider", "kubeconfig", "kube_context"}

func (s *Spec) validateVariables(f *faults) {
	for _, name := range slices.Sorted(maps.Keys(s.Variables)) {
		v, key := s.Variables[name], tree.NewPath("variables", name).String()
		f.require(key, tree.IsIdentifier(name) && !slices.Contains(reservedNames, name), "%q cannot name a variable: use letters, digits, _ and -, and none of %s", name, strings.Join(reservedNames, ", "))
		f.require(key+".default", !v.Sensitive || v.DefaultValue() == nil, "a sensitive variable cannot have a default, since vendorize would write it into the module")
		for _, value := range v.AllowedValues() {
			f.require(key+".allowed", tree.IsScalar(value) && !tree.IsNull(value) && !v.Sensitive, "only texts, numbers and booleans can be listed, and none for a sensitive variable")
			f.require(key+".allowed", !slices.Contains([]string{"number", "bool"}, v.Type) || !tree.IsString(value), "%q is not of the type %s", value.Value, v.Type)
		}
		if value := v.DefaultValue(); value != nil && len(v.Allowed) > 0 {
			f.require(key+".default", slices.ContainsFunc(v.AllowedValues(), func(allowed *tree.Node) bool { return allowed.Value == value.Value }), "the default is not among the allowed values")
		}
		addEach(f, key+".targets", v.Targets, ParseTarget)
		if v.Type != "" {
			_, err := hcl.TypeConstraint(v.Type)
			f.add(key+".type", err)
			f.require(key+".default", err != nil || v.DefaultValue() == nil || hcl.FitsType(v.DefaultValue(), v.Type), "the default is not of the type %s", v.Type)
		}
	}
}

// reference matches ${var.NAME}, and the escape $${ that keeps one from being read so.
var reference = regexp.MustCompile(`\$\$\{(?:var\.)?|\$\{\s*var\.([^}]*)\}?`)

// Interpolate replaces each reference in the user's text by what it is given for the variable's name.
func (s *Spec) Interpolate(text string, replacement func(name string) string) (string, error) {
	var errs []error
	text = reference.ReplaceAllStringFunc(text, func(match string) string {
		if escaped, isEscape := strings.CutPrefix(match, "$$"); isEscape {
			if len(s.Variables) == 0 && escaped == "{" { // in a Bundle from before there were variables
				return match
			}
			return "$" + escaped
		}
		name := strings.TrimSpace(reference.FindStringSubmatch(match)[1])
		_, declared := s.Variables[name]
		switch {
		case !strings.HasSuffix(match, "}") || !tree.IsIdentifier(name):
			errs = append(errs, errors.New("a reference to a variable must be ${var.NAME}; to write these characters as text, start with $${"))
		case !declared:
			errs = append(errs, fmt.Errorf("the variable %s is not declared in spec.variables; to write these characters as text, start with $${", name))
		default:
			return replacement(name)
		}
		return match
	})
	return text, errors.Join(errs...)
}

// referenceFaults returns an error, with its line, for each wrong reference in a Bundle's own text.
func (s *Spec) referenceFaults(file string, root *tree.Node) (errs []error) {
	var matches []tree.Match
	for _, pattern := range []string{"spec.patches[*].patch", "spec.images[*][*]", "spec.registries[*]", "spec.helm.set[*]", "spec.helm.setString[*]", "spec.helm.setJson[*]"} {
		matches = append(matches, tree.Find(root, tree.MustParsePath(pattern))...)
	}
	tree.Walk(tree.Get(root, "spec", "helm", "values"), func(path tree.Path, n *tree.Node) bool {
		if tree.IsString(n) {
			matches = append(matches, tree.Match{Path: append(tree.NewPath("spec", "helm", "values"), path...), Value: n})
		}
		return true
	})
	for _, match := range matches {
		isBlock := match.Value.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0
		for i, text := range strings.Split(match.Value.Value, "\n") {
			line := tree.LineAt(root, match.Path)
			if isBlock {
				line += i + 1
			}
			if _, err := s.Interpolate(text, strings.Clone); err != nil && !strings.HasPrefix(strings.TrimSpace(text), "#") {
				errs = append(errs, fmt.Errorf("%s: %s: %w", place(file, line), match.Path, err))
			}
		}
	}
	return errs
}
