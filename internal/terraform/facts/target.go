package facts

import (
	"fmt"

	"github.com/vendorize/vendorize/internal/kube/builtin"
	"github.com/vendorize/vendorize/internal/manifest/object"
)

// Target is the kind of an output. Its methods are the only answers to what an output can express.
type Target struct {
	form     form
	inFolder bool
}

// form is ordered, and each can express more of a resource than the one before it.
type form int

const (
	manifests form = iota
	manifestMap
	dataSource
	blocks
	module
)

// The targets. The zero value is Manifests.
var (
	Manifests   = Target{form: manifests}
	ManifestMap = Target{form: manifestMap}
	DataSource  = Target{form: dataSource}
	Blocks      = Target{form: blocks}
	Module      = Target{form: module, inFolder: true}
)

// InFolder returns the target with a file for each object.
func (t Target) InFolder() Target { return Target{t.form, true} }

// GobEncode lets a target be sent to a child process.
func (t Target) GobEncode() ([]byte, error) { return fmt.Append(nil, int(t.form), t.inFolder), nil }

// GobDecode reads what GobEncode wrote.
func (t *Target) GobDecode(data []byte) error {
	_, err := fmt.Sscan(string(data), &t.form, &t.inFolder)
	return err
}

// ForTerraform reports whether each object has a resource type.
func (t Target) ForTerraform() bool { return t.form >= manifestMap }

// HasSettings reports whether each object can have arguments of its own, such as computed fields.
func (t Target) HasSettings() bool { return t.form >= dataSource }

// HasBlocks reports whether vendorize writes whole blocks, and so can add variables, lifecycles, imports and helpers.
func (t Target) HasBlocks() bool { return t.form >= blocks }

// IsStaged reports whether Namespaces and CRDs can be applied before the rest is planned.
func (t Target) IsStaged() bool { return t.ForTerraform() && t.form != blocks }

// HasRecord reports whether the output is a folder, which keeps a record for the next run.
func (t Target) HasRecord() bool { return t.inFolder }

// NamesObjects reports whether each object has an address or a file, which must then stay the same.
func (t Target) NamesObjects() bool { return t.ForTerraform() || t.inFolder }

// HasSideFiles reports whether blocks can have other files beside them: charts, and imports for the root module.
func (t Target) HasSideFiles() bool { return t.HasBlocks() && t.inFolder }

// FirstStageModule holds a module's Namespaces and CRDs.
const FirstStageModule = "module.crds"

// ModuleOf returns the address of the nested module that holds an object, or "".
func (t Target) ModuleOf(id object.ID) string {
	if t == Module && builtin.Stage(id).IsFirst() {
		return FirstStageModule
	}
	return ""
}
