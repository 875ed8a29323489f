package edit

import (
	"fmt"

	"github.com/vendorize/vendorize/filters"
	"github.com/vendorize/vendorize/internal/kube/selection"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/report"
	"github.com/vendorize/vendorize/internal/support/parallel"
)

// removePaths finds every path before it removes any, since a removal shifts the indices after it.
func (e Editor) removePaths(roots []*tree.Node, scopes selection.Scopes) error {
	finder := scopes.NewFinder(parallel.Map(roots, object.Identify))
	var doomed []tree.Match
	for _, override := range e.Spec.Objects {
		selector, _ := object.ParseSelector(override.Select)
		for _, path := range override.Remove {
			known := len(doomed)
			for _, i := range finder.Find(selector) {
				for _, match := range tree.Find(roots[i], tree.MustParsePath(path)) {
					finding := e.Notes.Add(filters.Info, report.RuleOverrides, roots[i], "the configuration removes this path", "remove it")
					finding.Path, finding.Fixed, doomed = match.Path.String(), true, append(doomed, match)
				}
			}
			if len(doomed) == known {
				e.Notes.MatchesNothing(override.Select + ":" + path)
			}
		}
	}
	for _, match := range doomed {
		if path := match.Path.String(); path == "apiVersion" || path == "kind" {
			return fmt.Errorf("you cannot remove an object's %s; to leave the object out, use exclude", path)
		}
		match.Remove()
	}
	return nil
}
