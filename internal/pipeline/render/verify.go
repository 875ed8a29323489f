package render

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/vendorize/vendorize/internal/kube/hook"
	"github.com/vendorize/vendorize/internal/manifest/decode"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/render/deferred"
	"github.com/vendorize/vendorize/internal/support/parallel"
	"github.com/vendorize/vendorize/internal/terraform/facts"
	"github.com/vendorize/vendorize/internal/terraform/hcl"
)

// awkward lists the texts that a chart may garble, since it pastes values into YAML. Where it does, Terraform refuses such a value.
var awkward = []struct{ sample, pattern, name string }{
	{" a", `^\s`, "starts with a space"},
	{"a ", `[ \t]$`, "ends with a space"},
	{"a\n", `\n$`, "ends with a line break"},
	{"a\nb", `\n[^\n]`, "has several lines"},
	{`a"b`, `"`, "has a double quote"},
	{`a\\b`, `\\`, "has a backslash"},
	{"a''b", `'`, "has a single quote"},
	{"a #b", `(^|\s)#`, "has a # after a space"},
	{"a{{ 1 }}b", `\{\{`, "has {{"},
}

// Few renderings are each tried with awkward texts, and few variables one by one.
const fewRenderings, fewVariables = 8, 16

// verifier holds a chart's expressions against what Helm's engine writes when it is given real values.
type verifier struct {
	*job
	chart *Chart
	// expressions holds each object as Terraform will get it, unless it is refused already.
	expressions map[*tree.Node]*tree.Node
}

// difference is a place at which a template does not write what its expressions give.
type difference struct {
	file      string
	path      tree.Path
	variables []string
}

func (j *job) verify(c *Chart, renderings []rendering) {
	v, copies := verifier{j, c, map[*tree.Node]*tree.Node{}}, parallel.Map(c.roots(), tree.Clone)
	resolution := (&deferred.Resolver{Target: facts.Blocks, Taken: map[string]bool{}}).Resolve(renderings[0].table, copies)
	for i, root := range c.roots() {
		if len(resolution.Problems[copies[i]]) == 0 {
			v.expressions[root] = copies[i]
		}
	}
	defer j.decisions.Pick(nil)
	for i, r := range renderings {
		j.decisions.Pick(r.picks)
		if differences, err := v.compare(r, j.decisions.Values(), true); err != nil || len(differences) > 0 {
			v.refuse(differences, err)
			return
		}
		if i == 0 || len(renderings) <= fewRenderings {
			v.tryAwkward(r)
		}
	}
}

func (v verifier) refuse(differences []difference, err error) {
	if len(differences) == 0 {
		v.refuseByName(v.uses[0].Name, v.source.name, "with a real value in place of it or of another variable, the chart fails: "+err.Error())
		return
	}
	first := differences[0]
	if !v.spreadsIn(first.file) {
		v.refuseByName(append(first.variables, v.uses[0].Name)[0], first.file, "with a real value, the chart does not write at "+v.chart.table.Readable(first.path.String())+" what Terraform would")
	}
}

// spreadsIn tries a template again with lists and maps entry by entry, if it has not been tried so.
func (j *job) spreadsIn(file string) bool {
	return j.hasVariables() && slices.ContainsFunc(j.uses, func(use deferred.Variable) bool { return use.Kind == deferred.Collection }) && j.decisions.Spread(file)
}

func (v verifier) tryAwkward(r rendering) {
	var open []string
	for _, name := range slices.Sorted(maps.Keys(v.decisions.Domains)) {
		if kind := v.decisions.Domains[name].Kind; v.decisions.IsOpen(name) && (kind == deferred.Text || kind == deferred.Collection) {
			open = append(open, name)
		}
	}
	for _, text := range awkward {
		forbid := func(name string) {
			value := hcl.Variable(name)
			condition := hcl.Expressionf("!can(regex(%s, %s))", tree.String(text.pattern), value)
			if v.decisions.Domains[name].Kind == deferred.Collection && strings.Contains(text.sample, "{{") { // at any depth
				condition = hcl.Expressionf("!can(regex(%s, jsonencode(%s)))", tree.String(text.pattern), value)
			} else if v.decisions.Domains[name].Kind == deferred.Collection {
				condition = hcl.Expressionf("!anytrue([for item in %s : can(regex(%s, item))])", value, tree.String(text.pattern))
			}
			v.decisions.Domains[name].Require(condition, "The chart would change a text that "+text.name+".")
		}
		var try func(names []string)
		try = func(names []string) {
			values := v.decisions.Values()
			for _, name := range names {
				if values[name] = tree.String(text.sample); v.decisions.Domains[name].Kind == deferred.Collection {
					values[name] = v.decisions.Domains[name].Holding(text.sample)
				}
			}
			differences, err := v.compare(r, values, false)
			for _, d := range differences {
				if blamed := slices.DeleteFunc(d.variables, func(name string) bool { return !slices.Contains(names, name) }); len(blamed) == 1 || len(names) == 1 {
					forbid(append(blamed, names[0])[0])
				} else {
					err = errors.Join(err, errUnclear)
				}
			}
			// Where Helm fails, the module is free to work. But one variable's failure hides what the others do.
			if err != nil && len(names) > 1 && (len(open) <= fewVariables || len(names) > len(open)/fewVariables) {
				try(names[:len(names)/2])
				try(names[len(names)/2:])
			} else if err != nil && len(names) > 1 {
				for _, name := range names {
					forbid(name)
				}
			}
		}
		if len(open) > 0 {
			try(open)
		}
	}
}

func (v verifier) holdsOnlyTexts(name string) bool {
	return strings.HasSuffix(v.Variables[name].Type, "(string)")
}

var errUnclear = errors.New("a difference is not one variable's")

// compare renders the chart as it was written, with real values. If those are plain words, a list or a map of texts must be spelt exactly.
func (v verifier) compare(r rendering, values map[string]*tree.Node, arePlain bool) (differences []difference, err error) {
	concrete := r.at(1, nil)
	concrete.table, concrete.thorough = r.table.Anew(), false
	concrete.table.Decisions = nil
	concrete.values = v.fillIn(v.given, concrete.table, values)
	if err := concrete.render(true, false); err != nil {
		return nil, errors.New(shortened(concrete.withoutValues(concrete.table.Readable(err.Error()))))
	}
	for _, template := range concrete.differsFrom(r.pass) {
		file := cmp.Or(r.files[template], concrete.files[template])
		documents, decodeErr := v.decodeOutput(file, concrete.outputs[template])
		if decodeErr != nil {
			err = decodeErr
			continue
		}
		documents = slices.DeleteFunc(documents, func(d decode.Document) bool { _, unknown := hook.UnknownEvent(d.Root); return unknown })
		objects := slices.DeleteFunc(slices.Clone(v.chart.Objects), func(o Object) bool {
			return o.template != template || o.Form.When > facts.AtInstall || !o.Form.Picks.Match(func(s *facts.Split) int { return r.picks[s.Variable] })
		})
		if len(objects) != len(documents) {
			differences = append(differences, difference{file: file, variables: slices.Sorted(maps.Keys(v.decisions.Readers[file]))})
			continue
		}
		for i, o := range objects {
			if expressions := v.expressions[o.Root]; expressions != nil {
				settleHookName(concrete.table, documents[i].Root, nil)
				eachDifference(nil, expressions, documents[i].Root, values, func(path tree.Path, n *tree.Node, onlyInSpelling bool) {
					names := hcl.VariablesIn(n)
					if !onlyInSpelling || arePlain && !v.decisions.Spreads[file] && slices.ContainsFunc(names, v.holdsOnlyTexts) {
						differences = append(differences, difference{file, slices.Clone(path), names})
					}
				})
			}
		}
	}
	return differences, err
}
