// Package review compares two releases of a bundle, and says what an upgrade
// would break and what Terraform would do.
package review

import (
	"cmp"
	"maps"
	"slices"

	"github.com/vendorize/vendorize/fetch"
	"github.com/vendorize/vendorize/internal/kube/crd"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline"
	"github.com/vendorize/vendorize/internal/pipeline/plan"
	"github.com/vendorize/vendorize/internal/project/review/security"
)

// Level says how dangerous a change is.
type Level string

// The levels.
const (
	Breaking Level = "breaking"
	Warning  Level = "warning"
	Info     Level = "info"
)

// Review is the outcome of a comparison. Its JSON form is a promise to users' scripts.
type Review struct {
	// Bundle is set where a run has several.
	Bundle   string `json:"bundle,omitempty"`
	Breaking bool   `json:"breaking"`
	Security bool   `json:"security"`
	// Notes say what the review compared, and what it could not.
	Notes []string `json:"notes,omitempty"`
	// Changes has the most dangerous first.
	Changes []Change `json:"changes"`
	// Plan has each object that Terraform will touch.
	Plan                []Step `json:"plan"`
	DescriptionsChanged int    `json:"descriptionsChanged"`
}

// Change is one difference that matters.
type Change struct {
	Level Level `json:"level"`
	// Security marks a warning of something that the bundle could not do before.
	Security bool `json:"security,omitempty"`
	// Type names the kind of change, for programs.
	Type   string    `json:"type"`
	Object object.ID `json:"object"`
	// Versions are those of a CRD in which the change is found.
	Versions []string `json:"versions,omitempty"`
	Path     string   `json:"path,omitempty"`
	Message  string   `json:"message"`
	Fields   []Field  `json:"fields,omitempty"`
	Images   []Image  `json:"images,omitempty"`
	// Subjects gain the Permissions.
	Subjects    []string              `json:"subjects,omitempty"`
	Permissions []security.Permission `json:"permissions,omitempty"`

	// lead takes the place of the message where the fields or the permissions follow on lines of their own.
	lead string
	// minor is set for an update that most releases make to every object, and says what it is in. Such updates are only counted.
	minor string
}

// Step is what Terraform will do with one object.
type Step struct {
	Action  plan.Action `json:"action"`
	Object  object.ID   `json:"object"`
	Address string      `json:"address,omitempty"`
}

// Thresholds lists what Reaches accepts, the most severe first.
var Thresholds = []string{string(Breaking), "security", string(Warning)}

// Reaches reports whether a change is at or above one of Thresholds.
func (r *Review) Reaches(threshold string) bool {
	return len(r.Changes) > 0 && r.Changes[0].rank() <= slices.Index(Thresholds, threshold)
}

// rank is a change's index in Thresholds, or their number if it is below them all.
func (c Change) rank() int {
	switch {
	case c.Level == Breaking:
		return 0
	case c.Security:
		return 1
	case c.Level == Warning:
		return 2
	}
	return 3
}

// comparison is a review in the making.
type comparison struct {
	Review
	old, next side
	// input is what the next plan was made from.
	input pipeline.Input
	seen  map[changeKey]int
}

type changeKey struct {
	object        object.ID
	path, message string
}

// compare takes the sources of the old side too, if they are at hand.
func compare(old, next side, input pipeline.Input, earlier []fetch.Source) *Review {
	c := comparison{Review: Review{Changes: []Change{}, Plan: []Step{}}, old: old, next: next, input: input, seen: map[changeKey]int{}}
	c.permissions()
	oldObjects, newObjects := byKey(old.Objects), byKey(next.Objects)
	losses := map[string]string{}
	for _, removal := range next.Removals {
		losses[removal.ID.Key()] = removal.Loss
	}
	all := maps.Clone(oldObjects)
	maps.Copy(all, newObjects)
	for _, key := range slices.Sorted(maps.Keys(all)) {
		if _, stays := next.Memory.Forgotten[key]; !stays || newObjects[key] != nil {
			c.object(oldObjects[key], newObjects[key], losses[key])
		}
	}
	for _, refusal := range next.Refusals {
		if refusal.PatchOnly {
			c.add(Change{Level: Breaking, Type: typeChanged, Object: refusal.ID, Path: refusal.Path, Message: refusal.Message + "; regenerating prints the steps"})
		} else if refusal.ID.GroupKind() != object.CRD { // whose lost storage version is told with its other changes
			c.add(Change{Level: Breaking, Type: typeNeedsImport, Object: refusal.ID, Path: refusal.Path, Message: refusal.Message + "; regenerating prints the steps that keep it"})
		}
	}
	c.ownResources(next.References, emittedCRDs(old.Plan), emittedCRDs(next.Plan))
	c.hidden(earlier)
	slices.SortStableFunc(c.Changes, func(a, b Change) int {
		return cmp.Or(a.rank()-b.rank(), urgency(a)-urgency(b))
	})
	c.Breaking = len(c.Changes) > 0 && c.Changes[0].Level == Breaking
	c.Security = slices.ContainsFunc(c.Changes, func(c Change) bool { return c.Security })
	return &c.Review
}

func emittedCRDs(p *plan.Plan) crd.Index {
	var roots []*tree.Node
	for _, o := range p.Objects {
		roots = append(roots, o.Root)
	}
	return crd.NewIndex(roots)
}

// urgency puts, within a level, what loses data ahead of what is only refused.
func urgency(c Change) int {
	first := []string{typeRemoved, typeReplaced, typeNeedsImport, typeScope, typeVersionRemoved, typeImmutable, typeOwnResource, typeHidden}
	if i := slices.Index(first, c.Type); i >= 0 {
		return i
	}
	return len(first)
}

func byKey(objects []*plan.Object) map[string]*plan.Object {
	keyed := make(map[string]*plan.Object, len(objects))
	for _, o := range objects {
		key := o.ID.Key()
		for keyed[key] != nil { // objects with no name are paired in order
			key += "+"
		}
		keyed[key] = o
	}
	return keyed
}

// add merges a change with the same one in another version of the CRD.
func (c *comparison) add(change Change) {
	key := changeKey{change.Object, change.Path, change.Message}
	if i, seen := c.seen[key]; seen && slices.Equal(pathsOf(c.Changes[i].Fields), pathsOf(change.Fields)) {
		c.Changes[i].Versions = slices.Compact(append(c.Changes[i].Versions, change.Versions...))
		return
	}
	c.seen[key] = len(c.Changes)
	c.Changes = append(c.Changes, change)
}

// The values of Change.Type, beside those of the package security.
const (
	typeAdded          = "object-added"
	typeRemoved        = "object-removed"
	typeChanged        = "object-changed"
	typeReplaced       = "object-replaced"
	typeNeedsImport    = "needs-import"
	typeImmutable      = "immutable-field"
	typeScope          = "scope-changed"
	typeVersionAdded   = "version-added"
	typeVersionRemoved = "version-removed"
	typeStorage        = "storage-version-changed"
	typeFieldsAdded    = "fields-added"
	typeFieldRemoved   = "field-removed"
	typeRetyped        = "field-retyped"
	typeRequired       = "field-required"
	typeEnumNarrowed   = "enum-narrowed"
	typeConstraint     = "constraint-changed"
	typeOpened         = "became-schemaless"
	typeClosed         = "stopped-being-schemaless"
	typeOwnResource    = "own-resource"
	typeHidden         = "change-hidden"
)
