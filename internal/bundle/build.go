package bundle

import (
	"fmt"
	"io"

	"github.com/vendorize/vendorize/filters"
	"github.com/vendorize/vendorize/internal/pipeline/report"
	"github.com/vendorize/vendorize/internal/project/outdir"
)

// Output is a rendered bundle that is not written yet.
type Output struct {
	*Result
	data   []byte
	update *outdir.Update
}

// Build normalizes and renders the input, against what its output folder remembers.
func (in *Input) Build() (*Output, error) {
	earlier, err := in.EarlierState()
	if err != nil {
		return nil, err
	}
	next := outdir.State{Format: in.Spec.OutputFormat()}
	if targetOf(&in.Spec) != filters.Kubectl {
		next.ResourceType = in.terraformOptions().ResourceType
	}
	if err := in.checkSameKind(earlier, next); err != nil {
		return nil, err
	}
	result, err := in.Normalize(earlier.Declared)
	if err != nil {
		return nil, err
	}
	resources, err := result.namedResources(earlier)
	if err != nil {
		return nil, err
	}
	result.guardRemovals(earlier)
	out := &Output{Result: result}
	if !in.Spec.WritesFolder() {
		out.data = result.renderFile(resources)
		return out, nil
	}
	next.Declared, next.Objects = result.declared, remember(resources)
	out.update, err = outdir.Compare(in.outputPath(), earlier, next, result.renderFolder(resources))
	return out, err
}

// EarlierState returns what the output folder remembers, which is nothing for any other output.
func (in *Input) EarlierState() (outdir.State, error) {
	switch {
	case in.Spec.WritesFolder():
		return outdir.ReadState(in.outputPath())
	case in.Spec.WritesStdout():
		return outdir.State{}, nil
	}
	return outdir.State{}, outdir.CheckUnclaimed(in.outputPath())
}

func (in *Input) outputPath() string { return in.resolve(in.Spec.Output) }

func (in *Input) checkSameKind(earlier, next outdir.State) error {
	const advice = "Terraform or a GitOps tool could destroy every object; write to a new folder, and move the state there"
	switch {
	case earlier.Format == "":
	case earlier.Format != next.Format:
		return fmt.Errorf("%s holds output in the format %s, not %s; over it, %s", in.outputPath(), earlier.Format, next.Format, advice)
	case earlier.ResourceType != next.ResourceType:
		return fmt.Errorf("%s holds the resource type %s, not %s; over it, %s", in.outputPath(), earlier.ResourceType, next.ResourceType, advice)
	}
	return nil
}

// Report returns the findings, with the verdict that the spec asks for.
func (r *Result) Report() report.Report {
	return report.New(len(r.Objects), r.Findings(), r.Spec.FailOn)
}

// Stale returns the files that Write would change.
func (o *Output) Stale() []string {
	switch {
	case o.update != nil:
		return o.update.Stale()
	case outdir.Holds(o.outputPath(), o.data):
		return nil
	}
	return []string{o.outputPath()}
}

// Write writes the output where the spec says, which by default is stdout.
func (o *Output) Write(stdout io.Writer) error {
	switch {
	case o.update != nil:
		return o.update.Apply()
	case o.Spec.WritesStdout():
		_, err := stdout.Write(o.data)
		return err
	}
	return outdir.WriteFile(o.outputPath(), o.data)
}
