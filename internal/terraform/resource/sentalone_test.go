package resource

import (
	"strings"
	"testing"

	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/support/testkit"
	"github.com/vendorize/vendorize/internal/terraform/hcl"
)

func TestMarkersAreNotReadBack(t *testing.T) {
	for data, wantBlocks := range map[string]int{"": 1, "data: {a: b}": 2, "data: {c: ''}": 2, "data: {a: b, c: ''}": 3} {
		root := testkit.Parse(t, "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, "+data+"}")[0]
		text := Blocks(&Resource{Root: root, Type: DefaultType(), Name: "a", SentAlone: []tree.Path{tree.NewPath("data")}, SharesKeys: true, WatchesKeys: true})
		blocks, err := hcl.Read("", text)
		if err != nil || len(blocks) != wantBlocks || !strings.Contains(string(text), markerPrefix) || !tree.Equal(DefaultType().ReadBack(blocks[0].Arguments).Manifest, root) {
			t.Fatalf("%q: %v\n%s", data, err, text)
		}
		for _, helper := range blocks[1:] {
			if !IsHelper(helper.Labels[0], helper.Labels[1]) {
				t.Errorf("%v would be taken for the user's own", helper.Labels)
			}
		}
	}
}
