package e2e

import (
	"path/filepath"
	"testing"

	"github.com/vendorize/vendorize/e2e/internal/stack"
)

func TestTwoBundlesCreateWhatTheyShareOnce(t *testing.T) {
	t.Parallel()
	const widget = customKind("Widget")
	cluster, project := stack.NewCluster(t), t.TempDir()
	file := func(name, content string) { stack.WriteFile(t, filepath.Join(project, name), content) }
	bundle := func(name, more string) string {
		return manifest("vendorize.dev/v1alpha1 Bundle", name, "spec: {sources: ["+name+".yaml], format: module, output: "+name+", namespace: shop, createNamespace: true"+more+"}")
	}
	file("crds.yaml", widget.definition(version("v1", stored, "size: {type: integer}")))
	file("app.yaml", widget.release("size: {type: integer}", "size: 1"))
	file("vendorize.yaml", bundle("crds", "")+bundle("app", ", dependsOn: [crds]"))
	stack.Vendorize("sync", "--file", filepath.Join(project, "vendorize.yaml")).Run(t)
	for _, name := range []string{"crds", "app"} {
		w := cluster.NewWorkspace()
		w.Dir = filepath.Join(project, name)
		w.Init()
		w.Apply()
		w.WantEmptyPlan()
	}
	wantEqual(t, "the resource", cluster.Kubectl("get", "widgets", "--all-namespaces", "-o", "jsonpath={..spec.size}").Run(t), "1")
}
