package generate

import (
	_ "embed"

	"github.com/vendorize/vendorize/e2e/internal/stack"
)

//go:embed specimens.yaml
var specimensText []byte

// Specimens returns objects with the kinds and structs that have defaults and that Pairs leaves out.
// The key is "common" for those that every server takes, or else the one version that does.
func Specimens(key string) []stack.Object {
	var objects []stack.Object
	for _, content := range load(specimensText, key) {
		objects = append(objects, stack.Object{Object: content})
	}
	return objects
}
