package change

import (
	"github.com/vendorize/vendorize/internal/pipeline/report"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

// guardImport bars an import for which the provider would destroy and recreate the object.
func guardImport(c *Change) []Hazard {
	o := c.After
	if o == nil || !o.Imported && !c.Retyped() {
		return nil
	}
	h := Hazard{Kind: Kind{report.RuleImport, "object-replaced"}, Gate: Barred}
	if c.Retyped() {
		h.Rule = report.RuleHandover
	}
	switch {
	case o.ReplacedOnChange() && c.Retyped():
		h.Message = c.describeRetyping() + ", and Terraform replaces a schemaless resource that it imports"
		h.Steps.First = "first regenerate with --schemaless declare and the old type, and apply that"
	case o.ReplacedOnChange():
		h.Message = "the resource is schemaless, so Terraform would destroy and recreate it on import"
		h.Steps.First = "use --schemaless declare with its CRD in the bundle, or --resource-type " + resource.UnlimitedType().Name()
	default:
		return nil
	}
	return []Hazard{h}
}
