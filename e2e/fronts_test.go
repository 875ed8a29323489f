package e2e

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/vendorize/vendorize/e2e/internal/stack"
)

func kustomize(dir string) stack.Command {
	return stack.Command{Name: "kustomize", Args: []string{"build", "--enable-alpha-plugins", "--enable-exec", dir}}
}

func byName(objects []stack.Object) map[string]stack.Value {
	named := map[string]stack.Value{}
	for _, object := range objects {
		named[stack.Name(object)] = object.Object
	}
	return named
}

func function(spec string) string {
	return `apiVersion: vendorize.dev/v1alpha1
kind: Bundle
metadata:
  name: vendor
  annotations:
    config.kubernetes.io/function: "exec: {path: vendorize, args: [fn]}"
spec: ` + spec + "\n"
}

func TestKustomizeEqualsTheCLI(t *testing.T) {
	t.Parallel()
	calico := stack.Corpus(t, "aws-vpc-cni/v1.9.3/calico-operator.yaml")[0]
	want := byName(stack.Parse(t, stack.Vendorize("fetch", calico, "--kube-version", "1.34").Run(t)))
	for role, files := range map[string][2]string{
		"transformer": {"resources: [calico.yaml]\ntransformers: [fn.yaml]\n", `{kubeVersion: "1.34"}`},
		"generator":   {"generators: [fn.yaml]\n", `{kubeVersion: "1.34", sources: [calico.yaml]}`},
	} {
		dir := t.TempDir()
		stack.WriteFile(t, dir+"/base/calico.yaml", stack.ReadFile(t, calico))
		stack.WriteFile(t, dir+"/base/kustomization.yaml", files[0])
		stack.WriteFile(t, dir+"/base/fn.yaml", function(files[1]))
		stack.WriteFile(t, dir+"/overlay/kustomization.yaml", "resources: [../base]\n")
		for _, from := range []string{"base", "overlay"} {
			got := byName(stack.Parse(t, kustomize(filepath.Join(dir, from)).Run(t)))
			wantNoDifferences(t, role+" from "+from, stack.Differences(got, want))
		}
	}
}

func TestKustomizeExamples(t *testing.T) {
	t.Parallel()
	for example, want := range map[string][]string{
		"base":      {`name: greeting-\w{10}\n  namespace: widgets`, `cpu: 500m`},
		"generator": {`memory: 1Gi`, `vendorize.dev/schemaless`},
		"overlay":   {`name: greeting-\w{10}\n`, `memory: 1Gi`, `environment: staging`},
	} {
		output := kustomize("../examples/kustomize/" + example).Run(t)
		for _, pattern := range want {
			wantEqual(t, example+" matches "+pattern, regexp.MustCompile(pattern).MatchString(output), true)
		}
		wantEqual(t, "leftovers in "+example, regexp.MustCompile(`\nstatus:|kind: Bundle|config\.k`).FindString(output), "")
	}
}

func TestKustomizeFailsWithTheCause(t *testing.T) {
	t.Parallel()
	for spec, cause := range map[string]string{"{namespce: a}": "namespce", "{kubeVersion: 1.30}": "put it in quotes", "{include: [Nothing]}": "no objects are left"} {
		dir := t.TempDir()
		stack.WriteFile(t, dir+"/operator.yaml", stack.ReadFile(t, operator))
		stack.WriteFile(t, dir+"/kustomization.yaml", "resources: [operator.yaml]\ntransformers: [fn.yaml]\n")
		stack.WriteFile(t, dir+"/fn.yaml", function(spec))
		if outcome := kustomize(dir).Try(t); outcome.Status == 0 || !strings.Contains(outcome.Stderr, cause) {
			t.Errorf("%s: want a failure that says %q, got %+v", spec, cause, outcome)
		}
	}
}

func TestKustomizeBuildsSplitOutput(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	stack.Vendorize("fetch", operator, "--split", "-o", dir).Run(t)
	got, want := stack.Parse(t, kustomize(dir).Run(t)), stack.Parse(t, stack.Vendorize("fetch", operator).Run(t))
	wantNoDifferences(t, "the split output", stack.Differences(byName(got), byName(want)))
}

func exampleWorkspace(t *testing.T, example string) *stack.Workspace {
	workspace := stack.NewCluster(t).NewWorkspace()
	if err := os.CopyFS(workspace.Dir, os.DirFS("../examples/"+example)); err != nil {
		t.Fatal(err)
	}
	workspace.Init()
	return workspace
}

func TestExternalDataSource(t *testing.T) {
	t.Parallel()
	bundle := stack.ReadFile(t, operator) + `---
apiVersion: batch/v1
kind: Job
metadata: {name: needs-computed-fields}
spec:
  template:
    metadata: {labels: {a: b}}
    spec: {restartPolicy: Never, containers: [{name: a, image: a}]}
`
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte(bundle)) }))
	defer server.Close()
	workspace := exampleWorkspace(t, "external")
	stack.WriteFile(t, workspace.Path("terraform.tfvars"), `source_url = "`+server.URL+`/operator.yaml"`)
	wantEqual(t, "objects created", len(workspace.Apply().Actions), 5)
	workspace.WantEmptyPlan()
}

func TestMapFormat(t *testing.T) {
	t.Parallel()
	workspace := exampleWorkspace(t, "map")
	stack.Vendorize("fetch", operator, "--format", "map", "-o", workspace.Path("bundle.json")).Run(t)
	wantEqual(t, "objects created", len(workspace.Apply().Actions), 4)
	workspace.WantEmptyPlan()
}
