package pipeline

import (
	"github.com/vendorize/vendorize/filters"
	"github.com/vendorize/vendorize/internal/pipeline/report"
	"github.com/vendorize/vendorize/internal/terraform/facts"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

// Check says what the default resource type would do with the input as it is. It
// runs the rules' checks for one file of blocks, and ranks each finding by its effect, mended or not.
func Check(in Input) (report.Report, error) {
	in.Spec.SecretType = resource.DefaultType().Name()
	result, err := normalize(in, facts.Blocks, filters.Checks)
	if err != nil {
		return report.Report{}, err
	}
	var findings []filters.Finding
	for _, finding := range result.Findings {
		switch finding.Effect {
		case filters.Rejected, filters.Inconsistent, filters.Dropped:
			finding.Severity = filters.Error
		case filters.Differs, filters.Replaced, filters.DryRun:
			finding.Severity = filters.Warning
		default:
			if finding.Fixed && finding.Severity == filters.Info {
				continue // a tidying that Terraform does not need
			}
		}
		if finding.Fixed && finding.Effect != "" {
			finding.Remedy += " (`vendorize fetch` takes care of this)"
		}
		finding.Fixed = false
		findings = append(findings, finding)
	}
	return report.New(len(result.Objects), findings, in.Spec.FailOn), nil
}
