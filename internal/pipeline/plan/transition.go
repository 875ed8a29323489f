package plan

import (
	"github.com/vendorize/vendorize/internal/kube/immutable"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// Action is what Terraform will do with an object.
type Action string

// The actions. Keep is no action.
const (
	Keep    Action = ""
	Create  Action = "create"
	Update  Action = "update"
	Replace Action = "replace"
	Destroy Action = "destroy"
)

// Cause is why Terraform replaces an object.
type Cause int

// The causes.
const (
	NewAPIVersion Cause = iota + 1
	Schemaless
)

// Transition is what applying one plan after another does to an object.
type Transition struct {
	Action Action
	// Cause is set for Replace.
	Cause Cause
	// Immutable holds the changed fields that the server lets no update change.
	Immutable []tree.Path
}

// Between returns the transition from one plan's object to the next's. Either may be nil.
func Between(old, next *Object) Transition {
	switch {
	case old == nil:
		return Transition{Action: Create}
	case next == nil:
		return Transition{Action: Destroy}
	case tree.Equal(old.Root, next.Root):
		return Transition{}
	case next.replacesVersion(old.ID):
		return Transition{Action: Replace, Cause: NewAPIVersion}
	case next.ReplacedOnChange():
		return Transition{Action: Replace, Cause: Schemaless}
	}
	return Transition{Action: Update, Immutable: immutable.Changes(old.Root, next.Root, next.Schema)}
}

// ReplacedOnChange reports whether any change makes Terraform replace the object.
func (o *Object) ReplacedOnChange() bool {
	return o.limits().Typed && o.Schema != nil && o.Schema.Schemaless()
}

func (o *Object) replacesVersion(installed object.ID) bool {
	return o.Type != nil && o.ID.APIVersion != installed.APIVersion
}
