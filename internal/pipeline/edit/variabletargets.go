package edit

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/vendorize/vendorize/filters"
	"github.com/vendorize/vendorize/internal/kube/builtin"
	"github.com/vendorize/vendorize/internal/kube/crd"
	"github.com/vendorize/vendorize/internal/kube/selection"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/config"
	"github.com/vendorize/vendorize/internal/pipeline/render"
	"github.com/vendorize/vendorize/internal/pipeline/report"
	"github.com/vendorize/vendorize/internal/support/parallel"
	"github.com/vendorize/vendorize/internal/terraform/hcl"
)

// setTargets puts each variable at its targets, and takes from them the default that it lacks.
func (v *Variables) setTargets(roots []*tree.Node, scopes selection.Scopes, charts render.Charts, notes *report.Notes) {
	if len(v.declared) == 0 {
		return
	}
	finder := scopes.NewFinder(parallel.Map(roots, object.Identify))
	for i := range v.declared {
		declared := &v.declared[i]
		refuse := func(message, remedy string) { notes.Add(filters.Error, report.RuleVariables, nil, message, remedy) }
		var vendors []*tree.Node
		for _, text := range v.spec.Variables[declared.Name].Targets {
			target, _ := config.ParseTarget(text)
			token, found := v.token(declared.Name), false
			for _, j := range finder.Find(target.Selector) {
				for _, value := range reach(roots[j], target.Path, strings.HasSuffix(text, `"]`), scopes.Definitions) {
					switch found = true; {
					case value.Value == token, tree.IsNull(value), charts.HoldsMarker(string(tree.JSON(value))):
					case bytes.Contains(tree.JSON(value), []byte(v.prefix)):
						refuse(fmt.Sprintf("the target %q of the variable %s holds another variable, which would be lost", text, declared.Name), "give each field one variable")
					default:
						vendors = append(vendors, tree.Clone(value))
					}
					tree.Replace(value, tree.String(token))
				}
			}
			if !found {
				refuse(fmt.Sprintf("the target %q of the variable %s matches nothing", text, declared.Name), "check its spelling; the vendor may have renamed or removed what it was for")
			}
		}
		switch {
		case declared.Default != nil || declared.Sensitive || len(vendors) == 0:
		case slices.ContainsFunc(vendors, func(value *tree.Node) bool { return !tree.Equal(value, vendors[0]) }):
			refuse("the vendor has different values at the targets of the variable "+declared.Name+", so none can be its default", "give it a default, or use a variable for each")
		case declared.Type != "" && !hcl.FitsType(vendors[0], declared.Type):
			refuse("the vendor's value for the variable "+declared.Name+" is not of the type "+declared.Type, "correct the type, or give it a default")
		default:
			declared.Default = vendors[0]
		}
	}
}

// reach returns the values at a path. Keys that the vendor leaves out are added as nulls, if the
// object's type has them. Where it has no type, a misspelt key would be lost, so only a quoted last one is added.
func reach(root *tree.Node, path tree.Path, lastIsQuoted bool, definitions crd.Index) (values []*tree.Node) {
	fixed := len(path) // the steps after this are keys
	for ; fixed > 0; fixed-- {
		if _, isKey := path[fixed-1].Key(); !isKey {
			break
		}
	}
	id := object.Identify(root)
	for _, match := range tree.Find(root, path[:fixed]) {
		var keys []string
		for _, step := range path[fixed:] {
			key, _ := step.Key()
			keys = append(keys, key)
		}
		if value := tree.Get(match.Value, keys...); value != nil {
			values = append(values, value)
			continue
		}
		parents, last := keys[:len(keys)-1], keys[len(keys)-1]
		described := describes(id, slices.Concat(match.Path, path[fixed:]), definitions)
		isEntry := tree.IsMap(tree.Get(match.Value, parents...)) && lastIsQuoted || len(parents) > 0 && slices.Contains([]string{"labels", "annotations"}, parents[len(parents)-1]) && tree.Get(match.Value, parents[:len(parents)-1]...) != nil
		if !described && (builtin.Is(id.GroupKind()) || !isEntry) {
			continue
		}
		if parent := tree.Ensure(match.Value, parents...); tree.IsMap(parent) {
			tree.Append(parent, last, tree.Null())
			values = append(values, tree.Get(parent, last))
		}
	}
	return values
}

// describes reports whether an object's Go type or schema has a place for a path.
func describes(id object.ID, path tree.Path, definitions crd.Index) bool {
	if builtin.Shape(id).At(path) != nil {
		return true
	}
	version := definitions.VersionOf(id)
	return version != nil && crd.SchemaAt(version.Schema, path) != nil
}
