package render

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/vendorize/vendorize/internal/pipeline/render/deferred"
	"github.com/vendorize/vendorize/internal/support/parallel"
	"github.com/vendorize/vendorize/internal/terraform/facts"
)

// mostCases bounds the renderings of one template.
const mostCases = 256

// picks holds the position of a case by the name of its variable.
type picks map[string]int

// rendering is a pass with the cases that it was for.
type rendering struct {
	*pass
	picks picks
}

// addCases renders the chart for each combination of cases that some template tells apart, and gives it the objects that differ.
// Templates that decide by different variables share the passes.
func (j *job) addCases(c *Chart, first *pass) ([]rendering, error) {
	renderings, splits := []rendering{{first, picks{}}}, j.splits()
	defer j.decisions.Pick(nil)
	for _, picked := range j.cover(splits) {
		j.decisions.Pick(picked)
		p := first.at(1, nil)
		p.values = j.fillIn(j.given, p.table, j.fixedValues())
		if err := p.run(false); err != nil {
			return nil, err
		}
		if len(p.chart.CRDObjects()) != len(first.chart.CRDObjects()) {
			j.refuseByName(j.switches[0], j.source.name, "it turns on a subchart that has CRDs, and turning it off would delete all of their resources")
		}
		if j.asks(asksForHistory) {
			upgrade, changed, _ := j.upgradeOf(p, j.clusterOf(c.Objects, first.table))
			j.keepApart(upgrade, changed)
		}
		renderings = append(renderings, rendering{p, picked})
	}
	var templates []string
	for _, r := range renderings {
		templates = append(templates, r.differsFrom(first)...)
	}
	for _, template := range slices.Compact(slices.Sorted(slices.Values(templates))) {
		if err := j.addCasesOf(c, template, renderings, splits); err != nil || j.decisions.Learnt {
			return nil, err
		}
	}
	return renderings, nil
}

// splits returns the cases of each variable that has several, by its name.
func (j *job) splits() map[string]*facts.Split {
	splits := map[string]*facts.Split{}
	for name, domain := range j.decisions.Domains {
		if cases := domain.Cases(); len(cases) > 1 {
			splits[name] = &facts.Split{Variable: name, Conditions: parallel.Map(cases, func(c deferred.Case) string { return c.Condition })}
		}
	}
	return splits
}

// splitsOf returns those by which a file decides.
func (j *job) splitsOf(file string, splits map[string]*facts.Split) (own []*facts.Split) {
	for _, name := range slices.Sorted(maps.Keys(j.decisions.Readers[file])) {
		if splits[name] != nil {
			own = append(own, splits[name])
		}
	}
	return own
}

// cover returns few picks, beside that of all first cases, among which each file finds every combination of its own variables' cases.
func (j *job) cover(splits map[string]*facts.Split) (all []picks) {
	for _, file := range slices.Sorted(maps.Keys(j.decisions.Readers)) {
		own := j.splitsOf(file, splits)
		combinations, fit := facts.Combinations(own, mostCases)
		if !fit {
			j.narrow(file, own[len(own)-1:], fmt.Sprintf("together with other variables it has the template write more than %d ways", mostCases))
			return nil
		}
		for _, combination := range combinations[1:] {
			i := slices.IndexFunc(all, func(p picks) bool {
				return !slices.ContainsFunc(own, func(s *facts.Split) bool { position, set := p[s.Variable]; return set && position != combination[s] })
			})
			if i < 0 {
				i, all = len(all), append(all, picks{})
			}
			for split, position := range combination {
				all[i][split.Variable] = position
			}
		}
	}
	return all
}

// narrow leaves variables their first case. It refuses one that is there to be switched.
func (j *job) narrow(file string, splits []*facts.Split, why string) {
	for _, split := range splits {
		if domain := j.decisions.Domains[split.Variable]; !domain.Cases()[0].Exact {
			domain.Narrow, j.decisions.Learnt = true, true
		} else if !j.refusedToSplit[split.Variable] {
			j.refusedToSplit[split.Variable] = true
			j.refuseByName(split.Variable, file, why)
		}
	}
}

// keepApart is for the templates that depend on the release's history, whose objects have forms for that and no others.
func (j *job) keepApart(upgrade *pass, templates []string) {
	for _, template := range templates {
		file := upgrade.files[template]
		j.narrow(file, j.splitsOf(file, j.splits()), "the template decides both by it and by the release's history")
	}
}

func (j *job) addCasesOf(c *Chart, template string, renderings []rendering, splits map[string]*facts.Split) error {
	var file string
	for _, r := range renderings {
		file = cmp.Or(file, r.files[template])
	}
	own, seen := j.splitsOf(file, splits), map[string]rendering{}
	for _, r := range renderings {
		picked := facts.Picks{}
		for _, split := range own {
			picked[split] = r.picks[split.Variable]
		}
		if other, repeats := seen[picked.String()]; repeats {
			if r.writesOtherwise(other.pass, template) { // by what a switch or another template has decided
				j.readDifferences(file, r.picks, other.picks)
			}
			continue
		}
		seen[picked.String()] = r
		start := 0
		if r.pass != renderings[0].pass {
			j.decisions.Pick(r.picks)
			objects, err := j.otherObjects(c, renderings[0].pass, r.pass, []string{template})
			if start, c.Objects = len(c.Objects), append(c.Objects, objects...); err != nil {
				return err
			}
		}
		for i := start; i < len(c.Objects); i++ {
			if c.Objects[i].template == template {
				c.Objects[i].Form.Picks = picked
			}
		}
	}
	return nil
}

func (j *job) readDifferences(file string, a, b picks) {
	for name := range j.decisions.Domains {
		if a[name] != b[name] {
			j.decisions.Read(file, name)
		}
	}
}
