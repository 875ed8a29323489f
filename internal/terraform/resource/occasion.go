package resource

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/support/parallel"
	"github.com/vendorize/vendorize/internal/terraform/hcl"
)

// Occasion is how a state came to have a release as it is now. Its values are in users' state.
type Occasion string

// The occasions.
const (
	Installed Occasion = "install"
	// Inherited is for a state that had the release before it kept any occasion. It has the objects of an install.
	Inherited Occasion = "inherited"
	// Adopted has the objects of an upgrade, and runs none of its hooks.
	Adopted  Occasion = "adoption"
	Upgraded Occasion = "upgrade"
)

// The occasions on which a chart's objects are those that it renders for an install, and for an upgrade.
var (
	AsInstalled = []Occasion{Installed, Inherited}
	AsUpgraded  = []Occasion{Adopted, Upgraded}
)

func (o Occasion) node() *tree.Node { return tree.String(string(o)) }

// IsIn reports whether a count that was read back, or the lack of one, gives an instance on the occasion.
func (o Occasion) IsIn(count *tree.Node) bool {
	return count == nil || strings.Contains(count.Value, hcl.Inline(o.node()))
}

// OnOccasions returns the condition that a release is there on one of some occasions.
func OnOccasions(release string, occasions ...Occasion) *tree.Node {
	return hcl.Expressionf("contains(%s, %s)", tree.List(parallel.Map(occasions, Occasion.node)...), releaseInput(release, revisionSuffix))
}

// PerUpgrade returns an expression that has one value until the release is upgraded, and then another, which follows from a new ID at each upgrade.
func PerUpgrade(release string, before *tree.Node, after func(id *tree.Node) *tree.Node) *tree.Node {
	return hcl.Expressionf("%s ? %s : %s", OnOccasions(release, Upgraded), after(revisionID(release)), before)
}

func revisionID(release string) *tree.Node {
	return hcl.Expression("terraform_data." + releaseHelper(release, revisionSuffix) + ".id")
}

// IsRevision reports whether a reference is to the helper that knows a release's occasion.
func IsRevision(reference string) bool { return strings.HasPrefix(reference, "terraform_data.") }

// ExistsOn reports whether the resource has an instance on an occasion, in a state that has had no other release.
func (r *Resource) ExistsOn(occasion Occasion) bool {
	return (r.During == nil || slices.Contains(r.During, occasion)) && (!r.Once || occasion != Adopted)
}

// condition returns when the resource has an instance, or nil if it always has one.
func (r *Resource) condition() (condition *tree.Node) {
	switch {
	case r.Once:
		condition = hcl.Expressionf("contains(%s.hooks, %s)", releaseInput(r.Release, installSuffix), tree.String(r.ID.Key()))
	case r.During != nil:
		condition = OnOccasions(r.Release, r.During...)
	}
	if condition != nil && r.Presence != nil {
		return hcl.Expressionf("%s && (%s)", condition, r.Presence)
	}
	return cmp.Or(condition, r.Presence)
}

func (r *Resource) writeCount(w *hcl.Writer) {
	if condition := r.condition(); condition != nil {
		w.Attribute("count", hcl.Expressionf("%s ? 1 : 0", condition))
		w.Gap()
	}
}

// Instance turns one of the resource's addresses into that of its instance.
func (r *Resource) Instance(address string) string {
	if r.condition() != nil {
		return address + "[0]"
	}
	return address
}

// writeManifest writes an attribute that holds the manifest within some calls. If an install has another, it holds both and picks one.
func (r *Resource) writeManifest(w *hcl.Writer, name, opening, closing string, spell func(*Resource) *tree.Node) {
	if r.AtInstall == nil {
		w.Call(name, opening, spell(r), closing)
		return
	}
	forms := tree.List(spell(r.AtInstall), spell(r))
	w.Comments = map[*tree.Node]string{forms.Content[0]: "At the install:", forms.Content[1]: "From the first upgrade on:"}
	w.Call(name, opening, forms, "["+OnOccasions(r.Release, AsUpgraded...).Value+" ? 1 : 0]"+closing)
}

func (r *Resource) plainManifest() *tree.Node { return r.Root }
