package filters_test

import (
	"strings"
	"testing"

	"github.com/vendorize/vendorize/filters"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/terraform/facts"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

// granted gives a service account one rule in the whole cluster.
func granted(rule string) string {
	return doc("rbac.authorization.k8s.io/v1 ClusterRole", "rules: [{"+rule+"}]") +
		doc("rbac.authorization.k8s.io/v1 ClusterRoleBinding", "roleRef: {kind: ClusterRole, name: a}\nsubjects: [{kind: ServiceAccount, name: a, namespace: n}]")
}

func mutating(webhook string) string {
	return doc("admissionregistration.k8s.io/v1 MutatingWebhookConfiguration", "webhooks: [{name: w, "+webhook+"}]")
}

func TestOperatorFields(t *testing.T) {
	const writes = "apiGroups: ['*'], resources: [mutatingwebhookconfigurations, apiservices], verbs: [patch]"
	hooks := mutating("clientConfig: {service: {name: s}}, reinvocationPolicy: Never, rules: []")
	testRule(t, "operator-fields", []row{
		{name: "a webhook's bundle", target: typed, in: mutating("clientConfig: {caBundle: YQ==}"), findings: "info webhooks[0].clientConfig.caBundle"},
		{name: "a conversion's bundle", target: typed, findings: "info spec.conversion.webhook.clientConfig.caBundle",
			in: doc("apiextensions.k8s.io/v1 CustomResourceDefinition", "spec: {conversion: {webhook: {clientConfig: {caBundle: YQ==}}}}")},
		{name: "an API that may be written", target: typed, findings: "info spec.caBundle, info spec.insecureSkipTLSVerify",
			in: doc("apiregistration.k8s.io/v1 APIService", "spec: {caBundle: YQ==, insecureSkipTLSVerify: true, group: g}") + granted(writes)},
		{name: "a webhook that may be written", target: typed, in: hooks + granted(writes),
			findings: "info webhooks[0].clientConfig.service, info webhooks[0].reinvocationPolicy, info webhooks[0].rules"},
		{name: "another may be written", target: typed, in: hooks + granted(writes+", resourceNames: [b]")},
		{name: "roles from elsewhere", target: typed, in: hooks, with: granted(writes)},
		{name: "plain manifests", in: hooks + granted(writes)},
	})
}

func TestSharedConfig(t *testing.T) {
	writes := granted("apiGroups: [''], resources: [configmaps], verbs: [update]")
	mixed, blank := doc("v1 ConfigMap", "data: {a: b, c: ''}"), doc("v1 ConfigMap", "data: {c: ''}")
	testRule(t, "shared-config", []row{
		{name: "may be written", target: typed, blocks: true, in: mixed + writes, findings: "info data"},
		{name: "may not", target: typed, blocks: true, in: mixed},
		{name: "only placeholders", target: typed, blocks: true, in: blank, findings: "info data"},
		{name: "binary", target: typed, blocks: true, in: doc("v1 ConfigMap", "binaryData: {a: YQ==}") + writes, findings: "info binaryData, info data"},
		{name: "immutable", target: typed, blocks: true, in: blank + "immutable: true\n"},
		{name: "a type that compares only what it sends", target: untyped, blocks: true, in: mixed + writes, findings: "info data.c"},
	})
}

func TestWhatWouldBeSentAgainIsContested(t *testing.T) {
	for rule, text := range map[string]string{"operator-fields": mutating("clientConfig: {caBundle: YQ==}"), "shared-config": doc("v1 ConfigMap", "data: {c: ''}")} {
		for target, want := range map[resource.Type]bool{typed: false, untyped: true} {
			ledger := facts.NewLedger(facts.Brief{Target: facts.Blocks, TypeOf: func(object.ID, *facts.Object) resource.Type { return target }})
			nodes, err := filters.Named(rule, &filters.Context{Ledger: ledger}, filters.Settings{}).Filter(parse(t, text))
			if err != nil || ledger.Of(nodes[0].YNode()).Contested != want {
				t.Errorf("%s with %s: want contested to be %v; the error is %v", rule, target.Name(), want, err)
			}
		}
	}
}

func TestWebhookAdditions(t *testing.T) {
	const anything = "rules: [{apiGroups: ['*'], operations: [CREATE], resources: ['*']}]"
	definition := withSpec(`{type: object, properties: {size: {type: integer}, mode: {type: string, enum: [a, b]}, tags: {type: array, items: {type: string}},
  limits: {type: object, additionalProperties: {type: string}}, probe: {type: object, properties: {path: {type: string}, port: {type: integer}}},
  steps: {type: array, items: {type: object, properties: {name: {type: string}, raw: {` + open + `}}}}}}`)
	known := definition + mutating(anything)
	changed := func(name, before, after, findings string) row {
		return row{name: name, target: typed, blocks: true, with: known, installed: widget("spec: " + before), in: widget("spec: " + after), findings: findings}
	}
	grown := widget("spec: {size: 1, tags: [a], limits: {a: b}, steps: [{name: a}]}")
	deployment := doc("apps/v1 Deployment", "metadata: {name: a, namespace: own}\nspec: {template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a}]}}}")
	testRule(t, "webhook-additions", []row{
		{name: "maps and lists", target: typed, blocks: true, with: known, in: grown, findings: "info spec.tags, info spec.limits"},
		{name: "rules that the operator writes", target: typed, blocks: true, with: definition + mutating(""), in: grown, findings: "info spec.tags, info spec.limits"},
		{name: "a validating webhook", target: typed, blocks: true, with: strings.Replace(known, "Mutating", "Validating", 1), in: grown},
		{name: "no memory", target: typed, with: known, in: grown, findings: "info spec"},
		changed("a new value", "{size: 1}", "{size: 2}", ""),
		changed("a new choice", "{mode: a}", "{mode: b}", "info spec"),
		changed("a new field", "{size: 1}", "{probe: {path: a}}", "info spec"),
		changed("a new field further down", "{probe: {path: a}}", "{probe: {path: a, port: 1}}", "info spec.probe"),
		changed("items that move", "{steps: [{name: a}, {name: b}]}", "{steps: [{name: b}, {name: a}]}", "info spec.steps"),
		{name: "a CRD with a new field", target: typed, blocks: true, with: known, in: widget("spec: {size: 2}"), findings: "info spec",
			installed: withSpec("{type: object, properties: {size: {type: integer}}}") + widget("spec: {size: 1}")},
		{name: "a workload", target: typed, with: known, in: deployment, findings: "info spec.template.metadata.labels"},
		{name: "a namespace that is left out", target: typed, in: deployment,
			with: mutating(anything + ", namespaceSelector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: NotIn, values: [own]}]}")},
	})
}
