package migrate

import (
	"testing"

	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/support/testkit"
)

func TestAnEmptyValueMovesAsAMissingOne(t *testing.T) {
	for _, c := range []struct{ apiVersion, kind, empty, missing string }{
		{"apps/v1beta1", "StatefulSet", `spec: {updateStrategy: {type: ""}}`, "spec: {}"},
		{"extensions/v1beta1", "DaemonSet", `spec: {updateStrategy: {type: ""}}`, "spec: {}"},
		{"apiextensions.k8s.io/v1beta1", "CustomResourceDefinition", `spec: {scope: "", version: v1}`, "spec: {version: v1}"},
		{"apiextensions.k8s.io/v1beta1", "CustomResourceDefinition",
			"spec: {additionalPrinterColumns: [{name: a}], versions: [{name: v1, additionalPrinterColumns: []}]}", "spec: {additionalPrinterColumns: [{name: a}], versions: [{name: v1}]}"},
		{"extensions/v1beta1", "Ingress", `spec: {backend: {serviceName: "", servicePort: 0, resource: {name: a}}}`, "spec: {backend: {resource: {name: a}}}"},
		{"extensions/v1beta1", "Ingress", `spec: {rules: [{http: {paths: [{pathType: ""}]}}]}`, "spec: {rules: [{http: {paths: [{}]}}]}"},
		{"admissionregistration.k8s.io/v1beta1", "MutatingWebhookConfiguration", `webhooks: [{sideEffects: None, failurePolicy: "", matchPolicy: ""}]`, "webhooks: [{sideEffects: None}]"},
	} {
		moved := func(body string) *tree.Node {
			return To(testkit.Parse(t, "{apiVersion: "+c.apiVersion+", kind: "+c.kind+", metadata: {name: a}, "+body+"}")[0], "")
		}
		if got, want := moved(c.empty), moved(c.missing); !tree.Equal(got, want) {
			t.Errorf("got  %s\nwant %s", tree.JSON(got), tree.JSON(want))
		}
	}
}
