package review

import (
	"fmt"
	"slices"

	"github.com/vendorize/vendorize/internal/kube/builtin"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/pipeline/plan"
	"github.com/vendorize/vendorize/internal/support/shell"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

const childModuleNote = "Each address starts at the generated output. If your root module calls that as a child module, put module.NAME. in front."

// address returns where Terraform has an object, or "" if vendorize does not choose that. next is nil for one that is removed.
func (c *comparison) address(id object.ID, next *plan.Object) string {
	before := c.input.Memory.Object(id)
	var module string
	if c.next.Target.Staged && builtin.Stage(id).IsFirst() {
		module = plan.FirstStageModule
	}
	switch {
	case !c.input.Spec.Target().Blocks && !c.input.Spec.WritesStdout():
	case next != nil:
		return resource.InModule(c.next.ImportModule, next.FullAddress())
	case before.Name != "" && before.ResourceType != "":
		return resource.InModule(c.next.ImportModule, resource.InModule(module, before.ResourceType+"."+before.Name))
	}
	return ""
}

// command puts a command of Terraform's into a phrase, which it leaves out if the address is not known.
func (c *comparison) command(phrase, address string, args ...string) string {
	if address == "" {
		return ""
	}
	c.noteAddresses()
	return fmt.Sprintf(phrase, "`terraform "+shell.Join(args)+"`")
}

func (c *comparison) quoteAddress(address string) string {
	if address == "" {
		return "a new address"
	}
	c.noteAddresses()
	return "the new address `" + address + "`"
}

func (c *comparison) noteAddresses() {
	if c.next.ImportModule == "" && !slices.Contains(c.Notes, childModuleNote) {
		c.Notes = append(c.Notes, childModuleNote)
	}
}
