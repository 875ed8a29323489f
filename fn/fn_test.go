package fn_test

import (
	"bytes"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/kio"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/vendorize/vendorize/fetch"
	"github.com/vendorize/vendorize/fn"
)

const (
	bundle = "{apiVersion: vendorize.dev/v1alpha1, kind: Bundle, metadata: {name: b}"
	items  = `apiVersion: config.kubernetes.io/v1
kind: ResourceList
items:
# about the quota
- apiVersion: v1
  kind: ResourceQuota
  metadata:
    name: a # its name
    labels: {word: yes}
    annotations: {internal.config.kubernetes.io/id: '1', config.kubernetes.io/path: a.yaml}
  spec: {hard: {cpu: 0.5}}
- apiVersion: v1
  kind: Namespace
  metadata: {name: local, annotations: {config.kubernetes.io/local-config: "true"}}
  status: {phase: Active}
`
)

func TestRun(t *testing.T) {
	kept := []string{"# about the quota", "# its name", `word: "yes"`, "internal.config.kubernetes.io/id: '1'", "config.kubernetes.io/path: a.yaml", "phase: Active"}
	for _, c := range []struct {
		name, more, want, failure string
		items                     int
	}{
		{name: "no config", want: "cpu: 500m", items: 2},
		{name: "empty spec", more: "functionConfig: " + bundle + ", spec: {}}", want: "cpu: 500m", items: 2},
		{name: "ConfigMap", more: "functionConfig: {kind: ConfigMap, data: {namespace: ns, skip: 'quantities, status', stripDescriptions: 'true'}}", want: "cpu: 0.5", items: 2},
		{name: "settings for sync", more: "functionConfig: " + bundle + ", spec: {format: module, output: x, namespace: ns}}", want: "namespace: ns", items: 2},
		{name: "generator", more: "- " + bundle + "}\nfunctionConfig: " + bundle + ", spec: {sources: [operator.yaml]}}", want: "memory: 1Gi", items: 6},
		{name: "misspelt", more: "functionConfig: " + bundle + ", spec: {namespce: a}}", want: "severity: error", failure: "functionConfig: spec.namespce", items: 2},
		{name: "missing source", more: "functionConfig: " + bundle + ", spec: {sources: [no.yaml]}}", want: "cpu: 0.5", failure: "no.yaml", items: 2},
		{name: "findings", more: "functionConfig: " + bundle + ", spec: {exclude: [No], failOn: warning}}", want: "severity: warning", failure: "matches no object", items: 2},
	} {
		t.Run(c.name, func(t *testing.T) {
			var out, log bytes.Buffer
			err := fn.Function{Client: fetch.Client{Dir: "../examples/operator"}, Log: &log}.Run(t.Context(), strings.NewReader(items+c.more), &out)
			if (err != nil) != (c.failure != "") || err != nil && !strings.Contains(err.Error()+log.String(), c.failure) {
				t.Errorf("error %v, log %s", err, &log)
			}
			for _, text := range append(kept, c.want) {
				if !strings.Contains(out.String(), text) {
					t.Errorf("%q is missing from\n%s", text, &out)
				}
			}
			if nodes, err := (&kio.ByteReader{Reader: &out}).Read(); err != nil || len(nodes) != c.items {
				t.Errorf("kyaml reads %d items, %v", len(nodes), err)
			}
		})
	}
}

func TestGeneratorNeedsSources(t *testing.T) {
	input := "kind: ResourceList\nitems: [" + bundle + "}]\nfunctionConfig: " + bundle + "}"
	if err := (fn.Function{}).Run(t.Context(), strings.NewReader(input), io.Discard); err == nil || !strings.Contains(err.Error(), "spec.sources") {
		t.Errorf("got %v", err)
	}
}

func TestOtherInputIsRefused(t *testing.T) {
	for _, input := range []string{"", "apiVersion: v1\nkind: Secret", "kind: ResourceList\nitems: a", "kind: ResourceList\nitems: [[]]", "{"} {
		var out bytes.Buffer
		if err := (fn.Function{}).Run(t.Context(), strings.NewReader(input), &out); err == nil || out.Len() > 0 {
			t.Errorf("%q gives %q, %v", input, &out, err)
		}
	}
}

func TestGeneratorRunsAgainOnItsOutput(t *testing.T) {
	const config = "functionConfig: " + bundle + `, spec: {sources: [operator.yaml], failOn: warning, patches: [
  {target: {kind: Deployment}, patch: '[{op: move, from: /spec/template/spec/containers/0/resources, path: /spec/template/spec/resources}]'}]}}`
	run := func(input string) string {
		var out, log bytes.Buffer
		if err := (fn.Function{Client: fetch.Client{Dir: "../examples/operator"}, Log: &log}).Run(t.Context(), strings.NewReader(input), &out); err != nil {
			t.Fatalf("%v: %s", err, &log)
		}
		list, _, _ := strings.Cut(out.String(), "\nresults:")
		return list
	}
	nodes, err := (&kio.ByteReader{Reader: strings.NewReader(run(items + config)), OmitReaderAnnotations: true}).Read()
	if err != nil {
		t.Fatal(err)
	}
	// kpt has put each object in a file, and sends them in the order of the files.
	slices.Reverse(nodes)
	for i, node := range nodes {
		if err := node.PipeE(yaml.SetAnnotation("internal.config.kubernetes.io/path", fmt.Sprint("file", i))); err != nil {
			t.Fatal(err)
		}
	}
	var stored bytes.Buffer
	if err := (kio.ByteWriter{Writer: &stored, WrappingKind: "ResourceList", WrappingAPIVersion: "config.kubernetes.io/v1"}).Write(nodes); err != nil {
		t.Fatal(err)
	}
	second := run(stored.String() + config)
	if got := strings.Join(regexp.MustCompile(`file\d`).FindAllString(second, -1), " "); got != "file0 file1 file2 file3 file4 file5" || run(second) != second {
		t.Errorf("got %s in\n%s", got, second)
	}
}
