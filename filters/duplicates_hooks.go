package filters

import (
	"cmp"
	"slices"

	release "helm.sh/helm/v4/pkg/release/v1"

	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/terraform/facts"
)

// separateHooks settles the names that a chart uses in several phases. Helm creates
// those objects at different moments, so the last definition is not the one that counts.
func separateHooks(subjects []*subject) {
	byKey := map[string][]*subject{}
	for _, s := range subjects {
		if s.facts.Release != nil && s.id.Name != "" {
			byKey[s.id.Key()] = append(byKey[s.id.Key()], s)
		}
	}
	for _, namesakes := range byKey {
		slices.SortStableFunc(namesakes, func(a, b *subject) int { return cmp.Compare(a.chartHook().Rank(), b.chartHook().Rank()) })
		for _, s := range namesakes[1:] {
			if owner := namesakes[0]; s.chartHook().Rank() != owner.chartHook().Rank() && s.coexistsWith(owner) {
				yieldName(s, owner)
			}
		}
	}
}

func yieldName(s, owner *subject) {
	h := s.chartHook()
	if h.Runs && h.Phase() != "" {
		s.rename(s.id.Name, h.Phase(), "the chart has a different hook with the same name in another phase")
		return
	}
	s.leftOut = true
	if h.Has(release.HookPreInstall) && s.inBlock {
		// The hooks that follow need it this early. Helm leaves the ordinary definition in the cluster.
		h.Deleted, h.Transient, owner.facts.Hook = false, false, h
	}
	if tree.Equal(withoutAnnotations(s.root), withoutAnnotations(owner.root)) {
		s.fixed(nil, problem{message: "the hook is defined again at " + owner.place(), remedy: "keep one"})
		return
	}
	s.changed(nil, problem{
		message: "the chart defines this hook differently for another phase at " + owner.place() + ", and vendorize uses that definition",
		remedy:  "if the hooks need both definitions, patch the one that is used so that it covers both",
	})
}

func withoutAnnotations(root *tree.Node) *tree.Node {
	root = tree.Clone(root)
	tree.Delete(tree.Get(root, "metadata"), "annotations")
	return root
}

// coexistsWith is false for two forms that a chart renders at different points of its release's history.
func (s *subject) coexistsWith(other *subject) bool {
	own, others := s.facts.Form.When, other.facts.Form.When
	return own == others || own == facts.Always || others == facts.Always
}
