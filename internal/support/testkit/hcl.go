package testkit

import (
	"bytes"
	"strings"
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
	blocks := file.Body.(*hclsyntax.Body).Blocks
	for _, block := range blocks {
		if attribute := block.Body.Attributes["manifest"]; attribute != nil {
			manifests = append(manifests, Parse(t, evaluate(t, attribute))...)
		} else if block.Type == "resource" && block.Body.Attributes["type"] != nil { // which only a Secret's block has
			manifests = append(manifests, secretOf(t, block, blocks))
		}
	}
	return manifests
}

func evaluate(t testing.TB, attribute *hclsyntax.Attribute) string {
	t.Helper()
	expression := attribute.Expr
	if call, isCall := expression.(*hclsyntax.FunctionCallExpr); isCall && call.Name == "sensitive" {
		expression = call.Args[0]
	}
	value, diagnostics := expression.Value(nil)
	data, err := ctyjson.Marshal(value, value.Type())
	if diagnostics.HasErrors() || err != nil {
		t.Fatalf("%s: %v %v", attribute.Name, diagnostics, err)
	}
	return string(data)
}

// secretOf joins a Secret's block and the local that has its values.
func secretOf(t testing.TB, secret *hclsyntax.Block, blocks hclsyntax.Blocks) *tree.Node {
	var metadata []string
	for name, attribute := range secret.Body.Blocks[0].Body.Attributes {
		metadata = append(metadata, name+": "+evaluate(t, attribute))
	}
	fields := "apiVersion: v1, kind: Secret, metadata: {" + strings.Join(metadata, ", ") + "}"
	for _, name := range []string{"type", "immutable"} {
		if attribute := secret.Body.Attributes[name]; attribute != nil {
			fields += ", " + name + ": " + evaluate(t, attribute)
		}
	}
	for _, block := range blocks {
		if attribute := block.Body.Attributes[secret.Labels[1]+"_values"]; attribute != nil {
			fields += ", data: " + evaluate(t, attribute)
		}
	}
	return Parse(t, "{"+fields+"}")[0]
}
