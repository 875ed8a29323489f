package bundle

import (
	"bytes"
	"testing"

	"github.com/vendorize/vendorize/internal/manifest/emit"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/config"
	"github.com/vendorize/vendorize/internal/support/testkit"
)

// TestAnyValueMayHaveAnyType reaches the rules' corners, which mutating bytes seldom does.
func TestAnyValueMayHaveAnyType(t *testing.T) {
	oddValues := testkit.Parse(t, `[null, "", 1, [], {}, [null], [[]], {a: null}]`)[0].Content
	for _, name := range []string{"removed", "search", "traps"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			roots := testkit.Parse(t, string(testkit.ReadFile(t, "../../e2e/testdata/"+name+".yaml")))
			for i, root := range roots {
				together := roots
				if name == "traps" {
					together = roots[i : i+1]
				}
				tree.Walk(root, func(path tree.Path, n *tree.Node) bool {
					if original := *n; len(path) > 0 {
						for _, odd := range oddValues {
							tree.Replace(n, odd)
							wantStable(t, emit.YAMLStream(together), true)
						}
						*n = original
					}
					return !t.Failed()
				})
			}
		})
	}
}

// wantStable fails unless the input is refused, or gives output that a second run leaves alone.
func wantStable(t *testing.T, data []byte, declare bool) {
	spec := config.Spec{Namespace: "vendor"}
	if declare {
		spec.Schemaless = "declare"
	}
	first, err := input(spec, data).Build()
	if err != nil {
		return
	}
	if second := build(t, spec, first.data); !bytes.Equal(second.data, first.data) {
		t.Errorf("a second run changes\n%s\ninto\n%s", first.data, second.data)
	}
	spec.Format = config.HCL
	build(t, spec, data)
}

func FuzzPipeline(f *testing.F) {
	for _, path := range []string{"../../examples/operator/operator.yaml", "../../e2e/testdata/removed.yaml", "../../e2e/testdata/traps.yaml", "../../e2e/testdata/trap-crds.yaml"} {
		for document := range bytes.SplitSeq(testkit.ReadFile(f, path), []byte("---\n")) {
			f.Add(document, false)
		}
	}
	f.Add(testkit.ReadFile(f, "../../e2e/testdata/search.yaml"), true)
	f.Fuzz(wantStable)
}
