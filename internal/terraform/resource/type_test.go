package resource

import (
	"slices"
	"strings"
	"testing"

	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/support/testkit"
	"github.com/vendorize/vendorize/internal/terraform/hcl"
)

// What a type's blocks mean is judged by Terraform itself, in the e2e suite.
func TestEachTypeReadsBackItsBlock(t *testing.T) {
	root := testkit.Parse(t, `{apiVersion: v1, kind: Secret, metadata: {name: a, namespace: b}, data: {c: "${d}\n"}}`)[0]
	for _, each := range Types() {
		r := &Resource{Root: root, ID: object.Identify(root), Type: each, Name: "a_b", ProviderAlias: "prod"}
		blocks, err := hcl.Read("test.tf", Blocks(r))
		if err != nil {
			t.Fatal(err)
		}
		JoinHelpers(blocks)
		own := blocks[slices.IndexFunc(blocks, func(b hcl.Block) bool { return strings.Join(b.Labels, ".") == r.Address() })]
		if got := each.ReadBack(own.Arguments).Manifest; !tree.Equal(got, root) {
			t.Errorf("%s: %v has %s", each.Name(), own.Labels, tree.JSON(got))
		}
		if got := tree.Text(own.Arguments, "provider"); got != each.Provider().Name+".prod" {
			t.Errorf("%s: the provider is %s", each.Name(), got)
		}
	}
}
