package pipeline

import (
	"bytes"
	"regexp"
	"slices"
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
							// Only an object that has lost its identity may be refused.
							mayRefuse := slices.Contains([]string{"apiVersion", "kind", "metadata", "metadata.name", "metadata.namespace"}, path.String())
							if err := checkStable(t, emit.YAMLStream(together), true); err != nil && !mayRefuse {
								t.Errorf("%s = %s is refused: %v", path, tree.JSON(odd), err)
							}
						}
						*n = original
					}
					return !t.Failed()
				})
			}
		})
	}
}

// checkStable fails unless the input gives output that a second run leaves alone, or is
// refused with its file and line. It returns the refusal.
func checkStable(t *testing.T, data []byte, declare bool) error {
	spec := config.Spec{Namespace: "vendor"}
	if declare {
		spec.Schemaless = "declare"
	}
	first, err := tryBuild(input(spec, data))
	if err != nil {
		if !regexp.MustCompile(`(?m)^in\.yaml:[1-9]\d*: \S`).MatchString(err.Error()) {
			t.Errorf("the refusal has no file and line: %v\n%s", err, data)
		}
		return err
	}
	if second := build(t, spec, first.data); !bytes.Equal(second.data, first.data) {
		t.Errorf("a second run changes\n%s\ninto\n%s", first.data, second.data)
	}
	spec.Format = "hcl"
	build(t, spec, data)
	return nil
}

func FuzzPipeline(f *testing.F) {
	for _, path := range []string{"../../examples/operator/operator.yaml", "../../e2e/testdata/removed.yaml", "../../e2e/testdata/traps.yaml", "../../e2e/testdata/trap-crds.yaml"} {
		for document := range bytes.SplitSeq(testkit.ReadFile(f, path), []byte("---\n")) {
			f.Add(document, false)
		}
	}
	f.Add(testkit.ReadFile(f, "../../e2e/testdata/search.yaml"), true)
	f.Fuzz(func(t *testing.T, data []byte, declare bool) { _ = checkStable(t, data, declare) })
}
