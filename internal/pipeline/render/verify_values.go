package render

import (
	"cmp"
	"encoding/base64"
	"regexp"
	"slices"
	"strings"

	"github.com/vendorize/vendorize/internal/manifest/decode"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/support/parallel"
	"github.com/vendorize/vendorize/internal/terraform/hcl"
)

// eachDifference visits the parts of an object with expressions that do not come to what Helm has written.
// It passes over what follows from a generated value or from a checksum, which only has to change when its text does.
func eachDifference(path tree.Path, n, written *tree.Node, values map[string]*tree.Node, visit func(path tree.Path, n *tree.Node, onlyInSpelling bool)) {
	switch {
	case tree.IsUnknown(n) && (len(hcl.ResourcesIn(n)) > 0 || hcl.IsDisclosed(n)):
	case tree.IsUnknown(n):
		if value := hcl.Compute(n, values); !meansTheSame(value, written, false) {
			visit(path, n, strings.Contains(n.Value, "jsonencode(") && meansTheSame(value, written, true))
		}
	case tree.IsMap(n) && tree.IsMap(written) && slices.Equal(tree.Keys(n), tree.Keys(written)):
		for i := 1; i < len(n.Content); i += 2 {
			eachDifference(path.Key(n.Content[i-1].Value), n.Content[i], written.Content[i], values, visit)
		}
	case tree.IsList(n) && tree.IsList(written) && tree.Len(n) == tree.Len(written):
		for i, item := range n.Content {
			eachDifference(path.Index(i), item, written.Content[i], values, visit)
		}
	case tree.IsString(n) && tree.IsString(written) && len(path) > 1 && path[:len(path)-1].Last() == "annotations" && isDigest(n.Value):
	case !tree.Equal(n, written):
		visit(path, n, false)
	}
}

var isDigest = regexp.MustCompile(`^[0-9a-f]{40,128}$`).MatchString

// meansTheSame compares an expression's value with Helm's. The rules settle its type later, and the server takes an empty value for none.
// With asYAML, two texts may spell the same data differently.
func meansTheSame(value, written *tree.Node, asYAML bool) bool {
	isEmpty := func(n *tree.Node) bool { return tree.IsAbsent(n) || n.Value == "" && len(n.Content) == 0 }
	switch {
	case value == nil:
		return false
	case isEmpty(value) || isEmpty(written):
		return isEmpty(value) && isEmpty(written)
	case tree.IsScalar(value) && tree.IsScalar(written):
		return value.Value == written.Value || asYAML && holdTheSameData(value.Value, written.Value)
	case tree.IsMap(value) && tree.IsMap(written):
		return !slices.ContainsFunc(slices.Concat(tree.Keys(value), tree.Keys(written)), func(key string) bool {
			return !meansTheSame(cmp.Or(tree.Get(value, key), tree.Null()), tree.Get(written, key), asYAML)
		})
	}
	return value.Kind == written.Kind && slices.EqualFunc(value.Content, written.Content, func(a, b *tree.Node) bool { return meansTheSame(a, b, asYAML) })
}

func holdTheSameData(texts ...string) bool {
	data := parallel.Map(texts, func(text string) *tree.Node {
		if decoded, err := base64.StdEncoding.DecodeString(text); err == nil {
			text = string(decoded)
		}
		documents, err := new(decode.Decoder).Documents("", []byte(text))
		if err != nil {
			return nil
		}
		return tree.List(parallel.Map(documents, func(d decode.Document) *tree.Node { return d.Root })...)
	})
	return data[0] != nil && data[1] != nil && tree.Equal(data[0], data[1])
}
