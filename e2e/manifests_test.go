package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/vendorize/vendorize/e2e/internal/stack"
)

// manifest returns an object of a type such as "apps/v1 Deployment". Its body is the inside of a flow map.
func manifest(apiVersionAndKind, name, body string) string {
	apiVersion, kind, _ := strings.Cut(apiVersionAndKind, " ")
	return fmt.Sprintf("---\n# %s\n{apiVersion: %s, kind: %s, metadata: {name: %s}, %s}\n", name, apiVersion, kind, name, body)
}

// workload returns a workload whose one container has the given keys, as have its spec and its pod's.
func workload(kind, name, spec, pod, container string) string {
	return manifest("apps/v1 "+kind, name, fmt.Sprintf(
		"spec: {selector: {matchLabels: {app: %[1]s}}, template: {metadata: {labels: {app: %[1]s}}, spec: {containers: [{name: app, %s}], %s}}, %s}", name, container, pod, spec))
}

func service(name, spec string) string {
	return manifest("v1 Service", name, "spec: {"+spec+"}")
}

func job(image string) string {
	return manifest("batch/v1 Job", "once", "spec: {ttlSecondsAfterFinished: 0, template: {spec: {restartPolicy: Never, containers: [{name: app, image: '"+image+"'}]}}}")
}

// installation is a module that goes through releases on a cluster of its own.
type installation struct {
	*stack.Workspace
	t       *testing.T
	cluster *stack.Cluster
	flags   []string
	release stack.Release
}

func newInstallation(t *testing.T, cluster *stack.Cluster, flags ...string) *installation {
	return &installation{Workspace: cluster.NewWorkspace(), t: t, cluster: cluster, flags: append(flags, "--kube-version", "1.34", "--namespace", "default")}
}

// installed installs the manifests on a new cluster.
func installed(t *testing.T, manifests string, flags ...string) *installation {
	t.Helper()
	i := newInstallation(t, stack.NewCluster(t), flags...)
	i.regenerate(manifests)
	i.Install()
	return i
}

func (i *installation) regenerate(manifests string, flags ...string) {
	i.t.Helper()
	findings := i.Generate(append(append(flags, i.flags...), temporary(i.t, manifests))...)
	i.release = stack.Release{Objects: stack.Parse(i.t, manifests), Findings: findings}
}

// refusal returns the one error with which regenerating is refused.
func (i *installation) refusal(manifests string, flags ...string) stack.Finding {
	i.t.Helper()
	args := append([]string{"fetch", "--format", "module", "--report", "json", "-o", i.Dir, temporary(i.t, manifests)}, append(flags, i.flags...)...)
	outcome := stack.Vendorize(args...).Try(i.t)
	var errors []stack.Finding
	for _, finding := range stack.ParseReport(i.t, outcome.Stderr) {
		if finding.Severity == "error" {
			errors = append(errors, finding)
		}
	}
	if outcome.Status != 1 || len(errors) != 1 {
		i.t.Fatalf("want exit status 1 and one error, got %+v", outcome)
	}
	return errors[0]
}

// upgrade applies the next release, which must converge on what its manifests alone would give.
func (i *installation) upgrade(manifests string) stack.Run {
	i.t.Helper()
	i.regenerate(manifests)
	run := i.Apply()
	i.wantExact()
	return run
}

func (i *installation) wantExact(tolerances ...stack.Tolerance) {
	i.t.Helper()
	i.WantEmptyPlan()
	wantSameMeaning(i.t, i.cluster, i.release, tolerances...)
}

// wantFinding fails the test unless the last regeneration has a finding of the rule that says the text.
func (i *installation) wantFinding(rule, text string) {
	i.t.Helper()
	for _, finding := range i.release.Findings {
		if finding.Rule == rule && strings.Contains(finding.Message, text) {
			return
		}
	}
	i.t.Errorf("no finding of %s says %q", rule, text)
}

// follow runs each command that a remedy has in backquotes, in the module's folder.
func (i *installation) follow(remedy string, replacements ...string) {
	i.t.Helper()
	for n, command := range strings.Split(strings.NewReplacer(replacements...).Replace(remedy), "`") {
		if n%2 == 1 {
			shell := i.UserShell()
			shell.Args, shell.Env = []string{"-ec", command}, append(shell.Env, "KUBE_CONFIG_PATH="+i.cluster.CurrentKubeconfig())
			shell.Run(i.t)
		}
	}
}

func (i *installation) uids(resources ...string) string {
	i.t.Helper()
	return i.cluster.Get(append(resources, "{..metadata.uid}")...)
}

// customKind is a kind in the group example.com, with one resource called main.
type customKind string

func (k customKind) lower() string { return strings.ToLower(string(k)) }

// main is the resource's name for kubectl.
func (k customKind) main() string { return k.lower() + "/main" }

// definition returns the CRD. Each version comes from [version].
func (k customKind) definition(versions ...string) string {
	return manifest("apiextensions.k8s.io/v1 CustomResourceDefinition", k.lower()+"s.example.com", fmt.Sprintf(
		"spec: {group: example.com, scope: Namespaced, names: {kind: %s, plural: %ss}, versions: [%s]}", k, k.lower(), strings.Join(versions, ", ")))
}

func (k customKind) resource(version, spec string) string {
	return manifest("example.com/"+version+" "+string(k), "main", "spec: {"+spec+"}")
}

// release returns a CRD whose only version has these fields in its spec, and the resource.
func (k customKind) release(fields, spec string) string {
	return k.definition(version("v1", stored, fields)) + k.resource("v1", spec)
}

// The roles of a version.
const (
	stored   = "served: true, storage: true"
	served   = "served: true, storage: false"
	unserved = "served: false, storage: false"
)

func version(name, role, fields string) string {
	return fmt.Sprintf("{name: %s, %s, schema: {openAPIV3Schema: %s}}", name, role, objectOf("spec: "+objectOf(fields)))
}

const (
	textSchema = "{type: string}"
	openSchema = "{type: object, x-kubernetes-preserve-unknown-fields: true}"
)

func objectOf(fields string) string { return "{type: object, properties: {" + fields + "}}" }
func listOf(items string) string    { return "{type: array, items: " + items + "}" }
func mapOf(entries string) string   { return "{type: object, additionalProperties: " + entries + "}" }

// applyStages applies the CRDs and then the rest, as a module's README says.
func (i *installation) applyStages() {
	i.t.Helper()
	i.Apply("-target=module.crds")
	i.Apply()
}

// errorsOf returns, by kind, the errors with which regenerating is refused.
func (i *installation) errorsOf(manifests string) map[string]stack.Finding {
	i.t.Helper()
	outcome := i.TryGenerate(append(slices.Clone(i.flags), temporary(i.t, manifests))...)
	wantEqual(i.t, "the exit status", outcome.Status, 1)
	errors := map[string]stack.Finding{}
	for _, finding := range stack.ParseReport(i.t, outcome.Stderr) {
		if finding.Severity == "error" {
			errors[finding.Object.Kind] = finding
		}
	}
	return errors
}
