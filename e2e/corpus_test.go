package e2e

import (
	"fmt"
	"slices"
	"testing"

	"github.com/vendorize/vendorize/e2e/internal/stack"
)

type bundle struct {
	Name           string
	Files, Exclude []string
}

// quickBundles cover a PodSecurityPolicy, a protected v1beta1 CRD, webhooks and quantities.
var quickBundles = []string{"calico", "application", "aws-load-balancer-controller", "flux-old"}

// corpusTolerances holds, by bundle, each place where the live object is known not to be the vendor's.
var corpusTolerances = map[string][]stack.Tolerance{
	"jenkins": {{
		Object: "Jenkins/default/example", Path: "spec.master.containers[0].resources.requests.cpu", Live: `1`, Wanted: `"1"`,
		Reason: "a quantity is stored as an integer",
	}},
}

type row struct {
	objects                                 int
	applies, converges, sameMeaning, checks bool
}

func TestCorpus(t *testing.T) {
	t.Parallel()
	bundles := decode[[]bundle](t, stack.ReadFile(t, stack.Corpus(t, "bundles.json")[0]))
	if testing.Short() {
		bundles = slices.DeleteFunc(bundles, func(b bundle) bool { return !slices.Contains(quickBundles, b.Name) })
	}
	rows := make([]row, len(bundles))
	t.Cleanup(func() { printTable(bundles, rows) })
	for i, b := range bundles {
		t.Run(b.Name, func(t *testing.T) {
			t.Parallel()
			install(t, b, &rows[i])
		})
	}
}

func install(t *testing.T, b bundle, result *row) {
	files := stack.Corpus(t, b.Files...)
	args := append([]string{"--namespace", "vendor", "--kube-version", "1.34"}, files...)
	for _, kind := range b.Exclude {
		args = append(args, "--exclude", kind)
	}
	objects := slices.DeleteFunc(stack.ParseFiles(t, files...), func(o stack.Object) bool {
		return slices.Contains(b.Exclude, o.GetKind()) || o.GetKind() == "PodSecurityPolicy"
	})
	result.objects = len(objects)
	cluster := stack.NewCluster(t)
	cluster.CreateNamespaces(undefinedNamespaces(objects)...)
	workspace := cluster.NewWorkspace()
	findings := workspace.Generate(args...)
	workspace.Install()
	result.applies = true
	workspace.WantEmptyPlan()
	result.converges = true

	err := cluster.Judge(stack.Release{Objects: objects, Namespace: "vendor", Findings: findings}, corpusTolerances[b.Name]...)
	if result.sameMeaning = err == nil; !result.sameMeaning {
		t.Errorf("the live objects are not the vendor's:\n%v", err)
	}
	output := temporary(t, stack.Vendorize(append([]string{"fetch"}, args...)...).Run(t))
	errors := slices.DeleteFunc(check(t, output, "--kube-version", "1.34"), func(f stack.Finding) bool { return f.Severity != "error" })
	if result.checks = len(errors) == 0; !result.checks {
		t.Errorf("check finds errors in the output: %v", errors)
	}
}

func undefinedNamespaces(objects []stack.Object) []string {
	names := []string{"vendor"}
	for _, used := range objects {
		defines := func(o stack.Object) bool { return stack.Name(o) == "Namespace/"+used.GetNamespace() }
		if name := used.GetNamespace(); name != "" && !slices.Contains(names, name) && !slices.ContainsFunc(objects, defines) {
			names = append(names, name)
		}
	}
	return names
}

func printTable(bundles []bundle, rows []row) {
	word := map[bool]string{true: "yes", false: "no"}
	table := "| bundle | objects | applies | next plan empty | meaning unchanged | `check` finds no error |\n| --- | --- | --- | --- | --- | --- |\n"
	passed := 0
	for i, r := range rows {
		meaning := word[r.sameMeaning]
		for _, tolerance := range corpusTolerances[bundles[i].Name] {
			meaning += " (" + tolerance.Reason + ")"
		}
		table += fmt.Sprintf("| %s | %d | %s | %s | %s | %s |\n", bundles[i].Name, r.objects, word[r.applies], word[r.converges], meaning, word[r.checks])
		if r.applies && r.converges && r.sameMeaning && r.checks {
			passed++
		}
	}
	fmt.Printf("\n%s\n%d of %d\n\n", table, passed, len(rows))
}

func TestFlatHCLOfVendorCRDs(t *testing.T) {
	t.Parallel()
	files := stack.Corpus(t, "aws-vpc-cni/v1.9.3/calico-operator.yaml", "pixie/2022-04-13/*", "jenkins-operator/v0.7.1/jenkins.io_jenkins.yaml",
		"gateway-api/v1.0.0/gateway.networking.k8s.io_*", "prometheus-operator/v0.52.0/monitoring.coreos.com_*")
	workspace := stack.NewCluster(t).NewWorkspace()
	stack.Vendorize(append([]string{"fetch", "--include", "CustomResourceDefinition", "-o", workspace.Path("crds.tf")}, files...)...).Run(t)
	workspace.Command("fmt", "-check").Run(t)
	workspace.Init()
	wantEqual(t, "CRDs created", len(workspace.Apply().Actions), 17+1+1+4+1)
	workspace.WantEmptyPlan()
}
