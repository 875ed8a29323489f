package filters

import (
	"golang.org/x/text/unicode/norm"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// Unicode reports text that Terraform will change.
type Unicode struct{ Context *Context }

// Name implements [Rule].
func (Unicode) Name() string { return "unicode" }

// Reason implements [Rule].
func (Unicode) Reason() string {
	return "Warns of text that is not in Unicode normal form C. Terraform silently normalizes every string, so the cluster would get different " +
		"bytes."
}

// Filter implements [kio.Filter].
func (f Unicode) Filter(nodes []*yaml.RNode) ([]*yaml.RNode, error) {
	return f.Context.each(f, nodes, func(s *subject) {
		tree.Walk(s.root, func(path tree.Path, n *tree.Node) bool {
			if !norm.NFC.IsNormalString(n.Value) || !norm.NFC.IsNormalString(path.Last()) {
				s.report(Warning, path, problem{
					message: "the text is not in Unicode normal form C, and Terraform will normalize it",
					remedy:  "if the exact bytes matter, put them in a base64 field such as binaryData",
				})
			}
			return true
		})
	})
}
