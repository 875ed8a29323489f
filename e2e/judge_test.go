package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/vendorize/vendorize/e2e/internal/stack"
)

const judged = "testdata/judged.yaml"

func wantDifferences(t *testing.T, got []stack.Difference, want ...string) {
	t.Helper()
	var lines []string
	for _, difference := range got {
		lines = append(lines, difference.String())
	}
	wantEqual(t, "the differences", "\n"+strings.Join(lines, "\n"), "\n"+strings.Join(want, "\n"))
}

func TestJudgeCatchesWhatWeAdd(t *testing.T) {
	t.Parallel()
	cluster := stack.NewCluster(t)
	cluster.AwaitControllers() // a Pod needs its namespace's default account
	workspace := cluster.NewWorkspace()
	long := strings.Repeat("x", 200)
	config := stack.WriteFile(t, t.TempDir()+"/vendorize.yaml", `
apiVersion: vendorize.dev/v1alpha1
kind: Bundle
metadata: {name: judged}
spec:
  sources: [`+absolute(t, judged)+`]
  output: `+workspace.Dir+`
  format: module
  namespace: default
  skip: [digest]
  patches:
  - patch: "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {minReadySeconds: 5}}"
  - patch: "{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: agent}, spec: {template: {spec: {hostPID: true}}}}"
  - patch: "{apiVersion: batch/v1, kind: Job, metadata: {name: once}, spec: {backoffLimit: 1}}"
  - patch: "{apiVersion: v1, kind: Pod, metadata: {name: bare}, spec: {hostname: wrong}}"
  - patch: "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data, finalizers: [example.com/a]}}"
  - patch: "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, annotations: {deployment.kubernetes.io/revision: '1'}}, data: {c: `+long+`}}"
`)
	stack.Vendorize("sync", "--file", config).Run(t)
	workspace.Init()
	workspace.Apply()
	workspace.WantEmptyPlan()
	wantDifferences(t, cluster.Compare(stack.Release{Objects: stack.ParseFiles(t, judged)}),
		`ConfigMap/default/settings data.c: is "`+long+`", want null`,
		`ConfigMap/default/settings metadata.annotations["deployment.kubernetes.io/revision"]: is "1", want null`,
		`DaemonSet/default/agent spec.template.spec.hostPID: is true, want null`,
		`Deployment/default/web spec.minReadySeconds: is 5, want null`,
		`Job/default/once spec.backoffLimit: is 1, want 6`,
		`PersistentVolumeClaim/default/data metadata.finalizers: is ["example.com/a","kubernetes.io/pvc-protection"], want ["kubernetes.io/pvc-protection"]`,
		`Pod/default/bare spec.hostname: is "wrong", want null`)
}

func TestJudgeAfterAnUpgrade(t *testing.T) {
	onlyInLongRun(t)
	t.Parallel()
	cluster := stack.NewCluster(t)
	cluster.AwaitControllers() // a Pod needs its namespace's default account
	workspace := cluster.NewWorkspace()
	old := stack.ReadFile(t, judged)
	workspace.Generate(judged, "--namespace", "default", "--skip", "digest")
	workspace.Init()
	workspace.Apply()
	cluster.Kubectl("annotate", "configmap/settings", "--field-manager=operator", "example.com/seen=yes").Run(t)
	next := strings.Replace(old, `"a:1"`, `"a:2"`, 1)
	workspace.Generate(temporary(t, next), "--namespace", "default", "--skip", "digest")
	wantOnly(t, workspace.Apply(), "update")
	wantDifferences(t, cluster.Compare(stack.Release{Objects: stack.Parse(t, next)}))
	wantDifferences(t, cluster.Compare(stack.Release{Objects: stack.Parse(t, old)}),
		`Deployment/default/web spec.template.spec.containers[0].image: is "a:2", want "a:1"`)

	// An update that starts no rollout resends the controller's revision, which Terraform then owns too.
	scaled := strings.Replace(next, "spec:\n  selector:", "spec:\n  replicas: 2\n  selector:", 1)
	workspace.Generate(temporary(t, scaled), "--namespace", "default", "--skip", "digest")
	wantOnly(t, workspace.Apply(), "update")
	wantDifferences(t, cluster.Compare(stack.Release{Objects: stack.Parse(t, scaled)}))

	// Each of these fails alone, and the others are still judged.
	broken := strings.NewReplacer("{name: settings}", "{name: absent}", "app: agent", "app: other", `"a:2"`, `"a:1"`).Replace(scaled) +
		"---\n{apiVersion: example.com/v1, kind: Unknown, metadata: {name: a}}"
	differences := cluster.Compare(stack.Release{Objects: stack.Parse(t, broken)})
	want := []string{"ConfigMap/default/absent: it is missing", "field is immutable", `want "a:1"`, "no matches for kind"}
	if !slices.EqualFunc(differences, want, func(d stack.Difference, text string) bool { return strings.Contains(d.String(), text) }) {
		t.Errorf("got %v, want one each of %q", differences, want)
	}
}

func TestJudgeCatchesWrongConversions(t *testing.T) {
	t.Parallel()
	const (
		relics = "CustomResourceDefinition/relics.old.k8s.io"
		spec   = "spec.versions[0].schema.openAPIV3Schema.properties.spec"
	)
	cluster := stack.NewCluster(t)
	converted := stack.Vendorize("fetch", temporary(t, stack.JSON(t, legacyCRDs(t)...)), "--report", "json").Try(t)
	release := stack.Release{Objects: legacyCRDs(t), Findings: stack.ParseReport(t, converted.Stderr)}
	install := func(manifests string) { cluster.Send(manifests, "apply", "--server-side", "--field-manager=Terraform") }
	right := stack.JSON(t, stack.Parse(t, converted.Stdout)...)
	for _, fault := range []struct{ right, wrong, want string }{
		{`"required":["port"],"type":"object","x-kubernetes-preserve-unknown-fields":true`, `"required":["port"],"type":"object"`, spec + ".x-kubernetes-preserve-unknown-fields: is null, want true"},
		{`"required":["port"],"type"`, `"type"`, spec + `.required: is null, want ["port"]`},
		{`"Any value.","nullable":true`, `"Any value."`, spec + ".properties.anything.nullable: is null, want true"},
		{`"subresources":{"status":{}}`, `"subresources":{}`, "spec.versions[0].subresources.status: is null, want {}"},
	} {
		install(strings.Replace(right, fault.right, fault.wrong, 1))
		wantEqual(t, "the verdict", fmt.Sprint(cluster.Judge(release)), relics+" "+fault.want)
	}
	install(right)
	wantSameMeaning(t, cluster, release)
	release.Findings = slices.DeleteFunc(release.Findings, func(f stack.Finding) bool { return strings.Contains(f.Message, "uniqueItems") })
	wantEqual(t, "a loss that no finding reports is caught", strings.Contains(fmt.Sprint(cluster.Judge(release)), "uniqueItems"), true)
}

func TestExcusesAreExact(t *testing.T) {
	t.Parallel()
	const path = `metadata.annotations["vendorize.dev/schemaless"]`
	object, other := stack.Reference{Kind: "Widget", Namespace: "a", Name: "main"}, stack.Reference{Kind: "Widget", Namespace: "b", Name: "main"}
	differences := []stack.Difference{{Object: object, Path: path, Live: `"x"`, Wanted: "null"}}
	for finding, excuses := range map[stack.Finding]bool{
		{Rule: "schemaless", Fixed: true, Object: object, Path: path}:                   true,
		{Rule: "schemaless", Fixed: false, Object: object, Path: path}:                  false,
		{Rule: "overrides", Fixed: true, Object: object, Path: path}:                    false,
		{Rule: "schemaless", Fixed: true, Object: other, Path: path}:                    false,
		{Rule: "schemaless", Fixed: true, Object: object, Path: "metadata.annotations"}: false,
	} {
		wantEqual(t, fmt.Sprintf("%+v excuses", finding), stack.Unexplained(differences, []stack.Finding{finding}) == nil, excuses)
	}
	exact := stack.Tolerance{Object: "Widget/a/main", Path: path, Live: `"x"`, Wanted: "null", Reason: "known"}
	for tolerance, allows := range map[stack.Tolerance]bool{
		exact: true,
		{Object: "Widget/b/main", Path: path, Live: `"x"`, Wanted: "null", Reason: "known"}:       false,
		{Object: "Widget/a/main", Path: "metadata", Live: `"x"`, Wanted: "null", Reason: "known"}: false,
		{Object: "Widget/a/main", Path: path, Live: `"y"`, Wanted: "null", Reason: "known"}:       false,
		{Object: "Widget/a/main", Path: path, Live: `"x"`, Wanted: "null"}:                        false,
	} {
		wantEqual(t, fmt.Sprintf("%+v allows", tolerance), stack.Unexplained(differences, nil, tolerance) == nil, allows)
	}
	wantEqual(t, "an unused tolerance fails", stack.Unexplained(nil, nil, exact) != nil, true)
}

func TestOnlyNeedsAnAction(t *testing.T) {
	t.Parallel()
	moved := stack.Run{Actions: map[string]string{"a": "move"}}
	wantEqual(t, "the right action passes", moved.Only("move") == nil, true)
	wantEqual(t, "another action passes", moved.Only("update") == nil, false)
	wantEqual(t, "no action passes", stack.Run{}.Only("move") == nil, false)
}
