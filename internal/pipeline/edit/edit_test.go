package edit_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/config"
	"github.com/vendorize/vendorize/internal/pipeline/edit"
	"github.com/vendorize/vendorize/internal/pipeline/report"
	"github.com/vendorize/vendorize/internal/support/testkit"
)

// object returns one of a type such as "v1 Service".
func object(t *testing.T, of, spec string) []*tree.Node {
	apiVersion, kind, _ := strings.Cut(of, " ")
	return testkit.Parse(t, fmt.Sprintf("apiVersion: %s\nkind: %s\nmetadata: {name: a}\nspec: %s", apiVersion, kind, spec))
}

func patch(roots []*tree.Node, text string) ([]*tree.Node, error) {
	spec := config.Spec{Patches: []config.Patch{{Patch: text, Target: &config.PatchTarget{Name: "a"}}}}
	return edit.Editor{Spec: spec, Variables: edit.NewVariables(spec, false), Notes: new(report.Notes)}.Apply(roots)
}

func TestStrategicPatchesChangeOnlyWhatTheyMention(t *testing.T) {
	const (
		service = "v1 Service"
		dns     = "{ports: [{name: tcp, port: 53}, {name: udp, port: 53, protocol: UDP}]}"
	)
	containers := func(list string) string { return "{template: {spec: {containers: [" + list + "]}}}" }
	two := containers("{name: a, image: a}, {name: b, image: b}")
	for _, c := range []struct{ name, of, spec, patch, want string }{
		{"an old API", "extensions/v1beta1 Deployment", two, containers("{name: a, image: new}"), containers("{name: a, image: new}, {name: b, image: b}")},
		{"an old CronJob", "batch/v2alpha1 CronJob", "{jobTemplate: {spec: " + two + "}}", "{jobTemplate: {spec: " + containers("{name: a, image: new}") + "}}",
			"{jobTemplate: {spec: " + containers("{name: a, image: new}, {name: b, image: b}") + "}}"},
		{"beside ports", service, dns, "{type: NodePort}", "{type: NodePort, " + dns[1:]},
		{"the TCP port", service, dns, "{ports: [{port: 53, targetPort: 1}]}", "{ports: [{name: tcp, port: 53, targetPort: 1}, {name: udp, port: 53, protocol: UDP}]}"},
		{"the UDP port", service, dns, "{ports: [{port: 53, protocol: UDP, targetPort: 1}]}", "{ports: [{name: tcp, port: 53}, {name: udp, port: 53, protocol: UDP, targetPort: 1}]}"},
		{"a port's deletion", service, dns, "{ports: [{port: 53, protocol: UDP, $patch: delete}]}", "{ports: [{name: tcp, port: 53}]}"},
		{"the only port", service, "{ports: [{port: 53, protocol: UDP}]}", "{ports: [{port: 53, name: a}]}", "{ports: [{port: 53, protocol: UDP, name: a}]}"},
		{"a spelt protocol", service, "{ports: [{port: 80}]}", "{ports: [{port: 80, protocol: TCP}]}", "{ports: [{port: 80, protocol: TCP}]}"},
		{"a spelt protocol beside another", service, "{ports: [{port: 53, protocol: TCP}, {port: 53, protocol: UDP}]}", "{ports: [{port: 53, name: a}]}",
			"{ports: [{port: 53, protocol: TCP, name: a}, {port: 53, protocol: UDP}]}"},
		{"replaced ports", service, "{ports: [{port: 53, protocol: UDP}]}", "{ports: [{port: 53}, {$patch: replace}]}", "{ports: [{port: 53}]}"},
		{"another container's ports", "apps/v1 Deployment", containers("{name: a}, {name: b, ports: [{containerPort: 53}, {containerPort: 53, protocol: UDP}]}"),
			containers("{name: a, image: a}"), containers("{name: a, image: a}, {name: b, ports: [{containerPort: 53}, {containerPort: 53, protocol: UDP}]}")},
		{"a device mounted twice", "apps/v1 Deployment", containers("{name: a, volumeMounts: [{name: v, mountPath: /a}, {name: v, mountPath: /b}]}"),
			containers("{name: a, volumeMounts: [{mountPath: /a, readOnly: true}]}"),
			containers("{name: a, volumeMounts: [{name: v, mountPath: /a, readOnly: true}, {name: v, mountPath: /b}]}")},
		{"a container's deletion", "apps/v1 Deployment", two, containers("{name: a, $patch: delete}"), containers("{name: b, image: b}")},
		{"a replaced map", "example.com/v1 Widget", "{a: {b: [1]}}", "{a: {$patch: replace, c: 1}}", "{a: {c: 1}}"},
		{"nulls", "example.com/v1 Widget", "{a: null, b: {c: null}, d: 1, e: [1]}", "{d: null, e: [2]}", "{a: null, b: {c: null}, e: [2]}"},
	} {
		t.Run(c.name, func(t *testing.T) {
			patched, err := patch(object(t, c.of, c.spec), "spec: "+c.patch)
			if got, want := fmt.Sprint(testkit.Canonical(patched...)), fmt.Sprint(testkit.Canonical(object(t, c.of, c.want)...)); err != nil || got != want {
				t.Errorf("got  %s, %v\nwant %s", got, err, want)
			}
		})
	}
}

func TestErrorsQuoteNoValue(t *testing.T) {
	for text, want := range map[string]string{
		"[{op: add, path: /spec/a, value: 1}, {op: test, path: /spec/password, value: hunter3}]": "operation 2 (test /spec/password): the test failed",
		"[{op: replace, path: /spec/absent/a, value: hunter3}]":                                  "operation 1 (replace /spec/absent/a)",
		"[{op: add, path: /spec/password/a, value: hunter3}]":                                    "operation 1 (add /spec/password/a)",
		"[{path: /spec/password, value: hunter3}]":                                               "operation 1",
		"[hunter3]":                       "must be a map",
		"spec: {password: [hunter3]}":     `gives "password" the type`,
		"spec: {$patch: hunter3}":         "does not fit",
		"spec: {password: *hunter3}":      "patches[0]",
		"spec: {password: !!int hunter3}": "patches[0]",
		"spec: {password: \"hunter3}":     "patches[0]",
	} {
		_, err := patch(object(t, "example.com/v1 Widget", "{password: hunter2}"), text)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter") {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestPatchesFindTheirTargetAmongNamesakes(t *testing.T) {
	roots := testkit.Parse(t, `{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: one}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: a}}
---
{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}}`)
	spec := config.Spec{Patches: []config.Patch{
		{Patch: "[{op: replace, path: /metadata/namespace, value: two}]", Target: &config.PatchTarget{Name: "a", Namespace: "one"}},
		{Patch: "{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: two}, mark: moved}"},
		{Patch: "{mark: default}", Target: &config.PatchTarget{Name: "a", Namespace: "default"}},
		{Patch: "{apiVersion: v1, kind: Namespace, metadata: {name: a, namespace: overlooked}, mark: cluster}"},
	}}
	roots, err := edit.Editor{Spec: spec, Variables: edit.NewVariables(spec, false), Notes: new(report.Notes)}.Apply(roots)
	var marks []string
	for _, root := range roots {
		marks = append(marks, tree.Text(root, "mark"))
	}
	if got := strings.Join(marks, " "); err != nil || got != "moved default cluster default" {
		t.Errorf("got %q, %v", got, err)
	}
}
