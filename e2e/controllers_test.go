package e2e

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/vendorize/vendorize/e2e/internal/stack"
)

// mayWrite lets the service account operator write the named objects.
func mayWrite(group, resource, names string) string {
	return manifest("rbac.authorization.k8s.io/v1 ClusterRole", resource, fmt.Sprintf("rules: [{apiGroups: [%q], resources: [%s], resourceNames: [%s], verbs: [update]}]", group, resource, names)) +
		manifest("rbac.authorization.k8s.io/v1 ClusterRoleBinding", resource,
			"roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "+resource+"}, subjects: [{kind: ServiceAccount, name: operator, namespace: default}]")
}

// replaceAs sets a value as another field manager would.
func (i *installation) replaceAs(manager, object, pointer, value string) {
	i.t.Helper()
	i.cluster.Kubectl("patch", object, "--field-manager", manager, "--type=json", "-p", fmt.Sprintf(`[{"op":"add","path":%q,"value":%s}]`, pointer, value)).Run(i.t)
}

func newBundle(t *testing.T) string {
	return base64.StdEncoding.EncodeToString([]byte(stack.Authority(t)))
}

func TestShippedBundlesAreLeftToTheirInjector(t *testing.T) {
	t.Parallel()
	shipped, injected, renewed := newBundle(t), newBundle(t), newBundle(t)
	release := func(bundle, port string) string {
		client := "caBundle: " + bundle + ", service: {name: hook, namespace: default, port: " + port + "}"
		return manifest("apiextensions.k8s.io/v1 CustomResourceDefinition", "peers.example.com", `spec: {group: example.com, scope: Cluster, names: {kind: Peer, plural: peers},
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}],
  conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {`+client+`}}}}`) +
			manifest("apiregistration.k8s.io/v1 APIService", "v1.extra.example.com", "spec: {group: extra.example.com, version: v1, groupPriorityMinimum: 1, versionPriority: 1, "+client+"}") +
			manifest("admissionregistration.k8s.io/v1 ValidatingWebhookConfiguration", "hooks", fmt.Sprintf(
				"webhooks: [{name: a.example.com, %s, clientConfig: {%s}}, {name: untouched.example.com, %[1]s, clientConfig: {%[2]s}}]", "admissionReviewVersions: [v1], sideEffects: None", client))
	}
	i := installed(t, release(shipped, "443"))
	pointers := map[string]string{
		"crd/peers.example.com": "/spec/conversion/webhook/clientConfig", "apiservice/v1.extra.example.com": "/spec", "validatingwebhookconfiguration/hooks": "/webhooks/0/clientConfig",
	}
	wantBundles := func(want string) {
		t.Helper()
		i.WantEmptyPlan()
		live := i.cluster.Get("crd/peers.example.com", "apiservice/v1.extra.example.com", "validatingwebhookconfiguration/hooks", "{..caBundle} {..port}")
		wantEqual(t, "the bundles and the ports", strings.NewReplacer(shipped, "shipped", injected, "injected", renewed, "renewed").Replace(live), want)
	}
	for object, pointer := range pointers {
		i.replaceAs("injector", object, pointer+"/caBundle", `"`+injected+`"`)
	}
	i.WantEmptyPlan()
	i.regenerate(release(shipped, "444"))
	i.Apply()
	wantBundles("injected injected injected shipped 444 444 444 444")
	i.regenerate(release(renewed, "444"))
	i.Apply()
	wantBundles("renewed renewed renewed renewed 444 444 444 444")
}

func TestAnOperatorMayRewriteItsWebhooks(t *testing.T) {
	t.Parallel()
	release := func(resource, timeout string) (manifests string) {
		for _, name := range []string{"own", "other"} {
			manifests += manifest("admissionregistration.k8s.io/v1 MutatingWebhookConfiguration", name, `webhooks: [{name: a.example.com, admissionReviewVersions: [v1], sideEffects: None,
  clientConfig: {service: {name: hook, namespace: default}}, timeoutSeconds: `+timeout+`, rules: [{apiGroups: [example.com], apiVersions: [v1], operations: [CREATE], resources: [`+resource+`]}]}]`)
		}
		return manifests + mayWrite("admissionregistration.k8s.io", "mutatingwebhookconfigurations", "own")
	}
	i := installed(t, release("first", "5"))
	for _, object := range []string{"mutatingwebhookconfiguration/own", "mutatingwebhookconfiguration/other"} {
		i.replaceAs("operator", object, "/webhooks/0/rules/-", `{"apiGroups":["example.com"],"apiVersions":["v1"],"operations":["UPDATE"],"resources":["added"]}`)
		i.replaceAs("operator", object, "/webhooks/0/reinvocationPolicy", `"IfNeeded"`)
		i.replaceAs("operator", object, "/webhooks/0/namespaceSelector", `{"matchLabels":{"a":"b"}}`)
	}
	wantEqual(t, "the drift", fmt.Sprint(i.Plan().Actions), "map[kubernetes_manifest.mutatingwebhookconfiguration_other:update]")
	wantOwn := func(want string) {
		t.Helper()
		i.WantEmptyPlan()
		wantEqual(t, "the operator's webhook", i.cluster.Get("mutatingwebhookconfiguration/own", "{..resources[*]} {..reinvocationPolicy} {..matchLabels.a} {..timeoutSeconds}"), want)
	}
	i.regenerate(release("first", "6"))
	i.Apply()
	wantOwn("first added IfNeeded b 6")
	i.regenerate(release("second", "6"))
	i.Apply()
	wantOwn("second IfNeeded b 6")
}

func TestAControllerMayWriteAConfigMap(t *testing.T) {
	t.Parallel()
	release := func(version, shared, blank string) string {
		manifests := manifest("v1 ConfigMap", "shared", "data: {"+shared+"}") + manifest("v1 ConfigMap", "blank", "data: {"+blank+"}") + manifest("v1 ConfigMap", "bare", "")
		return strings.ReplaceAll(manifests, "metadata: {", "metadata: {labels: {version: "+version+"}, ") + mayWrite("", "configmaps", "shared")
	}
	i := installed(t, release("a", `mode: one, dropped: x, token: ""`, `ca.crt: "", unused: "", gone: ""`))
	wantData := func(want string) {
		t.Helper()
		i.WantEmptyPlan()
		wantEqual(t, "the data", i.cluster.Get("configmap/shared", "configmap/blank", "configmap/bare", "{.items[*].data}"), want)
	}
	wantData(`{"dropped":"x","mode":"one","token":""} {"ca.crt":"","gone":"","unused":""}`)

	// Terraform would turn this text into its composed form.
	const decomposed = "\"e\u0301\""
	i.replaceAs("operator", "configmap/shared", "/data/added", decomposed)
	i.replaceAs("operator", "configmap/shared", "/data/token", decomposed)
	i.replaceAs("operator", "configmap/blank", "/data/ca.crt", decomposed)
	i.replaceAs("operator", "configmap/bare", "/data", `{"state":`+decomposed+`}`)
	i.WantEmptyPlan()
	i.regenerate(release("b", `mode: two, token: ""`, `ca.crt: "", unused: "", new: "", level: high`))
	i.Command("plan", "-out=saved").Run(t)
	i.replaceAs("operator", "configmap/bare", "/data/late", `"1"`)
	i.Command("apply", "saved").Run(t)
	upgraded := fmt.Sprintf(`{"added":%s,"mode":"two","token":%[1]s} {"ca.crt":%[1]s,"level":"high","new":"","unused":""} {"late":"1","state":%[1]s}`, decomposed)
	wantData(upgraded)

	i.replaceAs("someone", "configmap/shared", "/data/mode", `"edited"`)
	i.Apply()
	wantData(upgraded)
	if err := i.Try("destroy").Err(); err != nil {
		t.Error(err)
	}
}
