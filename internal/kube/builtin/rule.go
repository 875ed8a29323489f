package builtin

import (
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// Plural returns the name by which roles and webhooks know a built-in kind. For any other kind it is a guess.
func Plural(id object.ID) string {
	guessed, _ := meta.UnsafeGuessKindToResource(id.GroupKind().WithVersion(id.Version()))
	return guessed.Resource
}

// RuleLists reports whether a list in the rule of a role or a webhook has a wildcard, or any of some values.
func RuleLists(rule *tree.Node, key string, wanted ...string) bool {
	return slices.ContainsFunc(tree.Items(tree.Get(rule, key)), func(item *tree.Node) bool { return item.Value == "*" || slices.Contains(wanted, item.Value) })
}
