package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/vendorize/vendorize/e2e/internal/stack"
)

const gateSpec = `{sources: [%q], format: module, output: module, namespace: module, kubeVersion: '1.34',
  variables: {replicas: {type: number}, exposure: {type: string}, notes: {type: map(string)}, metrics: {type: bool}, nodes: {type: map(string)}, resources: {}, flags: {type: list(string)}},
  helm: {values: {replicas: '${var.replicas}', service: {type: '${var.exposure}', annotations: '${var.notes}'}, metrics: {enabled: '${var.metrics}'},
    nodeSelector: '${var.nodes}', resources: '${var.resources}', flags: '${var.flags}'}}}`

// One module follows its variables from case to case, as a release under Helm follows its values.
func TestVariablesThatAChartDecidesBy(t *testing.T) {
	t.Parallel()
	cluster, dir, chart := stack.NewCluster(t), t.TempDir(), absolute(t, "testdata/gate")
	cluster.CreateNamespaces("helm", "module")
	file := stack.WriteFile(t, filepath.Join(dir, "vendorize.yaml"), "apiVersion: vendorize.dev/v1alpha1\nkind: Bundle\nmetadata: {name: gate}\nspec: "+fmt.Sprintf(gateSpec, chart))
	stack.Vendorize("sync", "--file", file).Run(t)
	stack.Vendorize("sync", "--check", "--file", file).Run(t)
	root := cluster.NewWorkspace()
	if err := os.CopyFS(root.Dir, os.DirFS(filepath.Join(dir, "module"))); err != nil {
		t.Fatal(err)
	}
	root.Init()
	root.Command("fmt", "-check", "-recursive").Run(t)

	const small = `{"replicas": 1, "exposure": "ClusterIP", "notes": {}, "metrics": false, "nodes": {}, "resources": {}, "flags": []}`
	const large = `{"replicas": 3, "exposure": "NodePort", "notes": {"example.com/idle": "60"}, "metrics": true, "nodes": {"pool": "tools"}, "resources": {"requests": {"cpu": "0.5"}}, "flags": ["a", "b"]}`
	for step, set := range []string{small, large, small} {
		stack.WriteFile(t, root.Path("terraform.tfvars.json"), set)
		root.Apply()
		root.WantEmptyPlan()

		given, values := decode[map[string]stack.Value](t, set), map[string]stack.Value{}
		for name, key := range map[string]string{
			"replicas": "replicas", "exposure": "service.type", "notes": "service.annotations", "metrics": "metrics.enabled", "nodes": "nodeSelector", "resources": "resources", "flags": "flags",
		} {
			withValue(values, key, given[name])
		}
		text, _ := json.Marshal(values) // which is plain data
		cluster.Helm("upgrade", "--install", "gate", chart, "--namespace", "helm", "--values", temporary(t, string(text))).Run(t)

		live := func(namespace string) string {
			const fields = `jsonpath={range .items[*]}{.kind}/{.metadata.name} {.metadata.annotations.example\.com/idle} {.data} {.spec.replicas} {.spec.minAvailable} ` +
				`{.spec.type} {.spec.externalTrafficPolicy} {.spec.ports[*].name} {.spec.template.spec}{"\n"}{end}`
			return cluster.Kubectl("get", "deployments,services,pdb,configmaps,secrets", "--selector", "app=gate", "--namespace", namespace, "-o", fields).Run(t)
		}
		wantEqual(t, fmt.Sprint("the objects at step ", step), live("module"), live("helm"))
	}
}
