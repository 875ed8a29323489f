package pipeline

import (
	"encoding/base64"
	"errors"
	"fmt"
	"strings"

	"github.com/vendorize/vendorize/internal/manifest/decode"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// findEncrypted returns the objects that SOPS has encrypted. It comes before the rules, which may drop the key that shows it.
// A custom resource is left alone, since an operator may be there to decrypt it.
func findEncrypted(roots []*tree.Node) map[*tree.Node]bool {
	found := map[*tree.Node]bool{}
	for _, root := range roots {
		kind := object.Identify(root).GroupKind()
		isCustom := strings.Contains(kind.Group, ".") && !strings.HasSuffix(kind.Group, ".k8s.io")
		if decode.IsCiphertext(kind.Kind) || decode.IsEncrypted(root) && !isCustom || kind == object.Secret && holdsCiphertext(root) {
			found[root] = true
		}
	}
	return found
}

// holdsCiphertext finds a Secret that a kustomization or a chart has made from an encrypted file.
func holdsCiphertext(secret *tree.Node) bool {
	for _, field := range []string{"data", "stringData"} {
		for _, value := range tree.Fields(tree.Get(secret, field)) {
			if decoded, _ := base64.StdEncoding.DecodeString(value.Value); decode.IsCiphertext(value.Value) || decode.IsCiphertext(string(decoded)) {
				return true
			}
		}
	}
	return false
}

// refuseEncrypted returns an error for each of those objects that the selectors have kept.
func (n *Normalized) refuseEncrypted(encrypted map[*tree.Node]bool) error {
	var errs []error
	for _, root := range n.Objects {
		if !encrypted[root] {
			continue
		}
		place, name := n.notes.Files[root], "the object"
		if root.Line > 0 {
			place += fmt.Sprint(":", root.Line)
		}
		if id := object.Identify(root); !decode.IsCiphertext(id.Kind) && !decode.IsCiphertext(id.Name) {
			name = id.String()
		}
		errs = append(errs, fmt.Errorf("%s: %s is encrypted with SOPS, and the cluster would get the ciphertext; leave it out with --exclude, or decrypt it first if its values may be in the output", place, name))
	}
	return errors.Join(errs...)
}
