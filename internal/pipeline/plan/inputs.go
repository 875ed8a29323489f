package plan

import (
	"slices"
	"strings"

	"github.com/vendorize/vendorize/filters"
	"github.com/vendorize/vendorize/internal/pipeline/report"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

func (p *Plan) noteFixedVariables(notes *report.Notes) {
	for _, o := range p.Objects {
		if len(o.TriggerVariables) > 0 && o.Trigger == "" {
			notes.Add(filters.Warning, report.RuleVariables, o.Root, "the variable "+strings.Join(o.TriggerVariables, ", ")+" sets an immutable field, so the server refuses a later change to its value",
				"choose its value before the first apply")
		}
	}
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
