package deferred

import (
	"context"
	"fmt"
	"strings"
	"text/template"

	"helm.sh/helm/v4/pkg/chart/common"
	chart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/engine"
)

// watchedOfHelm are those of Helm's own functions that look into a text, and answer without an error when they cannot read it.
var watchedOfHelm = []string{
	"fromToml", "durationSeconds", "durationMilliseconds", "durationMicroseconds", "durationNanoseconds",
	"durationMinutes", "durationHours", "durationDays", "durationWeeks", "durationRoundTo", "durationTruncateTo",
}

// ofHelm returns one of Helm's template functions. Helm does not export them, so it is called from a chart of one line.
func ofHelm(name string) func(args ...any) (any, error) {
	return func(args ...any) (result any, err error) {
		var operands strings.Builder
		for i := range args {
			fmt.Fprintf(&operands, " (argument %d)", i)
		}
		functions := template.FuncMap{
			"argument": func(i int) any { return args[i] },
			"keep": func(value any) string {
				result = value
				return ""
			},
		}
		line := &common.File{Name: "templates/call", Data: []byte("{{keep (" + name + operands.String() + ")}}")}
		caller := &chart.Chart{Metadata: &chart.Metadata{Name: name}, Templates: []*common.File{line}}
		_, err = engine.Engine{CustomTemplateFuncs: functions}.RenderWithContext(context.Background(), caller, common.Values{})
		return result, err
	}
}
