// Package facts is what passes between the pipeline and the rules beside the
// objects. Findings are for people; whatever code needs to know is here.
package facts

import (
	"github.com/vendorize/vendorize/internal/kube/hook"
	"github.com/vendorize/vendorize/internal/kube/status"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/terraform/memory"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

// Brief is what the pipeline tells the rules. They do not change it.
type Brief struct {
	Target Target
	// TypeOf returns an object's resource type, if the target is Terraform.
	TypeOf func(object.ID) resource.Type
	// Memory is what the last run wrote.
	Memory memory.Memory
	// Dependency names the bundle that has an object and that this one depends on, if there is one. It may be nil.
	Dependency func(object.ID) string
	// Importing reports whether the objects exist already, in a form that is not known.
	Importing bool
	// Variables are the output's, by name.
	Variables map[string]resource.Variable
	KeptHooks []object.Selector
	// Computed holds, by path, the objects in which the user says that something else changes it.
	Computed map[string][]object.Selector
}

// Object is what the rules found out about one object.
type Object struct {
	// File names the one that it came from. The pipeline sets it.
	File string
	// Release is the rendering that the object came from, or nil if it is from no chart. The pipeline sets it.
	Release *Release
	// Hook makes a chart's object a step of the apply. It is nil for any other, and in output without blocks.
	Hook *hook.Hook
	// Computed holds the paths at which the cluster will have other values than the manifest.
	Computed []tree.Path
	// Tolerated holds those at which it may come to have them. They are computed where the output can say so.
	Tolerated []tree.Path
	// LeftToOthers holds the paths that were removed, so that they are never sent.
	LeftToOthers []tree.Path
	// Conditional holds the paths that are computed for some values of a variable.
	Conditional []resource.Conditional
	// Variables names those that the object uses.
	Variables []string
	// Generated holds the attributes of other resources that it uses, such as a password's result.
	Generated []string
	// Frozen holds the paths at which a later release's value must not be sent.
	Frozen []tree.Path
	// Digest changes whenever the object does. It is empty for an object that holds secrets.
	Digest string
	// Replaceable marks an object that holds no data, which Terraform may replace when an immutable field changes.
	Replaceable bool
	// SentAlone holds the tolerated maps of which an update must send only the manifest's entries.
	SentAlone []tree.Path
	// SpeltAsNull holds unset fields that the manifest names, so that their tolerated parent differs from one that was not tolerated.
	SpeltAsNull []tree.Path
	// SharesKeys marks a ConfigMap that a controller also writes.
	SharesKeys bool
	// Contested marks an object whose resource type would send a value that a controller has since replaced. Its conflicts are not forced by default.
	Contested bool
	// Shared marks an object that the cluster makes for itself.
	Shared    bool
	OpenPaths []resource.OpenPath
	// Status is to be set after the object is created.
	Status *status.Relocated
}

// Release is one rendering of a chart, which its objects share.
type Release struct {
	Name, Namespace string
	// Digest changes with the chart's version and with any object that it renders.
	Digest string
	// Variables names those that its objects use.
	Variables []string
}

// Ledger holds the brief, and takes the rules' facts.
type Ledger struct {
	Brief Brief
	// Objects is keyed by each object's root, which is settled.
	Objects map[*tree.Node]*Object
	// Declared holds the keys that the emitted CRDs declare, as paths by "CRD name/version".
	Declared map[string][]string
	// Disowned holds the objects that were left out and must stay in the cluster, if they are there.
	Disowned []object.ID
	// UpgradeHooks holds the objects that were left out although Helm creates them at an upgrade of their chart.
	UpgradeHooks []*tree.Node
}

// NewLedger returns a ledger with no facts.
func NewLedger(brief Brief) *Ledger {
	return &Ledger{Brief: brief, Objects: map[*tree.Node]*Object{}, Declared: map[string][]string{}}
}

// Of returns an object's facts, which are empty until a rule has seen it.
func (l *Ledger) Of(root *tree.Node) *Object {
	if l.Objects[root] == nil {
		l.Objects[root] = &Object{}
	}
	return l.Objects[root]
}
