package project

import (
	"github.com/vendorize/vendorize/internal/pipeline"
	"github.com/vendorize/vendorize/internal/pipeline/report"
	"github.com/vendorize/vendorize/internal/project/output"
)

// Generate plans the input against what its destination remembers, and renders it.
func Generate(in pipeline.Input, destination *output.Destination) (output.Pending, report.Report, error) {
	in, err := destination.KeepApart(in)
	if err != nil {
		return nil, report.Report{}, err
	}
	in.Memory = destination.Memory()
	in.Learned = usedCRDs(in)
	p, findings, err := pipeline.Run(in, in.Spec.Target())
	if err != nil {
		return nil, report.Report{}, err
	}
	pending, err := destination.Prepare(p)
	return pending, findings, err
}
