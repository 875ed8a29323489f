package render

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/chart/common/util"
	chart "helm.sh/helm/v4/pkg/chart/v2"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"

	"github.com/vendorize/vendorize/filters"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/report"
)

// defaultsOf returns a chart's own values, with those of all its subcharts, turned on or not. It changes the chart.
func defaultsOf(c *chart.Chart) values {
	var turnOn func(*chart.Chart)
	switches := values{}
	turnOn = func(parent *chart.Chart) {
		for _, dependency := range parent.Metadata.Dependencies {
			for _, tag := range dependency.Tags {
				switches[tag] = true
			}
			dependency.Condition, dependency.Tags = "", nil
		}
		for _, subchart := range parent.Dependencies() {
			turnOn(subchart)
		}
	}
	turnOn(c)
	_ = chartutil.ProcessDependencies(c, nil) // a pass reports what is wrong with the chart
	defaults, _ := util.MergeValues(c, map[string]any{"tags": map[string]any(switches)})
	return values(defaults)
}

// mostProbes bounds the passes that are spent on finding out whether keys have an effect.
const mostProbes = 32

// unknownKeys returns the paths of the user's keys that the chart does not have. Charts leave many keys out of
// their values.yaml and pass whole maps on, so a key is unknown only if the chart also writes the same without it.
func (j *job) unknownKeys(p *pass) (unknown []string) {
	candidates := absentKeys(j.given, j.defaults, nil)
	hasNoEffect := func(paths ...[]string) bool {
		without := values(j.given.clone())
		for _, path := range paths {
			delete(without.at(path[:len(path)-1]).(map[string]any), path[len(path)-1])
		}
		return j.rendersAlike(p, without)
	}
	if len(candidates) > 0 {
		candidates = slices.DeleteFunc(candidates, j.mentions())
	}
	allUnknown := len(candidates) > 0 && hasNoEffect(candidates...)
	for i, path := range candidates {
		if allUnknown || i < mostProbes && len(candidates) > 1 && hasNoEffect(path) {
			unknown = append(unknown, tree.NewPath(path...).String())
		}
	}
	return unknown
}

// absentKeys returns the paths at which the given values leave the defaults. An empty map there invites any key.
func absentKeys(given, defaults map[string]any, path []string) (paths [][]string) {
	for _, key := range slices.Sorted(maps.Keys(given)) {
		below := append(slices.Clip(path), key)
		own, has := defaults[key]
		givenMap, _ := given[key].(map[string]any)
		if ownMap, _ := own.(map[string]any); len(ownMap) > 0 {
			paths = append(paths, absentKeys(givenMap, ownMap, below)...)
		} else if !has {
			paths = append(paths, below)
		}
	}
	return paths
}

var mention = regexp.MustCompile(`(?:\.Values\.|condition: *"?)([\w.-]+)`)

// mentions returns whether a template or a subchart's condition names a key by its whole path, as it may for a feature that is off.
func (j *job) mentions() func(path []string) bool {
	depths := map[string][]int{} // of the subcharts that name a key
	for _, file := range j.source.files {
		if own, depth := withinSubchart(file.ChartPath); isTemplate(own) || own == "Chart.yaml" {
			for _, found := range mention.FindAllSubmatch(file.Data, -1) {
				for key := string(found[1]); key != ""; key = key[:max(0, strings.LastIndexByte(key, '.'))] {
					depths[key] = append(depths[key], depth)
				}
			}
		}
	}
	return func(path []string) bool {
		for depth := range path { // a subchart does not see the keys that lead to it
			if named := depths[strings.Join(path[depth:], ".")]; slices.Contains(named, depth) || depth == 0 && path[0] == "global" && len(named) > 0 {
				return true
			}
		}
		return false
	}
}

// WarnOfUnknownKeys reports the keys of the user's values that none of the charts has.
func (charts Charts) WarnOfUnknownKeys(notes *report.Notes) {
	given := slices.DeleteFunc(slices.Clone(charts), func(c Chart) bool { return !c.hasValues })
	if len(given) == 0 {
		return
	}
	for _, key := range given[0].unknownKeys {
		if !slices.ContainsFunc(given, func(c Chart) bool { return !slices.Contains(c.unknownKeys, key) }) {
			notes.Add(filters.Warning, report.RuleCharts, nil, "the chart has no value "+key+", so setting it has no effect",
				"check its spelling against the chart's values.yaml; the vendor may have renamed it").Position.File = given[0].file
		}
	}
}
