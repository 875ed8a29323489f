package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/vendorize/vendorize/e2e/internal/stack"
)

// forgottenAPIs holds what only an old kubectl converts, with the newest version that it knows.
var forgottenAPIs = map[string]string{
	"batch/v2alpha1 CronJob":               "batch/v1beta1",
	"extensions/v1beta1 PodSecurityPolicy": "policy/v1beta1",
}

// intendedDifferences holds the differences from kubectl-convert that we intend.
var intendedDifferences = []string{
	// It leaves them unset, and a server would then fill in 1 and 3.
	`CronJob/unlimited spec.failedJobsHistoryLimit: is 2147483647, want null`,
	`CronJob/unlimited spec.successfulJobsHistoryLimit: is 2147483647, want null`,
	// It loses the container's name.
	`HorizontalPodAutoscaler/metrics spec.metrics[2].containerResource.container: is "a", want ""`,
	// A server fills in the same.
	`NetworkPolicy/old spec.ingress[0].ports[0].protocol: is "TCP", want null`,
	// A missing selector matches no pod, as does a label that no pod has.
	`PodDisruptionBudget/no-pods spec.selector.matchExpressions: is null, want [{"key":"pdb.kubernetes.io/deprecated-v1beta1-empty-selector-match","operator":"Exists"}]`,
}

func TestConversionsMatchKubectl(t *testing.T) {
	t.Parallel()
	var originals []stack.Object
	for i, content := range readYAML[struct{ Objects []map[string]stack.Value }](t, "testdata/conversions.yaml").Objects {
		o := stack.Object{Object: content}
		if o.GetName() == "" {
			o.SetName(fmt.Sprint("n", i))
		}
		originals = append(originals, o)
	}
	written := map[string]stack.Object{}
	// The first leaves a PodSecurityPolicy in, and the second moves the betas that are off by default.
	for _, version := range []string{"", "1.34"} {
		for _, o := range stack.Parse(t, stack.Vendorize("fetch", temporary(t, stack.JSON(t, originals...)), "--kube-version", version).Run(t)) {
			written[stack.Name(o)] = o
		}
	}
	type conversion struct {
		isForgotten bool
		to          string
	}
	batches := map[conversion][]stack.Object{}
	for _, original := range originals {
		ours := written[stack.Name(original)]
		if ours.GetAPIVersion() == original.GetAPIVersion() || ours.Object == nil {
			t.Fatalf("%s was not converted", stack.Name(original))
		}
		newest, isForgotten := forgottenAPIs[original.GetAPIVersion()+" "+original.GetKind()]
		if isForgotten {
			ours.SetAPIVersion(newest)
		}
		// Ours goes through kubectl too, and so gets the new version's defaults where the original gets the old one's.
		c := conversion{isForgotten, ours.GetAPIVersion()}
		batches[c] = append(batches[c], ours, original)
	}
	var found []string
	for c, objects := range batches {
		converted := convertWithKubectl(t, objects, c.to, c.isForgotten)
		for pair := range slices.Chunk(converted, 2) {
			for _, d := range objectDifferences(pair[0], pair[1]) {
				found = append(found, d.String())
			}
		}
	}
	wantSameLines(t, "the differences from kubectl", found, intendedDifferences)
	t.Logf("%d objects", len(originals))
}

func convertWithKubectl(t *testing.T, objects []stack.Object, apiVersion string, isForgotten bool) []stack.Object {
	t.Helper()
	command := stack.Command{Name: "kubectl-convert", Args: []string{"--local", "-f", "-", "-o", "json", "--output-version", apiVersion}, Stdin: stack.JSON(t, objects...)}
	if isForgotten {
		installed := os.Getenv("VENDORIZE_LEGACY_STACK")
		if installed == "" {
			t.Fatal("the old kubectl is missing: run this through `make e2e`, which installs it")
		}
		command.Name, command.Args = "sh", append([]string{"-c", `exec "$0" convert "$@"`, filepath.Join(installed, "bin", "kubectl")}, command.Args...)
	}
	converted := stack.Parse(t, command.Run(t))
	if len(converted) != len(objects) {
		t.Fatalf("kubectl converted %d of %d objects to %s", len(converted), len(objects), apiVersion)
	}
	return converted
}

func readYAML[T any](t *testing.T, path string) T {
	t.Helper()
	data, err := yaml.ToJSON([]byte(stack.ReadFile(t, path)))
	if err != nil {
		t.Fatal(err)
	}
	return decode[T](t, string(data))
}

func wantSameLines(t *testing.T, what string, got, want []string) {
	t.Helper()
	only := func(in, notIn []string) []string {
		return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(in))), func(line string) bool { return slices.Contains(notIn, line) })
	}
	if extra := only(got, want); len(extra) > 0 {
		t.Errorf("%s have %d too many:\n%s", what, len(extra), strings.Join(extra, "\n"))
	}
	if missing := only(want, got); len(missing) > 0 {
		t.Errorf("%s lack:\n%s", what, strings.Join(missing, "\n"))
	}
}
