package config

import (
	"errors"
	"fmt"

	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// FromNode reads and validates a Bundle that stands alone, and so can name no other.
func FromNode(file string, root *tree.Node) (Bundle, error) {
	var errs []error
	for _, key := range []string{"extends", "dependsOn"} {
		if value := tree.Get(root, "spec", key); tree.Text(value) != "" || tree.Len(value) > 0 {
			errs = append(errs, fmt.Errorf("%s: spec.%s names another Bundle, so it works only in a file that `vendorize sync` reads; "+
				"here, copy the other Bundle's settings into this one, and list the CRDs that it needs in spec.with", place(file, tree.LineAt(root, tree.NewPath("spec", key))), key))
		}
	}
	if len(errs) > 0 {
		return Bundle{}, errors.Join(errs...)
	}
	return readBundle(file, root, false)
}
