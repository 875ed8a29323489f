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
	for _, when := range []facts.When{facts.AtInstall, facts.AtUpgrade, facts.AtLaterUpgrade} {
		byKey := map[string][]*subject{}
		for _, s := range subjects {
			if own := s.facts.Form.When; s.facts.Release != nil && s.id.Name != "" && !s.leftOut && (own == when || own == facts.Always) {
				byKey[s.id.Key()] = append(byKey[s.id.Key()], s)
			}
		}
		for _, namesakes := range byKey {
			slices.SortStableFunc(namesakes, func(a, b *subject) int { return cmp.Compare(a.chartHook().Rank(), b.chartHook().Rank()) })
			for _, s := range namesakes[1:] {
				if owner := namesakes[0]; s.chartHook().Rank() != owner.chartHook().Rank() {
					yieldName(s, owner)
				}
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
	if h.Has(release.HookPreInstall, release.HookPreUpgrade) && s.inBlock && owner.facts.Hook == nil && !owner.chartHook().Has(release.HookPreInstall) {
		// The hooks that follow need it this early. Helm leaves the ordinary definition in the cluster.
		owner.facts.Hook = h.Lasting()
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
