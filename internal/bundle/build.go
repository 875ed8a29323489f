package bundle

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vendorize/vendorize/filters"
	"github.com/vendorize/vendorize/internal/config"
	"github.com/vendorize/vendorize/internal/outdir"
	"github.com/vendorize/vendorize/internal/report"
	"github.com/vendorize/vendorize/internal/terraform"
)

// Output is a rendered bundle that is not written yet.
type Output struct {
	*Result
	data   []byte
	update *outdir.Update
}

// CheckOutput returns an error for output settings that cannot go together.
func CheckOutput(spec *config.Spec) error {
	format := spec.OutputFormat()
	module, imports := spec.Imports()
	perObject := slices.ContainsFunc(spec.Overrides(), func(o config.Override) bool {
		return o.Address != "" || o.FieldManager != "" || o.ForceConflicts != nil || len(o.Computed) > 0 || o.Wait != nil
	})
	forTerraform := perObject || imports || spec.Provider != "" || spec.FieldManager != "" || spec.ForceConflicts || spec.PreventDestroy || spec.ResourceType != ""
	switch {
	case spec.Split && format == config.Map:
		return errors.New("--split does not go with --format map, which is one JSON object")
	case spec.WritesFolder() && spec.WritesStdout():
		return errors.New("--format module and --split write a folder; name it with --output")
	case !spec.WritesFolder() && strings.HasSuffix(filepath.ToSlash(spec.Output), "/"):
		return fmt.Errorf("%s names a folder; name a file, or use --split or --format module", spec.Output)
	case !spec.WritesFolder() && slices.Contains([]string{config.YAML, config.JSON, config.HCL}, spec.Output):
		return fmt.Errorf("the output is a path, not a format; use --format %s, or write ./%[1]s for a file of that name", spec.Output)
	case forTerraform && (format == config.YAML || format == config.JSON):
		return fmt.Errorf("settings for Terraform, such as --provider and --computed, have no effect on %s; choose --format hcl or module", format)
	case format == config.Map && (imports || spec.Provider != "" || spec.PreventDestroy):
		return errors.New("--import, --provider and --prevent-destroy need --format hcl or module, since a map has no blocks")
	case module != "" && !spec.WritesFolder():
		return errors.New("--import=module.NAME writes a second file; use --format module or --split")
	}
	return nil
}

// Build normalizes and renders the input, against what its output folder remembers.
func (in *Input) Build() (*Output, error) {
	earlier, err := in.EarlierState()
	if err != nil {
		return nil, err
	}
	next := outdir.State{Format: in.Spec.OutputFormat()}
	if targetOf(&in.Spec) != filters.Kubectl {
		next.ResourceType = cmp.Or(in.Spec.ResourceType, terraform.KubernetesManifest)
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
