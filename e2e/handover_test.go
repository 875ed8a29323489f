package e2e

import (
	"os"
	"strings"
	"testing"

	"github.com/vendorize/vendorize/e2e/internal/stack"
)

func TestNewAPIVersionsKeepTheObject(t *testing.T) {
	t.Parallel()
	const (
		kept, moved customKind = "Kept", "Moved"

		oldFields = "size: " + textSchema + ", note: " + textSchema + ", zone: " + textSchema
		newFields = "size: " + textSchema + ", note: " + textSchema + ", zone: {type: string, default: north}"
		target    = "scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 3"
	)
	old := kept.definition(version("v1beta1", stored, oldFields)) + kept.resource("v1beta1", "size: s") +
		moved.definition(version("v1beta1", stored, oldFields)) + moved.resource("v1beta1", "size: s, note: gone") +
		manifest("autoscaling/v1 HorizontalPodAutoscaler", "main", "spec: {"+target+", targetCPUUtilizationPercentage: 50}")
	versions := []string{version("v1beta1", served, oldFields), version("v1", stored, newFields)}
	next := kept.definition(versions...) + kept.resource("v1", "size: m, zone: south") + moved.definition(versions...) + moved.resource("v1", "size: m") +
		manifest("autoscaling/v2 HorizontalPodAutoscaler", "main", "spec: {"+target+", metrics: [{type: Resource, resource: {name: memory, target: {type: Utilization, averageUtilization: 60}}}]}")
	accept := []string{"--accept", "Moved/default/main", "--accept", "HorizontalPodAutoscaler/default/main"}

	for name, prefix := range map[string]string{"root": "", "child": "module.vendor."} {
		t.Run(name, func(t *testing.T) {
			i := newInstallation(t, stack.NewCluster(t))
			root := *i.Workspace
			if prefix != "" {
				root.Program = "tofu" // so that each of the two programs makes one handover
				stack.WriteFile(t, root.Path("main.tf"), `module "vendor" { source = "./vendor" }`)
				i.Dir = root.Path("vendor")
			}
			applyStages := func() {
				root.Apply("-target=" + prefix + "module.crds")
				root.Apply()
			}
			i.regenerate(old)
			root.Init()
			applyStages()
			uids := func() string { return i.uids(kept.main(), moved.main(), "hpa/main") }
			before := uids()

			i.regenerate(next)
			i.wantFinding("installed-version", "still served")
			root.Apply("-target=" + prefix + "module.crds")
			imports := stack.ReadFile(t, i.Path("for-root-module/imports.tf"))
			wantEqual(t, "the imports", strings.Count(imports, "import {"), 2)
			copied := stack.WriteFile(t, root.Path("copied.tf"), strings.ReplaceAll(imports, "to = ", "to = "+prefix))
			root.Apply()
			if err := os.Remove(copied); err != nil {
				t.Fatal(err)
			}
			root.WantEmptyPlan()
			wantSameMeaning(t, i.cluster, i.release)
			wantEqual(t, "the UIDs", uids(), before)

			if prefix == "" {
				root.Command("destroy", "-auto-approve").Run(t)
				applyStages() // a fresh install, while the folder still has the handover
				before = uids()
			}
			i.regenerate(next, accept...)
			_, err := os.Stat(i.Path("removed.tf"))
			wantEqual(t, "removed.tf is gone", os.IsNotExist(err), true)
			root.WantEmptyPlan()
			wantEqual(t, "the UIDs in the end", uids(), before)
		})
	}
}
