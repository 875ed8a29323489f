package config

import (
	"fmt"
	"strings"
	"testing"
)

const head = "apiVersion: vendorize.dev/v1alpha1\nkind: Bundle\nspec:\n"

func TestErrorsGiveTheLine(t *testing.T) {
	for text, want := range map[string]string{
		"kind: Other":                                             "f:1: the document must have apiVersion",
		head + "  kube-version: '1.34'":                           `f:4: spec.kube-version: unknown key; did you mean kubeVersion?`,
		head + "---\n" + head + "  Source: [a]":                   "f:8: spec.Source: unknown key; did you mean sources?",
		head + "  sources: a":                                     "f:4: spec.sources: the type is string, and should be array",
		head + "  format: yaml\n  format: hcl":                    "f:5: spec.format is set on line 4 already",
		head + "  split: true\n  status: drop":                    `f:5: spec.status: "drop" is not one of auto, strip`,
		head + "  kubeVersion: 1.3":                               "if you meant 1.30, put it in quotes",
		head + "  skip:\n  - status\n  - nonsense":                "f:6: spec.skip[1]: there is no rule",
		head + "  skip: [removal]":                                "cannot be skipped",
		head + "  provider: 'a = b'":                              "not a provider alias",
		head + "  import: 'module.a }'":                           "not a module address",
		head + "  computed: [Deployment]":                         "not SELECTOR:PATH",
		head + "  patches: [{target: {kind: A}}]":                 "set either patch or path",
		head + "  objects:\n  - select: A\n    address: a.b":      "f:6: spec.objects[0].address",
		head + "  objects: [{select: A, remove: ['.']}]":          "must name a field",
		head + "  objects: [{select: A, wait: {}}]":               "set one of rollout",
		head + "  objects: [{select: A, wait: {fields: {a: (}}}]": "missing closing )",
	} {
		if _, err := Parse("f", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngives %v\nwant %s", text, err, want)
		}
	}
}

func TestValuesAsPeopleWriteThem(t *testing.T) {
	bundles, err := Parse("f", []byte("\ufeff"+strings.ReplaceAll(head+`  kubeVersion: 1.30
  import: yes
  maxSize: 1MiB
  provider: kubernetes.prod
  include:
  computed: ['ClusterRole/system:a:b:metadata.labels["x:y"]']
---
`, "\n", "\r\n")))
	if err != nil {
		t.Fatal(err)
	}
	spec := bundles[0].Spec
	size, _ := spec.MaxBytes()
	got := fmt.Sprintln(spec.KubeVersion, spec.Import, size, spec.ProviderAliases()["kubernetes"], spec.Overrides()[0].Select, spec.Overrides()[0].Computed)
	if got != "1.30 true 1048576 prod ClusterRole/system:a:b [metadata.labels[\"x:y\"]]\n" {
		t.Error(got)
	}
}
