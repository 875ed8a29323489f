package deferred

import (
	"fmt"
	"io"
	"strings"
	"text/template"
)

// watchedBuiltIns are those of Go's template functions that look into a text.
var watchedBuiltIns = []string{"eq", "ne", "lt", "le", "gt", "ge", "len", "index", "html", "js", "urlquery"}

// builtIn returns one of Go's template functions. Go does not export them, so it is called from a template of one line.
func builtIn(name string) func(args ...any) (any, error) {
	var result any
	keep := template.FuncMap{"keep": func(value any) string {
		result = value
		return ""
	}}
	byArity := map[int]*template.Template{}
	return func(args ...any) (any, error) {
		if byArity[len(args)] == nil {
			var operands strings.Builder
			for i := range args {
				fmt.Fprintf(&operands, " (index . %d)", i)
			}
			byArity[len(args)] = template.Must(template.New(name).Funcs(keep).Parse("{{keep (" + name + operands.String() + ")}}"))
		}
		err := byArity[len(args)].Execute(io.Discard, args)
		return result, err
	}
}
