package render

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/vendorize/vendorize/filters"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/render/deferred"
	"github.com/vendorize/vendorize/internal/pipeline/report"
	"github.com/vendorize/vendorize/internal/terraform/hcl"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

// fillIn replaces each ${var.NAME} in the user's values: by its value if it has one here, and else by a marker.
// A value that is one reference and no more keeps its variable's type.
func (j *job) fillIn(given values, table *deferred.Table, known map[string]*tree.Node) values {
	return given.mapTexts(func(path []string, text string) any {
		var whole *tree.Node
		bare, _ := j.Spec.Interpolate(text, func(string) string { return "\x00" })
		filled, _ := j.Spec.Interpolate(text, func(name string) string { // the references were checked when they were read
			use := deferred.Variable{Name: name, Key: strings.Join(path, ".")}
			if bare == "\x00" {
				use.Kind, whole = j.kindOf(name, path), known[name]
			}
			if !slices.Contains(j.uses, use) {
				j.uses = append(j.uses, use)
			}
			if value := known[name]; value != nil {
				return value.Value
			}
			return table.Variable(use)
		})
		var value any = filled
		if whole != nil {
			_ = json.Unmarshal(tree.JSON(whole), &value) // a settled node is valid JSON
		}
		return value
	})
}

// kindOf goes by a variable's type, else by its default, and else by the chart's own value at that path.
func (j *job) kindOf(name string, path []string) deferred.Kind {
	declared := j.Variables[name]
	sample := j.defaults.at(path)
	if declared.Default != nil {
		_ = json.Unmarshal(tree.JSON(declared.Default), &sample)
	}
	switch declared.Type {
	case "string":
		return deferred.Text
	case "number":
		return deferred.Number
	case "bool":
		return deferred.Bool
	case "", "any":
	default:
		return deferred.Collection
	}
	switch sample.(type) {
	case float64:
		return deferred.Number
	case bool:
		return deferred.Bool
	case []any, map[string]any:
		return deferred.Collection
	}
	return deferred.Text
}

// defaultsOfVariables returns the values that the variables have in an output that cannot declare them.
func (j *job) defaultsOfVariables() map[string]*tree.Node {
	known := map[string]*tree.Node{}
	for name, declared := range j.Variables {
		if !j.KeepsVariables {
			known[name] = cmp.Or(declared.Default, tree.String(""))
		}
	}
	return known
}

func refusal(v deferred.Variable, why string) string {
	return fmt.Sprintf("the value %s cannot be the variable %s: %s", v.Key, v.Name, why)
}

func (j *job) refuseVariable(v deferred.Variable, file, why, remedy string) {
	j.Notes.Add(filters.Error, report.RuleVariables, nil, refusal(v, why), remedy).Position.File = file
}

const variableRemedy = "give the chart a fixed value, and name the fields that should take the variable in its targets"

// checkVariables reports what the chart does with a variable besides copying it.
func (j *job) checkVariables(p *pass) {
	for _, misuse := range p.table.Misuses {
		if misuse.Variable != nil {
			j.refuseVariable(*misuse.Variable, misuse.Template, "the chart passes it to "+misuse.Function+", and only Terraform will know its value", variableRemedy)
			continue
		}
		j.Notes.Add(filters.Error, report.RuleUnrepeatable, nil, "the rendering does not repeat: the template passes a generated value to "+misuse.Function+", which Terraform cannot do in its place",
			fixedValueRemedy).Position.File = misuse.Template
	}
	var probes []deferred.Variable
	for _, use := range j.uses {
		switch i := slices.IndexFunc(probes, func(other deferred.Variable) bool { return other.Name == use.Name }); {
		case !j.KeepsVariables && j.Variables[use.Name].Default == nil:
			j.refuseVariable(use, j.source.name, "it has no default, and this output has no variables", "give it a default, or use --format module")
		case i < 0:
			probes = append(probes, use)
		case probes[i].Kind == deferred.Text && use.Kind != deferred.Text: // within a text, false and 0 do not count as empty
			probes[i] = use
		}
	}
	if j.KeepsVariables && len(p.table.Misuses) == 0 {
		j.probeEmpty(p, probes)
	}
}

// probeEmpty finds out whether the chart asks if variables are empty, as `if` and `default` do. No function can watch for that.
func (j *job) probeEmpty(p *pass, uses []deferred.Variable) {
	var free []deferred.Variable
	for _, use := range uses {
		if j.mayBeEmpty(p, use) {
			free = append(free, use)
		} else {
			j.forbidEmpty(use)
		}
	}
	// A chart that asks for one value or another writes something else only when both are empty.
	if len(free) < 2 || j.mayBeEmpty(p, free...) {
		return
	}
	together := free[:1:1]
	for _, use := range free[1:] {
		if j.mayBeEmpty(p, append(together, use)...) {
			together = append(together, use)
		} else {
			j.forbidEmpty(use)
		}
	}
}

// emptiness returns the value that a chart takes for empty, and the condition that a variable has another.
func emptiness(use deferred.Variable) (empty, condition *tree.Node) {
	switch reference := hcl.Variable(use.Name); use.Kind {
	case deferred.Number:
		return tree.Int(0), hcl.Expressionf(`tostring(%s) != "0"`, reference)
	case deferred.Bool:
		return tree.Bool(false), nil
	case deferred.Collection:
		return tree.List(), hcl.Expressionf("length(%s) > 0", reference)
	default:
		return tree.String(""), hcl.Expressionf(`%s != ""`, reference)
	}
}

// mayBeEmpty reports whether the objects are right when all of some variables are empty.
func (j *job) mayBeEmpty(p *pass, uses ...deferred.Variable) bool {
	known, texts := map[string]*tree.Node{}, map[string]string{}
	for _, use := range uses {
		empty, _ := emptiness(use)
		if known[use.Name], texts[use.Name] = empty, empty.Value; use.Kind == deferred.Collection {
			texts[use.Name] = string(tree.JSON(empty))
		}
	}
	return j.rendersAlike(p, j.given, known, texts) && (j.upgrade == nil || j.rendersAlike(j.upgrade, j.given, known, texts))
}

func (j *job) forbidEmpty(use deferred.Variable) {
	declared := j.Variables[use.Name]
	switch empty, condition := emptiness(use); {
	case use.Kind == deferred.Bool:
		j.refuseVariable(use, j.source.name, "the chart decides by it what to write, and only Terraform will know its value", "give each cluster a Bundle that extends this one and sets the value")
	case declared.Default != nil && declared.Default.Value == empty.Value && tree.Len(declared.Default) == 0:
		j.refuseVariable(use, j.source.name, "its default is empty, and the chart writes something else for an empty value", "give it a default that is not empty, or none")
	default:
		j.conditions[use.Name] = resource.Validation{Condition: condition, Message: "The chart writes other objects when its value " + use.Key + " is empty or zero, and this module does not have those."}
	}
}

// rendersAlike reports whether other values give what a pass did, apart from the texts of some variables.
func (j *job) rendersAlike(p *pass, given values, known map[string]*tree.Node, texts map[string]string) bool {
	other := &pass{job: j, table: p.table.Fork(), late: p.late, revision: p.revision, cluster: p.cluster}
	all := j.defaultsOfVariables()
	maps.Copy(all, known)
	other.values = j.fillIn(given, other.table, all)
	return other.render(true, false) == nil && p.writesSameAs(other, texts)
}
