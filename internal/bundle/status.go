package bundle

import (
	"slices"
	"strings"

	"github.com/vendorize/vendorize/filters"
	"github.com/vendorize/vendorize/internal/kube/status"
	"github.com/vendorize/vendorize/internal/pipeline/report"
)

// StatusScript returns a shell command for each relocated status, and the findings about statuses.
func (in *Input) StatusScript() (string, report.Report, error) {
	result, err := in.Normalize(nil)
	if err != nil {
		return "", report.Report{}, err
	}
	rule, index := filters.Status{}.Name(), result.CRDs()
	var script strings.Builder
	for _, node := range result.Objects {
		relocated := status.Read(node.YNode(), index)
		if relocated == nil {
			continue
		}
		script.WriteString(relocated.ShellCommand() + "\n")
		if !relocated.RouteKnown() {
			result.notice(filters.Warning, rule, node, "its CRD is unknown, so the command assumes that it has no status subresource", "pass the CRD with --with")
		}
	}
	if script.Len() == 0 {
		result.notice(filters.Warning, rule, nil, "no object has a relocated status", "relocate it first, with `vendorize fetch --status relocate`")
	}
	findings := slices.DeleteFunc(result.Findings(), func(f filters.Finding) bool { return f.Rule != rule || f.Fixed })
	return script.String(), report.New(len(result.Objects), findings, in.Spec.FailOn), nil
}
