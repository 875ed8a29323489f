// Package change works out, once, what a regeneration does to each object and what can go wrong with that.
// Refusals, consent, the plan and the review all read its result.
package change

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/vendorize/vendorize/internal/kube/builtin"
	"github.com/vendorize/vendorize/internal/kube/crd"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/support/parallel"
	"github.com/vendorize/vendorize/internal/terraform/facts"
	"github.com/vendorize/vendorize/internal/terraform/hcl"
	"github.com/vendorize/vendorize/internal/terraform/memory"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

// Action is what happens to an object. The values of the first five are Terraform's words, and are in JSON reviews.
type Action string

// The actions.
const (
	Keep    Action = ""
	Create  Action = "create"
	Update  Action = "update"
	Replace Action = "replace"
	Destroy Action = "destroy"
	// HandOver takes the object out of the state at its old address, and imports it at a new one.
	HandOver Action = "hand-over"
	// Forget takes it out of the state, and leaves it in the cluster.
	Forget Action = "forget"
)

// Output is all that a run is about to write.
type Output struct {
	Objects []State
	// Generated holds the values that Terraform makes for charts, and Inputs those and the variables as they are written.
	Generated []resource.Generated
	Inputs    memory.Inputs
	Variables []resource.Variable
	// Definitions holds the CRDs that are at hand, in the output or not.
	Definitions crd.Index
	// Disowned holds the objects that were left out and must not be destroyed.
	Disowned []object.ID
	Installs []*resource.Install
	Target   facts.Target
	// Release is the cluster's, or zero.
	Release builtin.Release
	// Adopts reports whether the objects are in the cluster already, and are new to the output's addresses.
	Adopts bool
}

// Change is what happens to one object.
type Change struct {
	ID object.ID
	// Before is nil for a new object, and After for one that leaves.
	Before *memory.Object
	After  *State
	Action Action
	// Immutable holds the changed fields that the server lets no update change.
	Immutable []tree.Path
	Hazards   []Hazard

	*scene
	unchanged bool
	// byInputs marks immutable fields that change only for a root module that leaves a variable at its default.
	byInputs bool
	blocker  *blocker
}

// scene is what the changes of one run share. A guard looks here for the objects around its own.
type scene struct {
	output   Output
	earlier  memory.Memory
	changes  []*Change
	byKey    map[string]*Change
	disowned map[string]bool
	// arrivals holds the new objects by their kind.
	arrivals map[object.GroupKind][]*Change
	// values holds the generated values by the key of the first object that shows them.
	values map[string][]resource.Generated
	// confidential holds the addresses of the generated passwords and keys, and the variables that pass them to the first stage.
	confidential map[string]bool
	// unused holds the addresses of the earlier output's passwords that the new one lacks, in order.
	unused []string
	// shown returns the references whose values the new output shows, and gainsFixedKey whether a Secret gains a key that is not generated.
	shown         func() map[string]bool
	gainsFixedKey func() bool
	// renewed names the inputs that get another value, and upgraded the releases that change.
	renewed, upgraded map[string]bool
}

// Compute returns a change for each of the output's objects, in their order, and then one for each object that leaves.
// It changes neither argument.
func Compute(earlier memory.Memory, output Output) []*Change {
	s := pair(earlier, output)
	parallel.Each(s.changes, (*Change).compare)
	for _, c := range s.changes {
		c.route()
	}
	parallel.Each(s.changes, (*Change).decide)
	parallel.Each(s.changes, func(c *Change) {
		for _, guard := range guards {
			if !guard.isFor(output.Target) {
				continue
			}
			for _, h := range guard.find(c) {
				h.Object = c.ID
				c.Hazards = append(c.Hazards, h)
			}
		}
	})
	return s.changes
}

// pair decides which objects are the same: those with one group, kind, namespace and name, in any version.
func pair(earlier memory.Memory, output Output) *scene {
	s := &scene{
		output: output, earlier: earlier, byKey: make(map[string]*Change, len(output.Objects)), disowned: map[string]bool{},
		arrivals: map[object.GroupKind][]*Change{}, values: map[string][]resource.Generated{}, renewed: renewedInputs(earlier.Inputs, output.Inputs),
	}
	for _, after := range output.Objects {
		c, key := &Change{ID: after.ID, After: &after, scene: s}, after.ID.Key()
		if before, known := earlier.Objects[key]; known {
			c.Before = &before
		} else if len(earlier.Objects) > 0 {
			s.arrivals[c.ID.GroupKind()] = append(s.arrivals[c.ID.GroupKind()], c)
		}
		s.changes, s.byKey[key] = append(s.changes, c), c
	}
	for _, key := range slices.Sorted(maps.Keys(earlier.Objects)) {
		if s.byKey[key] == nil {
			before := earlier.Objects[key]
			s.changes = append(s.changes, &Change{ID: before.ID, Before: &before, scene: s})
		}
	}
	for _, id := range output.Disowned {
		s.disowned[id.Key()] = true
	}
	s.upgraded = map[string]bool{}
	for _, install := range output.Installs {
		s.upgraded[install.Release] = IsUpgrade(earlier, install) || slices.ContainsFunc(install.Variables, func(name string) bool { return s.renewed["var."+name] })
	}
	s.confidential, s.shown, s.gainsFixedKey = map[string]bool{}, sync.OnceValue(s.findShown), sync.OnceValue(s.findGainedKey)
	s.unused = slices.DeleteFunc(slices.Sorted(maps.Keys(earlier.Generated)), func(address string) bool {
		return output.Inputs.Generated[address] != nil || !resource.IsPassword(address)
	})
	for _, g := range output.Generated {
		if g.Confidential {
			s.confidential[g.Address], s.confidential["var."+resource.PassedAs(g.Address)] = true, true
		}
		if s.upgraded[g.RenewedBy] {
			s.renewed[g.Address] = true
		}
		key := object.Identify(g.Holder).Key()
		s.values[key] = append(s.values[key], g)
	}
	return s
}

// compare lets the digest spare it reading the earlier manifest.
func (c *Change) compare() {
	c.unchanged = c.stays() && (c.After.Facts.Digest != "" && c.After.Facts.Digest == c.Before.Digest || tree.Equal(c.Before.Written().Manifest, c.After.Root))
	if c.stays() && c.After.AtInstall != nil { // of whose two manifests the state has one before the apply, and one after it
		before, after := c.occasions()
		c.unchanged = c.unchanged && before == after || after == resource.Installed && tree.Equal(c.Before.Written().Manifest, c.After.AtInstall.Root)
	}
}

func (c *Change) stays() bool { return c.Before != nil && c.After != nil }

// Unchanged reports whether the object has the same manifest in both outputs.
func (c *Change) Unchanged() bool { return c.unchanged }

// Installed returns the earlier manifest. It is nil for a new object, and for a changed one whose file is lost.
func (c *Change) Installed() *tree.Node {
	switch {
	case c.unchanged:
		return c.After.Root
	case c.Before == nil:
		return nil
	}
	return c.Before.Written().Manifest
}

// edited returns the earlier manifest of an object that stays and changes, and otherwise nil.
func (c *Change) edited() *tree.Node {
	if !c.stays() || c.unchanged {
		return nil
	}
	return c.Installed()
}

// decide settles the action of an object that route has not handed over.
func (c *Change) decide() {
	if c.After == nil {
		if c.Action = Destroy; c.disowned[c.ID.Key()] && c.output.Target.HasBlocks() {
			c.Action = Forget
		}
		return
	}
	c.findImmutable()
	c.setTrigger()
	c.followEntries()
	c.hideConfidential()
	action, comesOrGoes := c.comesOrGoes()
	switch o := c.After; {
	case c.Action == HandOver:
	case comesOrGoes:
		c.Action, c.Immutable = action, nil
	case c.Before == nil && !c.PassedOver():
		c.Action = Create
	case c.Before == nil:
	case c.blocker != nil:
		c.Action = Update
	case c.triggered(), slices.ContainsFunc(o.Renewals, func(attribute string) bool { return c.renewed[hcl.AddressOf(attribute)] }):
		c.Action = Replace
	case o.RunsAsHook() || c.unchanged && len(c.RenewedInputs()) == 0:
	case o.ReplacedOnChange():
		c.Action = Replace
	default:
		c.Action = Update
	}
}

// followEntries has a Secret lose what the vendor has taken out of it, and keeps Terraform from creating an object before it has destroyed its namesake.
func (c *Change) followEntries() {
	o := c.After
	if o.Limits().OnlySecrets {
		if o.Forgets = resource.DefaultType().Name() + "." + o.Name; c.Before != nil {
			o.Cleared, o.Resent = o.ClearedEntries(c.Before.Written()), o.ResentKeys(c.Before.Written())
		}
	} else if o.Kept && o.Type == resource.KeepingType() {
		o.Forgets = resource.DefaultType().Name() + "." + o.Name
	}
	if o.GoesLast && o.Trigger != "" && (len(o.TriggerVariables) > 0 || c.triggered() || c.Before != nil && !c.Before.Written().GoesLast) {
		o.GoesLast = false
	}
}

// PassedOver reports whether the object is a hook that runs once, in a release that is installed already.
func (c *Change) PassedOver() bool {
	return c.After.Once && (c.output.Adopts || c.earlier.Releases[c.After.Facts.Release.Name] != "")
}

// Forecast returns what Terraform's plan will say of the object. written is its resource as the plan has laid it out,
// since an argument beside the manifest makes an update too. It is nil for an object that leaves.
func (c *Change) Forecast(written *resource.Resource) Action {
	switch {
	case c.Action == HandOver:
		return Update
	case c.Action == Forget:
		return Keep
	case c.Action == Keep && c.stays() && c.exists() && c.Before.Block != nil && c.output.Target.HasBlocks() && !written.HasArgumentsOf(c.Before.Block()):
		return Update
	}
	return c.Action
}

// AppliedFirst returns the addresses that must be applied before the rest can be planned:
// those of the CRDs that change together with a resource which is typed by the cluster's schema.
func AppliedFirst(changes []*Change) (addresses []string) {
	for _, c := range changes {
		if c.After == nil || c.Action == Keep || !c.After.Limits().Typed {
			continue
		}
		if d := c.definition(); d != nil && !d.unchanged && !tree.Equal(tree.Get(d.Installed(), "spec"), tree.Get(d.After.Root, "spec")) {
			addresses = append(addresses, cmp.Or(d.After.Module, d.address()))
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(addresses)))
}

// definition returns the change of the CRD that defines the object's kind, if the output has that.
func (c *Change) definition() *Change {
	if definition := c.output.Definitions[c.ID.GroupKind()]; definition != nil {
		return c.byKey[memory.DefinitionKey(definition.Name)]
	}
	return nil
}
