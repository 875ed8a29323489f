package deferred

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"text/template"

	"sigs.k8s.io/yaml"
)

// quoting is a way in which a chart writes a value for a parser to read. If that parser is the
// one that reads the object, the field gets the value itself. If it reads a file that the object
// holds, such as a program's configuration, Terraform has to do the quoting.
type quoting int

const (
	// inQuotes stands between double quotes.
	inQuotes quoting = iota + 1
	// asYAML is a whole value, which has quotes only if it needs them.
	asYAML
	// asJSON is a whole value that is no text.
	asJSON
)

var (
	escaping = operation{function: "quote", quoting: inQuotes, expression: `trimsuffix(trimprefix(jsonencode("${%s}"), "\""), "\"")`, apply: func(text string) string {
		quoted := strconv.Quote(text)
		return quoted[1 : len(quoted)-1]
	}}
	yamlText  = operation{function: "toYaml", quoting: asYAML, apply: func(text string) string { return toYAML(text) }}
	jsonValue = operation{function: "toJson", quoting: asJSON, expression: "jsonencode(%s)", apply: strings.Clone}
)

// encoders returns the functions that quote what they are given.
func (t *Table) encoders() template.FuncMap {
	functions := template.FuncMap{"printf": t.printf, "quote": t.quote, "toYaml": t.toYAML, "mustToYaml": t.toYAML}
	for name, marshal := range map[string]func(any) ([]byte, error){
		"Json":       json.Marshal,
		"PrettyJson": func(v any) ([]byte, error) { return json.MarshalIndent(v, "", "  ") },
	} {
		must := func(v any) (string, error) {
			data, err := marshal(v)
			return t.escapeJSON(string(data)), err
		}
		functions["mustTo"+name], functions["to"+name] = must, func(v any) string {
			text, _ := must(v) // as in Helm, a failure gives no text
			return text
		}
	}
	return functions
}

// escape marks the markers in a text as standing between double quotes.
func (t *Table) escape(text string) string {
	return t.rewrite(text, func(p piece) string { return t.add(symbol{operation: &escaping, operand: p.text}) })
}

func (t *Table) escapeJSON(text string) string {
	for _, p := range t.split(text) {
		if p.symbol != nil && !t.isText(p.text) {
			text = strings.ReplaceAll(text, `"`+p.text+`"`, t.add(symbol{operation: &jsonValue, operand: p.text}))
		}
	}
	return t.rewrite(text, func(p piece) string {
		if p.symbol.operation == &jsonValue {
			return p.text
		}
		return t.escape(p.text)
	})
}

func (t *Table) quote(values ...any) string {
	var quoted []string
	for _, value := range values {
		if data, isBytes := value.([]byte); isBytes {
			value = string(data)
		}
		if value != nil {
			quoted = append(quoted, strconv.Quote(t.escape(fmt.Sprint(value))))
		}
	}
	return strings.Join(quoted, " ")
}

func toYAML(value any) string {
	data, _ := yaml.Marshal(value) // as in Helm, a failure gives no text
	return strings.TrimSuffix(string(data), "\n")
}

func (t *Table) toYAML(value any) string {
	text := toYAML(value)
	if !t.Holds(text) {
		return text
	}
	var plain any
	data, _ := json.Marshal(value) // which toYAML has just done
	reader := json.NewDecoder(bytes.NewReader(data))
	reader.UseNumber()
	_ = reader.Decode(&plain)
	return toYAML(MapTexts(plain, nil, func(_ []string, text string) any {
		switch {
		case !t.Holds(text), strings.Contains(text, "{{"), strings.Contains(text, "\n"): // which tpl, or a parser, may have yet to read
			return text
		case t.isText(text):
			return t.add(symbol{operation: &yamlText, operand: text})
		}
		return t.add(symbol{operation: &jsonValue, operand: text})
	}))
}

// MapTexts returns a copy of Helm's values, in which each text is replaced. It visits keys in order.
func MapTexts(value any, path []string, replacement func(path []string, text string) any) any {
	switch value := value.(type) {
	case string:
		return replacement(path, value)
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = MapTexts(item, append(slices.Clip(path), strconv.Itoa(i)), replacement)
		}
		return items
	case map[string]any:
		fields := make(map[string]any, len(value))
		for _, key := range slices.Sorted(maps.Keys(value)) {
			fields[key] = MapTexts(value[key], append(slices.Clip(path), key), replacement)
		}
		return fields
	}
	return value
}

var printfVerb = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`%[^a-zA-Z%]*[a-zA-Z%]`) })

// printf passes a marker on for %s, %v and %q. Any other verb would cut it or spell it differently.
func (t *Table) printf(format string, args ...any) string {
	var verbs []string
	for i, arg := range args {
		text, _ := arg.(string)
		if !t.Holds(text) {
			continue
		}
		if verbs == nil {
			verbs = slices.DeleteFunc(printfVerb().FindAllString(format, -1), func(verb string) bool { return verb == "%%" })
		}
		numbered := !slices.ContainsFunc(verbs, func(verb string) bool { return !strings.HasSuffix(verb, "]s") && verb != "%s" })
		switch {
		case numbered, i < len(verbs) && (verbs[i] == "%s" || verbs[i] == "%v"):
		case i < len(verbs) && verbs[i] == "%q":
			args[i] = t.escape(text)
		default:
			t.misuse("printf", t.variableIn(text))
		}
	}
	return fmt.Sprintf(format, args...)
}
