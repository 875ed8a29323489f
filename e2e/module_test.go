package e2e

import (
	"maps"
	"os"
	"strings"
	"testing"

	"github.com/vendorize/vendorize/e2e/internal/stack"
)

const (
	operator = "../examples/operator/operator.yaml"
	widget   = "../examples/operator/widget.yaml"
)

func exampleUIDs(cluster *stack.Cluster) string {
	return cluster.Get("-n", "widgets", "namespace/widgets", "crd/widgets.example.com", "deployment/operator", "{.items[*].metadata.uid}")
}

func wantOnly(t *testing.T, run stack.Run, actions ...string) {
	t.Helper()
	if err := run.Only(actions...); err != nil {
		t.Error(err)
	}
}

func TestControllersThenDestroy(t *testing.T) {
	t.Parallel()
	cluster := stack.NewCluster(t)
	workspace := cluster.NewWorkspace()
	sources := []string{operator, widget, "testdata/controlled.yaml"}
	findings := workspace.Generate(append(sources, "--prevent-destroy")...)
	workspace.Install()
	workspace.WantEmptyPlan()
	wantEqual(t, "the controllers have acted", cluster.Get("clusterrole/widget-admin", "{.rules}") != "" &&
		cluster.Get("-n", "widgets", "secret/token", "{.data.token}") != "" &&
		cluster.Get("-n", "widgets", "deployment/operator", "{.metadata.annotations}") != "", true)
	wantSameMeaning(t, cluster, stack.Release{Objects: stack.ParseFiles(t, sources...), Findings: findings})
	wantEqual(t, "prevent_destroy holds", workspace.Try("plan", "-destroy").Says("prevent_destroy"), true)

	workspace.Generate(sources...)
	if err := workspace.Try("destroy").Err(); err != nil {
		t.Fatal(err)
	}
	left := cluster.Kubectl("get", "--ignore-not-found", "-o", "name", "namespace/widgets", "crd/widgets.example.com", "clusterrole/widget-admin").Run(t)
	wantEqual(t, "what is left", left, "")
}

func TestMoveFromFlatHCLThenRename(t *testing.T) {
	t.Parallel()
	cluster := stack.NewCluster(t)
	workspace := cluster.NewWorkspace()
	stack.Vendorize("fetch", operator, "-o", workspace.Path("flat.tf")).Run(t)
	workspace.Init()
	workspace.Apply()
	before := exampleUIDs(cluster)
	if err := os.Remove(workspace.Path("flat.tf")); err != nil {
		t.Fatal(err)
	}
	workspace.Generate(operator)
	workspace.Init()
	wantOnly(t, workspace.Apply(), "move", "update")

	config := stack.WriteFile(t, t.TempDir()+"/vendorize.yaml", `
apiVersion: vendorize.dev/v1alpha1
kind: Bundle
metadata: {name: widgets}
spec:
  sources: [`+absolute(t, operator)+`]
  output: `+workspace.Dir+`
  format: module
  objects:
  - {select: CustomResourceDefinition, address: widgets}
  - {select: Namespace, wait: {fields: {status.phase: Active}}}
  - select: Deployment
    address: controller
    computed: ['spec.template.metadata.labels.app']
`)
	stack.Vendorize("sync", "--file", config).Run(t)
	wantOnly(t, workspace.Apply(), "move", "update")
	wantEqual(t, "the UIDs", exampleUIDs(cluster), before)
	workspace.WantEmptyPlan()
}

func TestImport(t *testing.T) {
	t.Parallel()
	cluster := stack.NewCluster(t)
	cluster.Kubectl("apply", "-f", operator).Run(t)
	cluster.Kubectl("wait", "--for=condition=Established", "crd/widgets.example.com").Run(t)
	cluster.Kubectl("apply", "-f", widget).Run(t)
	live := func() string {
		return exampleUIDs(cluster) + cluster.Get("-n", "widgets", "widget/main", "{.metadata.uid}")
	}
	before := live()
	adopt := func(workspace *stack.Workspace, firstStage string) {
		workspace.Init()
		first, rest := workspace.Apply("-target="+firstStage), workspace.Apply()
		maps.DeleteFunc(rest.Actions, func(address, _ string) bool { return strings.Contains(address, "terraform_data.") })
		wantEqual(t, "objects adopted", len(first.Actions)+len(rest.Actions), 5)
		wantOnly(t, first, "import", "update")
		wantOnly(t, rest, "import", "update")
		workspace.WantEmptyPlan()
		wantEqual(t, "the UIDs", live(), before)
	}
	kubectl := cluster.NewWorkspace()
	kubectl.Generate(operator, widget, "--import", "--resource-type", "kubectl_manifest")
	adopt(kubectl, "module.crds")

	byHand := cluster.NewWorkspace()
	byHand.Generate(operator, widget)
	stack.WriteFile(t, byHand.Path("own.tf"), "import {\nto = kubernetes_manifest.widget_widgets_main\nid = \"apiVersion=example.com/v1,kind=Widget,namespace=widgets,name=main\"\n}")
	byHand.Init()
	wantEqual(t, "importing a schemaless resource", byHand.Plan().Actions["kubernetes_manifest.widget_widgets_main"], "replace")

	root := cluster.NewWorkspace()
	root.Generate(operator, widget, "--import", "--schemaless", "declare")
	root.Init()
	wantEqual(t, "importing it ahead of its CRD is stopped", root.Try("plan").Says("prevent_destroy"), true)
	adopt(root, "module.crds")

	parent := cluster.NewWorkspace()
	stack.Vendorize("fetch", operator, widget, "--format", "module", "-o", parent.Path("vendor"), "--import=module.widgets", "--schemaless", "declare").Run(t)
	stack.WriteFile(t, parent.Path("main.tf"), `module "widgets" { source = "./vendor" }`)
	stack.WriteFile(t, parent.Path("imports.tf"), stack.ReadFile(t, parent.Path("vendor/for-root-module/imports.tf")))
	adopt(parent, "module.widgets.module.crds")
}

func TestChildModuleWithOpenTofu(t *testing.T) {
	t.Parallel()
	cluster := stack.NewCluster(t)
	workspace := cluster.NewWorkspace()
	workspace.Program = "tofu"
	stack.Vendorize("fetch", operator, widget, "--format", "module", "-o", workspace.Path("vendor"), "--provider", "prod").Run(t)
	stack.WriteFile(t, workspace.Path("main.tf"), `
terraform {
  required_providers {
    kubernetes = { source = "hashicorp/kubernetes" }
  }
}
provider "kubernetes" { alias = "prod" }
module "widgets" {
  source    = "./vendor"
  providers = { kubernetes.prod = kubernetes.prod }
}`)
	followReadme(t, workspace, "vendor/README.md", "As the child module")
	workspace.WantEmptyPlan()
	wantEqual(t, "the resource", cluster.Get("-n", "widgets", "widget/main", "{.spec.size}"), "3")
}

// followReadme runs the commands that stand under a paragraph of a generated README.
func followReadme(t *testing.T, workspace *stack.Workspace, file, paragraph string) {
	_, rest, _ := strings.Cut(stack.ReadFile(t, workspace.Path(file)), paragraph)
	for line := range strings.Lines(strings.Split(rest, "\n\n")[1]) {
		args := strings.Fields(strings.ReplaceAll(line, "module.NAME", "module.widgets"))[1:]
		if args[0] == "apply" {
			args = append(args, "-auto-approve")
		}
		workspace.Command(args...).Run(t)
	}
}

func TestKubectlManifestNeedsOneApply(t *testing.T) {
	t.Parallel()
	cluster := stack.NewCluster(t)
	workspace := cluster.NewWorkspace()
	findings := workspace.Generate(operator, widget, "--resource-type", "kubectl_manifest", "--field-manager", "platform")
	workspace.Command("fmt", "-check", "-recursive").Run(t)
	workspace.Init()
	wantEqual(t, "objects created, and the Deployment's trigger", len(workspace.Apply().Actions), 6)
	workspace.WantEmptyPlan()
	managers := cluster.Get("-n", "widgets", "widget/main", "--show-managed-fields", "{.metadata.managedFields[*]['manager', 'operation']}")
	wantEqual(t, "how it was applied", managers, "platform Apply")
	wantSameMeaning(t, cluster, stack.Release{Objects: stack.ParseFiles(t, operator, widget), Findings: findings, FieldManager: "platform"})
}
