package emit_test

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	yaml "go.yaml.in/yaml/v3"

	"github.com/vendorize/vendorize/internal/manifest/decode"
	"github.com/vendorize/vendorize/internal/manifest/emit"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/support/testkit"
)

const commented = `# licence
# about the object
kind: Thing # a line comment
list: # after a key
# above an item
- a: 1
  # above a key
  b: [x, "y", {k: v}] # after a flow list
- - nested
text: |- # after a block header
  one
    two
quoted: 'as the vendor had it'
# at the end
`

func wantRoundTrip(t *testing.T, root *tree.Node) {
	t.Helper()
	text := emit.YAML(root)
	testkit.WantKubectlReads(t, text, root) // YAML 1.1
	testkit.WantKubectlReads(t, emit.JSON(root), root)
	var yaml12 tree.Node
	if err := yaml.Unmarshal(text, &yaml12); err != nil || decode.Settle(yaml12.Content[0]) != nil || !tree.Equal(yaml12.Content[0], root) {
		t.Fatalf("YAML 1.2 reads %q differently: %v", text, err)
	}
	if again := emit.YAML(testkit.Parse(t, string(text))[0]); !bytes.Equal(again, text) {
		t.Fatalf("a second run changes\n%s\ninto\n%s", text, again)
	}
}

func TestKeepsCommentsOrderAndStyle(t *testing.T) {
	if got := string(emit.YAML(testkit.Parse(t, commented)[0])); got != commented {
		t.Error(got)
	}
}

func TestQuotesWhatAnyYAMLWouldMisread(t *testing.T) {
	for _, s := range []string{"yes", "N", "=", "<<", "1:30", "0o17", "1e3", "1_000", "2001-01-01", "2001-12-14 21:59:43.10 -5", "~", ".inf", "1.30"} {
		if got := string(emit.YAML(tree.Texts("k", s))); got != `k: "`+s+"\"\n" {
			t.Error(got)
		}
	}
	for _, s := range []string{"500m", "1Gi", "10.0.0.1", "1.2.3", "--flag=a", "http://a/b#c"} {
		if got := string(emit.YAML(tree.Texts("k", s))); got != "k: "+s+"\n" {
			t.Error(got)
		}
	}
}

func TestRandomValuesRoundTrip(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		wantRoundTrip(t, testkit.RandomMap(r, 3))
	}
	wantRoundTrip(t, tree.Texts(strings.Repeat("long key ", 200), "a"))
}

func FuzzYAML(f *testing.F) {
	f.Add(commented)
	f.Add("a: >\n  one\n    two\nb: \"\\tx\\ny\"\nc: |+\n  kept\n\n# foot\n")
	f.Fuzz(func(t *testing.T, text string) {
		documents, err := new(decode.Decoder).Documents("f", []byte(text))
		if err != nil || slices.ContainsFunc(documents, func(d decode.Document) bool { return !tree.IsMap(d.Root) || tree.Len(d.Root) == 0 }) {
			return
		}
		for _, document := range documents {
			wantRoundTrip(t, document.Root)
		}
	})
}
