package e2e

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/vendorize/vendorize/e2e/internal/stack"
)

// servers are the oldest and the newest that `make e2e` installs.
var servers = map[string]func(testing.TB, ...string) *stack.Cluster{
	"1.29": stack.NewOldestClusterWithoutControllers,
	"1.34": stack.NewClusterWithoutControllers,
}

func TestLifecyclesMatchDiscovery(t *testing.T) {
	onlyInLongRun(t)
	t.Parallel()
	shipped, possible, all := map[string]map[stack.Kind]stack.Resource{}, map[string]map[stack.Kind]stack.Resource{}, map[stack.Kind]stack.Resource{}
	for version, start := range servers {
		t.Run("discovery of "+version, func(t *testing.T) { shipped[version] = start(t).API().Resources() })
		t.Run("discovery of all of "+version, func(t *testing.T) {
			possible[version] = start(t, "--runtime-config", "api/all=true", "--feature-gates", "AllAlpha=true,AllBeta=true").API().Resources()
		})
		maps.Copy(all, possible[version])
	}
	kinds := slices.Collect(maps.Keys(all))
	var stubs strings.Builder
	for i, kind := range kinds {
		fmt.Fprintf(&stubs, "---\n{apiVersion: %s, kind: %s, metadata: {name: stub-%d}}\n", kind.APIVersion, kind.Kind, i)
	}
	for version := range servers {
		verdicts := map[string]stack.Finding{}
		for _, f := range check(t, temporary(t, stubs.String()), "--kube-version", version, "--namespace", "vendor") {
			if f.Rule == "removed-api" {
				verdicts[f.Object.Name] = f
			}
		}
		for i, kind := range kinds {
			f, isReported := verdicts[fmt.Sprint("stub-", i)]
			_, isOn := shipped[version][kind]
			_, exists := possible[version][kind]
			isSuperseded := strings.Contains(kind.APIVersion, "beta") && hasOtherVersion(shipped[version], kind)
			what := fmt.Sprintf("%s, %v: %q", version, kind, f.Message)
			wantEqual(t, what+" is reported", isReported, !isOn)
			if !isOn {
				wantEqual(t, what+" is mended or refused", f.Fixed || f.Severity == "error", !exists || isSuperseded)
			}
		}
	}
	t.Logf("%d versions of kinds", len(kinds))
}

func hasOtherVersion(served map[stack.Kind]stack.Resource, kind stack.Kind) bool {
	group, _, _ := strings.Cut(kind.APIVersion, "/")
	for other := range served {
		if other.Kind == kind.Kind && strings.HasPrefix(other.APIVersion, group+"/") {
			return true
		}
	}
	return false
}
