package review

import (
	"maps"
	"slices"

	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline"
	"github.com/vendorize/vendorize/internal/pipeline/config"
	"github.com/vendorize/vendorize/internal/pipeline/plan"
	"github.com/vendorize/vendorize/internal/terraform/facts"
)

// asModule is the target for which objects are reviewed when their output is not for Terraform.
var asModule = facts.Target{Terraform: true, Settings: true, Blocks: true, Staged: true, Folder: true}

// Upgrade plans both inputs as a Terraform module, the second after the first, and reviews the difference.
func Upgrade(before, after pipeline.Input) (*Review, error) {
	before.Memory.Lasts = true
	old, err := pipeline.RunAllowingNone(before, asModule)
	if err != nil {
		return nil, err
	}
	after.Memory = old.Memory
	next, err := pipeline.RunAllowingNone(after, asModule)
	if err != nil {
		return nil, err
	}
	if len(old.Objects)+len(next.Objects) == 0 {
		return nil, pipeline.ErrNothingLeft
	}
	return compare(old, next), nil
}

// Regeneration reviews an input against what its output holds.
func Regeneration(in pipeline.Input) (*Review, error) {
	if target := in.Spec.Target(); target.Terraform {
		next, err := pipeline.RunAllowingNone(in, target)
		if err != nil {
			return nil, err
		}
		return compare(plan.Installed(in.Memory, next), next), nil
	}
	// What was written has had the user's edits, and today's must not be made to it.
	written := pipeline.Input{With: in.With, Learned: in.Learned, Memory: in.Memory, Spec: config.Spec{KubeVersion: in.Spec.KubeVersion, Skip: in.Spec.Skip, Schemaless: in.Spec.Schemaless}}
	for _, key := range slices.Sorted(maps.Keys(in.Memory.Objects)) {
		if root := in.Memory.Objects[key].Written().Manifest; root != nil {
			written.Items = append(written.Items, tree.Clone(root))
		}
	}
	return Upgrade(written, in)
}
