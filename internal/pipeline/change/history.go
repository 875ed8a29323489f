package change

import (
	"github.com/vendorize/vendorize/internal/terraform/memory"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

// IsUpgrade reports whether the earlier output has another rendering of a release.
func IsUpgrade(earlier memory.Memory, install *resource.Install) bool {
	digest, revision := earlier.Releases[install.Release], earlier.Revisions[install.Release].Digest
	return digest != "" && digest != install.Digest || revision != "" && install.Revision.Digest != "" && revision != install.Revision.Digest
}

// occasions returns those of the object's release before and after the apply, in a state that has had every output so far.
func (c *Change) occasions() (before, after resource.Occasion) {
	before = resource.Installed
	if c.earlier.Revisions[c.After.Release].Upgraded {
		before = resource.Upgraded
	}
	switch {
	case c.upgraded[c.After.Release]:
		return before, resource.Upgraded
	case c.output.Adopts:
		return before, resource.Adopted
	}
	return before, before
}

// comesOrGoes returns the action for an object that its release's history does not have both before and after the apply.
func (c *Change) comesOrGoes() (action Action, does bool) {
	if c.After.During == nil {
		return Keep, false
	}
	before, after := c.occasions()
	switch existed := c.Before != nil && c.After.ExistsOn(before); {
	case c.After.ExistsOn(after):
		return Create, !existed
	case c.After.RunsAsHook() && c.After.Reruns && after != before: // whose second resource takes over
		return Replace, true
	case existed:
		return Destroy, true
	}
	return Keep, true
}

// exists reports whether the state has an object of the output after the apply.
func (c *Change) exists() bool {
	_, after := c.occasions()
	return c.After.ExistsOn(after)
}
