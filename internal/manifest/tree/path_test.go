package tree_test

import (
	"strings"
	"testing"

	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/support/testkit"
)

func TestPathsReadBack(t *testing.T) {
	for _, text := range []string{".", "a", "a.b[0].c", `a["x.y"][*]`, `["a b"].c`, `a["quote\"]"]`} {
		if path, err := tree.ParsePath(text); err != nil || path.String() != text {
			t.Errorf("%s reads back as %s, %v", text, path, err)
		}
	}
	for _, text := range []string{"", "a.", "a..b", "a[", "a[-1]", "a[x]", `a["x]`, "a]", "a[0]b"} {
		if path, err := tree.ParsePath(text); err == nil {
			t.Errorf("%q was read as %s", text, path)
		}
	}
}

func TestFindAndRemove(t *testing.T) {
	root := testkit.Parse(t, "a: [{b: 1, c: 2}, {b: 3}, 4]\nm: {x: {b: 5}}")[0]
	var paths []string
	for _, match := range tree.Find(root, tree.MustParsePath("[*][*].b")) {
		paths = append(paths, match.Path.String())
		match.Remove()
	}
	if got := strings.Join(paths, " ") + " " + string(tree.JSON(root)); got != `a[0].b a[1].b m.x.b {"a":[{"c":2},{},4],"m":{"x":{}}}` {
		t.Error(got)
	}
}
