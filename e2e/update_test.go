package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/vendorize/vendorize/e2e/internal/stack"
)

// operated describes the objects of testdata/operated.yaml.
var operated = []struct {
	resource, address string
	// value is where "first" stands, and added the key that its operator adds.
	value, added string
	// without is what Terraform plans after that addition, unless keys are declared.
	without string
}{
	{"istiooperator/mesh", "istiooperator_vendor_mesh", "{.spec.profile}", `{"hub":"x"}`, "replace"},
	{"eniconfig/zone-a", "eniconfig_zone_a", "{.spec.subnet}", `{"zone":"x"}`, "replace"},
	{"virtualmachine/guest", "virtualmachine_vendor_guest", "{.spec.template.spec.hostname}", `{"template":{"spec":{"uuid":"x"}}}`, "replace"},
	{"volume/data", "volume_vendor_data", "{.spec.frontend}", `{"nodeID":"x"}`, "update"},
	{"externalsecret/login", "externalsecret_vendor_login", "{.spec.template.type}", `{"template":{"immutable":true}}`, "update"},
	{"kafkauser/reader", "kafkauser_vendor_reader", "{.spec.template.secret.metadata.labels.team}", `{"template":{"secret":{"metadata":{"labels":{"x":"y"}}}}}`, "update"},
}

const refuseDryRuns = `
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: no-dry-runs}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [kubevirt.io], apiVersions: ["*"], operations: ["*"], resources: ["*"]}]
  validations: [{expression: "!request.dryRun"}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: no-dry-runs}
spec: {policyName: no-dry-runs, validationActions: [Deny]}
`

func operatedCRDs(t *testing.T) string {
	files := stack.Corpus(t, "istio/1.12.0/crd-operator.yaml", "aws-vpc-cni/v1.9.3/aws-k8s-cni.yaml", "longhorn/v1.2.2/longhorn.yaml",
		"strimzi/0.22.0/044-*", "kubernetes-external-secrets/8.5.5/*_crd.yaml", "kubevirt/v0.26.0/vm-resource.yaml")
	crds := slices.DeleteFunc(stack.ParseFiles(t, files...), func(o stack.Object) bool {
		name := o.GetName()
		return o.GetKind() != "CustomResourceDefinition" || strings.HasSuffix(name, ".longhorn.io") && name != "volumes.longhorn.io"
	})
	return temporary(t, stack.JSON(t, crds...))
}

func operate(t *testing.T, cluster *stack.Cluster) {
	for _, o := range operated {
		cluster.Kubectl("patch", o.resource, "-n", "vendor", "--type=merge", "--field-manager=operator", "-p", `{"spec":`+o.added+`}`).Run(t)
	}
}

func uids(cluster *stack.Cluster) string {
	args := []string{"-n", "vendor"}
	for _, o := range operated {
		args = append(args, o.resource)
	}
	return cluster.Get(append(args, "{.items[*].metadata.uid}")...)
}

func startRefusingDryRuns(t *testing.T, cluster *stack.Cluster) {
	cluster.Send(refuseDryRuns, "create")
	probe := cluster.Kubectl("create", "--dry-run=server", "-f", "-")
	probe.Stdin = "{apiVersion: kubevirt.io/v1alpha3, kind: VirtualMachine, metadata: {name: probe, namespace: vendor}}"
	cluster.Eventually("admission to refuse dry runs", func() bool { return strings.Contains(probe.Try(t).Stderr, "no-dry-runs") })
}

func TestDeclaredResourcesUpdateInPlace(t *testing.T) {
	t.Parallel()
	crds, resources := operatedCRDs(t), stack.ReadFile(t, "testdata/operated.yaml")
	cluster := stack.NewCluster(t)
	cluster.CreateNamespaces("vendor")
	workspace := cluster.NewWorkspace()
	generate := func(resources string) { workspace.Generate(crds, temporary(t, resources), "--schemaless", "declare") }
	generate(resources)
	workspace.Init()
	workspace.Apply("-target=module.crds")
	startRefusingDryRuns(t, cluster)
	workspace.Apply()
	before := uids(cluster)
	operate(t, cluster)

	resources = strings.ReplaceAll(resources, "first", "second")
	generate(resources)
	wantEqual(t, "resources updated", len(workspace.Apply().Actions), len(operated))
	for _, o := range operated {
		wantEqual(t, o.resource, cluster.Get("-n", "vendor", o.resource, o.value), "second")
	}
	wantEqual(t, "the operator's key", cluster.Get("-n", "vendor", "volume/data", "{.spec.nodeID}"), "x")

	generate(strings.Replace(resources, "  subnet:", "  extra: {deep: 1}\n  note: text\n  subnet:", 1))
	workspace.Apply("-target=module.crds")
	workspace.Apply()
	wantEqual(t, "the added key", cluster.Get("eniconfig/zone-a", "{.spec.extra.deep}"), "1")
	generate(resources)
	workspace.Apply()
	wantEqual(t, "the spec once the key is removed", cluster.Get("eniconfig/zone-a", "{.spec}"), `{"securityGroups":["sg-1"],"subnet":"second","zone":"x"}`)

	wantEqual(t, "the UIDs", uids(cluster), before)
	wantEqual(t, "a missing-schema warning", workspace.WantEmptyPlan().Says("OpenAPI schema"), false)
}

func TestUndeclaredResourcesFailUntilDeclared(t *testing.T) {
	onlyInLongRun(t)
	t.Parallel()
	crds, resources := operatedCRDs(t), "testdata/operated.yaml"
	cluster := stack.NewCluster(t)
	cluster.CreateNamespaces("vendor")
	workspace := cluster.NewWorkspace()
	workspace.Generate(crds, resources)
	workspace.Install()
	before := uids(cluster)
	operate(t, cluster)
	plan, findings := workspace.Plan(), check(t, resources, "--with", crds)
	for _, o := range operated {
		wantEqual(t, "the plan for "+o.resource, plan.Actions["kubernetes_manifest."+o.address], o.without)
		foreseen := slices.ContainsFunc(findings, func(f stack.Finding) bool {
			foresees := f.Effect == "replace" && o.without == "replace" || strings.Contains(f.Message, "shows in every plan") && o.without == "update"
			return strings.EqualFold(f.Object.Kind+"/"+f.Object.Name, o.resource) && foresees
		})
		wantEqual(t, "check foresees it for "+o.resource, foreseen, true)
	}
	startRefusingDryRuns(t, cluster)
	wantEqual(t, "the dry run fails the plan", workspace.Try("plan").Says("Dry-run failed for non-structured resource"), true)
	wantEqual(t, "check foresees the dry run", predicts(findings, "VirtualMachine/guest", "dry-run"), true)

	workspace.Generate(crds, resources, "--schemaless", "declare")
	workspace.Apply("-target=module.crds")
	workspace.WantEmptyPlan()
	wantEqual(t, "the UIDs", uids(cluster), before)
}

func TestNestedOpenObjectUpdatesInPlace(t *testing.T) {
	onlyInLongRun(t)
	t.Parallel()
	files := stack.Corpus(t, "portworx/23.10.5/*_crd.yaml", "portworx/23.10.5/*_cr.yaml")
	cluster := stack.NewCluster(t)
	get := func(path string) string { return cluster.Get("-n", "kube-system", "storagecluster/portworx", path) }
	workspace := cluster.NewWorkspace()
	workspace.Generate(files...)
	workspace.Install()
	before := get("{.metadata.uid}")
	cluster.Kubectl("patch", "storagecluster/portworx", "-n", "kube-system", "--type=merge", "--field-manager=operator", "-p", `{"spec":{"version":"1"}}`).Run(t)
	gained := temporary(t, strings.Replace(stack.ReadFile(t, files[1]), "\nspec:\n", "\nspec:\n  metadata: {annotations: {pod/storage: {team: a}}}\n", 1))
	workspace.Generate(files[0], gained)
	workspace.Apply()
	wantEqual(t, "the annotations", get("{.spec.metadata.annotations}"), `{"pod/storage":{"team":"a"}}`)
	wantEqual(t, "the UID", get("{.metadata.uid}"), before)
	wantEqual(t, "a missing-schema warning", workspace.WantEmptyPlan().Says("OpenAPI schema"), false)
	wantEqual(t, "check predicts a replacement", predicts(check(t, files[0], gained), "StorageCluster/portworx", "replace"), false)
}

func TestFieldThatAnOperatorRewrites(t *testing.T) {
	t.Parallel()
	cluster := stack.NewCluster(t)
	workspace := cluster.NewWorkspace()
	generate := func(count int, flags ...string) {
		source := strings.Replace(stack.ReadFile(t, "testdata/search.yaml"), "count: 1", fmt.Sprint("count: ", count), 1)
		workspace.Generate(append(flags, temporary(t, source))...)
	}
	rewrite := func(count int) {
		cluster.Kubectl("patch", "search/main", "--type=merge", "--field-manager=operator", "-p", fmt.Sprintf(
			`{"spec":{"nodeSets":[{"name":"data","count":%d,"podTemplate":{"metadata":{"creationTimestamp":null},"spec":{"priorityClassName":"high","containers":null}}}]}}`, count)).Run(t)
	}
	generate(1)
	workspace.Install()
	before := cluster.Get("search/main", "{.metadata.uid}")
	rewrite(1)
	generate(2, "--force-conflicts=false")
	wantEqual(t, "a conflict that is not forced", workspace.Try("apply").Says("field manager conflict"), true)

	remedy := []string{"--field-manager", "platform", "--computed", "Search:spec.nodeSets"}
	generate(3, remedy...)
	workspace.Apply()
	wantEqual(t, "the count", cluster.Get("search/main", "{.spec.nodeSets[0].count}"), "3")
	rewrite(3)
	wantEqual(t, "a missing-schema warning", workspace.WantEmptyPlan().Says("OpenAPI schema"), false)
	wantEqual(t, "the UID", cluster.Get("search/main", "{.metadata.uid}"), before)

	generate(3, remedy[:2]...)
	wantEqual(t, "the plan without --computed", workspace.Plan().Actions["kubernetes_manifest.search_main"], "update")
}
