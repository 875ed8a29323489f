package e2e

import (
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/vendorize/vendorize/e2e/internal/stack"
)

// BenchmarkNextPlan installs a bundle of large CRDs with each resource type for them, and prints what the next plan costs.
func BenchmarkNextPlan(b *testing.B) {
	const goal = 5
	bundle := stack.Corpus(b, "prometheus-operator/v0.80.0/bundle.yaml")[0]
	table := "| `--crd-type` | next plan | against `kubernetes_manifest` | state |\n| --- | --- | --- | --- |\n"
	seconds := map[string]float64{}
	for _, crdType := range []string{"kubernetes_manifest", "kubectl_manifest", "helm_release"} {
		b.Run(crdType, func(b *testing.B) {
			root := stack.NewCluster(b).NewWorkspace()
			root.Generate(bundle, "--kube-version", "1.34", "--crd-type", crdType)
			root.Init()
			root.Apply()
			for b.Loop() {
				root.WantEmptyPlan()
			}
			state, err := os.Stat(root.Path("terraform.tfstate"))
			if err != nil {
				b.Fatal(err)
			}
			seconds[crdType] = (b.Elapsed() / time.Duration(b.N)).Seconds()
			table += fmt.Sprintf("| `%s` | %.1f s | %.1f times as fast | %.1f MB |\n", crdType, seconds[crdType], seconds["kubernetes_manifest"]/seconds[crdType], float64(state.Size())/1e6)
		})
	}
	fmt.Printf("\n%s\nThe goal for helm_release is %d times as fast; met: %v\n", table, goal, seconds["kubernetes_manifest"] >= goal*seconds["helm_release"])
}
