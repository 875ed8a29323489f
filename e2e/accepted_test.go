package e2e

import (
	"strings"
	"testing"

	"github.com/vendorize/vendorize/e2e/internal/stack"
)

func TestDuplicateItemsKeepTheirMeaning(t *testing.T) {
	t.Parallel()
	manifests := workload("Deployment", "twice", "replicas: 0", "hostAliases: [{ip: 127.0.0.2, hostnames: [a]}, {ip: 127.0.0.2, hostnames: [b]}], imagePullSecrets: [{name: a}, {name: a}]",
		image1+`, env: [{name: LEVEL, value: info}, {name: WAS, value: "$(LEVEL)"}, {name: LEVEL, value: debug}],
  ports: [{name: http, containerPort: 80}, {name: metrics, containerPort: 80}], livenessProbe: {tcpSocket: {port: metrics}}`) +
		service("twice", "selector: {app: twice}, ports: [{port: 9, targetPort: metrics}]")
	i := installed(t, manifests)
	i.WantEmptyPlan()
	i.wantFinding("duplicate-item", "called metrics is dropped")
	wantEqual(t, "the pod", i.cluster.Get("deployment/twice", "{..env} {..ports[*].name} {..tcpSocket.port} {..hostnames}"),
		`[{"name":"WAS","value":"info"},{"name":"LEVEL","value":"debug"}] http http ["a","b"]`)
	wantEqual(t, "the Service", i.cluster.Get("service/twice", "{..targetPort}"), "http")
	wantEqual(t, "check foresees the refusal", predicts(check(t, temporary(t, manifests)), "Deployment/twice", "reject"), true)
}

func TestClusterMadeObjectsAreNeverDestroyed(t *testing.T) {
	t.Parallel()
	beside := manifest("v1 ConfigMap", "beside", "")
	manifests := manifest("v1 Namespace", "default", "") + manifest("v1 Namespace", "kube-node-lease", "") + manifest("v1 ServiceAccount", "default", "imagePullSecrets: [{name: a}]") + beside
	i := installed(t, manifests)
	i.WantEmptyPlan()
	i.wantFinding("cluster-made", "sets on it: imagePullSecrets")
	made := func() string {
		return i.uids("namespace/default", "namespace/kube-node-lease", "serviceaccount/default")
	}
	before := made()
	i.Command("destroy", "-auto-approve").Run(t)

	// An earlier output that imported them must let go of them.
	imported := newInstallation(t, i.cluster)
	imported.regenerate(strings.TrimSuffix(manifests, beside), "--import", "--skip", "cluster-made")
	imported.Init()
	imported.Apply()
	imported.regenerate(manifests)
	imported.Apply()
	wantEqual(t, "the state", imported.Command("state", "list").Run(t), "kubernetes_manifest.configmap_beside\n")
	imported.Command("destroy", "-auto-approve").Run(t)

	applied := newInstallation(t, i.cluster, "--resource-type", "kubectl_manifest")
	applied.regenerate(strings.Replace(manifests, "imagePullSecrets: [{name: a}]", "automountServiceAccountToken: false", 1))
	applied.Install()
	applied.Command("destroy", "-auto-approve").Run(t)
	wantEqual(t, "what kubectl_manifest set", i.cluster.Get("serviceaccount/default", "{.automountServiceAccountToken}"), "false")
	wantEqual(t, "the UIDs", made(), before)
}

func TestEveryObjectOfANewClusterIsKnown(t *testing.T) {
	t.Parallel()
	cluster := stack.NewCluster(t)
	const kinds = "namespaces,serviceaccounts,configmaps,services,clusterroles,clusterrolebindings,roles,rolebindings,priorityclasses,flowschemas,prioritylevelconfigurations,servicecidrs"
	export := temporary(t, cluster.Kubectl("get", kinds, "--all-namespaces", "-o", "json").Run(t))
	outcome := stack.Vendorize("fetch", export, temporary(t, manifest("v1 ConfigMap", "own", "")), "--format", "map").Try(t)
	left := decode[map[string]map[string]struct{}](t, outcome.Stdout)
	if _, kept := left["resources"]["ConfigMap/default/own"]; !kept || len(left["crds"])+len(left["resources"]) != 1 {
		t.Errorf("want only the vendor's own object, got %v", left)
	}
}
