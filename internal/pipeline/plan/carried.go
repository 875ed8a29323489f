package plan

import (
	"github.com/vendorize/vendorize/filters"
	"github.com/vendorize/vendorize/internal/kube/status"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/pipeline/report"
)

// noteWhatIsNotCarried warns of what Terraform needs and the target has no place for.
func (p *Plan) noteWhatIsNotCarried(notes *report.Notes) {
	if !p.Target.ForTerraform() || p.Target.HasBlocks() {
		return
	}
	for _, o := range p.Objects {
		if status.Read(o.Root, p.Definitions) != nil {
			notes.Add(filters.Warning, report.RuleStateless, o.Root,
				"this output cannot restore a relocated status, which stays in the annotation "+object.StatusAnnotation,
				"run the commands that `vendorize status` prints after the apply, or use --format module").Path = "status"
		}
	}
	for _, o := range p.Objects {
		if !p.Target.HasSettings() && !o.IsZero() {
			severity := filters.Info
			if o.needsSettings {
				severity = filters.Warning
			}
			notes.Add(severity, report.RuleStateless, o.Root, "the object needs settings such as computed_fields, and a map of manifests has no place for them",
				"use `vendorize external`, whose result has them, or --format module")
		}
	}
}
