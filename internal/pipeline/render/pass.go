package render

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/template"
	"time"

	"github.com/Masterminds/sprig/v3"
	"helm.sh/helm/v4/pkg/chart/common"
	"helm.sh/helm/v4/pkg/chart/common/util"
	chart "helm.sh/helm/v4/pkg/chart/v2"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	"helm.sh/helm/v4/pkg/engine"

	"github.com/vendorize/vendorize/internal/pipeline/render/deferred"
	"github.com/vendorize/vendorize/internal/support/parallel"
)

// pass is one run of Helm's engine over a chart.
type pass struct {
	*job
	table  *deferred.Table
	values values
	// late picks the second of the two answers that the clock and the dice can give.
	late bool
	// thorough watches Go's own functions too, which is needed only if there are markers.
	thorough bool
	// revision is 1 for an install, and cluster is what lookup finds.
	revision int
	cluster  cluster

	chart *chart.Chart
	// outputs holds what each template wrote, and files its file's name, both by Helm's name for it.
	outputs, files map[string]string
	lookups        []lookup
}

// run renders the chart. With validate, it first holds the values to the chart's schemas.
func (p *pass) run(validate bool) error {
	err := p.render(true, validate)
	if failure, failed := errors.AsType[templateError](err); failed {
		if p.table.Decisions != nil && isOwnRefusal(failure) {
			p.decisions.RuleOut(p.table.Template)
		}
		// The templates as they were written fail in the same place, and Helm's message then quotes them as they are.
		again := p.at(p.revision, p.cluster)
		again.thorough = false
		if original, failed := errors.AsType[templateError](again.render(false, false)); failed {
			failure = original
		}
		return p.blameVariables(fmt.Errorf("%s: %s%s", cmp.Or(p.table.Template, p.source.name), shortened(p.withoutValues(p.table.Readable(failure.Error()))), p.blameLookups()))
	}
	return err
}

// isOwnRefusal reports whether a template has called fail, or required a value.
func isOwnRefusal(failure templateError) bool {
	return strings.Contains(failure.Error(), "execution error at")
}

// shortened keeps both ends of a message, which after a recursion names a thousand calls.
func shortened(message string) string {
	const kept = 1000
	if len(message) <= 2*kept {
		return message
	}
	return strings.ToValidUTF8(message[:kept]+" [...] "+message[len(message)-kept:], "")
}

// templateError is a failure of Helm's engine.
type templateError struct{ error }

func (p *pass) render(instrumented, validate bool) (err error) {
	p.begin("")
	files := p.source
	if p.table.Decisions != nil && instrumented {
		files = p.watchedSource
	}
	if p.table.Decisions != nil && p.decisions.Learnt {
		return errLearnt
	}
	if p.chart, err = files.load(instrumented, p.revision > 1); err != nil {
		return err
	}
	given := p.values.clone()
	var top common.Values
	if err = chartutil.ProcessDependencies(p.chart, given); err == nil {
		options := common.ReleaseOptions{Name: p.release, Namespace: p.namespace, Revision: p.revision, IsInstall: p.revision == 1, IsUpgrade: p.revision > 1}
		top, err = util.ToRenderValuesWithSchemaValidation(p.chart, given, options, p.capabilities, true)
	}
	if err != nil {
		return fmt.Errorf("%s: %s", p.source.name, p.withoutValues(p.table.Readable(err.Error())))
	}
	if validate {
		if err := p.validate(p.chart, values(top["Values"].(common.Values)), nil); err != nil {
			return err
		}
	}
	p.files = map[string]string{}
	p.outputs, err = engine.Engine{CustomTemplateFuncs: p.functions()}.RenderWithContext(context.Background(), p.chart, top)
	if err != nil {
		return templateError{err}
	}
	return p.keepManifests()
}

// keepManifests drops the outputs that are no manifests, and holds the rest to the size limit.
func (p *pass) keepManifests() error {
	var size int64
	for _, name := range slices.Sorted(maps.Keys(p.outputs)) {
		if size += int64(len(p.outputs[name])); size > p.maxBytes {
			return fmt.Errorf("%s: %w", p.files[name], tooLarge(p.maxBytes))
		}
		if isNotes(name) || strings.TrimSpace(p.outputs[name]) == "" {
			delete(p.outputs, name)
		}
	}
	return nil
}

func isNotes(name string) bool { return strings.HasSuffix(name, "NOTES.txt") }

// helmsOwn are the functions that Helm takes away or has its own version of.
var helmsOwn = []string{"env", "expandenv", "getHostByName", "fail"}

func (p *pass) functions() template.FuncMap {
	ordinary := sprig.TxtFuncMap()
	for _, name := range helmsOwn {
		delete(ordinary, name)
	}
	p.settleChance(ordinary)
	functions := p.table.Functions(ordinary, p.thorough)
	functions[enterFunction] = func(file int, data any) string {
		// A file that another includes is entered too, under the other's name or with any data at all.
		top, _ := data.(common.Values)
		current, _ := top["Template"].(common.Values)
		if name, _ := current["Name"].(string); name != "" && p.files[name] == "" {
			p.files[name] = p.source.files[file].Name
			p.table.Template, p.table.Discards = p.files[name], isNotes(name)
			p.begin(p.files[name])
		}
		return ""
	}
	functions[rewriteFunction] = watched
	p.addLookup(functions)
	return functions
}

// settleChance makes a pass repeatable. Its two clocks differ in every field, so that any use of the time shows as a difference.
func (p *pass) settleChance(functions template.FuncMap) {
	now := func() time.Time {
		if p.readsClock = true; p.late {
			return time.Date(2097, 11, 22, 17, 48, 59, 987654321, time.UTC)
		}
		return time.Date(2001, 2, 3, 4, 5, 6, 0, time.UTC)
	}
	inZone := functions["dateInZone"].(func(string, any, string) string)
	dateInZone := func(layout string, date any, zone string) string {
		switch date.(type) {
		case time.Time, *time.Time, int, int32, int64:
		default: // for which Helm reads the clock
			date = now()
		}
		return inZone(layout, date, zone)
	}
	functions["now"], functions["dateInZone"], functions["date_in_zone"] = now, dateInZone, dateInZone
	functions["date"] = func(layout string, date any) string { return dateInZone(layout, date, "Local") }
	functions["htmlDate"] = func(date any) string { return dateInZone(time.DateOnly, date, "Local") }
	functions["htmlDateInZone"] = func(date any, zone string) string { return dateInZone(time.DateOnly, date, zone) }
	functions["randInt"] = func(lowest, beyond int) int {
		if p.readsClock = true; p.late {
			return beyond - 1
		}
		return lowest
	}
	// Helm gives these in any order, so one fixed order is as good as its own.
	functions["keys"] = func(dicts ...map[string]any) []string {
		keys := []string{}
		for _, dict := range dicts {
			keys = append(keys, slices.Sorted(maps.Keys(dict))...)
		}
		return keys
	}
	functions["values"] = func(dict map[string]any) []any {
		return parallel.Map(slices.Sorted(maps.Keys(dict)), func(key string) any { return dict[key] })
	}
}
