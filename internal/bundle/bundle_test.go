package bundle

import (
	"bytes"
	"encoding/json"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/vendorize/vendorize/fetch"
	"github.com/vendorize/vendorize/filters"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/config"
	"github.com/vendorize/vendorize/internal/support/testkit"
)

func input(spec config.Spec, data []byte) *Input {
	return &Input{Spec: spec, Sources: []fetch.Source{{Files: []fetch.File{{Name: "in.yaml", Data: data}}}}}
}

func build(t testing.TB, spec config.Spec, data []byte) *Output {
	t.Helper()
	output, err := input(spec, data).Build()
	if err != nil {
		t.Fatal(err)
	}
	return output
}

// kubectlObjects returns the objects that kubectl reads, with a List unwrapped.
func kubectlObjects(t *testing.T, data []byte) []*tree.Node {
	documents, err := testkit.Kubectl(data)
	if err != nil {
		t.Fatal(err)
	}
	var objects []*tree.Node
	for _, root := range testkit.Parse(t, strings.Join(documents, "\n")) {
		if tree.Text(root, "kind") == "List" {
			objects = append(objects, tree.Items(tree.Get(root, "items"))...)
		} else {
			objects = append(objects, root)
		}
	}
	return objects
}

// unexplained returns the paths at which two objects differ with no finding at, above or below them.
func unexplained(path tree.Path, before, after *tree.Node, findings []filters.Finding) (paths []string) {
	switch {
	case tree.IsMap(before) && tree.IsMap(after):
		for _, key := range append(tree.Keys(before), tree.Keys(after)...) {
			if !tree.Equal(tree.Get(before, key), tree.Get(after, key)) {
				paths = append(paths, unexplained(path.Key(key), tree.Get(before, key), tree.Get(after, key), findings)...)
			}
		}
	case tree.IsList(before) && tree.IsList(after) && tree.Len(before) == tree.Len(after):
		for i := range before.Content {
			paths = append(paths, unexplained(path.Index(i), before.Content[i], after.Content[i], findings)...)
		}
	case !tree.Equal(before, after) && !slices.ContainsFunc(findings, func(f filters.Finding) bool {
		return f.Fixed && (f.Rule == "removed-api" || tree.MustParsePath(f.Path).HasPrefix(path) || f.Path == "stringData" && path.HasPrefix(tree.NewPath("data")) ||
			f.Path == "status" && path.HasPrefix(tree.NewPath("metadata", "annotations")))
	}):
		paths = append(paths, path.String())
	}
	return paths
}

func TestCorpusChangesOnlyWhatIsReported(t *testing.T) {
	for _, path := range testkit.Corpus(t, "*/*/*") {
		for _, format := range []string{config.YAML, config.JSON, config.HCL} {
			t.Run(format+path[strings.Index(path, "corpus")+len("corpus"):], func(t *testing.T) {
				t.Parallel()
				testCorpusFile(t, testkit.ReadFile(t, path), format)
			})
		}
	}
}

func testCorpusFile(t *testing.T, data []byte, format string) {
	spec, originals := config.Spec{Format: format}, kubectlObjects(t, data)
	output := build(t, spec, data)
	nameless := slices.ContainsFunc(originals, func(root *tree.Node) bool { return object.Identify(root).Name == "" })
	if failed := output.Report().Failed; failed != (nameless && format == config.HCL) {
		t.Fatalf("failed: %v, %v", failed, output.Findings())
	}
	var written []*tree.Node
	if format == config.HCL {
		written = testkit.Manifests(t, output.data)
	} else if written = kubectlObjects(t, output.data); !bytes.Equal(build(t, spec, output.data).data, output.data) {
		t.Error("a second run changes the output")
	}
	if len(written) != len(originals) {
		t.Fatalf("%d objects became %d", len(originals), len(written))
	}
	for i, after := range written {
		id := object.Identify(after)
		before := originals[slices.IndexFunc(originals, func(root *tree.Node) bool {
			return object.Identify(root).Kind == id.Kind && object.Identify(root).Name == id.Name
		})]
		if paths := unexplained(nil, before, after, output.context.FindingsFor(output.Objects[i])); len(paths) > 0 {
			t.Errorf("%s changed at %v", id, paths)
		}
	}
}

func manyObjects(count int) []byte {
	var b bytes.Buffer
	for i := range count {
		kind := []string{"ConfigMap", "ServiceAccount", "Pod", "Namespace"}[i%4]
		fmt.Fprintf(&b, "---\napiVersion: v1\nkind: %s\nmetadata:\n  name: object-%d\n  creationTimestamp: null\n  labels: {a: b}\n", kind, i)
	}
	return b.Bytes()
}

func TestOutputDoesNotDependOnWorkers(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	var results []string
	for _, workers := range []int{1, 7} {
		runtime.GOMAXPROCS(workers)
		output := build(t, config.Spec{Format: config.HCL}, manyObjects(500))
		findings, _ := json.Marshal(output.Report())
		results = append(results, string(output.data)+string(findings))
	}
	if results[0] != results[1] {
		t.Error("the results differ")
	}
}
