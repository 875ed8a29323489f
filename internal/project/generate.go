package project

import (
	"github.com/vendorize/vendorize/internal/pipeline"
	"github.com/vendorize/vendorize/internal/pipeline/report"
	"github.com/vendorize/vendorize/internal/project/output"
)

// Generate plans the input against what its destination remembers, and renders it.
// The spec's relative paths resolve in dir.
func Generate(in pipeline.Input, dir string) (output.Pending, report.Report, error) {
	destination, err := output.Open(in.Spec, dir)
	if err != nil {
		return nil, report.Report{}, err
	}
	if in.Spec.WritesFolder() {
		in.Memory = destination.Memory()
	}
	p, findings, err := pipeline.Run(in, in.Spec.Target())
	if err != nil {
		return nil, report.Report{}, err
	}
	pending, err := destination.Prepare(p)
	return pending, findings, err
}
