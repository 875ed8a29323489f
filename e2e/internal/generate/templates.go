package generate

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"

	"github.com/vendorize/vendorize/e2e/internal/stack"
)

// ChartVariables declares a variable of each type, and ChartDefaults are the chart's own values for them.
const (
	ChartVariables = `{text: {type: string}, word: {type: string}, loose: {}, size: {type: number}, flag: {type: bool}, items: {type: list(string)}, labels: {type: map(string)}, mode: {allowed: [fast, safe]}}`
	ChartDefaults  = `{text: a, word: b, size: 1, flag: true, items: [], labels: {os: linux}, mode: fast}`
)

// ChartValues are sets of values for the variables: ordinary, empty, special and awkward ones.
var ChartValues = []map[string]stack.Value{
	{"text": "alpha", "word": "beta", "loose": "gamma", "size": 3, "flag": true, "items": []string{"one", "two", "three"}, "labels": map[string]string{"pool": "tools", "zone": "z"}, "mode": "fast"},
	{"text": "", "word": "b", "loose": false, "size": 0, "flag": false, "items": []string{}, "labels": map[string]string{}, "mode": "safe"},
	{"text": "NodePort", "word": "", "loose": true, "size": 1, "flag": false, "items": []string{"a.txt"}, "labels": map[string]string{"os": "windows"}, "mode": "fast"},
	{"text": "a.txt", "word": "x-", "loose": "", "size": 2, "flag": true, "items": []string{"b", "a", "b"}, "labels": map[string]string{"a": "b", "os": "bsd"}, "mode": "safe"},
	{"text": " padded ", "word": `say "it"`, "loose": "l", "size": -4, "flag": true, "items": []string{"${x}", "%{y}"}, "labels": map[string]string{"k": "<&>"}, "mode": "fast"},
}

// The grammar. A word in capitals between < and > stands for any of its forms.
var templateForms = map[string][]string{
	"TEXT": {
		".Values.text", ".Values.text", ".Values.word", ".Values.mode", `"fixed"`, "(toString .Values.size)", "(toString .Values.flag)", "(toString .Values.loose)",
		`(printf "%s-%s" <TEXT> <TEXT>)`, `(printf "n%d" (int .Values.size))`, `(print <TEXT> "." <TEXT>)`, "(<TEXT> | default <TEXT>)", "(coalesce <TEXT> <TEXT> \"none\")",
		"(ternary <TEXT> <TEXT> .Values.flag)", "(b64enc <TEXT>)", "(trim <TEXT>)", `(trim (print <TEXT> " end"))`, "(squote <TEXT>)", "(toJson <TEXT>)", `(include "wrapped" <TEXT>)`,
		`(tpl "{{ .Values.word }}!" $)`, `(get (dict "k" <TEXT>) "k")`, "(first (list <TEXT> <TEXT>))", `(replace "HOST" <TEXT> "HOST.local")`, `(join "," .Values.items)`,
		"(toJson .Values.items)", "(toJson .Values.labels)", `(required "needed" <TEXT>)`, "(toString (min .Values.size 2))", "(upper .Values.mode)", "<UNSAFE>",
	},
	"UNSAFE": {
		"(upper <TEXT>)", "(trunc 3 <TEXT>)", `(trimSuffix "-" <TEXT>)`, "($.Files.Get <TEXT>)", `(keys (dict <TEXT> 1 "alpha" 2) | sortAlpha | join "")`, "(toString (len <TEXT>))",
		"(toString (add .Values.size 1))", `(.Values.items | uniq | join "")`, `(list <TEXT> "alpha" | uniq | join "")`, `(toString (hasKey .Values.labels "os"))`, "(tpl <TEXT> $)",
	},
	"TEST": {
		".Values.flag", ".Values.loose", ".Values.size", ".Values.items", ".Values.labels", "<TEXT>", "(not <TEST>)", "(and <TEST> <TEST>)", "(or <TEST> <TEST>)", "(empty <TEXT>)",
		`(eq .Values.text "NodePort")`, `(ne <TEXT> "")`, `(eq .Values.mode "safe")`, "(gt (int .Values.size) 1)", "(le 2 (int .Values.size))", `(has .Values.text (list "a.txt" "NodePort"))`,
		`(eq (toString .Values.flag) "true")`, `(kindIs "map" .Values.labels)`,
	},
	"ENTRY": {
		"  KEY: {{ <TEXT> | quote }}", "  KEY: {{ <TEXT> | quote }}", `  KEY: "x{{ <TEXT> }}x"`, "  KEY: x{{ <TEXT> }}", "  KEY: {{ <TEXT> | toYaml | b64enc }}",
		"  {{- if <TEST> }}\n<ENTRY>\n  {{- end }}", "  {{- if <TEST> }}\n<ENTRY>\n  {{- else if <TEST> }}\n<ENTRY>\n  {{- else }}\n<ENTRY>\n  {{- end }}",
		"  KEY: x{{ if <TEST> }}y{{ end }}", "  {{- with <TEXT> }}\n  KEY: {{ quote . }}\n  {{- end }}",
		"  {{- range $k, $v := .Values.labels }}\n  {{ $k }}: {{ quote $v }}\n  {{- end }}", "  {{- toYaml .Values.labels | nindent 2 }}",
		"  KEY: |\n    name: {{ <TEXT> | quote }}\n    size: {{ .Values.size }}", "  KEY: |\n    list:\n    - first\n    {{- with .Values.items }}\n    {{- toYaml . | nindent 4 }}\n    {{- end }}",
		"  KEY: |\n    hosts:\n    {{- range .Values.items }}\n    server {{ . }};\n    {{- end }}", `  KEY: "{{ range .Values.items }}{{ . }};{{ end }}"`,
		"  KEY: |\n    labels:\n    {{- toYaml .Values.labels | nindent 6 }}",
	},
	"ITEM": {
		"    - {{ <TEXT> | quote }}", "    - --size={{ .Values.size }}", "    {{- if <TEST> }}\n<ITEM>\n    {{- end }}",
		"    {{- range .Values.items }}\n    - {{ printf \"--item=%s\" . | quote }}\n    {{- end }}", "    {{- with .Values.items }}\n    {{- toYaml . | nindent 4 }}\n    {{- end }}",
	},
	"OBJECT": {
		"apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: KEY\ndata:\n  first: x\n<ENTRY>\n<ENTRY>",
		"apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: KEY\ndata:\n  first: x\n<ENTRY>",
		"apiVersion: v1\nkind: Pod\nmetadata:\n  name: KEY\nspec:\n  activeDeadlineSeconds: {{ .Values.size }}\n  hostNetwork: {{ .Values.flag }}\n  nodeSelector: {{ toYaml .Values.labels | nindent 4 }}\n" +
			"  containers:\n  - name: main\n    image: main\n    args:\n    - first\n<ITEM>\n<ITEM>",
		"{{- if <TEST> }}\n<OBJECT>\n{{- end }}",
	},
}

// ChartHelpers defines what the templates include.
const ChartHelpers = `{{ define "wrapped" }}[{{ . }}]{{ end }}`

var nonterminal = regexp.MustCompile(`<[A-Z]+>|KEY`)

// Templates returns random templates that pass the variables through Helm's functions and control structures.
func Templates(seed uint64, count int) (templates []string) {
	random := rand.New(rand.NewPCG(seed, 0))
	for range count {
		keys := 0
		var expand func(text string, depth int) string
		expand = func(text string, depth int) string {
			return nonterminal.ReplaceAllStringFunc(text, func(word string) string {
				if keys++; word == "KEY" {
					return fmt.Sprint("k", keys)
				}
				forms := templateForms[strings.Trim(word, "<>")]
				if depth > 3 && word != "<UNSAFE>" { // the first forms end soon
					forms = forms[:2]
				}
				return expand(forms[random.IntN(len(forms))], depth+1)
			})
		}
		templates = append(templates, "apiVersion: v1\nkind: ServiceAccount\nmetadata:\n  name: always\n---\n"+expand("<OBJECT>", 0)+"\n")
	}
	return templates
}
