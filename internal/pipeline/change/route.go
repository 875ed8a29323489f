package change

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vendorize/vendorize/internal/kube/builtin"
	"github.com/vendorize/vendorize/internal/kube/crd"
	"github.com/vendorize/vendorize/internal/kube/defaults"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/terraform/memory"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

// blocker is why Terraform cannot take an object from its earlier form to the new one by itself.
type blocker struct {
	path, why string
	// inCluster marks one for which the live object has to be rewritten too.
	inCluster bool
}

// Retyped reports whether the object goes to another resource type, which no move can do.
func (c *Change) Retyped() bool {
	return c.stays() && c.After.Type != nil && c.formerType() != nil && c.formerType() != c.After.Type
}

func (c *Change) formerType() resource.Type { return resource.TypeNamed(c.Before.ResourceType) }

func (c *Change) changesVersion() bool { return c.stays() && c.ID.APIVersion != c.Before.ID.APIVersion }

// route keeps an object across a change of its resource type, its apiVersion or its CRD.
func (c *Change) route() {
	if c.Before == nil || !c.output.Target.ForTerraform() {
		return
	}
	o := c.After
	if c.blocker = c.findBlocker(); o == nil {
		return
	}
	o.InheritedManager, o.Adopts = c.Before.FieldManager, o.Adopts || c.Before.Adopted || c.Retyped() || c.blocker != nil
	switch {
	case c.Retyped():
		c.retype()
	case c.unchanged:
		o.takeOver(c.Before.Takeover)
	case c.blocker == nil && c.changesVersion() && !o.Limits().Releases: // which Helm updates in place
		c.handOverVersion()
	}
	if c.blocker != nil && c.output.Target.HasRecord() {
		if c.rewrites() {
			o.takeOver(memory.Takeover{})
		} else {
			o.takeOver(memory.Takeover{Computed: c.dropped()})
		}
	}
	if old, _ := c.lostStorage(); old != nil {
		o.takeOver(memory.Takeover{ForceConflicts: true})
	}
	if manager := o.Limits().DefaultManager; manager != "" && o.InheritedManager != manager {
		o.FieldManager = cmp.Or(o.FieldManager, o.InheritedManager)
	}
}

func (c *Change) retype() {
	o, oldManager := c.After, c.formerType().Limits().DefaultManager
	if o.FormerNames = nil; !c.output.Target.HasRecord() { // which could not remember the manager
		return
	}
	// Under the old manager's name the new type owns the same fields, so that one which leaves the manifest leaves the object.
	o.InheritedManager = cmp.Or(o.InheritedManager, oldManager)
	if o.takeOver(memory.Takeover{Computed: c.dropped(), ForceConflicts: oldManager == ""}); c.blocker == nil {
		c.Action = HandOver
	}
}

// handOverVersion gives the object a new address, since the provider would replace it at the old one.
func (c *Change) handOverVersion() {
	o := c.After
	suffix := func(id object.ID) string { return "_" + resource.Underscored(id.Version()) }
	c.Action, o.Name, o.FormerNames = HandOver, strings.TrimSuffix(o.Name, suffix(c.Before.ID))+suffix(o.ID), nil
	for slices.ContainsFunc(c.changes, func(other *Change) bool {
		return other != c && other.After != nil && (strings.EqualFold(other.After.Name, o.Name) || slices.Contains(other.After.FormerNames, o.Name))
	}) {
		o.Name = resource.Suffixed(o.Name, o.ID.Key())
	}
	o.takeOver(memory.Takeover{Computed: c.dropped()})
}

func (c *Change) findBlocker() *blocker {
	const recreated = ", for which Terraform would destroy and recreate it"
	o, old, target := c.After, c.Before.ID.APIVersion, c.output.Target
	if (o == nil || c.changesVersion() || c.Retyped()) && !c.serves(c.Before.ID) {
		return &blocker{path: "apiVersion", why: "the cluster will not serve " + old + ", under which Terraform has the object, so no plan would work"}
	}
	if c.Retyped() {
		if target.HasRecord() { // a handover takes care of a new version and a new schema too
			return nil
		}
		return &blocker{why: c.describeRetyping() + recreated}
	}
	if obstacles := c.obstacles(); len(obstacles) > 0 {
		why := "the CRD gains an open field inside this list or map (which --schemaless declare allows for, if the CRD is in the bundle)"
		if obstacles[0].Retyped {
			why = "the CRD changes the type of this field"
		}
		return &blocker{obstacles[0].Path.String(), why + ", after which Terraform could not read the resource, so no plan would work",
			slices.ContainsFunc(obstacles, func(obstacle crd.Obstacle) bool { return obstacle.InCluster })}
	}
	switch {
	case !c.changesVersion() || o.Limits().Releases:
	case !target.HasSideFiles() || o.Named || o.ReplacedOnChange():
		return &blocker{path: "apiVersion", why: c.describeVersions() + recreated}
	case c.outgrows():
		return &blocker{path: "apiVersion", why: "the server has the object's fields on record under " + old + ", which cannot hold the new ones, so it would refuse the apply"}
	}
	return nil
}

func (c *Change) describeRetyping() string {
	return "its resource type goes from " + c.Before.ResourceType + " to " + c.After.Type.Name()
}

func (c *Change) describeVersions() string {
	return "its apiVersion goes from " + c.Before.ID.APIVersion + " to " + c.ID.APIVersion
}

// serves reports whether the cluster will serve an object's version, as far as is known.
func (s *scene) serves(id object.ID) bool {
	if builtin.Is(id.GroupKind()) {
		lifecycle, _ := builtin.LifecycleOf(id)
		return lifecycle.Removed == 0 || s.output.Release < lifecycle.Removed
	}
	version := s.output.Definitions.VersionOf(id)
	return s.output.Definitions[id.GroupKind()] == nil || version != nil && version.Served
}

// obstacles returns what in a new CRD keeps the provider from reading a typed resource's state.
func (c *Change) obstacles() []crd.Obstacle {
	version := c.output.Definitions.VersionOf(c.Before.ID)
	if t, d := c.formerType(), c.definition(); t == nil || !t.Limits().Typed || version == nil || d != nil && d.unchanged {
		return nil
	}
	old, known := c.earlier.Schema(c.Before.ID, c.output.Definitions[c.ID.GroupKind()].Name)
	if !known {
		return nil
	}
	return crd.Obstacles(old, version.Schema, c.Installed())
}

// outgrows reports whether the server cannot convert the object back to its installed version, as it does
// at each apply to learn which fields to remove. It then refuses the apply, or removes nothing.
func (c *Change) outgrows() bool {
	definition := c.output.Definitions[c.ID.GroupKind()]
	if definition == nil || !c.changesVersion() {
		return false
	}
	old := definition.Version(c.Before.ID.Version())
	return old == nil || !definition.ConvertsByWebhook() && !crd.Holds(old.Schema, c.After.Root)
}

// rewrites reports whether the steps around a blocker bring the live object to the new manifest by hand.
func (c *Change) rewrites() bool { return c.blocker.inCluster || c.outgrows() }

// dropped returns the paths below which the new manifest lacks something that the installed one has. After
// an import the provider knows of no earlier manifest, and would resend all that it finds in the live object.
func (c *Change) dropped() (paths []string) {
	o, installed := c.After, c.Installed()
	if installed == nil || !o.Limits().ResendsValues {
		return nil
	}
	for _, path := range tree.Shrunk(defaults.AsStored(installed), defaults.AsStored(o.Root)) {
		if len(path) > 0 && path[:1].Last() != "metadata" {
			paths = append(paths, resource.Nameable(resource.Traversal(path, o.ID, o.Schema)).String())
		}
	}
	return slices.Compact(paths)
}
