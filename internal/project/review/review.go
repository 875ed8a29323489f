// Package review compares two releases of a bundle, and says what an upgrade
// would break and what Terraform would do.
package review

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/vendorize/vendorize/internal/bundle"
	"github.com/vendorize/vendorize/internal/kube/crd"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/config"
	"github.com/vendorize/vendorize/internal/terraform"
)

// Level says how dangerous a change is.
type Level string

// The levels.
const (
	Breaking Level = "breaking"
	Warning  Level = "warning"
	Info     Level = "info"
)

var levels = []Level{Breaking, Warning, Info}

// Action is what Terraform will do with an object.
type Action string

// The actions.
const (
	Create  Action = "create"
	Update  Action = "update"
	Replace Action = "replace"
	Destroy Action = "destroy"
)

// Review is the outcome of a comparison. Its JSON form is a promise to users' scripts.
type Review struct {
	// Bundle is set where a run has several.
	Bundle   string `json:"bundle,omitempty"`
	Breaking bool   `json:"breaking"`
	// Changes has the most dangerous first.
	Changes []Change `json:"changes"`
	// Plan has each object that Terraform will touch.
	Plan                []Step `json:"plan"`
	DescriptionsChanged int    `json:"descriptionsChanged"`
	// Earlier has every object of the old release.
	Earlier []object.ID `json:"-"`
}

// Change is one difference that matters.
type Change struct {
	Level Level `json:"level"`
	// Type names the kind of change, for programs.
	Type   string    `json:"type"`
	Object object.ID `json:"object"`
	// Versions are those of a CRD in which the change is found.
	Versions []string `json:"versions,omitempty"`
	Path     string   `json:"path,omitempty"`
	Message  string   `json:"message"`
}

// Step is what Terraform will do with one object.
type Step struct {
	Action Action    `json:"action"`
	Object object.ID `json:"object"`
}

// comparison is a review in the making.
type comparison struct {
	Review
	definitions crd.Index // of the new release
	// replacesSchemaless is false for kubectl_manifest, which updates anything in place.
	replacesSchemaless bool
	seen               map[changeKey]int
}

type changeKey struct {
	object        object.ID
	path, message string
}

// Compare normalizes both inputs as for a Terraform module, and reviews the
// difference. declared holds the keys that earlier runs declared, and may be nil.
func Compare(before, after bundle.Input, declared map[string][]string) (*Review, error) {
	old, err := normalize(before, declared)
	if err != nil {
		return nil, err
	}
	next, err := normalize(after, declared)
	if err != nil {
		return nil, err
	}
	if len(old.Objects)+len(next.Objects) == 0 {
		return nil, bundle.ErrNothingLeft
	}
	c := comparison{
		Review:             Review{Changes: []Change{}, Plan: []Step{}, Earlier: old.IDs()},
		definitions:        next.CRDs(),
		replacesSchemaless: after.Spec.ResourceType != terraform.KubectlManifest,
		seen:               map[changeKey]int{},
	}
	oldObjects, newObjects := byKey(old.Roots()), byKey(next.Roots())
	all := maps.Clone(oldObjects)
	maps.Copy(all, newObjects)
	for _, key := range slices.Sorted(maps.Keys(all)) {
		c.object(oldObjects[key], newObjects[key])
	}
	c.ownResources(next.Learnt(), crd.NewIndex(old.Roots()), crd.NewIndex(next.Roots()))
	slices.SortStableFunc(c.Changes, func(a, b Change) int {
		return cmp.Or(slices.Index(levels, a.Level)-slices.Index(levels, b.Level), urgency(a)-urgency(b))
	})
	c.Breaking = len(c.Changes) > 0 && c.Changes[0].Level == Breaking
	return &c.Review, nil
}

func normalize(input bundle.Input, declared map[string][]string) (*bundle.Result, error) {
	input.Spec.Format = config.Module
	result, err := input.Normalize(declared)
	if err != nil && !errors.Is(err, bundle.ErrNothingLeft) { // a selector may match on one side only
		return nil, err
	}
	for _, root := range result.Roots() {
		object.RemoveAnnotation(root, object.StatusAnnotation) // set at creation, so no plan shows a change to it
	}
	return result, nil
}

// urgency puts, within a level, what loses data ahead of what is only refused.
func urgency(c Change) int {
	first := []string{typeRemoved, typeReplaced, typeScope, typeVersionRemoved, typeImmutable, typeOwnResource}
	if i := slices.Index(first, c.Type); i >= 0 {
		return i
	}
	return len(first)
}

func byKey(roots []*tree.Node) map[string]*tree.Node {
	objects := make(map[string]*tree.Node, len(roots))
	for _, root := range roots {
		key := object.Identify(root).Key()
		for objects[key] != nil { // objects with no name are paired in order
			key += "+"
		}
		objects[key] = root
	}
	return objects
}

// add merges a change with the same one in another version of the CRD.
func (c *comparison) add(change Change) {
	key := changeKey{change.Object, change.Path, change.Message}
	if i, seen := c.seen[key]; seen {
		c.Changes[i].Versions = slices.Compact(append(c.Changes[i].Versions, change.Versions...))
		return
	}
	c.seen[key] = len(c.Changes)
	c.Changes = append(c.Changes, change)
}

// The values of Change.Type.
const (
	typeAdded          = "object-added"
	typeRemoved        = "object-removed"
	typeChanged        = "object-changed"
	typeReplaced       = "object-replaced"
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
)
