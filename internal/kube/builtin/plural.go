package builtin

import (
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/vendorize/vendorize/internal/manifest/object"
)

// Plural returns the name by which roles and webhooks know a built-in kind. For any other kind it is a guess.
func Plural(id object.ID) string {
	guessed, _ := meta.UnsafeGuessKindToResource(id.GroupKind().WithVersion(id.Version()))
	return guessed.Resource
}
