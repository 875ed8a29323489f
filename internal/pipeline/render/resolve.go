package render

import (
	"slices"

	"github.com/vendorize/vendorize/filters"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/render/deferred"
	"github.com/vendorize/vendorize/internal/pipeline/report"
	"github.com/vendorize/vendorize/internal/terraform/facts"
	"github.com/vendorize/vendorize/internal/terraform/hcl"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

const fixedValueRemedy = "give the chart a fixed value in its values, replace or remove the field with a patch, or leave the object out with --exclude"

// HoldsMarker reports whether a text has a part that only Terraform will know.
func (c *Charts) HoldsMarker(text string) bool {
	return slices.ContainsFunc(c.rendered, func(j *job) bool { return j.table.Holds(text) })
}

// UsedVariables names those that the user's values refer to.
func (c *Charts) UsedVariables() (names []string) {
	for _, j := range c.rendered {
		for _, use := range j.uses {
			names = append(names, use.Name)
		}
	}
	return names
}

// Constrain adds to variables what the charts take for granted about them.
func (c *Charts) Constrain(variables []resource.Variable) {
	for i, v := range variables {
		variables[i].Validation = c.conditions[v.Name]
	}
}

// Resolve turns the markers in the objects into expressions, once the user's edits are made, and tells the rules which release each is from.
func (c *Charts) Resolve(ledger *facts.Ledger, edited []*tree.Node) {
	if len(c.rendered) == 0 {
		return
	}
	remaining := map[*tree.Node]bool{}
	for _, root := range edited {
		remaining[root] = true
	}
	brief, taken := ledger.Brief, map[string]bool{}
	for _, j := range c.rendered {
		j.resolver = deferred.Resolver{HasState: brief.Target.Blocks, Staged: brief.Target.Staged, Remembered: brief.Memory.Generated, Taken: taken}
		roots := slices.DeleteFunc(slices.Clone(j.roots), func(root *tree.Node) bool { return !remaining[root] })
		if len(roots) == 0 { // a chart that is only learnt from
			j.resolver.Taken = map[string]bool{}
		}
		j.resolver.Withheld = j.withheld(roots)
		j.resolver.Resolve(j.table, j.roots)
		content := tree.List(append([]*tree.Node{tree.String(j.version)}, roots...)...)
		release := &facts.Release{Name: j.release, Namespace: j.namespace, Digest: tree.Digest(content), Variables: hcl.VariablesIn(content)}
		release.Variables = slices.DeleteFunc(release.Variables, func(name string) bool { return brief.Variables[name].Name == "" })
		for _, root := range roots {
			ledger.Of(root).Release = release
		}
	}
}

// Finish reports what is wrong with the objects that the rules have kept, and returns the resources that those need.
func (c *Charts) Finish(kept []*tree.Node) (generated []resource.Generated) {
	c.warnOfUnknownKeys()
	for _, j := range c.rendered {
		for _, root := range kept {
			for _, problem := range j.resolver.Problems[root] {
				j.report(root, problem)
			}
		}
		generated = append(generated, j.resolver.Generated(kept)...)
		for i := range c.Notes.Findings {
			finding := &c.Notes.Findings[i]
			for _, text := range []*string{&finding.Message, &finding.Remedy, &finding.Path, &finding.Object.Name, &finding.Object.Namespace} {
				*text = j.table.Readable(*text)
			}
		}
	}
	return generated
}

func (j *job) report(root *tree.Node, problem deferred.Problem) {
	if problem.Variable != nil {
		finding := j.refuseVariable(*problem.Variable, j.Notes.Files[root], problem.Message, variableRemedy)
		finding.Object, finding.Path = filters.Object(object.Identify(root)), problem.Path
		return
	}
	remedy := fixedValueRemedy
	if problem.NeedsState {
		remedy = "use --format module, in which Terraform makes the value once; or " + remedy
	}
	j.Notes.Add(filters.Error, report.RuleUnrepeatable, root, "the rendering does not repeat: "+problem.Message, remedy).Path = problem.Path
}

// warnOfUnknownKeys reports the keys that none of the charts has.
func (c *Charts) warnOfUnknownKeys() {
	given := slices.DeleteFunc(slices.Clone(c.rendered), func(j *job) bool { return len(j.given) == 0 })
	if len(given) == 0 {
		return
	}
	for _, key := range given[0].unknown {
		if !slices.ContainsFunc(given, func(j *job) bool { return !slices.Contains(j.unknown, key) }) {
			c.Notes.Add(filters.Warning, report.RuleCharts, nil, "the chart has no value "+key+", so setting it has no effect",
				"check its spelling against the chart's values.yaml; the vendor may have renamed it").Position.File = given[0].source.name
		}
	}
}
