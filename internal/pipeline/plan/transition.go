package plan

import (
	"reflect"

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
	Schemaless Cause = iota + 1
	// Triggered is a change to a Job, or to an immutable field of an object that holds no data.
	Triggered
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
	case next != nil && next.RunsAsHook() && next.FormerType == "":
		return betweenHooks(old, next)
	case old == nil:
		return Transition{Action: Create}
	case next == nil:
		return Transition{Action: Destroy}
	case next.FormerType != "":
		return Transition{Action: Update}
	case tree.Equal(old.Root, next.Root) && reflect.DeepEqual(old.Settings, next.Settings):
		return Transition{}
	case tree.Equal(old.Root, next.Root):
		return Transition{Action: Update}
	case next.ID.APIVersion != old.ID.APIVersion: // after an import
		return Transition{Action: Update, Immutable: next.immutableChanges(old.Root)}
	case next.ReplacedOnChange():
		return Transition{Action: Replace, Cause: Schemaless}
	case old.Trigger != "" && old.Trigger != next.Trigger:
		return Transition{Action: Replace, Cause: Triggered, Immutable: next.immutableChanges(old.Root)}
	}
	return Transition{Action: Update, Immutable: next.immutableChanges(old.Root)}
}

// ReplacedOnChange reports whether any change makes Terraform replace the object.
func (o *Object) ReplacedOnChange() bool {
	return o.limits().Typed && o.Schema != nil && o.Schema.Schemaless()
}
