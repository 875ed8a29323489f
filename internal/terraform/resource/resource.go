// Package resource holds the Terraform resource types, and writes the blocks for one object.
package resource

import (
	"github.com/vendorize/vendorize/internal/kube/status"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// Resource is an object with the way in which Terraform is to manage it.
type Resource struct {
	Root *tree.Node
	ID   object.ID
	// Type is nil in output that is not for Terraform.
	Type  Type
	Stage object.Stage
	// Module is the address of the nested module that holds it, or empty.
	Module string
	// Name is the second label of its block, and FormerNames those it had before, oldest first.
	Name        string
	FormerNames []string
	// DependsOn holds addresses within its module.
	DependsOn      []string
	ProviderAlias  string
	PreventDestroy bool
	// Trigger is a digest of what no update can change. When it changes, Terraform replaces the object.
	Trigger string
	// Variables are those that its manifest uses, and TriggerVariables those of them whose change must replace it.
	Variables, TriggerVariables []string
	Conditional                 []Conditional
	// UsesGenerated reports whether its manifest refers to a [Generated].
	UsesGenerated bool
	// StandIns and Checksums are written in the place of such references. Renewals are those whose change replaces the object.
	StandIns  StandIns
	Checksums *Checksums
	Renewals  []string
	// Hidden holds the paths of generated passwords, in an object that is no Secret.
	Hidden []tree.Path
	// Maps are the parts of its manifest that must be written as maps; see [MapsOfUnknowns].
	Maps []*tree.Node
	// Adopts marks a resource whose object may exist already.
	Adopts bool
	// TakesOver marks one whose object is to lose its other field managers.
	TakesOver bool
	// Frozen holds paths whose first value Terraform keeps, whatever later manifests say.
	Frozen []tree.Path
	// SentAlone holds the computed maps of which an update sends only the manifest's entries.
	SentAlone []tree.Path
	// SpeltAsNull holds unset fields that are written as null. The provider takes a computed parent as it comes only when that has changed.
	SpeltAsNull []tree.Path
	// SharesKeys marks a ConfigMap that a controller also writes, and WatchesKeys one in whose other keys drift must show.
	SharesKeys, WatchesKeys bool
	// Contested marks a Secret whose values a controller may replace. They are sent when they change, and drift in them stays.
	Contested bool
	// Resent holds the result of [Resource.ResentKeys].
	Resent []string
	// Shared marks an object that the cluster needs, and Kept one that its chart wants to outlive it. Terraform must delete neither.
	Shared, Kept bool
	// GoesLast marks one that, once it has left the output, is destroyed only after what used it has been updated.
	GoesLast bool
	// Remembered reports whether the next run will know of this one's output.
	Remembered bool
	// Cleared holds the entries that a Secret must lose; see [ClearedEntries].
	Cleared map[string][]string
	// Forgets is the address that the object would have with the default type, if it gets another unasked.
	Forgets string
	Settings
	History

	OpenPaths []OpenPath
	Status    *status.Relocated
}

// History ties a chart's object to the history of its release.
type History struct {
	Release string
	// Once marks a hook that runs at a state's first install, and never again.
	Once bool
	// During holds the occasions on which the object exists, or nil for all.
	During []Occasion
	// Presence is the condition on variables under which the chart writes the object, or nil.
	Presence *tree.Node
	// AtInstall has the manifest for the install, if that differs.
	AtInstall *Resource
	// Reruns marks a hook that each upgrade replaces, and Checked one whose failure stops the apply at once.
	Reruns, Checked bool
	// Again runs a hook in its phases on the other side of the ordinary objects. It shares this resource's trigger.
	Again *Resource
}

// Settings are the arguments of a resource beside its manifest. Their paths are Terraform's traversals.
type Settings struct {
	Computed       []tree.Path
	FieldManager   string
	ForceConflicts bool
	Wait           *Wait
	Timeouts       Timeouts
}

// Timeouts are durations as Go spells them, or empty for the provider's own. Their JSON form is a promise of the data source.
type Timeouts struct {
	Create string `json:"create,omitempty"`
	Update string `json:"update,omitempty"`
	Delete string `json:"delete,omitempty"`
}

// IsZero reports whether the resource needs no more than its manifest.
func (s Settings) IsZero() bool {
	return len(s.Computed) == 0 && s.FieldManager == "" && !s.ForceConflicts && s.Wait == nil && s.Timeouts == Timeouts{}
}

// Wait is what Terraform waits for after it applies an object. Its JSON form is a promise of the data source.
type Wait struct {
	Rollout    bool              `json:"rollout,omitempty"`
	Fields     map[string]string `json:"fields,omitempty"`
	Conditions []Condition       `json:"conditions,omitempty"`
}

// Condition is a status condition to wait for.
type Condition struct {
	Type   string `json:"type"`
	Status string `json:"status"`
}

// OpenPath is a place at which a resource uses a part of its CRD that has no schema.
type OpenPath struct {
	Path tree.Path
	// Replaces reports whether a change there makes Terraform replace the object.
	Replaces bool
}

// HasExpressions reports whether its manifest has values that only Terraform will know.
func (r *Resource) HasExpressions() bool {
	return len(r.Variables) > 0 || r.UsesGenerated || r.AtInstall != nil
}

// Address returns the resource's address within its module.
func (r *Resource) Address() string { return r.Type.Name() + "." + r.Name }

// FullAddress returns its address from the top of the output.
func (r *Resource) FullAddress() string { return InModule(r.Module, r.Address()) }

// InModule puts a module's address, which may be empty, before an address within it.
func InModule(module, address string) string {
	if module == "" {
		return address
	}
	return module + "." + address
}
