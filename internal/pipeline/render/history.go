package render

import (
	"bytes"
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/vendorize/vendorize/fetch"
	"github.com/vendorize/vendorize/filters"
	"github.com/vendorize/vendorize/internal/kube/hook"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/pipeline/render/deferred"
	"github.com/vendorize/vendorize/internal/pipeline/report"
	"github.com/vendorize/vendorize/internal/terraform/facts"
)

// The revisions that stand for the first upgrade, and for any later one.
const firstUpgrade, laterUpgrade = 2, 1001

var (
	// asksForHistory also matches a template that passes the whole release on.
	asksForHistory  = regexp.MustCompile(`\b(IsInstall|IsUpgrade|Revision)\b|\.Release\s*[|)}-]`)
	asksForRevision = regexp.MustCompile(`\bRevision\b|\.Release\s*[|)}-]`)
)

// addUpgrades gives the chart the objects that its templates write differently once it is installed.
func (j *job) addUpgrades(c *Chart, install *pass) error {
	if !j.asks(asksForHistory) {
		return nil
	}
	misuses := len(install.table.Misuses)
	upgrade := install.at(firstUpgrade, j.clusterOf(c.Objects, install.table))
	if err := upgrade.run(false); err != nil {
		// The chart may have read more of an object than its manifest has.
		if upgrade = install.at(firstUpgrade, nil); upgrade.run(false) != nil {
			c.upgradeFailure, install.table.Misuses = err.Error(), install.table.Misuses[:misuses]
			return nil
		}
	}
	changed := upgrade.differsFrom(install)
	if again := install.at(1, upgrade.cluster); len(changed) > 0 && len(upgrade.lookups) > 0 && again.run(false) == nil {
		byHistory := upgrade.differsFrom(again) // and not by what lookup finds
		changed = slices.DeleteFunc(changed, func(name string) bool { return !slices.Contains(byHistory, name) })
	}
	later, byRevision := install.at(laterUpgrade, upgrade.cluster), []string(nil)
	if j.asks(asksForRevision) {
		if err := later.run(false); err != nil {
			c.upgradeFailure = err.Error()
		} else {
			byRevision = later.differsFrom(upgrade)
		}
	}
	changed = slices.Compact(slices.Sorted(slices.Values(slices.Concat(changed, byRevision))))
	// What a template does with a value that lookup has found, it does with the real one under Helm.
	install.table.Misuses = append(install.table.Misuses[:misuses], slices.DeleteFunc(install.table.Misuses[misuses:], func(m deferred.Misuse) bool {
		return m.Variable == nil || !j.Target.HasBlocks() || !slices.ContainsFunc(changed, func(name string) bool { return upgrade.files[name] == m.Template })
	})...)
	if len(changed) == 0 {
		return nil
	}
	if !j.Target.HasBlocks() {
		for _, name := range changed {
			j.Notes.Add(filters.Warning, report.RuleCharts, nil, j.causeOf(upgrade.files[name], asksForHistory)+" writes something else at an upgrade, and this output can hold only what an install gets",
				"use --format module, which gives each cluster what Helm would").Position.File = upgrade.files[name]
		}
		return nil
	}
	j.upgrade = upgrade
	for i, o := range c.Objects {
		if slices.Contains(changed, o.template) {
			c.Objects[i].Form = facts.Form{When: facts.AtInstall, Cause: j.causeOf(o.File, asksForHistory)}
		}
	}
	return cmp.Or(j.addForms(c, upgrade, facts.AtUpgrade, changed, byRevision), j.addForms(c, later, facts.AtLaterUpgrade, byRevision, byRevision))
}

// addForms adds the objects of some templates as a pass wrote them.
func (j *job) addForms(c *Chart, p *pass, when facts.When, templates, byRevision []string) error {
	if len(templates) == 0 {
		return nil
	}
	// Two more passes from the same markers show what depends on the time.
	early, late := p.at(p.revision, p.cluster), p.at(p.revision, p.cluster)
	early.table, early.late = p.table.Fork(), false
	misuses := len(p.table.Misuses)
	if err := cmp.Or(early.run(false), late.run(false)); err != nil {
		return err
	}
	p.table.Misuses = p.table.Misuses[:misuses]
	objects, err := j.objects(late, early, templates)
	for _, o := range objects {
		o.Form = facts.Form{When: when, ByRevision: slices.Contains(byRevision, o.template), Cause: j.causeOf(o.File, asksForHistory)}
		if o.Form.ByRevision {
			o.Form.Cause = j.causeOf(o.File, asksForRevision)
		}
		c.Objects = append(c.Objects, o)
	}
	return err
}

// at returns a pass for another revision, in which the chart's generated values are the same.
func (p *pass) at(revision int, cluster cluster) *pass {
	return &pass{job: p.job, table: p.table, values: p.values, late: p.late, thorough: p.thorough, revision: revision, cluster: cluster}
}

// differsFrom returns the templates that wrote something else in another pass.
func (p *pass) differsFrom(other *pass) []string {
	return slices.DeleteFunc(templatesOf(p, other), func(name string) bool {
		return p.table.Evaluate(p.outputs[name], nil) == other.table.Evaluate(other.outputs[name], nil)
	})
}

// asks reports whether a pattern is anywhere that a template can come from, which with tpl is any file or value.
func (j *job) asks(pattern *regexp.Regexp) bool {
	given, _ := json.Marshal(j.given) // which was read from JSON
	return pattern.Match(given) || slices.ContainsFunc(j.source.files, func(file fetch.File) bool {
		own, _ := withinSubchart(file.ChartPath)
		return !strings.HasPrefix(own, "crds/") && bytes.Contains(file.Data, []byte("Release")) && pattern.Match(file.Data)
	})
}

// cluster holds the objects that lookup finds, by their apiVersion, kind, namespace and name.
type cluster map[object.ID]map[string]any

// clusterOf returns what an install leaves in the cluster.
func (j *job) clusterOf(objects []Object, table *deferred.Table) cluster {
	found := cluster{}
	for _, o := range objects {
		if id, h := object.Identify(o.Root), hook.Read(o.Root); h == nil || h.AtInstall() && !h.Transient {
			stored := table.Stored(o.Root)
			for _, id.Namespace = range []string{"", cmp.Or(id.Namespace, j.namespace)} {
				found[id] = stored
			}
		}
	}
	return found
}
