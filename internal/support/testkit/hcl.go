package testkit

import (
	"bytes"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// Manifests returns what HCL's own evaluator makes of each manifest attribute,
// and fails the test unless the text is as terraform fmt would leave it.
func Manifests(t testing.TB, text []byte) []*tree.Node {
	t.Helper()
	file, diagnostics := hclsyntax.ParseConfig(text, "test.tf", hcl.InitialPos)
	if diagnostics.HasErrors() {
		t.Fatalf("%v\n%.2000s", diagnostics, text)
	}
	if formatted := hclwrite.Format(text); !bytes.Equal(formatted, text) {
		t.Fatalf("terraform fmt changes\n%.2000s\ninto\n%.2000s", text, formatted)
	}
	var manifests []*tree.Node
	for _, block := range file.Body.(*hclsyntax.Body).Blocks {
		if attribute := block.Body.Attributes["manifest"]; attribute != nil {
			value, diagnostics := attribute.Expr.Value(nil)
			data, err := ctyjson.Marshal(value, value.Type())
			if diagnostics.HasErrors() || err != nil {
				t.Fatalf("%v %v\n%.2000s", diagnostics, err, text)
			}
			manifests = append(manifests, Parse(t, string(data))...)
		}
	}
	return manifests
}
