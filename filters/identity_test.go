package filters_test

import (
	"strings"
	"testing"

	"github.com/vendorize/vendorize/filters"
)

func TestSelect(t *testing.T) {
	secret, crd := doc("v1 Secret", ""), withSpec("{type: string}")
	testRule(t, "select", []row{
		{name: "include", settings: filters.Settings{Include: []string{"secret"}}, in: secret + crd, out: secret, findings: "info ."},
		{name: "exclude wins", settings: filters.Settings{Include: []string{"*"}, Exclude: []string{"Secret/ns/a"}, Namespace: "ns"}, in: secret + crd, out: crd, findings: "info ."},
		{name: "no match", settings: filters.Settings{Exclude: []string{"secrets"}}, in: secret, findings: "warning"},
	})
}

func TestBookkeeping(t *testing.T) {
	in := widget("metadata: {annotations: {config.kubernetes.io/index: '0', config.kubernetes.io/depends-on: b}}")
	testRule(t, "bookkeeping", []row{
		{name: "removed", in: in, out: widget("metadata: {annotations: {config.kubernetes.io/depends-on: b}}"), findings: `info metadata.annotations["config.kubernetes.io/index"]`},
		{name: "kept", settings: filters.Settings{KeepBookkeeping: true}, in: in},
	})
}

func TestNamespace(t *testing.T) {
	ns, placed := filters.Settings{Namespace: "ns"}, "metadata: {name: a, namespace: ns}"
	testRule(t, "namespace", []row{
		{name: "filled", settings: ns, in: doc("v1 Secret", ""), out: doc("v1 Secret", placed), findings: "info metadata.namespace"},
		{name: "its own stays", settings: filters.Settings{Namespace: "other"}, in: doc("v1 Secret", placed)},
		{name: "left to kubectl", in: doc("v1 Secret", "")},
		{name: "default for Terraform", target: untyped, in: doc("v1 Secret", ""),
			out: doc("v1 Secret", "metadata: {name: a, namespace: default}"), findings: "warning metadata.namespace reject"},
		{name: "cluster-scoped", settings: ns, in: doc("v1 Node", placed), out: doc("v1 Node", ""), findings: "info metadata.namespace reject"},
		{name: "from a CRD", settings: ns, with: withSpec("{}"), in: widget(""), out: widget(placed), findings: "info metadata.namespace"},
		{name: "from a cluster-scoped CRD", settings: ns, with: strings.Replace(withSpec("{}"), "Namespaced", "Cluster", 1), in: widget("")},
		{name: "never guessed", settings: ns, in: doc("example.com/v1 Deployment", ""), findings: "warning metadata.namespace"},
	})
}

func TestDuplicateObjects(t *testing.T) {
	nameless := widget("metadata: {generateName: a-}")
	testRule(t, "duplicate-object", []row{
		{name: "the last counts", in: widget("a: 1") + doc("example.com/v2 Widget", "a: 2"), out: doc("example.com/v2 Widget", "a: 2"), findings: "warning . reject"},
		{name: "equal", in: widget("a: 1\nb: 2") + widget("b: 2\na: 1"), out: widget("a: 1\nb: 2"), findings: "info . reject"},
		{name: "other groups and no names", in: widget("") + doc("other.com/v1 Widget", "") + nameless + nameless},
	})
}

func TestNames(t *testing.T) {
	testRule(t, "name", []row{
		{name: "kubectl", in: widget("metadata: {}"), findings: "warning metadata.name reject"},
		{name: "Terraform", target: typed, in: widget("metadata: {generateName: a-}"), findings: "error metadata.name reject"},
	})
}

func TestRemovedAPIs(t *testing.T) {
	version := func(v string) filters.Settings { return filters.Settings{KubeVersion: v} }
	const moved, template = "warning apiVersion reject", "template: {metadata: {labels: {k: v}}}"
	policy, cron := doc("policy/v1beta1 PodSecurityPolicy", ""), doc("batch/v1beta1 CronJob", "")
	webhook := doc("admissionregistration.k8s.io/v1beta1 ValidatingWebhookConfiguration", "webhooks: [{name: w}]")
	testRule(t, "removed-api", []row{
		{name: "moved", in: cron, out: doc("batch/v1 CronJob", ""), findings: moved},
		{name: "a scale target", in: doc("autoscaling/v1 HorizontalPodAutoscaler", "spec: {scaleTargetRef: {apiVersion: extensions/v1beta1, kind: Deployment}}"),
			out: doc("autoscaling/v1 HorizontalPodAutoscaler", "spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment}}"), findings: "info spec.scaleTargetRef.apiVersion"},
		{name: "still served", settings: version("1.24"), in: cron + policy},
		{name: "as far as needed", settings: version("v1.29.3"), in: doc("flowcontrol.apiserver.k8s.io/v1beta1 FlowSchema", ""),
			out: doc("flowcontrol.apiserver.k8s.io/v1beta3 FlowSchema", ""), findings: moved},
		{name: "no successor, no version", in: policy, findings: moved},
		{name: "no successor", settings: version("1.25"), in: policy + widget(""), out: widget(""), findings: moved},
		{name: "meaning differs", settings: version("1.34"), in: webhook + doc("discovery.k8s.io/v1beta1 EndpointSlice", ""), findings: "error apiVersion reject, error apiVersion reject"},
		{name: "too new", settings: version("1.20"), in: doc("autoscaling/v2 HorizontalPodAutoscaler", ""), findings: "error apiVersion reject"},
		{name: "never existed", settings: version("1.34"), in: doc("apps/v2 Deployment", ""), findings: "error apiVersion reject"},
		{name: "old defaults", in: doc("apps/v1beta1 StatefulSet", "spec: {"+template+"}"), findings: moved,
			out: doc("apps/v1 StatefulSet", "metadata: {name: a, labels: {k: v}}\nspec: {selector: {matchLabels: {k: v}}, updateStrategy: {type: OnDelete}, "+template+"}")},
		{name: "ingress", in: doc("extensions/v1beta1 Ingress", "spec: {backend: {serviceName: s, servicePort: 80}}"), findings: moved,
			out: doc("networking.k8s.io/v1 Ingress", "spec: {defaultBackend: {service: {name: s, port: {number: 80}}}}")},
	})
}
