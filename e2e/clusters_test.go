package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/vendorize/vendorize/e2e/internal/stack"
)

func TestExampleOfThreeClusters(t *testing.T) {
	onlyInLongRun(t)
	t.Parallel()
	examples := t.TempDir()
	if err := os.CopyFS(examples, os.DirFS("../examples")); err != nil {
		t.Fatal(err)
	}
	stack.Vendorize("sync", "--file", filepath.Join(examples, "clusters/vendorize.yaml")).Run(t)
	for _, c := range []struct{ name, program, want string }{
		{"east", "terraform", "example.com/widget-operator:1.0.0 east-operator 3 a2V5"},
		{"west", "tofu", "mirror.example.com/vendor/widget-operator:1.0.0 west-operator 5 a2V5"},
		{"staging", "terraform", "example.com/widget-operator:2.0.0 staging-operator 3 a2V5"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			cluster := stack.NewCluster(t)
			root := cluster.NewWorkspace()
			root.Dir, root.Program = filepath.Join(examples, "clusters", c.name), c.program
			stack.WriteFile(t, root.Path("terraform.tfvars"), `licence = "key"`)
			root.Init()
			root.Apply()
			root.WantEmptyPlan()
			got := cluster.Get("-n", "widgets", "deployment/operator", "serviceaccount/operator", "widget/main", "secret/licence",
				`{..containers[0].image} {..annotations.example\.com/role} {..spec.size} {..data.key}`)
			wantEqual(t, "the cluster's values", got, c.want)
		})
	}
}
