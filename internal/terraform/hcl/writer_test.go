package hcl

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/support/testkit"
)

func write(root *tree.Node) []byte {
	w := &Writer{Comments: map[*tree.Node]string{}}
	for _, match := range tree.Find(root, tree.NewPath().Any().Any()) {
		w.Comments[match.Value] = "a comment"
	}
	w.Block(`resource "a" "b"`, func() { w.Attribute("manifest", root) })
	return w.Bytes()
}

func wantRoundTrip(t *testing.T, root *tree.Node) {
	t.Helper()
	text := write(root)
	if got := testkit.Manifests(t, text)[0]; !tree.Equal(got, root) {
		t.Fatalf("%s\nevaluates to %s\nand not to   %s", text, tree.JSON(got), tree.JSON(root))
	}
	blocks, err := Read("test.tf", text)
	if err != nil || !tree.Equal(tree.Get(blocks[0].Arguments, "manifest"), root) {
		t.Fatalf("%s\nis not read back as %s (error: %v)", text, tree.JSON(root), err)
	}
}

func TestRandomValuesRoundTrip(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 3000 {
		wantRoundTrip(t, testkit.RandomMap(r, 3))
	}
}

func FuzzHCL(f *testing.F) {
	for _, text := range testkit.Awkward {
		f.Add(text, "a\n"+text+"\n")
	}
	f.Fuzz(func(t *testing.T, key, text string) {
		if all := key + " " + text; !utf8.ValidString(all) || !norm.NFC.IsNormalString(all) {
			return // the decoder and the unicode rule deal with these
		}
		wantRoundTrip(t, tree.Map(tree.Field{Key: key, Value: tree.String(text)}, tree.Field{Key: key + "2", Value: tree.Strings(text, key)}))
	})
}

func TestScriptsBecomeHeredocs(t *testing.T) {
	text := string(write(tree.Texts("a", "echo ${A}\n  EOT\n")))
	if !strings.Contains(text, "a = <<-EOT_EOT\n      echo $${A}\n        EOT\n    EOT_EOT\n") {
		t.Error(text)
	}
}
