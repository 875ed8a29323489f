package e2e

import (
	"strings"
	"testing"

	"github.com/vendorize/vendorize/e2e/internal/stack"
)

// Both resource types are written flat into one folder, whose only required_providers block is vendorize's.
func TestFlatOutputWithTimeoutsAndImportByIdentity(t *testing.T) {
	t.Parallel()
	cluster := stack.NewClusterWithoutControllers(t)
	workspace := cluster.NewWorkspace()
	const name = "cn=a,ou=b"
	role := temporary(t, `{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: "`+name+`"}, rules: [{nonResourceURLs: [/a], verbs: [get]}]}`+"\n")
	settings := temporary(t, "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: default}, data: {a: b}}\n")
	cluster.Send(stack.JSON(t, stack.ParseFiles(t, role)...), "create")
	uid := func() string { return cluster.Get("clusterrole", name, "{.metadata.uid}") }
	before := uid()

	config := stack.WriteFile(t, t.TempDir()+"/vendorize.yaml", `
apiVersion: vendorize.dev/v1alpha1
kind: Bundle
metadata: {name: role}
spec:
  sources: [`+role+`]
  output: `+workspace.Path("role.tf")+`
  import: true
  objects: [{select: ClusterRole, timeouts: {create: 30m, update: 1h, delete: 5m}}]
---
apiVersion: vendorize.dev/v1alpha1
kind: Bundle
metadata: {name: settings}
spec:
  sources: [`+settings+`]
  output: `+workspace.Path("settings.tf")+`
  resourceType: kubectl_manifest
  objects: [{select: ConfigMap, timeouts: {create: 30m}}]
`)
	stack.Vendorize("sync", "--file", config).Run(t)
	workspace.Init()
	workspace.Apply()
	wantEqual(t, "the role's UID", uid(), before)
	wantEqual(t, "the ConfigMap", cluster.Get("-n", "default", "configmap/settings", "{.data.a}"), "b")
	wantEqual(t, "timeouts in the state", strings.Count(workspace.Command("show", "-no-color").Run(t), "timeouts {"), 2)
	wantEqual(t, "the next plan's exit status", workspace.Command("plan", "-detailed-exitcode").Try(t).Status, 0)
}
