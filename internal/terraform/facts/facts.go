// Package facts is what passes between the pipeline and the rules beside the
// objects. Findings are for people; whatever code needs to know is here.
package facts

import (
	"github.com/vendorize/vendorize/internal/kube/status"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

// Target is what an output can carry. The zero value is plain manifests.
type Target struct {
	// Terraform: each object has a resource type.
	Terraform bool
	// Settings: each object can have arguments of its own, such as computed fields.
	Settings bool
	// Blocks: vendorize writes whole blocks, so it can add lifecycles, imports and helpers.
	Blocks bool
	// Staged: Namespaces and CRDs are applied before the rest is planned.
	Staged bool
	// Folder: each object has a file, and the output keeps a record for the next run.
	Folder bool
}

// Brief is what the pipeline tells the rules. They do not change it.
type Brief struct {
	Target Target
	// TypeOf returns an object's resource type, which is nil unless the target is Terraform.
	TypeOf func(object.ID) resource.Type
	// Declared holds the keys that earlier runs declared, as paths by "CRD name/version".
	Declared map[string][]string
}

// Object is what the rules found out about one object.
type Object struct {
	// Computed holds the paths at which the cluster will have other values than the manifest.
	Computed  []tree.Path
	OpenPaths []resource.OpenPath
	// Status is to be set after the object is created.
	Status *status.Relocated
}

// Ledger holds the brief, and takes the rules' facts.
type Ledger struct {
	Brief Brief
	// Objects is keyed by each object's root.
	Objects map[*tree.Node]*Object
	// Declared holds the keys that the emitted CRDs declare, in the form of Brief.Declared.
	Declared map[string][]string
}

// NewLedger returns a ledger with no facts.
func NewLedger(brief Brief) *Ledger { return &Ledger{Brief: brief, Objects: map[*tree.Node]*Object{}} }

// Of returns an object's facts, which are empty until a rule has seen it.
func (l *Ledger) Of(root *tree.Node) *Object {
	if l.Objects[root] == nil {
		l.Objects[root] = &Object{}
	}
	return l.Objects[root]
}
