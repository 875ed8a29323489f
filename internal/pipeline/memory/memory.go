// Package memory is what one run knows of the output that the one before it wrote.
package memory

import (
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// Memory is empty before the first run.
type Memory struct {
	// Objects are keyed by object.ID.Key.
	Objects map[string]Object `json:"objects"`
	// Declared holds the declared keys, by CRD and version.
	Declared map[string][]string `json:"declared,omitempty"`
	// Forgotten holds, by key, the objects that Terraform is told to take out of its state.
	Forgotten map[string]Forgotten `json:"forgotten,omitempty"`
	// Unprepared marks output from before vendorize wrote defaults, digests and triggers.
	Unprepared bool `json:"-"`
}

// Object is an object that is in the output.
type Object struct {
	ID object.ID `json:"object"`
	// ResourceType is empty in output that is not for Terraform.
	ResourceType string `json:"resourceType,omitempty"`
	// Name is its Terraform resource name, which also names its file.
	Name        string   `json:"address"`
	FormerNames []string `json:"formerAddresses,omitempty"`
	// Digest spares reading the manifest of an object that has not changed. A Secret has none.
	Digest string `json:"digest,omitempty"`
	// Trigger is the value whose change makes Terraform replace it.
	Trigger string `json:"trigger,omitempty"`
	// Manifest returns the object as it was written, or nil if that is lost. It may itself be nil.
	Manifest func() *tree.Node `json:"-"`
}

// Forgotten is an object that stays in the cluster while addresses leave Terraform's state.
type Forgotten struct {
	ID        object.ID `json:"object"`
	Addresses []string  `json:"addresses"`
}

// Installed returns an object as it was written, or nil.
func (m Memory) Installed(id object.ID) *tree.Node {
	if len(m.Objects) == 0 {
		return nil
	}
	if before := m.Objects[id.Key()]; before.Manifest != nil {
		return before.Manifest()
	}
	return nil
}

// Of returns what is remembered of a manifest that is at hand.
func Of(root *tree.Node) Object {
	return Object{ID: object.Identify(root), Manifest: func() *tree.Node { return root }}
}
