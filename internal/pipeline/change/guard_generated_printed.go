package change

import (
	"slices"
	"strings"

	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/report"
	"github.com/vendorize/vendorize/internal/support/parallel"
	"github.com/vendorize/vendorize/internal/terraform/hcl"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

// guardPrinted refuses to put a generated password where plans print it, unless the earlier output had it there.
func guardPrinted(c *Change) []Hazard {
	added := c.printed(false)
	if len(added) == 0 {
		return nil
	}
	return []Hazard{{
		Kind: Kind{report.RuleGenerated, "value-printed"}, Gate: NeedsAccept, Paths: parallel.Map(added, tree.Path.String), Message: c.PrintedMessage(),
		Steps: Steps{First: c.PrintedRemedy() + "; or, if plans may show it, regenerate with ", Reminder: "keep your plans as secret as the password"},
	}}
}

// StillPrinted returns the paths at which plans print a generated password, as they did with the earlier output.
func (c *Change) StillPrinted() []tree.Path { return c.printed(true) }

// PrintedMessage says what is wrong at such a path.
func (c *Change) PrintedMessage() string {
	return "the chart puts a generated password or key here, and plans print it, since the object is no Secret"
}

// PrintedRemedy says what to do about it.
func (c *Change) PrintedRemedy() string {
	const patch = "have the object read the value from a Secret, with the chart's values or a patch"
	if c.After.Imported {
		return patch
	}
	return patch + "; or give the object the resource type " + resource.UnlimitedType().Name() + ", which hides the field"
}

func (c *Change) printed(asBefore bool) (paths []tree.Path) {
	if c.After == nil || len(c.After.Hidden) == 0 || !c.After.Limits().PrintsSecrets && !c.After.Imported {
		return nil
	}
	before := map[string]bool{}
	for _, s := range c.confidentialIn(c.Installed()) {
		before[s.Place] = true
	}
	for _, s := range c.confidentialValues() {
		// The earlier output was read back without its manifest for the install.
		if (before[s.Place] || c.stays() && len(tree.Find(c.After.Root, s.Path)) == 0) == asBefore {
			paths = append(paths, s.Path)
		}
	}
	return slices.CompactFunc(paths, slices.Equal)
}

// hideConfidential names the fields of an object besides a Secret that hold a generated password, for a type that can hide them.
func (c *Change) hideConfidential() {
	if c.ID.GroupKind() != object.Secret && c.After.HasExpressions() && len(c.confidential) > 0 {
		c.After.Hidden = parallel.Map(c.confidentialValues(), func(s resource.Placed) tree.Path { return s.Path })
	}
}

func (c *Change) confidentialValues() []resource.Placed {
	found := c.confidentialIn(c.After.Root)
	if c.After.AtInstall != nil {
		found = append(found, c.confidentialIn(c.After.AtInstall.Root)...)
	}
	return found
}

func (c *Change) confidentialIn(root *tree.Node) []resource.Placed {
	return slices.DeleteFunc(resource.Scalars(root), func(s resource.Placed) bool {
		return !slices.ContainsFunc(hcl.Slots(s.Value), func(slot hcl.Slot) bool {
			return c.confidential[hcl.AddressOf(slot.Reference)] && !strings.HasSuffix(slot.Reference, "."+resource.HashAttribute)
		})
	})
}
