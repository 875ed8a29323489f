//go:build linux && !race

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// inTwoGibibytes runs vendorize in a folder that holds one file. The race detector would need more.
func inTwoGibibytes(t *testing.T, file, content, args string) (status int, stderr string) {
	cmd, errors := exec.CommandContext(t.Context(), "sh", "-c", "ulimit -d 2097152 && exec vendorize "+args), new(strings.Builder)
	cmd.Dir, cmd.Stderr = t.TempDir(), errors
	if err := os.WriteFile(filepath.Join(cmd.Dir, file), []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return cmd.ProcessState.ExitCode(), errors.String()
}

func TestTooManyValuesAreRefused(t *testing.T) {
	const (
		inYAML = "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: a}\n"
		inJSON = `{"apiVersion":"example.com/v1","kind":"Widget","metadata":{"name":"a"},"spec":`
	)
	ones := func(count int) string { return "[" + strings.Repeat("1,", count) + "1]" }
	nested := func(inner string) string { return strings.Repeat("[", 489) + inner + strings.Repeat("]", 489) }
	many := ones(20_000_000)
	for name, parts := range map[string][]string{
		"YAML":                 {inYAML, "spec: ", many},
		"JSON":                 {inJSON, many, "}"},
		"after an apostrophe":  {inYAML, "note: rock-'n roll\nspec: ", many},
		"after a block scalar": {inYAML, "spec:\n- a: |\n    text\n  b: ", many},
		"in five documents":    {strings.Repeat("---\n"+inYAML+"spec: "+ones(4_000_000)+"\n", 5)},
		"one deep list":        {inJSON, nested(ones(500_000)), "}"},
		"a long list 60 deep":  {inJSON, strings.Repeat("[", 60), ones(2_200_000), strings.Repeat("]", 60), "}"},
		"many deep lists":      {inJSON, "[", strings.Repeat(nested("")+",", 1000), "1]}"},
	} {
		t.Run(name, func(t *testing.T) {
			status, stderr := inTwoGibibytes(t, "in.yaml", strings.Join(parts, ""), "fetch in.yaml --format json")
			if status != 2 || !strings.Contains(stderr, "over the limit of 4194304 keys and values") {
				t.Errorf("exit status %d: %.300s", status, stderr)
			}
		})
	}
}

func TestCommasInTextAreNoValues(t *testing.T) {
	text := strings.Repeat("1,", 4_300_000)
	for name, value := range map[string]string{
		"block scalar": "| # a table\n    [" + text, "quoted": `&table "` + text + `"`, "plain": "row " + text,
	} {
		t.Run(name, func(t *testing.T) {
			in := "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  table: " + value + "\n"
			if status, stderr := inTwoGibibytes(t, "in.yaml", in, "fetch in.yaml --format json"); status != 0 {
				t.Errorf("exit status %d: %.300s", status, stderr)
			}
		})
	}
}

func TestJSONInAnAnnotationIsBounded(t *testing.T) {
	in := "{apiVersion: v1, kind: ConfigMap, metadata: {name: a, annotations: {example.com/last-applied: '[" + strings.Repeat("1,", 20_000_000) + "1]'}}}"
	if status, stderr := inTwoGibibytes(t, "in.yaml", in, "fetch in.yaml --format json"); status != 0 {
		t.Errorf("exit status %d: %.300s", status, stderr)
	}
}

func TestDoublingCopiesAreRefused(t *testing.T) {
	var copies []string
	for i := range 24 {
		copies = append(copies, fmt.Sprintf("{op: copy, from: /spec, path: /spec/copy%d}", i))
	}
	source, err := filepath.Abs("../../examples/operator/widget.yaml")
	if err != nil {
		t.Fatal(err)
	}
	const start, end = "\n  - {target: {kind: Widget}, patch: '[", "]'}"
	for name, between := range map[string]string{"in one patch": ", ", "in 24 patches": end + start} {
		t.Run(name, func(t *testing.T) {
			bundle := "apiVersion: vendorize.dev/v1alpha1\nkind: Bundle\nmetadata: {name: a}\nspec:\n  sources: ['" + source + "']\n  output: out.yaml\n  patches:"
			status, stderr := inTwoGibibytes(t, "vendorize.yaml", bundle+start+strings.Join(copies, between)+end, "sync")
			if status != 2 || !strings.Contains(stderr, "over the limit of 4 MiB") {
				t.Errorf("exit status %d: %.300s", status, stderr)
			}
		})
	}
}
