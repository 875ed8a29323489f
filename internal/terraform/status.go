package terraform

import (
	"fmt"
	"slices"

	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/project/outdir"
)

// creationSignal is listed in computed_fields so that it is unknown exactly in
// the plans that create the object. The provider hides uid, and
// replace_triggered_by misses the re-creation of an object that was deleted.
const creationSignal = "metadata.name"

func (o Options) statusBlock(w *writer, r *Resource) {
	trigger := o.address(r.Name) + ".object." + creationSignal
	if o.ResourceType == KubectlManifest {
		trigger = o.address(r.Name) + ".uid"
	}
	w.block(fmt.Sprintf(`resource "terraform_data" %q`, r.Name+"_status"), func() {
		w.attribute("triggers_replace", expression(trigger))
		for _, patch := range r.Status.GuardedPatches() {
			kubectl(w, patch, true, "Fails, and changes nothing, if the object has a status already.")
		}
		kubectl(w, r.Status.Probe(), false, "Fails the apply if the object still has no status.")
	}, "Sets the status once for each creation of the object.")
}

// kubectl writes a provisioner that runs no shell: the interpreter holds every argument but the last.
func kubectl(w *writer, args []string, mayFail bool, comment string) {
	last := len(args) - 1
	interpreter := tree.List(tree.String("kubectl"), expression(`"--kubeconfig=${pathexpand(var.kubeconfig)}"`), expression(`"--context=${var.kube_context}"`))
	interpreter.Content = append(interpreter.Content, tree.Strings(args[:last]...).Content...)
	settings := tree.MapOf("interpreter", interpreter)
	tree.Append(settings, "command", tree.String(args[last]))
	if mayFail {
		tree.Append(settings, "on_failure", expression("continue"))
	}
	w.block(`provisioner "local-exec"`, func() { w.attributes(settings) }, comment)
}

func hasStatus(resources []*Resource) bool {
	return slices.ContainsFunc(resources, func(r *Resource) bool { return r.Status != nil })
}

// variablesFor returns the file of variables that setting a status needs, if any resource has one.
func variablesFor(folder string, resources []*Resource) []outdir.File {
	if !hasStatus(resources) {
		return nil
	}
	return []outdir.File{{Path: folder + "kubectl.tf", Data: []byte(statusVariables)}}
}

const statusVariables = `variable "kube_context" {
  description = "The kubeconfig context in which kubectl sets statuses. It must be the provider's cluster."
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
