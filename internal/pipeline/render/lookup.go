package render

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"text/template"

	"github.com/vendorize/vendorize/filters"
	"github.com/vendorize/vendorize/internal/kube/hook"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/pipeline/render/deferred"
	"github.com/vendorize/vendorize/internal/pipeline/report"
)

type lookup struct{ template, kind string }

const (
	lookupFindsNothing = "that finds nothing, since vendorize never contacts a cluster"
	lookupRemedy       = "give the chart in its values what it would read there"
)

func (p *pass) addLookup(functions template.FuncMap) {
	missed := map[string]bool{}
	functions["lookup"] = func(apiVersion, kind, namespace, name string) (map[string]any, error) {
		if asked := (lookup{p.table.Template, kind}); !p.table.Discards && !slices.Contains(p.lookups, asked) {
			p.lookups = append(p.lookups, asked)
		}
		found := p.cluster[object.ID{APIVersion: apiVersion, Kind: kind, Namespace: namespace, Name: name}]
		missed[p.table.Template] = missed[p.table.Template] || found == nil
		return values(found).clone(), nil
	}
	if p.revision == 1 {
		return
	}
	// A template that insists at an upgrade on an object of the user's would find that under Helm.
	failure := func(message string) error {
		if missed[p.table.Template] {
			return nil
		}
		return errors.New(message)
	}
	functions["fail"] = func(message string) (string, error) { return "", failure(message) }
	functions["required"] = func(message string, value any) (any, error) {
		if value == nil || value == "" {
			return "", failure(message)
		}
		return value, nil
	}
}

func (p *pass) looksUp(template string) bool {
	return slices.ContainsFunc(p.lookups, func(asked lookup) bool { return asked.template == template })
}

// blameLookups names what the failed template looked for, since it may have needed to find that.
func (p *pass) blameLookups() string {
	var kinds []string
	for _, found := range p.lookups {
		if found.template == p.table.Template {
			kinds = append(kinds, found.kind)
		}
	}
	if len(kinds) == 0 || p.revision > 1 {
		return ""
	}
	return "\nThe template called lookup for a " + strings.Join(kinds, " and a ") + ", and " + lookupFindsNothing + ". If it needs that object, " + lookupRemedy + "."
}

func (j *job) warnOfLookups(p *pass) {
	for _, found := range p.lookups {
		if slices.Contains(j.warned, found) {
			continue
		}
		j.warned = append(j.warned, found)
		j.Notes.Add(filters.Warning, report.RuleCharts, nil, "the template calls lookup for a "+found.kind+", and "+lookupFindsNothing,
			"if the chart should use one that exists, "+lookupRemedy).Position.File = found.template
	}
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
