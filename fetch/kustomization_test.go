package fetch

import (
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const kustomization = "kustomization.yaml"

func objectNames(source Source) string {
	var names []string
	for _, match := range regexp.MustCompile(`(?m)^  name: (\S+)`).FindAllSubmatch(source.Files[0].Data, -1) {
		names = append(names, string(match[1]))
	}
	return strings.Join(names, " ")
}

func TestKustomizationThatOnlyListsFiles(t *testing.T) {
	dir := write(t, t.TempDir(), layout{
		"k/" + kustomization: "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nresources: [z.yaml, ./d/a.yaml]",
		"k/z.yaml":           "# z", "k/d/a.yaml": "# a", "k/unlisted.yaml": "",
	})
	checkAll(t, &Client{Dir: dir}, "", []outcome{
		{address: "k", files: "k/z.yaml=# z k/d/a.yaml=# a"},
		{address: "k/" + kustomization, files: "k/z.yaml=# z k/d/a.yaml=# a"},
	})
}

func TestKustomizationBuild(t *testing.T) {
	utf16 := func(text string) string {
		encoded, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
		must(t, err)
		return encoded
	}
	const prefixed = "namePrefix: x-\nresources: [r.yaml]\n"
	const object = `{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":%q}}`
	two := configMap("a") + "---\n" + configMap("b")
	bomb := configMap("a") + "l0: &l0 [x, x]\n"
	for i := range 30 {
		bomb += fmt.Sprintf("l%d: &l%[1]d [*l%d, *l%[2]d]\n", i+1, i)
	}
	for name, test := range map[string]struct{ kustomization, resource, want, err string }{
		"base":         {kustomization: "namePrefix: x-\nresources: [../base]", want: "x-base"},
		"UTF-16":       {kustomization: utf16(prefixed), resource: utf16(two), want: "x-a x-b"},
		"BOM and CRLF": {kustomization: "\ufeff" + prefixed, resource: "\ufeff" + strings.ReplaceAll(two, "\n", "\r\n"), want: "x-a x-b"},
		"CR":           {kustomization: prefixed, resource: strings.ReplaceAll(two, "\n", "\r"), want: "x-a x-b"},
		"JSON stream":  {kustomization: prefixed, resource: fmt.Sprintf(object+"\n"+object, "a", "b"), want: "x-a x-b"},
		"built-in plugin": {
			kustomization: "resources: [../base]\ntransformers: [r.yaml]", want: "base-y",
			resource: "apiVersion: builtin\nkind: SuffixTransformer\nmetadata: {name: s}\nsuffix: -y\nfieldSpecs: [{path: metadata/name}]",
		},
		"inline patch": {
			kustomization: "resources: [../base]\npatches: [{target: {name: base}, patch: '- {op: replace, path: /metadata/name, value: new}'}]", want: "new",
		},
		"exec plugin": {
			kustomization: "generators: [r.yaml]", err: "external plugins disabled",
			resource: "apiVersion: example.com/v1\nkind: G\nmetadata:\n  name: g\n  annotations: {config.kubernetes.io/function: 'exec: {path: ./absent}'}",
		},
		"helm":                {kustomization: "helmCharts: [{name: chart}]", err: "list the chart chart under sources"},
		"out of the tree":     {kustomization: "resources: [../../outside]", err: "leads outside"},
		"link out":            {kustomization: prefixed, resource: linkTo + "../../outside/a.yaml", err: "leads outside"},
		"absolute":            {kustomization: "resources: [/a.yaml]", err: "must be relative"},
		"file above":          {kustomization: "resources: [../base/a.yaml]", err: "is not in or below"},
		"missing":             {kustomization: "resources: [absent.yaml]", err: "k/kustomization.yaml: absent.yaml: no such file"},
		"cycle":               {kustomization: "resources: [.]", err: "cycle"},
		"unknown key":         {kustomization: "resource: [r.yaml]", err: "unknown field"},
		"nothing listed":      {kustomization: "resources: []", err: "no objects"},
		"nothing built":       {kustomization: prefixed, err: "no objects"},
		"alias within itself": {kustomization: prefixed, resource: configMap("a") + "data: &a {b: *a}", err: "inside its own anchor"},
		"alias bomb":          {kustomization: prefixed, resource: bomb, err: "aliases expand past the limit"},
	} {
		t.Run(name, func(t *testing.T) {
			files := layout{
				"k/" + kustomization: test.kustomization, "k/r.yaml": test.resource, ".git": "",
				"base/" + kustomization: "resources: [a.yaml]", "base/a.yaml": configMap("base"),
			}
			dir := write(t, t.TempDir(), layout{
				"r.tar": tarOf(t, files), "outside/" + kustomization: "resources: [a.yaml]", "outside/a.yaml": configMap("outside"),
			})
			write(t, dir+"/repo", files)
			for _, address := range []string{"repo/k", "r.tar//k/" + kustomization} {
				source, err := try(t.Context(), &Client{Dir: dir}, Request{Address: address})
				if test.err != "" {
					wantError(t, err, test.err)
					continue
				}
				must(t, err)
				if got := objectNames(source); got != test.want || len(source.Files) != 1 || source.Files[0].Name != address {
					t.Errorf("%s gave %s", address, summary(source))
				}
			}
		})
	}
}

func TestGeneratorDataKeepsItsBytes(t *testing.T) {
	dir := write(t, t.TempDir(), layout{kustomization: "secretGenerator: [{name: s, files: [key=a.yaml]}]", "a.yaml": "\xff\xfea\x00\r\n"})
	if got := summary(get(t, &Client{Dir: dir}, Request{Address: "."})); !strings.Contains(got, "key: //5hAA0K") {
		t.Errorf("got %s", got)
	}
}

func TestRemoteBases(t *testing.T) {
	s := serveFiles(t, layout{"web.yaml": configMap("web"), "patch": configMap("web") + "data: {patched: here}\n"})
	r := newRepository(t, layout{
		"base/" + kustomization: "resources: [a.yaml]", "base/a.yaml": configMap("git"),
		"next/" + kustomization: "resources: [../base]", "loop/" + kustomization: "resources: [github.com/o/r/loop]",
	})
	gitConfig(t, fmt.Sprintf("[url %q]\ninsteadOf = https://github.com/o/r\n", r.url))
	dir := write(t, t.TempDir(), layout{
		"k/" + kustomization:    fmt.Sprintf("resources: ['%s/web.yaml?token=hunter22', 'github.com/o/r/next?ref=main']\npatches: [{path: '%[1]s/patch'}]", s.URL),
		"file/" + kustomization: fmt.Sprintf("resources: ['%s//base']", r.url),
		"gone/" + kustomization: fmt.Sprintf("resources: ['%s/gone.yaml?token=hunter22']", s.URL),
		"plugin/" + kustomization: fmt.Sprintf(
			"transformers: ['{apiVersion: builtin, kind: PatchTransformer, metadata: {name: p}, Path: \"%s/patch\"}']", s.URL),
		"r.tar": tarOf(t, layout{kustomization: fmt.Sprintf("resources: ['%s//base']", r.url)}),
	})
	defer watchTemp(t)()

	checkAll(t, &Client{Dir: dir, Offline: true}, "", []outcome{{address: "k", err: "cannot be read offline"}})
	checkAll(t, &Client{Dir: dir}, "", []outcome{
		{address: "plugin", err: "may not name a remote file"},
		{address: "r.tar", err: "leads outside"},
	})
	if s.requests.Load() != 0 {
		t.Error("a refused reference made a request")
	}

	source := get(t, &Client{Dir: dir}, Request{Address: "k"})
	want := []string{"git::https://github.com/o/r//next?ref=main", s.URL + "/patch", s.URL + "/web.yaml?token=REDACTED"}
	if objectNames(source) != "web git" || !strings.Contains(summary(source), "patched: here") || !slices.Equal(source.Unpinned, want) {
		t.Errorf("got %s, with %q unpinned", summary(source), source.Unpinned)
	}
	checkAll(t, &Client{Dir: dir}, "", []outcome{
		{address: "file", files: "file=" + configMap("git")},
		{address: "gone", err: "gone.yaml?token=REDACTED: the server answered 404"},
		{address: "git::" + r.url + "//loop", err: "form a cycle"},
	})
}

func TestKustomizationOverHTTPHasNoSiblings(t *testing.T) {
	s := serve(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "resources: [a.yaml]") })
	outcome{address: "/" + kustomization, err: "a.yaml: no such file"}.check(t, &Client{}, s.URL)
}

func TestConcurrentBuildsKeepTheirOwnSchema(t *testing.T) {
	const widget = "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: w}\nitems: [{name: %s}]\n"
	const patched = "resources: [a.yaml]\npatches: [{path: b.yaml}]\n"
	files := layout{"merge/" + kustomization: patched + "openapi: {path: schema.json}", "replace/" + kustomization: patched}
	files["merge/schema.json"] = `{"definitions": {"Widget": {
		"x-kubernetes-group-version-kind": [{"group": "example.com", "version": "v1", "kind": "Widget"}],
		"properties": {"items": {"type": "array", "items": {"type": "object"},
			"x-kubernetes-patch-merge-key": "name", "x-kubernetes-patch-strategy": "merge"}}}}}`
	var requests []Request
	for _, name := range []string{"merge", "replace", "merge", "replace"} {
		files[name+"/a.yaml"], files[name+"/b.yaml"] = fmt.Sprintf(widget, "first"), fmt.Sprintf(widget, "second")
		requests = append(requests, Request{Address: name})
	}
	sources, err := (&Client{Dir: write(t, t.TempDir(), files)}).Fetch(t.Context(), requests...)
	must(t, err)
	for i, source := range sources {
		if strings.Contains(summary(source), "first") != (requests[i].Address == "merge") {
			t.Errorf("got %s", summary(source))
		}
	}
}

func BenchmarkListedFiles(b *testing.B) {
	for _, count := range []int{2_000, 20_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			files := layout{}
			for i := range count {
				files[fmt.Sprintf("%d.yaml", i)] = configMap("a")
			}
			files[kustomization] = "resources:\n- " + strings.Join(files.names(), "\n- ")
			c := &Client{Dir: write(b, b.TempDir(), files)}
			for b.Loop() {
				_, err := c.Fetch(b.Context(), Request{Address: "."})
				must(b, err)
			}
		})
	}
}
