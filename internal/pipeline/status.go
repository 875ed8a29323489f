package pipeline

import (
	"slices"
	"strings"

	"github.com/vendorize/vendorize/filters"
	"github.com/vendorize/vendorize/internal/kube/status"
	"github.com/vendorize/vendorize/internal/pipeline/report"
	"github.com/vendorize/vendorize/internal/terraform/facts"
)

// StatusScript returns a shell command for each relocated status, and the findings about statuses.
func StatusScript(in Input) (string, report.Report, error) {
	p, all, err := Run(in, facts.Manifests)
	if err != nil {
		return "", report.Report{}, err
	}
	const rule = "status"
	var script strings.Builder
	var findings []filters.Finding
	for _, o := range p.Objects {
		relocated := status.Read(o.Root, p.Definitions)
		if relocated == nil {
			continue
		}
		script.WriteString(relocated.ShellCommand() + "\n")
		if !relocated.RouteKnown() {
			findings = append(findings, filters.Finding{
				Severity: filters.Warning, Rule: rule, Object: filters.Object(o.ID), Position: filters.Position{File: o.File, Line: o.Root.Line},
				Message: "its CRD is unknown, so the command assumes that it has no status subresource", Remedy: "pass the CRD with --with",
			})
		}
	}
	if script.Len() == 0 {
		findings = append(findings, filters.Finding{
			Severity: filters.Warning, Rule: rule,
			Message: "no object has a relocated status", Remedy: "relocate it first, with `vendorize fetch --status relocate`",
		})
	}
	findings = append(findings, slices.DeleteFunc(all.Findings, func(f filters.Finding) bool { return f.Rule != rule || f.Fixed })...)
	return script.String(), report.New(len(p.Objects), findings, in.Spec.FailOn), nil
}
