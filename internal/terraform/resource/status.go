package resource

import (
	"fmt"

	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/terraform/hcl"
)

const statusSuffix = "_status"

func (r *Resource) writeStatusBlock(w *hcl.Writer) {
	w.Block(fmt.Sprintf(`resource "terraform_data" %q`, r.Name+statusSuffix), func() {
		r.writeCount(w)
		w.Attribute("triggers_replace", hcl.Expression(r.Instance(r.Address())+"."+r.Type.creationSignal()))
		for _, patch := range r.Status.GuardedPatches() {
			kubectl(w, patch, true, "Fails, and changes nothing, if the object has a status already.")
		}
		kubectl(w, r.Status.Probe(), false, "Fails the apply if the object still has no status.")
	}, "Sets the status once for each creation of the object.")
}

// kubectl writes a provisioner that runs no shell: the interpreter holds every argument but the last.
func kubectl(w *hcl.Writer, args []string, mayFail bool, comment string) {
	last := len(args) - 1
	interpreter := tree.List(tree.String("kubectl"), hcl.Expression(`"--kubeconfig=${pathexpand(var.kubeconfig)}"`), hcl.Expression(`"--context=${var.kube_context}"`))
	interpreter.Content = append(interpreter.Content, tree.Strings(args[:last]...).Content...)
	settings := tree.MapOf("interpreter", interpreter)
	tree.Append(settings, "command", tree.String(args[last]))
	if mayFail {
		tree.Append(settings, "on_failure", hcl.Expression("continue"))
	}
	w.Block(`provisioner "local-exec"`, func() { w.Attributes(settings) }, comment)
}

// KubectlVariables declares the variables that the blocks which run kubectl need.
const KubectlVariables = `variable "kube_context" {
  description = "The kubeconfig context in which this module runs kubectl. It must be the provider's cluster."
  type        = string
  nullable    = false

  validation {
    condition     = var.kube_context != ""
    error_message = "An empty context would let kubectl use whichever cluster is current."
  }
}

variable "kubeconfig" {
  description = "The path of the kubeconfig file. By default kubectl finds it."
  type        = string
  default     = ""
  nullable    = false
}
`
