package plan

import (
	"slices"
	"strings"

	"github.com/vendorize/vendorize/filters"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/report"
	"github.com/vendorize/vendorize/internal/terraform/hcl"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

// followVariables has the object's trigger follow the variables that no update could apply.
func (o *Object) followVariables(notes *report.Notes) {
	for _, name := range o.Variables {
		if o.ID.GroupKind() == object.Job || o.isFixedBy(name) {
			o.TriggerVariables = append(o.TriggerVariables, name)
		}
	}
	if len(o.TriggerVariables) > 0 && o.Trigger == "" {
		notes.Add(filters.Warning, report.RuleVariables, o.Root, "the variable "+strings.Join(o.TriggerVariables, ", ")+" sets an immutable field, so the server refuses a later change to its value",
			"choose its value before the first apply")
	}
}

// isFixedBy reports whether another value of a variable would change an immutable field.
func (o *Object) isFixedBy(name string) bool {
	other := tree.Clone(o.Root)
	tree.Walk(other, func(_ tree.Path, n *tree.Node) bool {
		if tree.IsUnknown(n) && slices.Contains(hcl.VariablesIn(n), name) {
			n.Value = "(" + n.Value + ")"
		}
		return true
	})
	return len(o.immutableChanges(other)) > 0
}

// VariablesOf returns the variables that some of the objects use.
func (p *Plan) VariablesOf(objects []*Object) []resource.Variable {
	used := map[string]bool{}
	for _, o := range objects {
		for _, name := range o.Variables {
			used[name] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(p.Variables), func(v resource.Variable) bool { return !used[v.Name] })
}
