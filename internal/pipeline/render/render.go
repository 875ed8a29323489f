// Package render turns Helm charts into objects, with Helm's own engine and no cluster.
package render

import (
	"cmp"
	"fmt"
	"strings"

	"helm.sh/helm/v4/pkg/chart/common"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"

	"github.com/vendorize/vendorize/fetch"
	"github.com/vendorize/vendorize/internal/manifest/decode"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/config"
	"github.com/vendorize/vendorize/internal/pipeline/render/deferred"
	"github.com/vendorize/vendorize/internal/pipeline/report"
	"github.com/vendorize/vendorize/internal/support/parallel"
	"github.com/vendorize/vendorize/internal/terraform/facts"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

// Renderer renders the charts of one run. The user's values are given to each of them.
type Renderer struct {
	Spec   config.Spec
	Target facts.Target
	// ValuesFiles holds the content of each file that the spec names.
	ValuesFiles map[string][]byte
	Variables   map[string]resource.Variable
	// KeepsVariables reports whether the output can declare them. If not, each gives way to its default.
	KeepsVariables bool
	Decoder        *decode.Decoder
	Notes          *report.Notes
}

// job is the rendering of one chart.
type job struct {
	*Renderer
	source             source
	release, namespace string
	version            string
	capabilities       *common.Capabilities
	maxBytes           int64
	// given are the user's values, and defaults the chart's.
	given, defaults values
	uses            []deferred.Variable
	conditions      map[string]resource.Validation
	// upgrade is the pass for the first upgrade, if that writes something else.
	upgrade  *pass
	identity deferred.Identity
	// readsClock is set once a template has asked for the time, or for a random number.
	readsClock bool
	// warned holds the lookups that have been reported.
	warned []lookup
}

// Render renders a chart for a cluster that has some CRDs. One that is only learnt from gets none of the user's values.
func (c *Renderer) Render(s fetch.Source, definitions []*tree.Node, withValues bool) (Chart, error) {
	j, err := c.newJob(s, definitions, withValues)
	if err != nil {
		return Chart{}, err
	}
	// What differs between two passes cannot be written.
	first := &pass{job: j, table: deferred.NewTable(), revision: 1}
	first.values = j.fillIn(j.given, first.table, j.defaultsOfVariables())
	if err := first.run(true); err != nil {
		return Chart{}, err
	}
	second := &pass{job: j, table: first.table.Anew(), late: true, revision: 1, thorough: !first.table.IsEmpty()}
	second.values = j.fillIn(j.given, second.table, j.defaultsOfVariables())
	if err := second.run(false); err != nil {
		return Chart{}, err
	}
	chart := Chart{
		Definitions: j.source.definitions(second.chart), Conditions: j.conditions,
		file: j.source.name, release: j.release, namespace: j.namespace, version: j.version,
		table: second.table, hasValues: len(j.given) > 0, unknownKeys: j.unknownKeys(second),
	}
	if chart.Objects, err = j.objects(second, first, templatesOf(second, first)); err == nil && withValues {
		j.warnOfLookups(second)
		err = j.addUpgrades(&chart, second)
	}
	if j.checkVariables(second); err != nil {
		return Chart{}, j.blameVariables(err)
	}
	chart.uses, chart.secrets = j.uses, chart.secretTexts(chart.roots())
	return chart, nil
}

func (c *Renderer) newJob(s fetch.Source, definitions []*tree.Node, withValues bool) (*job, error) {
	j := &job{Renderer: c, source: newSource(s.Files), namespace: cmp.Or(c.Spec.Namespace, "default"), given: values{}, conditions: map[string]resource.Validation{}}
	maxBytes, _ := c.Spec.MaxBytes()
	j.maxBytes = cmp.Or(maxBytes, fetch.DefaultMaxBytes) / partOfInput
	loaded, err := j.source.load(false, false)
	if err != nil {
		return nil, err
	}
	if err := j.source.checkInstallable(loaded); err != nil {
		return nil, err
	}
	j.release, j.version = cmp.Or(c.Spec.Helm.Release, c.Spec.BundleName, loaded.Name()), loaded.Metadata.Version
	if chartutil.ValidateReleaseName(j.release) != nil {
		return nil, fmt.Errorf("%q cannot name a Helm release, which takes up to 53 lower-case letters, digits, dots and hyphens; choose a name with --release, or with helm.release in a Bundle", j.release)
	}
	if j.capabilities, err = capabilitiesOf(c.Spec, definitions); err != nil {
		return nil, err
	}
	if wanted, version := loaded.Metadata.KubeVersion, j.capabilities.KubeVersion; wanted != "" && !chartutil.IsCompatibleRange(wanted, version.String()) {
		return nil, fmt.Errorf("%s: the chart needs Kubernetes %s, and is being rendered for %s; name your cluster's version with --kube-version", j.source.name, wanted, version.Version)
	}
	if j.defaults = defaultsOf(loaded); withValues {
		j.given, err = readValues(c.Spec, c.ValuesFiles)
	}
	return j, err
}

// blameVariables names the values that the chart could not read, since they may be why it failed.
func (j *job) blameVariables(err error) error {
	if len(j.uses) == 0 {
		return err
	}
	keys := parallel.Map(j.uses, func(v deferred.Variable) string { return v.Key + " (${var." + v.Name + "})" })
	return fmt.Errorf("%w\nA chart can only copy a variable or encode it in base64. If it needs to read %s, %s", err, strings.Join(keys, " or "), variableRemedy)
}
