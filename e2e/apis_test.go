package e2e

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/vendorize/vendorize/e2e/internal/stack"
)

func TestScopeMatchesDiscovery(t *testing.T) {
	t.Parallel()
	cluster := stack.NewClusterWithoutControllers(t, "--runtime-config", "api/all=true", "--feature-gates", "AllAlpha=true,AllBeta=true")
	paths := decode[struct{ Paths []string }](t, cluster.Kubectl("get", "--raw", "/").Run(t)).Paths
	var stubs strings.Builder
	namespaced := map[string]bool{}
	for _, path := range paths {
		if path != "/api/v1" && (!strings.HasPrefix(path, "/apis/") || strings.Count(path, "/") != 3) {
			continue
		}
		list := decode[struct {
			GroupVersion string
			Resources    []struct {
				Name, Kind string
				Namespaced bool
			}
		}](t, cluster.Kubectl("get", "--raw", path).Run(t))
		for _, resource := range list.Resources {
			if name := fmt.Sprint("stub-", len(namespaced)); !strings.Contains(resource.Name, "/") {
				namespaced[name] = resource.Namespaced
				fmt.Fprintf(&stubs, "---\n{apiVersion: %s, kind: %s, metadata: {name: %s}}\n", list.GroupVersion, resource.Kind, name)
			}
		}
	}
	outcome := stack.Vendorize("fetch", temporary(t, stubs.String()), "--namespace", "vendor", "--skip", "removed-api").Try(t)
	objects := stack.Parse(t, outcome.Stdout)
	if len(objects) < 60 || len(objects) != len(namespaced) || strings.Contains(outcome.Stderr, "[namespace]") {
		t.Errorf("%d of %d kinds came out:\n%s", len(objects), len(namespaced), outcome.Stderr)
	}
	for _, o := range objects {
		wantEqual(t, o.GetAPIVersion()+" "+o.GetKind()+" is namespaced", o.GetNamespace() != "", namespaced[o.GetName()])
	}
}

// legacyCRDs returns the CRDs of testdata/removed.yaml, without the placeholder that the server refuses in an update of hooks.example.com.
func legacyCRDs(t *testing.T) []stack.Object {
	text := strings.Replace(stack.ReadFile(t, "testdata/removed.yaml"), "webhookClientConfig: {caBundle: Cg==, ", "webhookClientConfig: {", 1)
	return slices.DeleteFunc(stack.Parse(t, text), func(o stack.Object) bool { return o.GetKind() != "CustomResourceDefinition" })
}

func TestRemovedAPIsConverge(t *testing.T) {
	t.Parallel()
	cluster := stack.NewCluster(t)
	workspace := cluster.NewWorkspace()
	findings := workspace.Generate("testdata/removed.yaml", "--kube-version", "1.34")
	workspace.Init()
	workspace.Apply()
	workspace.WantEmptyPlan()
	for _, kept := range [][3]string{
		{"deployment/old", "{.spec.strategy.rollingUpdate.maxSurge}", "1"},
		{"daemonset/old", "{.spec.updateStrategy.type}", "OnDelete"},
		{"mutatingwebhookconfiguration/old", "{.webhooks[0].failurePolicy}", "Ignore"},
		{"poddisruptionbudget/old", "{.spec.selector}", ""},
		{"prioritylevelconfiguration/old", "{.spec.limited.nominalConcurrencyShares}", "7"},
	} {
		wantEqual(t, kept[0], cluster.Get(kept[0], kept[1]), kept[2])
	}
	wantSameMeaning(t, cluster, stack.Release{Objects: legacyCRDs(t), Findings: findings})
	const relic = `{apiVersion: old.k8s.io/v1, kind: Relic, metadata: {name: a, namespace: default}, extra: {a: 1}, spec: {
  port: http, either: [{a: 1}], list: [{a: 1}], entries: [{name: a, other: {b: 2}}], labels: {a: {b: 2}}, anything: {a: 1}, unnamed: {a: 1}}}`
	sent, stored := stack.Parse(t, relic)[0], cluster.Send(relic, "create")[0]
	pruned := slices.DeleteFunc(stack.Differences(stored.Object, sent.Object), func(d stack.Difference) bool { return strings.HasPrefix(d.Path, "metadata.") })
	wantNoDifferences(t, "the converted CRD pruned", pruned)
	invalid := cluster.Kubectl("create", "-f", temporary(t, "{apiVersion: old.k8s.io/v1, kind: Relic, metadata: {name: b}, spec: {}}")).Try(t)
	wantEqual(t, "the constraint still holds", strings.Contains(invalid.Stderr, "spec.port: Required value"), true)
}

// A chart must be told of exactly the kinds that Helm would find on the server.
func TestChartsAreToldWhatTheServerServes(t *testing.T) {
	t.Parallel()
	chart := t.TempDir()
	stack.WriteFile(t, filepath.Join(chart, "Chart.yaml"), "{apiVersion: v2, name: app, version: 1.0.0}")
	stack.WriteFile(t, filepath.Join(chart, "templates", "a.yaml"), "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  served: {{ .Capabilities.APIVersions | sortAlpha | join \",\" | quote }}\n")
	for version, start := range map[string]func(testing.TB, ...string) *stack.Cluster{"1.29": stack.NewOldestClusterWithoutControllers, "1.34": stack.NewClusterWithoutControllers} {
		t.Run(version, func(t *testing.T) {
			served := func(rendered string) []string {
				return strings.Split(fmt.Sprint(stack.Parse(t, rendered)[0].Object["data"].(map[string]stack.Value)["served"]), ",")
			}
			helms := served(start(t).Helm("template", chart, "--dry-run=server").Run(t))
			ours := served(stack.Vendorize("fetch", chart, "--kube-version", version).Run(t))
			for _, api := range slices.Concat(helms, ours) {
				wantEqual(t, api+" is served", slices.Contains(ours, api), slices.Contains(helms, api))
			}
		})
	}
}
