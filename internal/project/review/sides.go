package review

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/vendorize/vendorize/fetch"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline"
	"github.com/vendorize/vendorize/internal/pipeline/config"
	"github.com/vendorize/vendorize/internal/pipeline/plan"
	"github.com/vendorize/vendorize/internal/terraform/facts"
)

// asModule is the target for which objects are reviewed when their output is not for Terraform.
var asModule = facts.Target{Terraform: true, Settings: true, Blocks: true, Staged: true, Folder: true}

func targetOf(spec config.Spec) facts.Target {
	if target := spec.Target(); target.Terraform {
		return target
	}
	return asModule
}

// ErrOldSide is matched by the error for an old input from which no plan can be made.
var ErrOldSide = errors.New("the old side")

// Upgrade plans both inputs for Terraform, the second after the first, and reviews the difference.
func Upgrade(before, after pipeline.Input) (*Review, error) {
	return reviewUpgrade(before, after, before.Sources)
}

func reviewUpgrade(before, after pipeline.Input, earlier []fetch.Source) (*Review, error) {
	before.Memory.Lasts = true
	old, err := pipeline.RunAllowingNone(before, targetOf(before.Spec))
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrOldSide, err)
	}
	after.Memory = old.Memory
	next, err := pipeline.RunAllowingNone(after, targetOf(after.Spec))
	if err != nil {
		return nil, err
	}
	if len(old.Objects)+len(next.Objects) == 0 {
		return nil, pipeline.ErrNothingLeft
	}
	return compare(sideOf(old), sideOf(next), after, earlier), nil
}

// Earlier is what is known of the run that wrote an output, beside its memory.
type Earlier struct {
	// Defaults holds each variable's default.
	Defaults map[string]*tree.Node
	// Sources is empty if the vendor's files are no longer at hand.
	Sources []fetch.Source
}

// Regeneration reviews an input against what its output holds.
func Regeneration(in pipeline.Input, earlier Earlier) (*Review, error) {
	if target := in.Spec.Target(); target.Terraform {
		next, err := pipeline.RunAllowingNone(in, target)
		if err != nil {
			return nil, err
		}
		old := side{plan.Installed(in.Memory, next), earlier.Defaults}
		old.References = next.References
		return compare(old, sideOf(next), in, earlier.Sources), nil
	}
	// What was written has had the user's edits, and today's must not be made to it.
	written := pipeline.Input{With: in.With, Learned: in.Learned, Memory: in.Memory, Spec: config.Spec{KubeVersion: in.Spec.KubeVersion, Skip: in.Spec.Skip, Schemaless: in.Spec.Schemaless}}
	for _, key := range slices.Sorted(maps.Keys(in.Memory.Objects)) {
		if root := in.Memory.Objects[key].Written().Manifest; root != nil {
			written.Items = append(written.Items, tree.Clone(root))
		}
	}
	return reviewUpgrade(written, in, earlier.Sources)
}
