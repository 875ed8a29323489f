package filters_test

import (
	"fmt"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/kio"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/vendorize/vendorize/filters"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/support/testkit"
	"github.com/vendorize/vendorize/internal/terraform/facts"
	"github.com/vendorize/vendorize/internal/terraform/memory"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

var typed, untyped = resource.DefaultType(), resource.UnlimitedType()

// row is one case of a rule: YAML in, YAML out.
type row struct {
	name     string
	settings filters.Settings
	// target is the objects' resource type, or nil for plain manifests.
	target resource.Type
	// blocks runs the rule as for the hcl format. Otherwise objects that have a type are for a map.
	blocks bool
	// installed and declared are what the last run wrote.
	installed string
	declared  map[string][]string
	with, in  string
	out       string // empty if the objects must not change
	// findings has "severity path", and the effect if there is one, with commas between.
	findings string
}

func parse(t *testing.T, text string) []*yaml.RNode {
	var nodes []*yaml.RNode
	for _, root := range testkit.Parse(t, text) {
		nodes = append(nodes, yaml.NewRNode(root))
	}
	return nodes
}

func canonical(nodes []*yaml.RNode) string {
	var roots []*tree.Node
	for _, node := range nodes {
		roots = append(roots, node.YNode())
	}
	return strings.Join(testkit.Canonical(roots...), "\n")
}

func (r row) memory(t *testing.T) memory.Memory {
	m := memory.Memory{Objects: map[string]memory.Object{}, Declared: r.declared, Lasts: r.blocks}
	for _, root := range testkit.Parse(t, r.installed) {
		m.Objects[object.Identify(root).Key()] = memory.Of(memory.Written{Manifest: root})
	}
	return m
}

func (r row) output() facts.Target {
	switch {
	case r.blocks:
		return facts.Blocks
	case r.target != nil:
		return facts.ManifestMap
	}
	return facts.Manifests
}

func (r row) apply(t *testing.T, name string, nodes []*yaml.RNode) ([]*yaml.RNode, string) {
	shared := &filters.Context{With: parse(t, r.with), Ledger: facts.NewLedger(facts.Brief{
		Target: r.output(),
		TypeOf: func(object.ID, *facts.Object) resource.Type { return r.target },
		Memory: r.memory(t),
	})}
	nodes, err := filters.Named(name, shared, r.settings).Filter(nodes)
	if err != nil {
		t.Fatal(err)
	}
	var findings []string
	for _, f := range shared.Findings() {
		findings = append(findings, strings.TrimSpace(fmt.Sprint(f.Severity, " ", f.Path, " ", f.Effect)))
	}
	return nodes, strings.Join(findings, ", ")
}

// testRule also checks that the rule leaves its own result alone.
func testRule(t *testing.T, name string, rows []row) {
	for _, r := range rows {
		t.Run(r.name, func(t *testing.T) {
			if r.out == "" {
				r.out = r.in
			}
			want := canonical(parse(t, r.out))
			nodes, findings := r.apply(t, name, parse(t, r.in))
			if got := canonical(nodes); got != want {
				t.Errorf("got  %s\nwant %s", got, want)
			}
			if findings != r.findings {
				t.Errorf("findings: got  %s\nfindings: want %s", findings, r.findings)
			}
			if nodes, _ = r.apply(t, name, nodes); canonical(nodes) != want {
				t.Errorf("a second run gives %s", canonical(nodes))
			}
		})
	}
}

// doc returns an object called a, of a type such as "apps/v1 Deployment". The body may set metadata itself.
func doc(apiVersionAndKind, body string) string {
	apiVersion, kind, _ := strings.Cut(apiVersionAndKind, " ")
	if !strings.HasPrefix(body, "metadata:") {
		body = "metadata: {name: a}\n" + body
	}
	return fmt.Sprintf("---\napiVersion: %s\nkind: %s\n%s\n", apiVersion, kind, body)
}

func widget(body string) string { return doc("example.com/v1 Widget", body) }

func pod(spec string) string { return doc("v1 Pod", "spec: "+spec) }

// widgetCRD returns a CRD with the schema, and any more keys for its one version.
func widgetCRD(schema string, more ...string) string {
	return doc("apiextensions.k8s.io/v1 CustomResourceDefinition", fmt.Sprintf(
		"spec: {group: example.com, names: {kind: Widget}, scope: Namespaced, versions: [{name: v1, served: true, schema: {openAPIV3Schema: %s}]}",
		strings.Join(append([]string{schema + "}"}, more...), ", ")))
}

const (
	open       = "x-kubernetes-preserve-unknown-fields: true"
	schemaPath = "spec.versions[0].schema.openAPIV3Schema"
)

func withSpec(schema string) string {
	return widgetCRD("{type: object, properties: {spec: " + schema + "}}")
}

func TestRulesTakeWhatKyamlRead(t *testing.T) {
	nodes, err := (&kio.ByteReader{Reader: strings.NewReader(pod("{containers: [{name: yes, resources: {limits: &r {cpu: 0.5}, requests: *r}}]}")), OmitReaderAnnotations: true}).Read()
	for _, rule := range filters.All(nil, filters.Settings{}) {
		if err == nil {
			nodes, err = rule.Filter(nodes)
		}
	}
	want := canonical(parse(t, pod(`{containers: [{name: "yes", resources: {limits: {cpu: 500m}, requests: {cpu: 500m}}}]}`)))
	if err != nil || canonical(nodes) != want {
		t.Errorf("%s, %v", canonical(nodes), err)
	}
	if _, err := (filters.Status{}).Filter([]*yaml.RNode{yaml.NewListRNode("a")}); err == nil {
		t.Error("a list was taken for an object")
	}
}

func TestRulesSeeWhatAnotherFilterChanged(t *testing.T) {
	shared, nodes := &filters.Context{}, parse(t, pod("{}"))
	rule := filters.Named("name", shared, filters.Settings{})
	_, _ = rule.Filter(nodes)
	tree.Delete(nodes[0].YNode(), "metadata")
	if _, err := rule.Filter(nodes); err != nil || len(shared.Findings()) != 1 {
		t.Errorf("%v, %v", shared.Findings(), err)
	}
}
