package e2e

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"testing"

	"github.com/vendorize/vendorize/e2e/internal/generate"
	"github.com/vendorize/vendorize/e2e/internal/stack"
)

// defaultingServers turn on the APIs and fields that have defaults and are off as shipped.
var defaultingServers = []struct {
	version, gates string
	start          func(testing.TB, ...string) *stack.Cluster
}{
	{"1.29", "ValidatingAdmissionPolicy=true", stack.NewOldestClusterWithoutControllers},
	{"1.34", "DRADeviceTaints=true,EnvFiles=true,ImageVolume=true,MutatingAdmissionPolicy=true", stack.NewClusterWithoutControllers},
}

const jobLabels = `labels(\.controller-uid|\.job-name|\["batch\.kubernetes\.io/(controller-uid|job-name)"\])`

// allocatedPaths holds, by kind, what a server gives to each new object and no manifest can foretell.
var allocatedPaths = map[string]*regexp.Regexp{
	"":          regexp.MustCompile(`^(metadata\.(uid|creationTimestamp|generation)|(spec\.volumeClaimTemplates\[\d+\]\.)?status(\..*)?)$`),
	"DaemonSet": regexp.MustCompile(`^metadata\.annotations\["deprecated\.daemonset\.template\.generation"\]$`),
	// A Job without labels shares its template's, which hold its UID.
	"Job":       regexp.MustCompile(`^(metadata\.labels.*|spec\.template\.metadata\.` + jobLabels + `|spec\.selector\.matchLabels\["batch\.kubernetes\.io/controller-uid"\])$`),
	"Namespace": regexp.MustCompile(`^spec\.finalizers$`),
	"Service":   regexp.MustCompile(`^spec\.(clusterIP|clusterIPs(\[0\])?|ipFamilies|healthCheckNodePort|ports\[\d+\]\.nodePort)$`),
}

func isAllocated(d stack.Difference) bool {
	own := allocatedPaths[d.Object.Kind]
	return allocatedPaths[""].MatchString(d.Path) || own != nil && own.MatchString(d.Path)
}

func TestDefaultsMatchServers(t *testing.T) {
	t.Parallel()
	for _, server := range defaultingServers {
		t.Run(server.version, func(t *testing.T) {
			t.Parallel()
			cluster := server.start(t, "--feature-gates", server.gates, "--runtime-config", "api/beta=true",
				// What these add depends on the cluster's other objects, and is no default.
				"--disable-admission-plugins", "DefaultTolerationSeconds,Priority,ServiceAccount,StorageObjectInUseProtection")
			originals := slices.Concat(generate.Specimens("common"), generate.Specimens(server.version))
			for _, pair := range generate.Pairs(1, 150) {
				originals = append(originals, pair.Old)
			}
			cluster.CreateNamespaces(undefinedNamespaces(originals)...)
			meant := storedByDryRun(t, cluster, originals)
			source := temporary(t, stack.JSON(t, originals...))
			t.Run("told", func(t *testing.T) {
				judgeDefaults(t, cluster, meant, source, "--skip", "removed-api", "--kube-version", server.version)
			})
			// Without a version, the oldest server's beta APIs would be converted to ones that it lacks.
			t.Run("untold", func(t *testing.T) { judgeDefaults(t, cluster, meant, source, "--skip", "removed-api") })
			t.Logf("%d objects", len(meant))
		})
	}
}

func judgeDefaults(t *testing.T, cluster *stack.Cluster, meant map[stack.Reference]stack.Object, args ...string) {
	written, findings := manifestsForTerraform(t, args)
	wantEqual(t, "the number of objects", len(written), len(meant))
	stored := storedByDryRun(t, cluster, written)
	for _, ours := range written {
		reference := stack.ReferenceTo(ours)
		if _, accepted := stored[reference]; !accepted {
			continue
		}
		changed := slices.DeleteFunc(objectDifferences(stored[reference], ours), func(d stack.Difference) bool {
			return isAllocated(d) && d.Wanted == "null"
		})
		wantNoDifferences(t, "the server changes what we wrote", changed)

		// A wrong default comes back unchanged too, so only the original can show it.
		wrong := slices.DeleteFunc(objectDifferences(stored[reference], meant[reference]), func(d stack.Difference) bool {
			return isAllocated(d) && d.Live != "null" && d.Wanted != "null"
		})
		if err := stack.Unexplained(wrong, findings); err != nil {
			t.Errorf("we wrote what the server would not have:\n%v", err)
		}
	}
}

func manifestsForTerraform(t *testing.T, args []string) ([]stack.Object, []stack.Finding) {
	t.Helper()
	outcome := stack.Vendorize(append([]string{"fetch", "--format", "map", "--namespace", "vendor", "--report", "json", "--skip", "computed-fields"}, args...)...).Try(t)
	findings := stack.ParseReport(t, outcome.Stderr)
	if outcome.Status != 0 {
		t.Fatal(slices.DeleteFunc(findings, func(f stack.Finding) bool { return f.Severity != "error" }))
	}
	var objects []stack.Object
	for _, stage := range decode[map[string]map[string]json.RawMessage](t, outcome.Stdout) {
		for _, key := range slices.Sorted(maps.Keys(stage)) {
			objects = append(objects, stack.Parse(t, string(stage[key]))...)
		}
	}
	return objects, findings
}

func storedByDryRun(t *testing.T, cluster *stack.Cluster, objects []stack.Object) map[stack.Reference]stack.Object {
	t.Helper()
	stored, complaints := cluster.CreateDryRun(objects, "vendor")
	if len(stored) != len(objects) {
		t.Errorf("the server accepts %d of %d objects:\n%s", len(stored), len(objects), withoutWarnings(complaints))
	}
	return stored
}

func withoutWarnings(complaints string) string {
	return regexp.MustCompile(`(?m)^Warning: .*\n?`).ReplaceAllString(complaints, "")
}

func objectDifferences(stored, wanted stack.Object) []stack.Difference {
	differences := stack.Differences(stored.Object, wanted.Object)
	for i := range differences {
		differences[i].Object = stack.ReferenceTo(stored)
	}
	return differences
}
