package filters_test

import (
	"testing"

	"github.com/vendorize/vendorize/filters"
)

func TestStatus(t *testing.T) {
	mode := func(m filters.StatusMode) filters.Settings { return filters.Settings{Status: m} }
	const status, stripped, kept = "status: {ready: false}", "info status reject", "warning status reject"
	relocated := widget(`metadata: {name: a, annotations: {vendorize.dev/status: '{"ready":false}'}}`)
	plain, subresource := widgetCRD("{properties: {status: {type: object}}}"), widgetCRD("{}", "subresources: {status: {}}")
	export := "metadata: {name: a, uid: u}\n"
	testRule(t, "status", []row{
		{name: "built-in", in: doc("v1 Service", status), out: doc("v1 Service", ""), findings: stripped},
		{name: "a CRD's own only", in: plain + status + "\n" + subresource, out: plain + subresource, findings: stripped},
		{name: "subresource", with: subresource, in: widget(status), out: widget(""), findings: stripped},
		{name: "stub", in: widget(`status: {a: "", b: [], c: {d: null}}`), out: widget(""), findings: stripped},
		{name: "export of an unknown kind", in: widget(export + status), out: widget(export), findings: kept},
		{name: "export with a stored status", with: plain, in: widget(export + status), findings: kept},
		{name: "input for kubectl", in: widget(status), findings: kept},
		{name: "input for Terraform", target: typed, in: widget(status), out: relocated, findings: kept},
		{name: "relocate", settings: mode(filters.StatusRelocate), with: subresource, in: widget(status), out: relocated, findings: stripped},
		{name: "back in the body", target: untyped, in: relocated, out: widget(status), findings: `info metadata.annotations["vendorize.dev/status"]`},
		{name: "strip", settings: mode(filters.StatusStrip), in: widget(status), out: widget(""), findings: stripped},
		{name: "keep", settings: mode(filters.StatusKeep), target: typed, in: doc("v1 Service", status), findings: "error status reject"},
		{name: "broken annotation", in: widget("metadata: {annotations: {vendorize.dev/status: '{'}}"), findings: `error metadata.annotations["vendorize.dev/status"]`},
		{name: "claim template", in: doc("apps/v1 StatefulSet", "spec: {volumeClaimTemplates: [{status: {phase: Pending}}]}"),
			out: doc("apps/v1 StatefulSet", "spec: {volumeClaimTemplates: [{}]}"), findings: "info spec.volumeClaimTemplates[0].status"},
		{name: "claim template in a resource", in: widget("spec: {status: on, volumeClaimTemplate: {status: {}}}"),
			out: widget("spec: {status: on, volumeClaimTemplate: {}}"), findings: "info spec.volumeClaimTemplate.status"},
	})
}

func TestServerFields(t *testing.T) {
	const vendors = "metadata: {name: a, finalizers: [f]}\nspec: {clusterIP: 10.0.0.10}"
	testRule(t, "server-fields", []row{
		{name: "a vendor's choices stay", in: doc("v1 Service", vendors)},
		{name: "export", in: doc("v1 Service", "metadata: {name: a, uid: u, finalizers: [f], ownerReferences: [{}]}\nspec: {clusterIP: 10.0.0.10}"), out: doc("v1 Service", "spec: {}"),
			findings: "info spec.clusterIP, info metadata.ownerReferences, info metadata.finalizers, info metadata.uid reject"},
		{name: "headless export", in: doc("v1 Service", "metadata: {name: a, uid: u}\nspec: {clusterIP: None}"), out: doc("v1 Service", "spec: {clusterIP: None}"), findings: "info metadata.uid reject"},
		{name: "last applied", in: widget("metadata: {name: a, annotations: {kubectl.kubernetes.io/last-applied-configuration: x}}"), out: widget(""),
			findings: `info metadata.annotations["kubectl.kubernetes.io/last-applied-configuration"]`},
		{name: "template", in: doc("v1 PodTemplate", "template: {metadata: {creationTimestamp: null}}"), out: doc("v1 PodTemplate", "template: {metadata: {}}"),
			findings: "info template.metadata.creationTimestamp differ"},
		{name: "a resource's data stays", in: widget("spec: {metadata: {creationTimestamp: null, uid: u}}"), out: widget("spec: {metadata: {uid: u}}"),
			findings: "info spec.metadata.creationTimestamp differ"},
		{name: "a schema's properties stay", in: withSpec("{properties: {metadata: {properties: {uid: {}, creationTimestamp: {}}}}}")},
	})
}

func TestOverwrittenFields(t *testing.T) {
	const role = "rbac.authorization.k8s.io/v1 ClusterRole"
	testRule(t, "overwritten-fields", []row{
		{name: "aggregated", in: doc(role, "aggregationRule: {}\nrules: []"), out: doc(role, "aggregationRule: {}"), findings: "info rules inconsistent"},
		{name: "ordinary", in: doc(role, "rules: [{}]") + pod("{serviceAccount: b}")},
		{name: "account", in: pod("{serviceAccountName: a, serviceAccount: b}"), out: pod("{serviceAccountName: a}"), findings: "info spec.serviceAccount inconsistent"},
	})
}

func TestCABundle(t *testing.T) {
	service := func(spec string) string { return doc("apiregistration.k8s.io/v1 APIService", "spec: "+spec) }
	testRule(t, "ca-bundle", []row{
		{name: "newline", in: service("{caBundle: Cg==}"), out: service("{}"), findings: "info spec.caBundle differ"},
		{name: "variable", in: service("{caBundle: '${CA}'}"), out: service("{}"), findings: "warning spec.caBundle reject"},
		{name: "damaged", in: service("{caBundle: LS0tLS1CRUdJTg==}") + widget("spec: {caBundle: Cg==}"), findings: "warning spec.caBundle"},
	})
}

func TestComputedFields(t *testing.T) {
	const labelled = "template: {metadata: {labels: {k: v}}}"
	testRule(t, "computed-fields", []row{
		{name: "job", in: doc("batch/v1 Job", "spec: {"+labelled+"}"), findings: "info spec.template.metadata.labels inconsistent"},
		{name: "manual selector", in: doc("batch/v1 Job", "spec: {manualSelector: true, "+labelled+"}")},
		{name: "token", in: doc("v1 Secret", "type: kubernetes.io/service-account-token\ndata: {k: dg==}"), findings: "info data differ"},
		{name: "opaque", in: doc("v1 Secret", "data: {k: dg==}")},
	})
}
