package resource

import (
	"fmt"
	"strings"

	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/support/parallel"
	"github.com/vendorize/vendorize/internal/terraform/hcl"
)

const triggerSuffix = "_immutable"

// TriggerAddress returns the address of the helper that has the named resource replaced.
func TriggerAddress(name string) string { return "terraform_data." + name + triggerSuffix }

func (r *Resource) writeTriggerBlock(w *hcl.Writer) {
	w.Block(fmt.Sprintf(`resource "terraform_data" %q`, r.Name+triggerSuffix), func() {
		value := tree.String(r.Trigger)
		if len(r.TriggerVariables) > 0 {
			value = tree.List(append([]*tree.Node{value}, parallel.Map(r.TriggerVariables, hcl.Variable)...)...)
		}
		if w.Attribute("triggers_replace", value); r.Reruns {
			// A conditional would give the null a type, which is a change to a state that has no input, and would run the hook.
			w.Attribute("input", hcl.Expressionf("[null, %s][%s ? 1 : 0]", revisionID(r.Release), OnOccasions(r.Release, Upgraded)))
		}
	}, "A digest of what no update can change. When it changes, Terraform replaces the object.")
}

// Triggers returns the triggers among blocks that were read back, by the name of the resource that each is for.
func Triggers(blocks []hcl.Block) map[string]string {
	triggers := map[string]string{}
	for _, block := range blocks {
		if block.Type == "resource" && len(block.Labels) == 2 && block.Labels[0] == "terraform_data" {
			if name, isTrigger := strings.CutSuffix(block.Labels[1], triggerSuffix); isTrigger {
				value := tree.Get(block.Arguments, "triggers_replace")
				triggers[name] = tree.Text(append(tree.Items(value), value)[0])
			}
		}
	}
	return triggers
}
