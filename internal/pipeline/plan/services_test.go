package plan

import (
	"fmt"
	"strings"
	"testing"

	"github.com/vendorize/vendorize/internal/kube/hook"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/support/testkit"
	"github.com/vendorize/vendorize/internal/terraform/facts"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

func document(apiVersionAndKind, metadata, body string) string {
	apiVersion, kind, _ := strings.Cut(apiVersionAndKind, " ")
	return fmt.Sprintf("---\n{apiVersion: %s, kind: %s, metadata: {%s}, %s}\n", apiVersion, kind, metadata, body)
}

func deployment(name, namespace, pod string) string {
	return document("apps/v1 Deployment", "name: "+name+", namespace: "+namespace, "spec: {template: {metadata: {labels: {app: "+name+"}}, spec: {"+pod+"}}}")
}

func mayDo(account, verb, resource string) string {
	return document("rbac.authorization.k8s.io/v1 ClusterRole", "name: "+account, "rules: [{apiGroups: ['*'], verbs: ["+verb+"], resources: ["+resource+"]}]") +
		document("rbac.authorization.k8s.io/v1 ClusterRoleBinding", "name: "+account,
			"roleRef: {kind: ClusterRole, name: "+account+"}, subjects: [{kind: ServiceAccount, namespace: own, name: "+account+"}]")
}

// stepsOf returns the names in each step from the workloads on, with a star for each that is waited for.
func stepsOf(t *testing.T, objects string, wait *bool) string {
	in := Input{Options: Options{Target: facts.Blocks, Wait: wait}}
	for _, root := range testkit.Parse(t, objects) {
		in.Entries = append(in.Entries, Entry{Root: root, ID: object.Identify(root), Facts: &facts.Object{Release: &facts.Release{}, Hook: hook.Read(root)}, Type: resource.DefaultType()})
	}
	var steps []string
	for _, stage := range splitStages(planned(t, in).Objects) {
		var names []string
		for _, o := range stage {
			names = append(names, o.ID.Name+map[bool]string{true: "*"}[o.Wait != nil])
		}
		if stage[0].appliedIn() >= object.StageWorkloads {
			steps = append(steps, strings.Join(names, " "))
		}
	}
	return strings.Join(steps, ", ")
}

func TestServicesAnswerBeforeTheyAreNeeded(t *testing.T) {
	const service, mounts = "service: {name: hook, namespace: own}", "volumes: [{secret: {secretName: tls}}]"
	const bundled = service + ", caBundle: YQ=="
	hooks := func(annotations, client, resource, more string) string {
		return document("admissionregistration.k8s.io/v1 ValidatingWebhookConfiguration", "name: hooks, annotations: {"+annotations+"}",
			"webhooks: [{name: w, clientConfig: {"+client+"}, rules: [{apiGroups: ['*'], operations: [CREATE], resources: ["+resource+"]}], "+more+"}]")
	}
	operator := func(pod string) string {
		return deployment("server", "own", "serviceAccountName: operator, "+pod) + document("v1 Service", "name: hook, namespace: own", "spec: {selector: {app: server}}") +
			deployment("app", "user", "") + document("example.com/v1 Widget", "name: widget, namespace: user", "")
	}
	const notOwn = "namespaceSelector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: NotIn, values: [own]}]}"
	plain, injects := operator(""), mayDo("operator", "update", "validatingwebhookconfigurations")
	certificate := document("certs.io/v1 Certificate", "name: cert, namespace: own", "spec: {secretName: tls}") + document("certs.io/v1 Issuer", "name: issuer, namespace: own", "")
	foreign, migration := document("other.io/v1 Store", "name: store, namespace: own", ""), document("batch/v1 Job", "name: migration, namespace: own", "spec: {template: {spec: {}}}")
	reader := document("apiextensions.k8s.io/v1 CustomResourceDefinition", "name: crd", "spec: {group: example.com}") + document("example.com/v1 Widget", "name: reader, namespace: own", "spec: {secretName: tls}")
	lateJob := document("batch/v1 Job", "name: job, namespace: own, annotations: {helm.sh/hook: post-install}", "spec: {template: {spec: {serviceAccountName: job}}}")
	for _, row := range []struct {
		name, objects string
		wait          *bool
		want          string
	}{
		{"nothing is called", plain, nil, "server app, widget"},
		{"a webhook", plain + hooks("", bundled, "widgets", ""), nil, "server* app hooks, widget"},
		{"no waits", plain + hooks("", bundled, "widgets", ""), new(false), "server app, widget, hooks"},
		{"all waits", plain + hooks("", bundled, "widgets", ""), new(true), "server* app* hooks, widget"},
		{"an injected bundle", plain + injects + hooks("", service, "widgets", ""), nil, "server* app hooks*, widget"},
		{"a bundle that nothing needs yet", plain + injects + hooks("", service, "gadgets", ""), nil, "server* app hooks, widget"},
		{"a bundle from no known source", plain + hooks("", service, "widgets", ""), nil, "server* app, widget, hooks"},
		{"a bundle from a late hook", plain + injects + lateJob + mayDo("job", "patch", "'*'") + hooks("", service, "widgets", ""), nil, "server* app, widget, hooks, job*"},
		{"a URL", plain + hooks("", "url: u", "widgets", ""), new(false), "server app, hooks, widget"},
		{"the user's pods", plain + hooks("", bundled, "pods", notOwn), nil, "server* hooks, widget, app"},
		{"its own pods", plain + hooks("", bundled, "pods, widgets", ""), nil, "server*, hooks, app widget"},
		{"a certificate", operator(mounts) + certificate + hooks("certs.io/inject-ca-from: own/cert", service, "widgets", ""), nil, "app, cert issuer, server* hooks*, widget"},
		{"a certificate that is not mounted", plain + certificate + hooks("certs.io/inject-ca-from: own/cert", service, "widgets", ""), nil, "app, cert issuer, server* hooks*, widget"},
		{"a Secret from a late hook", operator(mounts) + lateJob + mayDo("job", "create", "secrets") + hooks("", bundled, "widgets", ""), nil, "server app, widget, hooks, job*"},
		{"a Secret that is a late hook", operator(mounts) + document("v1 Secret", "name: tls, namespace: own, annotations: {helm.sh/hook: post-install}", "") + hooks("", bundled, "widgets", ""), nil, "server app, widget, hooks"},
		{"a Secret from an unknown maker", operator(mounts) + foreign + hooks("", bundled, "widgets", ""), nil, "app, store, server* hooks, widget"},
		{"a driver's volume", operator("volumes: [{csi: {driver: a}}]") + foreign + hooks("", bundled, "widgets", ""), nil, "app, store, server* hooks, widget"},
		{"its own resource reads the Secret", operator(mounts) + reader + hooks("", bundled, "widgets", ""), nil, "server* app hooks, widget reader"},
		{"a migration", plain + migration + hooks("", bundled, "pods", "failurePolicy: Ignore"), nil, "server* migration hooks, widget, app"},
		{"an API", plain + document("apiregistration.k8s.io/v1 APIService", "name: api", "spec: {"+service+"}"), nil, "server* app, widget, api"},
		{"a conversion", plain + document("apiextensions.k8s.io/v1 CustomResourceDefinition", "name: crd", "spec: {conversion: {webhook: {clientConfig: {"+service+"}}}}"), nil, "server* app, widget"},
	} {
		if got := stepsOf(t, row.objects, row.wait); got != row.want {
			t.Errorf("%s: got %q, want %q", row.name, got, row.want)
		}
	}
}

func TestAnAggregatedRoleFollowsThoseThatFeedIt(t *testing.T) {
	const role = "rbac.authorization.k8s.io/v1 ClusterRole"
	in := Input{Options: Options{Target: facts.Blocks}}
	for _, root := range testkit.Parse(t, document(role, "name: all", "aggregationRule: {clusterRoleSelectors: [{}]}")+document(role, "name: part", "")) {
		in.Entries = append(in.Entries, Entry{Root: root, ID: object.Identify(root), Facts: &facts.Object{}, Type: resource.DefaultType()})
	}
	if last := planned(t, in).Objects[1]; fmt.Sprint(last.ID.Name, last.DependsOn) != "all[kubernetes_manifest.clusterrole_part]" {
		t.Errorf("%s depends on %v", last.ID, last.DependsOn)
	}
}
