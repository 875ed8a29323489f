package filters

import (
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/terraform/facts"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

// sender is what rules know of whatever will send an object to the cluster. No other file reads the target.
type sender struct {
	forTerraform bool
	typeName     string
	// limits are those to mend the object for. Plain output has none.
	limits resource.Limits
	// foreseen are those to warn of. Plain output may yet be handed to the default resource type.
	foreseen resource.Limits
	// hasSettings: the object can have arguments of its own, such as computed fields.
	hasSettings bool
	// inBlock: vendorize writes the object's whole block, so it can add a lifecycle and helpers.
	inBlock bool
	// isStaged: CRDs are applied before the object is planned.
	isStaged bool
	// isRecorded: the output keeps a record of the object for the next run.
	isRecorded bool
}

func senderOf(brief *facts.Brief, id object.ID, known *facts.Object) sender {
	target := brief.Target
	if !target.ForTerraform() {
		return sender{foreseen: resource.DefaultType().Limits()}
	}
	chosen := brief.TypeOf(id, known)
	return sender{
		forTerraform: true, typeName: chosen.Name(), limits: chosen.Limits(), foreseen: chosen.Limits(),
		hasSettings: target.HasSettings(), inBlock: target.HasBlocks(), isStaged: target.IsStaged(), isRecorded: target.HasRecord(),
	}
}

// unlimitedTypeFlag is the way out for an object that its resource type cannot handle.
var unlimitedTypeFlag = "--resource-type " + resource.UnlimitedType().Name()
