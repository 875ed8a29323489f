package change

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/vendorize/vendorize/internal/kube/crd"
	"github.com/vendorize/vendorize/internal/kube/defaults"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/terraform/facts"
	"github.com/vendorize/vendorize/internal/terraform/memory"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

// State is an object as the new output is to have it. [Compute] adds what follows from the earlier one.
type State struct {
	resource.Resource
	// Schema is the CRD version that describes a custom resource, or nil.
	Schema *crd.Version
	Facts  *facts.Object
	// Named reports whether the user chose its address.
	Named bool
	// Imported marks an object that an adoption imports, and Adopted one that is taken to be in the cluster already.
	Imported, Adopted bool

	Takeover memory.Takeover
	// InheritedManager is the field manager of an earlier resource type.
	InheritedManager string
}

// Limits are those of its resource type. Output that is not for Terraform has none.
func (o *State) Limits() resource.Limits {
	if o.Type == nil {
		return resource.Limits{}
	}
	return o.Type.Limits()
}

// IsCustom reports whether a CRD defines the object's kind.
func (o *State) IsCustom() bool {
	return o.Stage == object.StageCustom
}

// ReplacedOnChange reports whether any change makes Terraform replace the object.
func (o *State) ReplacedOnChange() bool {
	return o.Limits().Typed && o.Schema != nil && o.Schema.Schemaless()
}

// RunsAsHook reports whether the object is a chart's Job or Pod that the apply runs as a step.
func (o *State) RunsAsHook() bool { return o.Facts.Hook != nil && o.Facts.Hook.Runs }

// comparable leaves out of a manifest what only the rules put there or take away.
func (o *State) comparable(root *tree.Node) *tree.Node {
	root = defaults.AsStored(root)
	if o.Schema != nil {
		crd.NewDefaulter(o.Schema.Schema).Fill(root)
	}
	if o.ID.GroupKind() == object.Job {
		tree.Delete(tree.Get(root, "spec"), "ttlSecondsAfterFinished")
		tree.DeleteFunc(tree.Get(root, "metadata"), func(key string, value *tree.Node) bool {
			return key == "finalizers" && tree.Equal(value, tree.Strings(metav1.FinalizerDeleteDependents))
		})
	}
	return root
}

// differsFrom reports whether the object means something else than an earlier manifest did.
func (o *State) differsFrom(installed *tree.Node) bool {
	before := o.comparable(installed)
	forms := []*tree.Node{o.Root, o.Facts.Ordinary}
	if o.AtInstall != nil {
		forms = append(forms, o.AtInstall.Root)
	}
	return !slices.ContainsFunc(forms, func(form *tree.Node) bool { return form != nil && tree.Equal(before, o.comparable(form)) })
}

func (o *State) takeOver(takeover memory.Takeover) {
	o.Takeover, o.ForceConflicts = takeover, o.ForceConflicts || takeover.ForceConflicts
	for _, text := range takeover.Computed {
		if path, err := tree.ParsePath(text); err == nil && len(path) > 0 {
			o.Computed = append(slices.Clip(o.Computed), path)
		}
	}
}
