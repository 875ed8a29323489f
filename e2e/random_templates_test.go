package e2e

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/vendorize/vendorize/e2e/internal/generate"
	"github.com/vendorize/vendorize/e2e/internal/stack"
)

var templateCount = flag.Int("templates", 300, "number of templates in TestRandomTemplates, without -short")

// asWritten turns off the rules that change an object for Terraform's sake, so that its manifest can be compared with Helm's.
const asWritten = "format: hcl, output: out.tf, namespace: vendor, kubeVersion: '1.34', resourceType: kubernetes_manifest, secretType: kubernetes_manifest, " +
	"skip: [defaults, digest, quantities, replicas, zero-values, string-data, ca-bundle, shared-config, computed-fields, allocated, keep]"

// syncChart returns the output of a Bundle for a chart, or the refusal.
func syncChart(t *testing.T, chart, spec string) (output, refusal string) {
	sync := stack.Vendorize("sync")
	sync.Dir = t.TempDir()
	stack.WriteFile(t, filepath.Join(sync.Dir, "vendorize.yaml"), fmt.Sprintf("apiVersion: vendorize.dev/v1alpha1\nkind: Bundle\nmetadata: {name: app}\nspec: {sources: [%q], %s}\n", chart, spec))
	if outcome := sync.Try(t); outcome.Status != 0 {
		return "", outcome.Stderr
	}
	return stack.ReadFile(t, filepath.Join(sync.Dir, "out.tf")), ""
}

func helmTemplate(t *testing.T, chart string, values stack.Value, flags ...string) stack.Outcome {
	text, _ := json.Marshal(values) // which is plain data
	args := []string{"template", "app", chart, "--namespace", "vendor", "--kube-version", "1.34", "--values", temporary(t, string(text))}
	return stack.Command{Name: "helm", Args: append(args, flags...)}.Try(t)
}

// Each template must be refused, or give what Helm gives for every set of values that Terraform takes.
func TestRandomTemplates(t *testing.T) {
	t.Parallel()
	count := *templateCount
	if testing.Short() {
		count = 12
	}
	references := map[string]string{}
	for name := range generate.ChartValues[0] {
		references[name] = "${var." + name + "}"
	}
	values, _ := json.Marshal(references)
	evaluator, charts, positions := stack.NewEvaluator(t), map[int]string{}, map[int]int{}
	templates := generate.Templates(*randomSeed, count)
	for i, template := range templates {
		chart := t.TempDir()
		for name, text := range map[string]string{
			"Chart.yaml": "{apiVersion: v2, name: app, version: 1.0.0}", "values.yaml": generate.ChartDefaults, "a.txt": "content", "templates/_h.tpl": generate.ChartHelpers, "templates/a.yaml": template,
		} {
			stack.WriteFile(t, filepath.Join(chart, name), text)
		}
		output, refusal := syncChart(t, chart, fmt.Sprintf("%s, variables: %s, helm: {values: %s}", asWritten, generate.ChartVariables, values))
		if refusal == "" {
			charts[i], positions[i] = chart, evaluator.Add(output, generate.ChartValues)
		} else if !strings.Contains(refusal, "targets") || !strings.Contains(refusal, "extends") {
			t.Errorf("template %d is refused with no way out:\n%s\n%s", i, template, refusal)
		}
	}
	evaluations := evaluator.Run()
	var equal, invalid, helmFails int
	for _, i := range slices.Sorted(maps.Keys(charts)) {
		for j, set := range generate.ChartValues {
			evaluation := evaluations[positions[i]+j]
			if !evaluation.Valid {
				invalid++
				continue
			}
			outcome := helmTemplate(t, charts[i], set)
			if outcome.Status != 0 {
				helmFails++
				continue
			}
			objects := stack.Parse(t, outcome.Stdout)
			if differences := evaluation.DifferencesFromHelm(objects, objects); len(differences) > 0 {
				t.Errorf("seed %d, template %d, values %d (evaluates: %v): %v\n%s", *randomSeed, i, j, evaluation.Evaluates, differences, templates[i])
				break
			}
			equal++
		}
	}
	fmt.Printf("\n%d of %d templates are refused. For the others, of %d sets of values %d equal Helm's, Terraform refuses %d, and Helm fails on %d.\n\n",
		count-len(charts), count, len(evaluations), equal, invalid, helmFails)
	if equal < count { // so that refusing everything does not pass
		t.Errorf("only %d evaluations were compared", equal)
	}
}
