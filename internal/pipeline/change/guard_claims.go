package change

import (
	"slices"
	"strings"

	"github.com/vendorize/vendorize/internal/kube/builtin"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/report"
	"github.com/vendorize/vendorize/internal/support/parallel"
)

// guardClaims refuses a StatefulSet that comes back under another name, since the names of its claims follow its own.
func guardClaims(c *Change) []Hazard {
	if c.Action != Destroy || c.ID.GroupKind() != builtin.StatefulSet {
		return nil
	}
	installed := c.Installed()
	if installed != nil && len(claimNames(installed)) == 0 {
		return nil
	}
	candidates := slices.DeleteFunc(slices.Clone(c.arrivals[builtin.StatefulSet]), func(next *Change) bool { return len(claimNames(next.After.Root)) == 0 })
	if len(candidates) == 0 {
		return nil
	}
	next := slices.MaxFunc(candidates, func(a, b *Change) int { return c.likeness(a) - c.likeness(b) })
	claim := func(root *tree.Node, id object.ID) string {
		return append(claimNames(root), "TEMPLATE")[0] + "-" + id.Name + "-0"
	}
	move := "move its data: stop its pods, set each claim's volume to Retain, and bind that volume to a claim with the new name, as from " +
		claim(installed, c.ID) + " to " + claim(next.After.Root, next.ID)
	return []Hazard{{
		Kind: Kind{report.RuleRemoval, "claims-abandoned"}, Gate: NeedsAccept, Alias: next.ID, Evidence: next.ID.Key(),
		Message: next.ID.String() + " takes the place of this StatefulSet, and its pods would start on new, empty volumes, since claims are named after their StatefulSet",
		Steps: Steps{
			First:    "keep the old name, with a patch or, for a chart, with the old release's name in helm.release or --release; or " + move + ", and regenerate with ",
			Reminder: "unless the data may go, " + move,
		},
	}}
}

func claimNames(root *tree.Node) []string {
	return parallel.Map(tree.Items(tree.Get(root, "spec", "volumeClaimTemplates")), func(claim *tree.Node) string { return tree.Text(claim, "metadata", "name") })
}

// likeness tells which of several new StatefulSets the message should name. A new release's name leaves the end of each name as it was.
func (c *Change) likeness(next *Change) (score int) {
	if slices.Equal(claimNames(c.Installed()), claimNames(next.After.Root)) {
		score++
	}
	for word := range strings.SplitSeq(c.ID.Name, "-") {
		if slices.Contains(strings.Split(next.ID.Name, "-"), word) {
			score++
		}
	}
	return score
}
