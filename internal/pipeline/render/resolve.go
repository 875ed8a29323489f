package render

import (
	"slices"

	"github.com/vendorize/vendorize/filters"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/render/deferred"
	"github.com/vendorize/vendorize/internal/pipeline/report"
	"github.com/vendorize/vendorize/internal/terraform/facts"
	"github.com/vendorize/vendorize/internal/terraform/hcl"
)

const fixedValueRemedy = "give the chart a fixed value in its values, replace or remove the field with a patch, or leave the object out with --exclude"

// Release is what a chart's objects need and lack once their markers are expressions.
type Release struct {
	*facts.Release
	// Roots are the objects that the edits have left.
	Roots []*tree.Node
	deferred.Resolution
}

// Resolve turns the markers in the objects into expressions. It comes after the user's edits, which may replace a marker.
func (charts Charts) Resolve(edited []*tree.Node, brief facts.Brief, hasSelectors bool) (releases []Release) {
	if len(charts) == 0 {
		return nil
	}
	remaining, taken := map[*tree.Node]bool{}, map[string]bool{}
	for _, root := range edited {
		remaining[root] = true
	}
	for _, c := range charts {
		roots := slices.DeleteFunc(c.roots(), func(root *tree.Node) bool { return !remaining[root] })
		resolver := deferred.Resolver{Target: brief.Target, Remembered: brief.Memory.Generated, Taken: taken, Withheld: c.withheld(roots, hasSelectors)}
		if len(roots) == 0 { // a chart that is only learnt from
			resolver.Taken = map[string]bool{}
		}
		resolution := resolver.Resolve(c.table, c.roots())
		content := tree.List(append([]*tree.Node{tree.String(c.version)}, roots...)...)
		variables := slices.DeleteFunc(hcl.VariablesIn(content), func(name string) bool { return brief.Variables[name].Name == "" })
		releases = append(releases, Release{&facts.Release{Name: c.release, Namespace: c.namespace, Digest: tree.Digest(content), Variables: variables}, roots, resolution})
	}
	return releases
}

// Refuse reports the values of some objects for which there is no expression.
func (r Release) Refuse(kept []*tree.Node, notes *report.Notes) {
	for _, root := range kept {
		for _, problem := range r.Problems[root] {
			rule, message, remedy := report.RuleUnrepeatable, "the rendering does not repeat: "+problem.Message, fixedValueRemedy
			if problem.Variable != nil {
				rule, message, remedy = report.RuleVariables, refusal(*problem.Variable, problem.Message), variableRemedy
			} else if problem.NeedsState {
				remedy = "use --format module, in which Terraform makes the value once; or " + remedy
			}
			notes.Add(filters.Error, rule, root, message, remedy).Path = problem.Path
		}
	}
}
