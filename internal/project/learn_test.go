package project

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// chain returns a sync of bundles that each install a CRD, and use that of the one before.
func chain(t testing.TB, length int) func() {
	const (
		bundle  = "---\n{apiVersion: vendorize.dev/v1alpha1, kind: Bundle, metadata: {name: b%d}, spec: {sources: [in/%[1]d.yaml], output: out/%[1]d.yaml, dependsOn: [%s]}}\n"
		objects = `---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: k%[1]ds.example.com}, spec: {group: example.com, scope: Cluster,
  names: {kind: K%[1]d, plural: k%[1]ds}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {size: {type: integer}}}}}]}}
---
{apiVersion: example.com/v1, kind: K%[2]d, metadata: {name: a}, size: 1}
`
	)
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	dir, previous := t.TempDir(), ""
	must(os.Mkdir(filepath.Join(dir, "in"), 0o700))
	var bundles strings.Builder
	for i := range length {
		must(os.WriteFile(filepath.Join(dir, "in", fmt.Sprint(i, ".yaml")), fmt.Appendf(nil, objects, i, max(i-1, 0)), 0o600))
		fmt.Fprintf(&bundles, bundle, i, previous)
		previous = fmt.Sprint("b", i)
	}
	file := filepath.Join(dir, "vendorize.yaml")
	must(os.WriteFile(file, []byte(bundles.String()), 0o600))
	return func() {
		p, err := Load(file)
		must(err)
		if failed, err := p.Run(t.Context(), Run{Stdout: io.Discard, Stderr: io.Discard}); failed || err != nil {
			t.Fatalf("the sync failed: %v", err)
		}
	}
}

func TestAChainOfDependenciesIsNotQuadratic(t *testing.T) {
	if short, long := testing.AllocsPerRun(1, chain(t, 20)), testing.AllocsPerRun(1, chain(t, 80)); long > 5*short {
		t.Errorf("four times the bundles take %.1f times the allocations", long/short)
	}
}

func BenchmarkChainOfDependencies(b *testing.B) {
	for _, length := range []int{200, 800} {
		b.Run(fmt.Sprint(length), func(b *testing.B) {
			for sync := chain(b, length); b.Loop(); {
				sync()
			}
		})
	}
}
