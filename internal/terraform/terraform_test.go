package terraform

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/config"
	"github.com/vendorize/vendorize/internal/project/outdir"
	"github.com/vendorize/vendorize/internal/support/testkit"
)

var options = Options{ResourceType: KubernetesManifest}

func wantRoundTrip(t *testing.T, root *tree.Node) {
	t.Helper()
	resource := &Resource{Root: root, Name: "a_b", Schemaless: map[string]bool{"[*][*]": false}}
	text := options.Flat([]*Resource{resource})
	if got := testkit.Manifests(t, text)[0]; !tree.Equal(got, root) {
		t.Fatalf("%s\nevaluates to %s\nand not to   %s", text, tree.JSON(got), tree.JSON(root))
	}
}

func TestRandomValuesRoundTrip(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 3000 {
		wantRoundTrip(t, testkit.RandomMap(r, 3))
	}
}

func FuzzHCL(f *testing.F) {
	for _, text := range testkit.Awkward {
		f.Add(text, "a\n"+text+"\n")
	}
	f.Fuzz(func(t *testing.T, key, text string) {
		if all := key + " " + text; !utf8.ValidString(all) || !norm.NFC.IsNormalString(all) {
			return // the decoder and the unicode rule deal with these
		}
		wantRoundTrip(t, tree.Map(tree.Field{Key: key, Value: tree.String(text)}, tree.Field{Key: key + "2", Value: tree.Strings(text, key)}))
	})
}

func TestScriptsBecomeHeredocs(t *testing.T) {
	text := string(options.Flat([]*Resource{{Root: tree.Texts("a", "echo ${A}\n  EOT\n"), Name: "a_b"}}))
	if !strings.Contains(text, "a = <<-EOT_EOT\n      echo $${A}\n        EOT\n    EOT_EOT\n") {
		t.Error(text)
	}
}

func names(t *testing.T, earlier map[string]outdir.Object, ids ...object.ID) []string {
	t.Helper()
	var resources []*Resource
	for _, id := range ids {
		resources = append(resources, &Resource{ID: id})
	}
	if _, err := AssignNames(resources, earlier); err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, r := range resources {
		names = append(names, r.Name)
	}
	return names
}

// These names are in users' state, and must never change.
func TestNames(t *testing.T) {
	id := func(namespace, name string) object.ID {
		return object.ID{APIVersion: "v1", Kind: "ConfigMap", Namespace: namespace, Name: name}
	}
	dot, dash := id("default", "a.b"), id("default", "a-b")
	for _, c := range []struct{ got, want []string }{
		{names(t, nil, id("kube-system", "System:x"), id("default", "b"), id("", "é")), []string{"configmap_kube_system_system_x", "configmap_b", "configmap__"}},
		{names(t, nil, dot, dash), []string{"configmap_a_b_28ecf224", "configmap_a_b_067ae1f3"}},
		{names(t, nil, dash, dot), []string{"configmap_a_b_067ae1f3", "configmap_a_b_28ecf224"}},
		{names(t, map[string]outdir.Object{dot.Key(): {Name: "configmap_a_b"}}, dash, dot), []string{"configmap_a_b_067ae1f3", "configmap_a_b"}},
		{names(t, map[string]outdir.Object{dot.Key(): {Name: "configmap_a_b_28ecf224"}}, dot), []string{"configmap_a_b_28ecf224"}},
	} {
		if !slices.Equal(c.got, c.want) {
			t.Errorf("got %v, want %v", c.got, c.want)
		}
	}
}

func TestDependenciesAreCompleteAndLinear(t *testing.T) {
	const perStage = 50
	var resources []*Resource
	byAddress := map[string]*Resource{}
	for stage := object.StageAccounts; stage <= object.StageAdmission; stage++ {
		for i := range perStage {
			r := &Resource{Stage: stage, Name: fmt.Sprint("r_", stage, "_", i)}
			if i == 0 {
				r.Wait = &config.Wait{Rollout: true}
			}
			resources, byAddress[options.address(r.Name)] = append(resources, r), r
		}
	}
	dependsOn, edges := options.dependencies(resources, nil), 0
	var reach func(*Resource, map[*Resource]bool)
	reach = func(r *Resource, seen map[*Resource]bool) {
		for _, address := range dependsOn[r] {
			if next := byAddress[address]; !seen[next] {
				seen[next] = true
				reach(next, seen)
			}
		}
	}
	for _, r := range resources {
		edges += len(dependsOn[r])
		seen := map[*Resource]bool{}
		reach(r, seen)
		for _, other := range resources {
			if other.Stage < r.Stage && !seen[other] || seen[other] && (other.Stage > r.Stage || other == r || other.Stage == r.Stage && other.Wait != nil) {
				t.Fatalf("%s waits for %s: %v", r.Name, other.Name, seen[other])
			}
		}
	}
	if edges > 2*len(resources) {
		t.Errorf("%d edges for %d resources", edges, len(resources))
	}
}
