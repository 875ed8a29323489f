package rbac

import (
	"fmt"
	"strings"

	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/support/parallel"
)

// Parts returns the binding, its role and its accounts.
func (g Grant) Parts() []object.ID {
	binding := object.Identify(g.Binding)
	parts := []object.ID{Identify(binding.Kind, binding.Namespace, binding.Name), g.role}
	for _, account := range g.accounts {
		parts = append(parts, Identify("ServiceAccount", account.Namespace, account.Name))
	}
	return parts
}

// String says who may do what, and where.
func (g Grant) String() string {
	list := func(rule *tree.Node, keys ...string) string {
		var words []string
		for _, key := range keys {
			words = append(words, parallel.Map(tree.Items(tree.Get(rule, key)), func(item *tree.Node) string { return item.Value })...)
		}
		return strings.Join(words, ", ")
	}
	rules := parallel.Map(g.rules, func(rule *tree.Node) string {
		return strings.TrimSuffix(list(rule, "verbs")+" on "+list(rule, "resources", "nonResourceURLs")+" named "+list(rule, "resourceNames"), " named ")
	})
	where := "the whole cluster"
	if g.namespace != "" {
		where = "the namespace " + g.namespace
	}
	accounts := parallel.Map(g.accounts, func(a Account) string { return a.Namespace + "/" + a.Name })
	text := fmt.Sprintf("the service account %s has the %s %s in %s", strings.Join(accounts, " and "), g.role.Kind, g.role.Name, where)
	if _, isDefault := defaultRoles[g.role.Name]; isDefault || len(rules) == 0 {
		return text
	}
	return text + ", which allows " + strings.Join(rules, " and ")
}
