package e2e

import (
	"strings"
	"testing"
)

const (
	image1 = "image: 'example.com/app:1'"
	image2 = "image: 'example.com/app:2'"
)

func TestOldDefaultsAreNotResent(t *testing.T) {
	t.Parallel()
	const (
		podName = "{name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}"
		config  = "{name: config, configMap: {name: config}}"
		stopped = "replicas: 0"
	)
	definition := func(conversion string) string {
		return manifest("apiextensions.k8s.io/v1 CustomResourceDefinition", "cogs.example.com", `spec: {group: example.com, scope: Cluster, names: {kind: Cog, plural: cogs},
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {a: {type: string}}}}}], `+conversion+"}")
	}
	var before, after string
	for _, pair := range [][2]string{
		{service("inserted", "ports: [{name: a, port: 80}]"), service("inserted", "ports: [{name: b, port: 443}, {name: a, port: 80}]")},
		{service("renumbered", "ports: [{port: 8080}]"), service("renumbered", "ports: [{port: 9090}]")},
		{workload("Deployment", "env", stopped, "", image1+", env: ["+podName+"]"), workload("Deployment", "env", stopped, "", image1+", env: [{name: A, value: a}, "+podName+"]")},
		{workload("Deployment", "volume", stopped, "volumes: ["+config+"]", image1), workload("Deployment", "volume", stopped, "volumes: [{name: a, emptyDir: {}}, "+config+"]", image1)},
		{workload("Deployment", "probe", stopped, "", image1+", livenessProbe: {httpGet: {port: 80}}"), workload("Deployment", "probe", stopped, "", image1+", livenessProbe: {tcpSocket: {port: 80}}")},
		{workload("Deployment", "account", stopped, "serviceAccountName: a", image1), workload("Deployment", "account", stopped, "serviceAccountName: b", image1)},
		{workload("Deployment", "strategy", stopped, "", image1), workload("Deployment", "strategy", stopped+", strategy: {type: Recreate}", "", image1)},
		{workload("Deployment", "tag", stopped, "", "image: example.com/app"), workload("Deployment", "tag", stopped, "", image1)},
		{workload("DaemonSet", "agent", "", "", image1), workload("DaemonSet", "agent", "", "", image2)},
		{definition("conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {service: {name: a, namespace: default}}}}"), definition("")},
	} {
		before, after = before+pair[0], after+pair[1]
	}
	i := installed(t, before)
	if err := i.upgrade(after).Only("update"); err != nil {
		t.Error(err)
	}

	i.cluster.Kubectl("set", "env", "deployment/env", "A=b").Run(t)
	i.cluster.Kubectl("set", "image", "daemonset/agent", "app=other").Run(t)
	drift := i.Plan().Actions
	wantEqual(t, "the plan after set env", drift["kubernetes_manifest.deployment_env"], "update")
	wantEqual(t, "the plan after set image", drift["kubernetes_manifest.daemonset_agent"], "update")
}

func TestServicesKeepTheirAllocations(t *testing.T) {
	t.Parallel()
	types := []string{
		"type: ClusterIP", "type: NodePort", "type: LoadBalancer", "type: LoadBalancer, externalTrafficPolicy: Local",
		"type: ExternalName, externalName: example.com, internalTrafficPolicy: Cluster",
	}
	var before, after string
	for from, old := range types {
		for to, next := range types {
			name := "s" + string(rune('a'+from)) + string(rune('a'+to))
			before, after = before+service(name, "ports: [{port: 80}], "+old), after+service(name, "ports: [{port: 80}], "+next)
		}
	}
	before += service("named", "type: NodePort, ports: [{name: b, port: 80}]") + service("unnamed", "type: NodePort, ports: [{port: 80}]")
	after += service("named", "type: NodePort, ports: [{name: a, port: 443}, {name: b, port: 80}]") + service("unnamed", "type: NodePort, ports: [{name: a, port: 443}, {name: b, port: 80}]")
	i := installed(t, before)
	kept := func() string {
		return i.cluster.Get("service/named", "service/unnamed", "service/sbc", "{.items[*].spec.ports[?(@.port==80)].nodePort} {.items[*].spec.clusterIP}")
	}
	allocations := kept()
	if err := i.upgrade(after).Only("update"); err != nil {
		t.Error(err)
	}
	wantEqual(t, "the allocations", len(strings.Fields(allocations)), 6)
	wantEqual(t, "the node ports and addresses", kept(), allocations)

	i.cluster.Kubectl("patch", "service/named", "-p", `{"spec":{"sessionAffinity":"ClientIP"}}`).Run(t)
	wantEqual(t, "drift beside the ports", i.Plan().Actions["kubernetes_manifest.service_named"], "update")
}

func TestComputedMapEntriesAreSent(t *testing.T) {
	t.Parallel()
	release := func(value string) string {
		return manifest("v1 ConfigMap", "a", "data: {mode: "+value+", other: kept}") + manifest("v1 Secret", "a", "stringData: {token: "+value+"}")
	}
	i := installed(t, release("first"), "--computed", "ConfigMap:data.mode", "--computed", "Secret:data[*]")
	i.wantExact()
	i.upgrade(release("second"))
}
