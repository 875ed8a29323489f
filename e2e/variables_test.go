package e2e

import (
	"encoding/base64"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vendorize/vendorize/e2e/internal/stack"
)

// synced writes a project of one Bundle, whose spec has these further keys, and returns its module's folder.
func synced(t *testing.T, dir, manifests, spec string) string {
	t.Helper()
	stack.WriteFile(t, filepath.Join(dir, "vendor.yaml"), manifests)
	file := stack.WriteFile(t, filepath.Join(dir, "vendorize.yaml"), "apiVersion: vendorize.dev/v1alpha1\nkind: Bundle\nmetadata: {name: a}\nspec:\n"+
		"  sources: [vendor.yaml]\n  format: module\n  output: module\n  namespace: default\n  kubeVersion: '1.34'\n"+spec)
	stack.Vendorize("sync", "--file", file).Run(t)
	return filepath.Join(dir, "module")
}

const variablesSpec = `  secretType: kubernetes_secret_v1
  patches:
  - patch: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        template:
          spec:
            containers:
            - name: app
              image: example.com/web:${var.tag}
              args: ["$${var.tag}"]
  variables:
    tag: {default: "1"}
    role: {targets: ['ServiceAccount/web:metadata.annotations["example.com/role"]', "Job/once:spec.template.spec.containers[0].workingDir"]}
    replicas: {type: number, targets: ["Deployment/web:spec.replicas"]}
    cpu: {targets: ["Deployment/web:spec.template.spec.containers[name=app].resources.limits.cpu"]}
    mode: {targets: ["Deployment/web:spec.template.spec.containers[name=app].env[name=MODE].value"]}
    strategy: {default: RollingUpdate, targets: ["Deployment/web:spec.strategy.type"]}
    tolerations: {default: [], targets: ["Deployment/web:spec.template.spec.tolerations"]}
    nodes: {type: map(string), default: {}, targets: ["Deployment/web:spec.template.spec.nodeSelector"]}
    exposure: {default: ClusterIP, targets: ["Service/web:spec.type"]}
    port: {targets: ["Service/web:spec.ports[name=http].port"]}
    token: {sensitive: true, targets: ["Secret/api:stringData.token"]}
`

func TestOneModuleServesRootsWithDifferentValues(t *testing.T) {
	onlyInLongRun(t)
	t.Parallel()
	module := synced(t, t.TempDir(), manifest("v1 ServiceAccount", "web", "")+manifest("v1 Secret", "api", "stringData: {user: admin}")+job("a")+
		service("web", "ports: [{name: http, port: 80}]")+
		workload("Deployment", "web", "replicas: 2", "", "image: a, env: [{name: MODE, value: fast}, {name: RAW, value: '${var.mode}'}], resources: {limits: {cpu: 1, memory: 1Gi}}"), variablesSpec)
	type step struct{ values, want string }
	plain := step{``, `2 RollingUpdate example.com/web:1 IfNotPresent 1 [fast] [] [] ClusterIP 80`}
	other := step{`replicas = 3
tag = "latest"
cpu = "0.5"
mode = terraform_data.late.output.empty
strategy = "Recreate"
tolerations = [{ key = "a", operator = "Exists", value = "" }]
nodes = { pool = "b" }
exposure = "NodePort"
port = 8080`, `3 Recreate example.com/web:latest Always 500m [] [a] [b] NodePort 8080`}
	for name, steps := range map[string][]step{"defaults first": {plain, other}, "defaults last": {other, plain}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			cluster := stack.NewCluster(t)
			root, jobs := cluster.NewWorkspace(), map[string]bool{}
			for i, step := range steps {
				role, token := fmt.Sprintf("/role-%d", i), fmt.Sprintf("hunter-%d", i)
				stack.WriteFile(t, root.Path("main.tf"), fmt.Sprintf(`resource "terraform_data" "late" { input = { role = %q, empty = "" } }
module "app" {
source = %q
role = terraform_data.late.output.role
token = %q
%s
}`, role, module, token, step.values))
				root.Init()
				encoded := base64.StdEncoding.EncodeToString([]byte(token))
				if text := root.Command("plan", "-no-color").Run(t) + contentsOf(t, module); strings.Contains(text, token) || strings.Contains(text, encoded) {
					t.Error("the plan or the module has the sensitive value")
				}
				root.Apply()
				root.WantEmptyPlan()
				const pod, app = ".spec.template.spec", ".spec.template.spec.containers[0]"
				got := cluster.Get("deployment/web", fmt.Sprintf("{.spec.replicas} {.spec.strategy.type} {%[2]s.image} {%[2]s.imagePullPolicy} {%[2]s.resources.limits.cpu} "+
					"[{%[2]s.env[0].value}] [{%[1]s.tolerations[*].key}] [{%[1]s.nodeSelector.pool}] ", pod, app)) + cluster.Get("service/web", "{.spec.type} {.spec.ports[0].targetPort}")
				got += cluster.Get("deployment/web", " {"+app+".env[1].value} {"+app+".args[0]}") + cluster.Get("serviceaccount/web", ` {.metadata.annotations.example\.com/role} `) + cluster.Get("secret/api", "{.data.token}")
				if want := step.want + " ${var.mode} ${var.tag} " + role + " " + encoded; got != want {
					t.Errorf("step %d:\ngot  %s\nwant %s", i, got, want)
				}
				jobs[cluster.Get("job/once", "{.metadata.uid}")] = true
			}
			if len(jobs) != len(steps) {
				t.Error("the Job did not run again for a new value")
			}
			cluster.Kubectl("set", "env", "deployment/web", "RAW=drift").Run(t)
			if len(root.Plan().Actions) == 0 {
				t.Error("drift does not show")
			}
		})
	}
}

// contentsOf returns the text of every file below a folder.
func contentsOf(t *testing.T, folder string) string {
	var all strings.Builder
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			all.WriteString(stack.ReadFile(t, filepath.Join(folder, name)))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return all.String()
}
