package e2e

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/vendorize/vendorize/e2e/internal/stack"
)

type bundle struct {
	Name           string
	Files, Exclude []string
}

// quickBundles cover a PodSecurityPolicy, a protected v1beta1 CRD, webhooks and quantities.
var quickBundles = []string{"calico", "application", "aws-load-balancer-controller", "flux-old"}

// quantityAsInteger matches a custom resource's cpu: "1", which the provider can send only as 1.
var quantityAsInteger = regexp.MustCompile(`\.resources\.(?:limits|requests)\.\w+: (\d+) != "(\d+)"$`)

type row struct {
	respelt                                 bool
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
	workspace.Generate(args...)
	workspace.Install()
	result.applies = true
	workspace.WantEmptyPlan()
	result.converges = true

	served := slices.DeleteFunc(objects, func(o stack.Object) bool { return o.GetAPIVersion() == "apiextensions.k8s.io/v1beta1" })
	drift := slices.DeleteFunc(cluster.Drift("vendor", served), func(path string) bool { return strings.HasSuffix(path, `.caBundle: null != "Cg=="`) })
	drift = slices.DeleteFunc(drift, func(difference string) bool {
		match := quantityAsInteger.FindStringSubmatch(difference)
		respelt := match != nil && match[1] == match[2]
		result.respelt = result.respelt || respelt
		return respelt
	})
	if result.sameMeaning = len(drift) == 0; !result.sameMeaning {
		t.Errorf("the vendor's objects would change the live ones:\n%s", strings.Join(drift, "\n"))
	}
	output := temporary(t, stack.Vendorize(append([]string{"fetch"}, args...)...).Run(t))
	errors := slices.DeleteFunc(check(t, output, "--kube-version", "1.34"), func(f finding) bool { return f.Severity != "error" })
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
		if r.sameMeaning && r.respelt {
			meaning += " (a quantity is stored as an integer)"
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
