package hcl_test

import (
	"testing"

	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/terraform/hcl"
)

func TestTemplateIsReadBackAsAnExpression(t *testing.T) {
	want := hcl.Template(hcl.Variable("registry"), tree.String("/app:1"))
	blocks, err := hcl.Read("main.tf", []byte("locals {\n  image = "+want.Value+"\n}\n"))
	if err != nil {
		t.Fatal(err)
	}
	if got := tree.Get(blocks[0].Arguments, "image"); !tree.Equal(got, want) {
		t.Errorf("got %s %s, want the expression %s", got.Tag, got.Value, want.Value)
	}
}
