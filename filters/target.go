package filters

import (
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/terraform/facts"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

// Target is what will apply the objects.
type Target int

// The targets. After the first, they are in the order of the resource types.
const (
	Kubectl            Target = iota // or anything else that sends YAML or JSON as it is
	KubernetesManifest               // the resource type of hashicorp/kubernetes
	KubectlManifest                  // the resource type of alekc/kubectl
)

// brief stands in for the pipeline's, for a caller that runs the rules itself.
func (t Target) brief() facts.Brief {
	var chosen resource.Type
	if types := resource.Types(); t > Kubectl && int(t) <= len(types) {
		chosen = types[t-1]
	}
	return facts.Brief{
		Target: facts.Target{Terraform: chosen != nil},
		TypeOf: func(object.ID) resource.Type { return chosen },
	}
}

// sender is what rules know of whatever will send an object to the cluster.
type sender struct {
	forTerraform bool
	// limits are those to mend the object for. Plain output has none.
	limits resource.Limits
	// foreseen are those to warn of. Plain output may yet be handed to the default resource type.
	foreseen resource.Limits
}

func senderOf(t resource.Type) sender {
	if t == nil {
		return sender{foreseen: resource.DefaultType().Limits()}
	}
	return sender{forTerraform: true, limits: t.Limits(), foreseen: t.Limits()}
}

// unlimitedTypeFlag is the way out for an object that its resource type cannot handle.
var unlimitedTypeFlag = "--resource-type " + resource.UnlimitedType().Name()
