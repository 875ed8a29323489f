package resource

import (
	"cmp"
	"fmt"

	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/terraform/hcl"
)

const takeOverSuffix = "_take_over"

func (r *Resource) takeOverAddress() string { return "terraform_data." + r.Name + takeOverSuffix }

// SoleOwnerPatch is the merge patch that drops the server's record of who owns an object's fields, and changes none of them.
// An empty record would not do, since the server then gives all fields to a manager of its own at the next apply.
func (r *Resource) SoleOwnerPatch() *tree.Node {
	manager := cmp.Or(r.FieldManager, r.Type.Limits().DefaultManager, DefaultType().Limits().DefaultManager)
	owner := tree.Texts("manager", manager, "operation", "Apply", "apiVersion", r.ID.APIVersion, "fieldsType", "FieldsV1")
	tree.Append(owner, "fieldsV1", tree.MapOf("f:kind", tree.Map()))
	return tree.MapOf("metadata", tree.MapOf("managedFields", tree.List(owner)))
}

func (r *Resource) writeTakeOverBlock(w *hcl.Writer) {
	w.Block(fmt.Sprintf(`resource "terraform_data" %q`, r.Name+takeOverSuffix), func() {
		kubectl(w, append(r.ID.KubectlArguments("patch"), "--type=merge", "-p", string(tree.JSON(r.SoleOwnerPatch()))), false, "Changes no value of the object.")
	}, "Runs once, before the object's first update, so that Terraform becomes the only owner of its fields.")
}

// RunsKubectl reports whether one of the resource's helpers does.
func (r *Resource) RunsKubectl() bool { return r.Status != nil || r.TakesOver }

// UnusedKubectlVariables keeps callers working that still pass what a take-over needed.
const UnusedKubectlVariables = `variable "kube_context" {
  description = "Not used. Only --take-over needed it."
  default     = null
}

variable "kubeconfig" {
  description = "Not used. Only --take-over needed it."
  default     = null
}
`
