package config

import (
	"slices"
	"strings"

	"github.com/vendorize/vendorize/internal/terraform/resource"
)

// ProviderAliases returns the alias for each provider's name, and under "" the one for all that are not named.
// Entries have commas between them, and each is ALIAS, or PROVIDER.ALIAS as tfk8s has it.
func (s *Spec) ProviderAliases() map[string]string {
	aliases := map[string]string{}
	for entry := range strings.SplitSeq(s.Provider, ",") {
		entry = strings.TrimSpace(entry)
		name, alias, _ := strings.Cut(entry, ".")
		if !slices.ContainsFunc(resource.Types(), func(t resource.Type) bool { return alias != "" && t.Provider().Name == name }) {
			name, alias = "", entry
		}
		if s.Provider != "" {
			aliases[name] = alias
		}
	}
	return aliases
}

// ChoosesTypes reports whether some objects are given a resource type of their own.
func (s *Spec) ChoosesTypes() bool {
	return s.CRDType+s.CustomResourceType+s.SecretType != "" || slices.ContainsFunc(s.Objects, func(o Override) bool { return o.ResourceType != "" })
}
