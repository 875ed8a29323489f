package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vendorize/vendorize/e2e/internal/stack"
)

// agent is a release of a small bundle, whose second one drops a variable and a privilege.
func agent(isFirst bool) string {
	container := "image: a, env: [{name: KEPT, value: a}], securityContext: {runAsUser: 1}"
	if isFirst {
		container = "image: a, env: [{name: DEBUG, value: 'on'}, {name: KEPT, value: a}], securityContext: {runAsUser: 1, privileged: true}"
	}
	return manifest("v1 ServiceAccount", "agent", "automountServiceAccountToken: false") + service("agent", "ports: [{port: 80}]") + workload("Deployment", "agent", "replicas: 1", "", container)
}

func agentChart(t *testing.T, isFirst bool) string {
	chart := t.TempDir()
	stack.WriteFile(t, filepath.Join(chart, "Chart.yaml"), "{apiVersion: v2, name: agent, version: 1.0.0}")
	stack.WriteFile(t, filepath.Join(chart, "templates/all.yaml"), agent(isFirst))
	return chart
}

func TestAdoptedFieldsLeaveWithTheNextRelease(t *testing.T) {
	t.Parallel()
	helm := func(t *testing.T, cluster *stack.Cluster, args ...string) string {
		return stack.Command{Name: "helm", Args: append(args, "--kubeconfig", cluster.CurrentKubeconfig()), Env: []string{"HOME=" + t.TempDir()}}.Run(t)
	}
	for name, test := range map[string]struct {
		helm, flags []string
		// importsFirst has Terraform hold the objects before it is told to take them over.
		importsFirst bool
	}{
		"kubectl":            {},
		"kubectl afterwards": {importsFirst: true, flags: []string{"--resource-type", "kubectl_manifest", "--field-manager", "Terraform"}},
		"helm":               {helm: []string{"--server-side=true"}},
		"helm client-side":   {helm: []string{"--server-side=false"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			cluster := stack.NewCluster(t)
			root := cluster.NewWorkspace()
			generate := func(isFirst bool, flags ...string) []stack.Finding {
				source := temporary(t, agent(isFirst))
				if test.helm != nil {
					source = agentChart(t, isFirst)
				}
				return root.Generate(append(append(flags, test.flags...), source, "-n", "default", "--kube-version", "1.34", "--computed", "Deployment:spec.replicas")...)
			}
			if test.helm != nil {
				helm(t, cluster, append([]string{"install", "agent", agentChart(t, true)}, test.helm...)...)
			} else {
				cluster.Kubectl("apply", "-f", temporary(t, agent(true))).Run(t)
			}
			cluster.Kubectl("scale", "deployment/agent", "--replicas=3").Run(t)
			cluster.AwaitControllers()
			kept := func() string {
				return cluster.Get("deployment/agent", "{.metadata.uid} {.spec.replicas} ") + cluster.Get("service/agent", "{.metadata.uid} {.spec.clusterIP} ") + cluster.Get("serviceaccount/agent", "{.metadata.uid}")
			}
			before := kept()
			if test.importsFirst {
				generate(true, "--import")
				root.Init()
				root.Apply()
			}
			findings := generate(true, "--import", "--take-over")
			root.Init()
			root.Apply()
			root.WantEmptyPlan()
			wantEqual(t, "the revision", cluster.Get("deployment/agent", `{.metadata.annotations.deployment\.kubernetes\.io/revision}`), "1")
			owners := cluster.Kubectl("get", "service/agent", "serviceaccount/agent", "--show-managed-fields", "-o", "jsonpath={..manager}").Run(t)
			wantEqual(t, "the owners", owners, "Terraform Terraform")
			if test.helm != nil {
				_, command, _ := strings.Cut(fmt.Sprint(findings), "without uninstalling it: run `")
				command, _, _ = strings.Cut(command, "`")
				shell := root.UserShell()
				shell.Stdin = command
				shell.Run(t)
				wantEqual(t, "Helm's releases", helm(t, cluster, "list", "--short"), "")
			}

			generate(false)
			for address, action := range root.Apply().Actions {
				if !strings.HasPrefix(address, "terraform_data.") && !strings.Contains(address, "deployment_agent") {
					t.Errorf("%s did not change, and has the action %s", address, action)
				}
			}
			root.WantEmptyPlan()
			wantEqual(t, "the container", cluster.Get("deployment/agent", "{..env} {..containers[0].securityContext}"), `[{"name":"KEPT","value":"a"}] {"runAsUser":1}`)
			wantEqual(t, "the UIDs, the count and the IP address", kept(), before)
		})
	}
}

// oldLayout manages a bundle's objects in three ways. The resource "loose" also has an instance that is the user's own.
const oldLayout = `
resource "kubernetes_manifest" "all" {
  for_each = {
    "a namespace" = { apiVersion = "v1", kind = "Namespace", metadata = { name = "shop" } }
    "account"     = { apiVersion = "v1", kind = "ServiceAccount", metadata = { name = "shop", namespace = "default" } }
  }
  manifest = each.value
}
resource "kubernetes_config_map_v1" "typed" {
  metadata { name = "typed" }
  data = { key = "value" }
}
`

func loose(names string) string {
	return `resource "kubectl_manifest" "loose" {
  for_each  = toset([` + names + `])
  yaml_body = yamlencode({ apiVersion = "v1", kind = "ConfigMap", metadata = { name = each.key }, data = { key = "value" } })
}
`
}

func TestObjectsMoveIntoAModule(t *testing.T) {
	t.Parallel()
	const providers = "terraform {\n  required_providers {\n    kubectl = { source = \"alekc/kubectl\" }\n  }\n}\n"
	bundle := manifest("v1 Namespace", "shop", "") + manifest("v1 ServiceAccount", "shop", "") + manifest("v1 ConfigMap", "typed", "data: {key: value}") + manifest("v1 ConfigMap", "vendors", "data: {key: value}")
	for name, readState := range map[string][]string{"root": {"state", "pull"}, "child": {"show", "-json"}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			cluster := stack.NewCluster(t)
			root := cluster.NewWorkspace()
			stack.WriteFile(t, root.Path("main.tf"), providers+oldLayout+loose(`"vendors", "own"`))
			root.Init()
			root.Apply()
			uids := func() string {
				return cluster.Kubectl("get", "namespace/shop", "serviceaccount/shop", "configmap/typed", "configmap/vendors", "configmap/own", "-o", "jsonpath={..uid}").Run(t)
			}
			before, prefix := uids(), ""
			flags := []string{temporary(t, bundle), "-n", "default", "--take-over", "--moved-from", temporary(t, root.Command(readState...).Run(t))}
			if name == "root" {
				stack.WriteFile(t, root.Path("main.tf"), loose(`"own"`))
				root.Generate(flags...)
			} else {
				prefix = "module.shop."
				stack.Vendorize(append([]string{"fetch", "--format", "module", "-o", root.Path("shop"), "--import", "module.shop"}, flags...)...).Run(t)
				stack.WriteFile(t, root.Path("main.tf"), providers+loose(`"own"`)+
					fmt.Sprintf("module \"shop\" {\nsource = \"./shop\"\nkube_context = %q\nkubeconfig = %q\n}", stack.Context, cluster.Kubeconfig))
				stack.WriteFile(t, root.Path("imports.tf"), stack.ReadFile(t, root.Path("shop/for-root-module/imports.tf")))
			}
			root.Init()
			wantOnly(t, root.Apply(), "move", "update", "import", "remove", "create")
			root.WantEmptyPlan()
			var addresses []string
			for address := range strings.Lines(root.Command("state", "list").Run(t)) {
				if !strings.Contains(address, "terraform_data.") {
					addresses = append(addresses, strings.TrimPrefix(strings.TrimSpace(address), prefix))
				}
			}
			wantEqual(t, "the state", strings.Join(addresses, " "), `kubectl_manifest.loose["own"] kubernetes_manifest.configmap_typed kubernetes_manifest.configmap_vendors `+
				"kubernetes_manifest.serviceaccount_shop module.crds.kubernetes_manifest.namespace_shop")
			if name == "child" { // whose caller still passes the context
				stack.Vendorize("fetch", "--format", "module", "-o", root.Path("shop"), flags[0], "-n", "default").Run(t)
				if err := os.Remove(root.Path("imports.tf")); err != nil {
					t.Fatal(err)
				}
				for address := range root.Apply().Actions {
					wantEqual(t, address+" is a helper", strings.Contains(address, "terraform_data."), true)
				}
			}
			wantEqual(t, "the UIDs", uids(), before)
		})
	}
}
