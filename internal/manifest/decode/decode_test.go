package decode_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/vendorize/vendorize/internal/manifest/decode"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/support/testkit"
)

const head = "apiVersion: v1\nkind: ConfigMap\n"

var likeKubectl = map[string]string{
	"empty documents":      "---\n---\n# only a comment\n--- # another\na: 1\n---\nnull\n---\nb: 2\n...\n---",
	"YAML 1.1 scalars":     "a: [yes, No, on, OFF, y, n, ~, 0644, 0o17, 0x1F, 1_000, 0b11, 1e3, 1.0, .5, -0.0, 1:30, 2001-01-01, =, 08, 1.10]",
	"keys of other types":  "{80: a, yes: b, 1.50: c, 0x10: d, 2001-01-01: e, 1e9: f}",
	"big numbers":          "a: [9223372036854775807, 18446744073709551615, 123456789012345678901234567890, 1e-9]",
	"tags":                 "a: [!!str 1, !!int '2', !!float 3, !!binary aGk=, !custom 4, !!null '', !!bool yes]",
	"chained merges":       "a: &a {x: 1}\nb: &b {<<: *a, y: 2}\nc: {<<: [*b, {x: 3, z: 4}], y: 5}",
	"a merge after a key":  "a: &a {x: 1}\nb: {x: 2, <<: *a}",
	"a quoted merge key":   `a: {"<<": {x: 1}}`,
	"an anchored key":      "&k 80: a\nb: *k",
	"a duplicate key":      "a: 1\nb: 2\na: {c: 3}",
	"no final newline":     "a: |\n  text",
	"folded and indented":  "a: >\n  one\n    two\n  three\n",
	"a JSON stream":        "{\"a\": \"\\/ \\ud83d\\ude42\"}\n{\"b\": [1.0, 1e2, null]}{\"c\": {}}",
	"JSON with tabs":       "{\n\t\"a\": {\n\t\t\"b\": true\n\t}\n}",
	"JSON between markers": "{\"a\": 1}\n---\n{\"b\": 2}\n",
	"the bare tag":         "a: ! 12\né: &x ! yes\nc: !\nd: [! 1, 2]\ne: f ! 3\n",
	"flow style":           "{a: b, c: [d]}",
	"a second BOM":         "a: 1\n---\n\ufeffb: 2\n",
	"Latin-1 in a comment": "# M\xfcller\na: 1\n",
}

func TestReadsLikeKubectl(t *testing.T) {
	for name, text := range likeKubectl {
		t.Run(name, func(t *testing.T) { testkit.WantKubectlReads(t, []byte(text), testkit.Parse(t, text)...) })
	}
}

func savedForms(t *testing.T, text string) map[string]string {
	utf16 := func(order unicode.Endianness) string {
		encoded, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
		if err != nil {
			t.Fatal(err)
		}
		return encoded
	}
	return map[string]string{
		"CRLF": strings.ReplaceAll(text, "\n", "\r\n"), "CR": strings.ReplaceAll(text, "\n", "\r"), "BOM": "\ufeff" + text,
		"UTF-16LE": utf16(unicode.LittleEndian), "UTF-16BE": utf16(unicode.BigEndian), "blank lines": "\n\n" + text,
		"markers": "%YAML 1.1\n---\n" + text + "\n...\n---\n",
	}
}

func TestSavedFormsOfTheCorpus(t *testing.T) {
	for _, path := range testkit.Corpus(t, "*/*/*") {
		data := testkit.ReadFile(t, path)
		roots := testkit.Parse(t, string(data))
		testkit.WantKubectlReads(t, data, roots...)
		if len(data) > 200<<10 {
			continue
		}
		for form, text := range savedForms(t, strings.TrimSuffix(string(data), "\n")) {
			if !slices.EqualFunc(testkit.Parse(t, text), roots, tree.Equal) {
				t.Errorf("%s differs with %s", path, form)
			}
		}
	}
}

func TestSavedFormsKeepLines(t *testing.T) {
	for form, text := range savedForms(t, "a: é\n---\nb: |\n  text\nc: 1") {
		roots := testkit.Parse(t, text)
		if got := fmt.Sprint(testkit.Canonical(roots...), tree.Get(roots[1], "c").Line-roots[0].Line); got != `[{"a":"é"} {"b":"text\n","c":1}] 4` {
			t.Errorf("%s: %s", form, got)
		}
	}
}

func TestLists(t *testing.T) {
	item := func(name string) string { return "{apiVersion: v1, kind: Secret, metadata: {name: " + name + "}}" }
	for text, want := range map[string]string{
		"kind: List\nitems: [" + item("a") + "]\n---\n" + item("b"):                              "[Secret/a Secret/b]",
		"kind: List\nitems: [{kind: List, items: [" + item("a") + "]}]":                          "[Secret/a]",
		"apiVersion: v1\nkind: ConfigMapList\nitems: [{metadata: {name: a}}]":                    "[ConfigMap/a]",
		"apiVersion: v1\nkind: List\n---\napiVersion: v1\nkind: PodList\nitems: null":            "[]",
		"apiVersion: example.com/v1\nkind: AllowList\nmetadata: {name: a}":                       "[AllowList/a]",
		"apiVersion: example.com/v1\nkind: AllowList\nmetadata: {name: a}\nitems: [one, {a: b}]": "[AllowList/a]",
	} {
		documents, err := new(decode.Decoder).Objects("f", []byte(text))
		var ids []object.ID
		for _, document := range documents {
			ids = append(ids, object.Identify(document.Root))
		}
		if err != nil || fmt.Sprint(ids) != want {
			t.Errorf("%s\ngives %v, %v", text, ids, err)
		}
	}
}

func TestDuplicatesAreReportedIfTheyDiffer(t *testing.T) {
	documents, err := new(decode.Decoder).Objects("f", []byte("---\n"+head+"data:\n  a: x\n  b: y\n  a: z\n  b: y\nm: {<<: {c: 1}, c: 2}\n"))
	if err != nil || !slices.Equal(documents[0].Duplicates, []decode.Duplicate{{Path: "data.a", FirstLine: 5, Line: 7}}) {
		t.Errorf("%+v, %v", documents, err)
	}
}

func TestErrors(t *testing.T) {
	bomb := head + "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		bomb += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9))
	}
	nest := func(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }
	for _, c := range []struct {
		text        string
		line        int
		cause       string
		notManifest bool
	}{
		{"replicas: 3", 1, "Helm values", true},
		{"apiVersion: v2\nname: chart\nversion: 1.0.0", 1, "Chart.yaml", true},
		{"<!DOCTYPE html>\n<html><body>a: b: c</body></html>", 1, "HTML", true},
		{"<html>\n<body>kind</body></html>", 1, "HTML", true},
		{"404: Not Found", 1, "404", true},
		{"- op: add", 1, "bare list", true},
		{"apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization", 1, "kustomize", true},
		{head + "---\nreplicas: 3", 4, "no apiVersion", false},
		{"kind: Secret\nmetadata: {name: a}", 1, "apiVersion is missing", false},
		{head + "metadata:\n  name: {{ .Release.Name }}", 4, "template", false},
		{head + "metadata:\n  name: \"{{ .Release.Name }}\"", 4, "template", false},
		{"{{- if .Values.on }}\n" + head + "{{- end }}", 1, "template", false},
		{head + "---\n" + head + "data:\n  a: 1\n  b:\n    c: 1\n   d: 2\n", 10, "indentation", false},
		{head + "data:\n\ta: 1", 4, "tabs", false},
		{"```yaml\n" + head + "```", 1, "Markdown fence", false},
		{"apiVersion:\u00a0v1\nkind: Secret", 2, "no-break space", false},
		{head + "data: a: b", 3, "invalid YAML", false},
		{head + "<<<<<<< HEAD\na: 1\n=======\n", 3, "merge conflict", false},
		{head + "a: &x 1\n---\n" + head + "password: *hunter2", 7, "no anchor", false},
		{head + "a: &x [*x]", 3, "never ends", false},
		{head + "a: .inf", 3, "JSON", false},
		{head + "a: M\xfcller", 3, "UTF-8", false},
		{"k\x00i\x00", 1, "UTF-16", false},
		{head + "metadata: {name: 123}", 3, "quotes", false},
		{"{\n\"kind\": \"a\",\n\"b\": [1", 3, "cut short", false},
		{bomb, 8, "alias expansion is over the limit", false},
		{head + "a: " + nest(decode.MaxDepth+1), 3, "nesting depth is over the limit", false},
		{head + "a: " + nest(1e6), 3, "nesting depth is over the limit", false},
		{`{"kind": ` + nest(1e6) + "}", 1, "nesting depth is over the limit", false},
	} {
		_, err := new(decode.Decoder).Objects("f.yaml", []byte(c.text))
		fault, _ := errors.AsType[*decode.Error](err)
		if fault == nil || fault.Line != c.line || !strings.Contains(fault.Cause, c.cause) || fault.NotManifest != c.notManifest || strings.Contains(fault.Cause, "hunter2") {
			t.Errorf("%.80q\ngives %#v, want %q on line %d", c.text, fault, c.cause, c.line)
		}
	}
	if _, err := new(decode.Decoder).Objects("f.yaml", []byte(head+"a: "+nest(decode.MaxDepth))); err != nil {
		t.Errorf("at the limit: %v", err)
	}
}
