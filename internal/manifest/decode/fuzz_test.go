package decode_test

import (
	"bytes"
	"regexp"
	"slices"
	"testing"

	"github.com/vendorize/vendorize/internal/manifest/decode"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/support/testkit"
)

func FuzzObjects(f *testing.F) {
	for _, text := range likeKubectl {
		f.Add([]byte(text))
	}
	// kubectl loses documents after these, where we keep them.
	keptOnPurpose := regexp.MustCompile(`\r[^\n]|\x{85}|\x{2028}|\x{2029}`)
	f.Fuzz(func(t *testing.T, data []byte) {
		_, _ = new(decode.Decoder).Objects("f", data) // must not panic
		documents, err := new(decode.Decoder).Documents("f", data)
		want, refused := testkit.Kubectl(data)
		if err != nil || refused != nil || keptOnPurpose.Match(data) || bytes.IndexByte(data, 0) >= 0 {
			return
		}
		if slices.ContainsFunc(want, func(document string) bool { return document[0] != '{' }) {
			return // kubectl refuses what is no object
		}
		var roots []*tree.Node
		for _, document := range documents {
			if !tree.IsMap(document.Root) || len(document.Duplicates) > 0 {
				return // kubectl picks at random between keys such as 1 and "1"
			}
			roots = append(roots, document.Root)
		}
		if got := testkit.Canonical(roots...); !slices.Equal(got, want) {
			t.Errorf("%q\nis read as %s\nand by kubectl as %s", data, got, want)
		}
	})
}
