package plan

import (
	"slices"
	"strings"

	"github.com/vendorize/vendorize/filters"
	"github.com/vendorize/vendorize/internal/kube/immutable"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/report"
	"github.com/vendorize/vendorize/internal/terraform/hcl"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

// followVariables has the object's trigger follow the variables that no update could apply.
// installed is nil unless the object has changed.
func (o *Object) followVariables(installed *tree.Node, notes *report.Notes) {
	o.TriggerVariables = o.fixedVariables(o.Variables)
	if len(o.TriggerVariables) > 0 && o.Trigger == "" {
		notes.Add(filters.Warning, report.RuleVariables, o.Root, "the variable "+strings.Join(o.TriggerVariables, ", ")+" sets an immutable field, so the server refuses a later change to its value",
			"choose its value before the first apply")
	}
	if installed == nil || o.Trigger == "" {
		return
	}
	// The root modules' values are not known, so nothing shows that they are the installed ones.
	earlier := *o
	earlier.Root = installed
	if !slices.Equal(earlier.fixedVariables(hcl.VariablesIn(installed)), o.TriggerVariables) {
		notes.Add(filters.Warning, report.RuleVariables, o.Root, "the variables in the object's immutable fields change, so Terraform replaces it once, even if its values stay the same; that "+o.ReplacementCost()+", and a Job runs again",
			"make this change together with a release that replaces the object anyway")
	}
}

// fixedVariables returns those of the names whose change no update could apply.
func (o *Object) fixedVariables(names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return o.ID.GroupKind() != object.Job && !o.isFixedBy(name) })
}

// isFixedBy reports whether another value of a variable would change an immutable field.
func (o *Object) isFixedBy(name string) bool {
	other, covers := tree.Clone(o.Root), false
	tree.Walk(other, func(path tree.Path, n *tree.Node) bool {
		if tree.IsUnknown(n) && slices.Contains(hcl.VariablesIn(n), name) {
			n.Value, covers = "("+n.Value+")", covers || immutable.Holds(o.Root, path)
		}
		return true
	})
	return covers || len(o.immutableChanges(other)) > 0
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
