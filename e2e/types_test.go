package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/vendorize/vendorize/e2e/internal/stack"
)

// gizmos returns a CRD whose spec has the properties, and a description of the given length.
func gizmos(properties string, description int) string {
	return manifest("apiextensions.k8s.io/v1 CustomResourceDefinition", "gizmos.example.com", fmt.Sprintf(
		"spec: {group: example.com, scope: Namespaced, names: {kind: Gizmo, plural: gizmos}, versions: [{name: v1, served: true, storage: true, "+
			"schema: {openAPIV3Schema: {type: object, description: '<no value>%s', properties: {spec: {type: object, properties: {%s}}}}}}]}", strings.Repeat("x", description), properties))
}

func gizmo(spec string) string { return manifest("example.com/v1 Gizmo", "main", "spec: {"+spec+"}") }

func TestCustomResourcesTakeOneApply(t *testing.T) {
	t.Parallel()
	const properties, spec = "text: {type: string}, size: {type: integer}", `text: "{{ x }} <no value> ${y}\n\n", size: 9007199254740993`
	for name, flags := range map[string][]string{
		"helm_release":     {"--custom-resource-type", "helm_release", "--crd-type", "helm_release"},
		"kubectl_manifest": {"--custom-resource-type", "kubectl_manifest"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			i := newInstallation(t, stack.NewCluster(t), flags...)
			i.regenerate(gizmos(properties+", old: {type: string}", 60000) + gizmo(spec+", old: a"))
			i.Init()
			i.Apply()
			uids := i.uids("crd/gizmos.example.com", "gizmo/main")

			i.regenerate(gizmos(properties+", old: {type: string}, colour: {type: string}", 60000) + gizmo(spec+", colour: crimson"))
			plan := i.Command("plan", "-no-color").Run(t)
			if !strings.Contains(plan, "crimson") || name == "helm_release" && !strings.Contains(plan, "spec.colour") {
				t.Errorf("the plan does not show what changes:\n%.5000s", plan)
			}
			i.Apply()
			i.WantEmptyPlan()
			got := i.cluster.Get("gizmo/main", "{.spec.text}|{.spec.size}|{.spec.colour}|{.spec.old}|") + i.cluster.Get("crd/gizmos.example.com", "{.spec.versions[0].schema.openAPIV3Schema.description}")[:11]
			if want := "{{ x }} <no value> ${y}\n\n|9007199254740993|crimson||<no value>x"; got != want || i.uids("crd/gizmos.example.com", "gizmo/main") != uids {
				t.Errorf("got %q, want %q and the same UIDs", got, want)
			}
			i.Command("destroy", "-auto-approve").Run(t)
			if left := i.cluster.Get("crds,secrets", "{..metadata.name}"); left != "" {
				t.Errorf("destroy leaves %s", left)
			}
		})
	}
}

func TestChangingTheResourceTypeKeepsEachObject(t *testing.T) {
	t.Parallel()
	release := func(step int) string {
		return gizmos("size: {type: integer}", 0) + gizmo(fmt.Sprint("size: ", step)) + manifest("v1 Secret", "api", fmt.Sprintf("stringData: {token: hunter-%d}", step))
	}
	i := newInstallation(t, stack.NewCluster(t))
	i.regenerate(release(0), "--secret-type", "kubernetes_manifest")
	i.Install()
	uids := i.uids("gizmo/main", "secret/api")
	for step, types := range [][2]string{{"kubectl_manifest", "kubernetes_secret_v1"}, {"helm_release", "kubernetes_secret_v1"}, {"kubernetes_manifest", "kubernetes_manifest"}} {
		flags := []string{"--custom-resource-type", types[0], "--secret-type", types[1]}
		i.regenerate(release(step+1), flags...)
		if imports, err := os.ReadFile(i.Path("for-root-module/imports.tf")); err == nil {
			stack.WriteFile(t, i.Path("copy.tf"), string(imports))
		}
		i.Init()
		i.Apply()
		stack.WriteFile(t, i.Path("copy.tf"), "")
		i.regenerate(release(step+1), append(flags, "--accept", "*")...)
		i.Init()
		i.WantEmptyPlan()
		if got := i.cluster.Get("gizmo/main", "{.spec.size}"); got != fmt.Sprint(step+1) || i.uids("gizmo/main", "secret/api") != uids {
			t.Fatalf("%v: the size is %s, or an object was recreated", types, got)
		}
	}
}

func TestWaitHoldsCustomResourcesBackUntilTheRollout(t *testing.T) {
	t.Parallel()
	cluster := stack.NewCluster(t)
	root := cluster.NewWorkspace()
	// With no nodes, only a Deployment of no pods ever rolls out.
	apply := func(replicas string) stack.Run {
		root.Dir = synced(t, root.Path(".."), gizmos("size: {type: integer}", 0)+gizmo("size: 1")+workload("Deployment", "operator", "replicas: "+replicas, "", "image: a"),
			"  wait: true\n  customResourceType: kubectl_manifest\n  objects: [{select: Deployment, timeouts: {create: 4s}}]\n")
		root.Init()
		return root.Try("apply")
	}
	if run := apply("1"); !run.Says("timed out") || cluster.Get("gizmos", "{..metadata.name}") != "" {
		t.Fatalf("the apply did not wait: %v", run.Err())
	}
	if err := apply("0").Err(); err != nil || cluster.Get("gizmos", "{..metadata.name}") != "main" {
		t.Fatalf("the resource was not created after the rollout: %v", err)
	}
}
