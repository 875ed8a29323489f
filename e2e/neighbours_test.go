package e2e

import (
	"path/filepath"
	"regexp"
	"strings"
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

func TestReadmeStepsKeepAPasswordOverAReinstall(t *testing.T) {
	t.Parallel()
	cluster, chart := stack.NewCluster(t), t.TempDir()
	w := cluster.NewWorkspace()
	stack.WriteFile(t, filepath.Join(chart, "Chart.yaml"), "{apiVersion: v2, name: db, version: 1.0.0}")
	stack.WriteFile(t, filepath.Join(chart, "templates", "all.yaml"),
		manifest("v1 Secret", "db", "stringData: {password: {{ randAlphaNum 16 | quote }}, key: {{ randBytes 8 | quote }} }")+
			workload("StatefulSet", "db", "replicas: 0, volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]", "", image1))
	stack.Vendorize("fetch", chart, "--format", "module", "--namespace", "default", "--output", w.Dir).Run(t)
	w.Init()
	w.Apply()
	before := cluster.Get("secret/db", "{.data}")
	steps := regexp.MustCompile(`echo '(.*)' \| terraform console\n +terraform import (\S+) VALUE`).FindAllStringSubmatch(stack.ReadFile(t, w.Path("README.md")), -1)
	values := map[string]string{}
	for _, step := range steps {
		console := w.Command("console")
		console.Stdin = step[1]
		values[step[2]] = strings.Trim(console.Run(t), "\"\n")
	}
	w.Command("destroy", "-auto-approve").Run(t)
	for address, value := range values {
		w.Command("import", address, value).Run(t)
	}
	w.Apply()
	w.WantEmptyPlan()
	wantEqual(t, "the passwords", cluster.Get("secret/db", "{.data}"), before)
}
