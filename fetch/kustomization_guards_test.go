package fetch

import (
	"fmt"
	"strings"
	"testing"
)

func TestListedFileMeansWhatABuildGives(t *testing.T) {
	for tail, differs := range map[string]bool{
		"s: |\n  a": true, "s: |+\n  a\n\n  ": true, "s: >\n  a\n  b": true, "s: |\r\n  a\r\n  b": true, "s: >\n  a\n    b\n  c\n": true,
		"s: [2001-01-01]\n": true, "a: &a {x: 1}\ns: {x: 2, <<: *a}\n": true, "  annotations: {a: 1}\n": true, "  annotations:\n    a: true\n": true,
		"  annotations:\n    a:\n": true, "  annotations:\n    kustomize.config.k8s.io/behavior: merge\n": true,
		"s: a": false, "s: |\n  a\n": false, "s: >\n  a\n  b\n": false, "s: '2001-01-01'\n": false, "  annotations: {a: b}\n": false,
	} {
		text := configMap("a") + tail
		c := &Client{Dir: write(t, t.TempDir(), layout{"k/" + kustomization: "resources: [a.yaml]", "k/a.yaml": text, "built/" + kustomization: "resources: [../k]"})}
		if differs {
			text = string(get(t, c, Request{Address: "built"}).Files[0].Data)
		}
		if got := string(get(t, c, Request{Address: "k"}).Files[0].Data); got != text {
			t.Errorf("got %q, want %q", got, text)
		}
	}
}

func TestKustomizeErrorsHoldNoSecrets(t *testing.T) {
	const object = "{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {password: hunter22}}"
	for _, test := range []struct{ kustomization, file, want string }{
		{"secretGenerator: [{name: s, literals: [password=hunter22, user]}]", "", "expected key=value"},
		{"secretGenerator: [{name: s, literals: [hunter22]}]", "", "expected key=value"},
		{"configMapGenerator: [{name: s, literals: [password=hunter22, user]}]", "", "expected key=value"},
		{"secretGenerator: [{name: s, literals: [a=hunter22, a=hunter22]}]", "", "repeats the key"},
		{"secretGenerator: [{name: s, literals: [a=hunter22], files: [a=b=c]}]", "", ""},
		{"secretGenerator: [{name: s, behavior: merge, literals: [a=hunter22]}]", "", "cannot merge or replace"},
		{"secretGenerator: [{name: s, envs: [f]}]", "a=hunter22\xff", "invalid utf8"},
		{"secretGenerator: [{name: s, literals: [{a: hunter22}]}]", "", "cannot unmarshal"},
		{"namePrefix: a\nresources: [f]", "{apiVersion: v1, kind: Secret, stringData: {a: hunter22}}", "missing metadata.name"},
		{"namePrefix: a\nresources: [f]", "{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {1: hunter22}}", "unsupported type"},
		{"namePrefix: a\nresources: [f]", "{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {a: *hunter22}}", "unknown anchor"},
		{"namePrefix: a\nresources: [f]", "{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {a: !!int hunter22}}", "cannot decode"},
		{"namePrefix: a\nresources: [f]", "{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {a: {{hunter22}}}}", ""},
		{"resources: [f]\npatches: [{patch: 'stringData: {a: hunter22'}]", object, "unable to parse"},
		{"resources: [f]\npatches: [{patch: '[{\"op\": \"add\", \"path\": \"/a\", \"value\": \"hunter22\"}]'}]", object, "must specify a target"},
		{"resources: [f]\npatches: [{path: f, patch: 'a: hunter22'}]", object, "at the same time"},
		{"resources: [f]\npatchesJson6902: [{target: {name: s}, patch: '[{value: hunter22'}]", object, ""},
		{"resources: [f]\npatchesJson6902: [{target: {name: s}, patch: '[value, hunter22]'}]", object, ""},
		{"resources: [f]\npatchesStrategicMerge: ['stringData: {a: hunter22//b']", configMap("a"), ""},
		{"resources: [f]\npatchesStrategicMerge: ['{a: &a [hunter22, *a]}']", object, "its own anchor"},
		{"resources: [f]\npatches: [{patch: '{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: [hunter22]}'}]", object, ""},
		{"resources: [f]\nreplacements: [{source: {name: s, fieldPath: stringData.password.x}, targets: [{select: {name: s}}]}]", object, ""},
		{"resources: [f]\nreplacements: [{source: {name: s, fieldPath: stringData.password, options: {delimiter: x, index: 5}}, targets: [{select: {name: s}}]}]", object, "out of bounds"},
		{"generators: ['{apiVersion: builtin, kind: SecretGenerator, metadata: {name: s}, literals: [a=hunter22, b]}']", "", "expected key=value"},
		{"transformers: [f]", object, ""},
	} {
		_, err := try(t.Context(), &Client{Dir: write(t, t.TempDir(), layout{kustomization: test.kustomization, "f": test.file})}, Request{Address: "."})
		t.Log(err)
		if err == nil || strings.Contains(err.Error(), secret) || strings.Contains(err.Error(), "aHVudGVy") || strings.Contains(err.Error(), "104 117") || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s with %s: %v", test.kustomization, test.file, err)
		}
	}
}

func TestBasesThatFanOut(t *testing.T) {
	levels := func(depth int, leaf string) *Client {
		files := layout{"0/" + kustomization: "resources: [a.yaml]", "0/a.yaml": leaf}
		for i := 1; i <= depth; i++ {
			files[fmt.Sprint(i, "/", kustomization)] = "resources: [a, b]"
			for _, side := range []string{"a", "b"} {
				files[fmt.Sprint(i, "/", side, "/", kustomization)] = fmt.Sprintf("namePrefix: %s\nresources: [../../%d]", side, i-1)
			}
		}
		return &Client{Dir: write(t, t.TempDir(), files)}
	}
	if got := objectNames(get(t, levels(2, configMap("x")), Request{Address: "2"})); got != "aax abx bax bbx" {
		t.Errorf("got %s", got)
	}
	for depth, leaf := range map[int]string{80: configMap("x"), 12: "", 6: configMap("x") + "s: " + strings.Repeat("x", 1<<20), 5: configMap("x") + "s: [" + strings.Repeat("1,", 50_000) + "]"} {
		outcome{address: fmt.Sprint(depth), err: "fan out"}.check(t, levels(depth, leaf), "")
	}
}
