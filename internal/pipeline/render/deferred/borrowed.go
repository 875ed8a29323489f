package deferred

import (
	"context"
	"fmt"
	"io"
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
		functions := keeper(&result)
		functions["argument"] = func(i int) any { return args[i] }
		line := &common.File{Name: "templates/call", Data: []byte(keptCall(name, "argument", len(args)))}
		caller := &chart.Chart{Metadata: &chart.Metadata{Name: name}, Templates: []*common.File{line}}
		_, err = engine.Engine{CustomTemplateFuncs: functions}.RenderWithContext(context.Background(), caller, common.Values{})
		return result, err
	}
}

// watchedBuiltIns are those of Go's template functions that look into a text.
var watchedBuiltIns = []string{"eq", "ne", "lt", "le", "gt", "ge", "len", "index", "html", "js", "urlquery"}

// builtIn returns one of Go's template functions. Go does not export them, so it is called from a template of one line.
func builtIn(name string) func(args ...any) (any, error) {
	var result any
	byArity := map[int]*template.Template{}
	return func(args ...any) (any, error) {
		if byArity[len(args)] == nil {
			byArity[len(args)] = template.Must(template.New(name).Funcs(keeper(&result)).Parse(keptCall(name, "index .", len(args))))
		}
		err := byArity[len(args)].Execute(io.Discard, args)
		return result, err
	}
}

// keptCall returns a template that passes to keep the result of a function, whose arguments getter gives by their number.
func keptCall(name, getter string, arguments int) string {
	for i := range arguments {
		name += fmt.Sprintf(" (%s %d)", getter, i)
	}
	return "{{keep (" + name + ")}}"
}

func keeper(result *any) template.FuncMap {
	return template.FuncMap{"keep": func(value any) string {
		*result = value
		return ""
	}}
}
