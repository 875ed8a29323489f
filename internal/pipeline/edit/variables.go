package edit

import (
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/vendorize/vendorize/filters"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/config"
	"github.com/vendorize/vendorize/internal/pipeline/render"
	"github.com/vendorize/vendorize/internal/pipeline/report"
	"github.com/vendorize/vendorize/internal/support/parallel"
	"github.com/vendorize/vendorize/internal/terraform/hcl"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

// Variables puts a spec's variables into objects. While patches and images are
// applied, a reference is a token of letters and digits that no vendor's text can hold.
// It has a capital, which makes the start of an image a host and not a name on Docker Hub.
type Variables struct {
	spec config.Spec
	// kept reports whether the output has variables. If not, each gives way to its default.
	kept     bool
	declared []resource.Variable
	prefix   string
}

// NewVariables returns the variables of a valid spec, for an output that has variables or has none.
func NewVariables(spec config.Spec, kept bool) *Variables {
	v := &Variables{spec: spec, kept: kept, prefix: "V" + rand.Text()}
	for _, name := range slices.Sorted(maps.Keys(spec.Variables)) {
		given := spec.Variables[name]
		value := given.DefaultValue()
		// Terraform would read 1.10 as the number 1.1.
		if value != nil && tree.IsScalar(value) && (given.Type == "string" || given.Type == "" && value.Tag == tree.TagFloat && strings.HasSuffix(value.Value, "0")) {
			value.Tag = tree.TagString
		}
		v.declared = append(v.declared, resource.Variable{Name: name, Description: given.Description, Type: given.Type, Default: value, Sensitive: given.Sensitive, Allowed: given.AllowedValues()})
	}
	return v
}

// Declared returns the variables that the output is to declare, once the objects are edited, with what the charts take for granted about them.
func (v *Variables) Declared(charts render.Charts) []resource.Variable {
	if !v.kept {
		return nil
	}
	declared := slices.Clone(v.declared)
	for i := range declared {
		for _, chart := range charts {
			declared[i].Validations = slices.Concat(declared[i].Validations, chart.Validations[declared[i].Name])
		}
	}
	return declared
}

// ByName returns the variables as the user has declared them.
func (v *Variables) ByName() map[string]resource.Variable {
	byName := map[string]resource.Variable{}
	for _, declared := range v.declared {
		byName[declared.Name] = declared
	}
	return byName
}

func (v *Variables) token(name string) string {
	i, _ := slices.BinarySearchFunc(v.declared, name, func(d resource.Variable, name string) int { return strings.Compare(d.Name, name) })
	return v.prefix + strconv.Itoa(i) + "v"
}

// mark replaces the references in the user's text by tokens.
func (v *Variables) mark(text string) (string, error) { return v.spec.Interpolate(text, v.token) }

// markImages returns the spec with tokens in its new images and mirrors, whose references were checked when it was read.
func (v *Variables) markImages() config.Spec {
	mark := func(text string) string {
		marked, _ := v.mark(text)
		return marked
	}
	spec := v.spec
	spec.Images, spec.Registries = slices.Clone(spec.Images), maps.Clone(spec.Registries)
	for i := range spec.Images {
		image := &spec.Images[i]
		image.NewName, image.NewTag, image.Digest = mark(image.NewName), config.Scalar(mark(string(image.NewTag))), mark(image.Digest)
	}
	for prefix, mirror := range spec.Registries {
		spec.Registries[prefix] = mark(mirror)
	}
	return spec
}

func (v *Variables) markPatch(file string, body *tree.Node) error {
	var errs []error
	tree.Walk(body, func(path tree.Path, n *tree.Node) bool {
		var err error
		if tree.IsString(n) {
			n.Value, err = v.mark(n.Value)
		}
		if key, _ := v.mark(path.Last()); strings.Contains(key, v.prefix) {
			err = errors.New("a variable cannot be a key; give the whole map a variable instead")
		}
		if err != nil {
			errs = append(errs, fmt.Errorf("%s:%d: %w", file, n.Line, err))
		}
		return true
	})
	return errors.Join(errs...)
}

func (v *Variables) isToken(n *tree.Node) bool {
	return tree.IsString(n) && strings.HasPrefix(n.Value, v.prefix)
}

// readable turns tokens back into the user's references.
func (v *Variables) readable() *strings.Replacer {
	var references []string
	for _, declared := range v.declared {
		references = append(references, v.token(declared.Name), "${var."+declared.Name+"}")
	}
	return strings.NewReplacer(references...)
}

// resolve replaces each token by its variable or, in an output that has none, by the default.
func (v *Variables) resolve(roots []*tree.Node, charts render.Charts, notes *report.Notes) {
	if len(v.declared) == 0 {
		return
	}
	used := map[string]bool{}
	for _, root := range roots {
		v.preferToStringData(root)
		tree.Walk(root, func(path tree.Path, n *tree.Node) bool {
			if !tree.IsString(n) || !strings.Contains(n.Value, v.prefix) {
				return true
			}
			value, names, remedy, err := v.valueOf(n.Value)
			for _, name := range names {
				used[name] = true
			}
			if err == nil && object.MustBeKnown(root, path) {
				remedy, err = "give each cluster a Bundle that extends this one", errors.New("cannot be part of an object's identity, of a CRD's schema or of a status")
			}
			if tree.Replace(n, value); err != nil {
				tree.Replace(n, tree.String(strings.Join(names, "-")))
				notes.Add(filters.Error, report.RuleVariables, root, fmt.Sprintf("the variable %s %v", strings.Join(names, ", "), err), remedy).Path = path.String()
			}
			return false
		})
	}
	for _, declared := range v.declared {
		if !used[declared.Name] && !charts.Use(declared.Name) {
			notes.Add(filters.Warning, report.RuleOverrides, nil, "no object uses the variable "+declared.Name, "give it targets, refer to it as ${var."+declared.Name+"}, or remove it")
		}
	}
}

// preferToStringData removes the vendor's value that would win over a variable in a Secret's data.
func (v *Variables) preferToStringData(root *tree.Node) {
	if object.Identify(root).GroupKind() != object.Secret {
		return
	}
	tree.DeleteFunc(tree.Get(root, "stringData"), func(key string, value *tree.Node) bool {
		return strings.Contains(tree.Text(root, "data", key), v.prefix) && !strings.Contains(value.Value, v.prefix)
	})
}

// valueOf returns what a text with tokens stands for. A token alone keeps its variable's type.
func (v *Variables) valueOf(text string) (value *tree.Node, names []string, remedy string, err error) {
	var parts []*tree.Node
	for i, piece := range strings.Split(text, v.prefix) {
		if number, rest, _ := strings.Cut(piece, "v"); i > 0 {
			index, _ := strconv.Atoi(number)
			declared := v.declared[index]
			part := hcl.Variable(declared.Name)
			if !v.kept && declared.Default == nil {
				return tree.Null(), []string{declared.Name}, "give it a default, or use --format module", errors.New("has no default, and this output has no variables")
			} else if !v.kept {
				part = tree.Clone(declared.Default)
				tree.ForgetLines(part)
			}
			if isCollection(declared) && text != v.token(declared.Name) {
				return tree.Null(), []string{declared.Name}, "make it the whole value of a field", errors.New("is a list or a map, so it cannot be part of a string")
			}
			parts, names, piece = append(parts, part), append(names, declared.Name), rest
		}
		if piece != "" {
			parts = append(parts, tree.String(piece))
		}
	}
	switch {
	case len(parts) == 1:
		return parts[0], names, "", nil
	case v.kept:
		return hcl.Template(parts...), names, "", nil
	}
	return tree.String(strings.Join(parallel.Map(parts, func(part *tree.Node) string { return part.Value }), "")), names, "", nil
}

func isCollection(v resource.Variable) bool {
	return strings.Contains(v.Type, "(") || v.Default != nil && !tree.IsScalar(v.Default)
}
