package filters

import (
	"slices"

	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// reportEdits records each keyword that declare changed in a vendor's schema, so that the report accounts for every difference.
func reportEdits(s *subject, path tree.Path, before, after *tree.Node) {
	switch {
	case tree.Equal(before, after):
	case (before == nil || tree.IsMap(before)) && (after == nil || tree.IsMap(after)) && tree.Len(before)+tree.Len(after) > 0:
		old, next := tree.Lookup(before), tree.Lookup(after)
		for _, key := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(tree.Keys(before), tree.Keys(after))))) {
			reportEdits(s, path.Key(key), old(key), next(key))
		}
	default:
		finding := s.report(Info, path, problem{message: "--schemaless declare changes this keyword of the vendor's schema"})
		finding.Fixed, finding.Rule = true, schemalessName
	}
}
