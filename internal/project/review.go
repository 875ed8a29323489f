package project

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/vendorize/vendorize/internal/pipeline"
	"github.com/vendorize/vendorize/internal/pipeline/config"
	"github.com/vendorize/vendorize/internal/project/lock"
	"github.com/vendorize/vendorize/internal/project/review"
	"github.com/vendorize/vendorize/internal/terraform/memory"
)

// review prints what an update changes. Failing to compare is no reason not to move the pins, since the guards do not rely on it.
func (r *runner) review(ctx context.Context, b config.Bundle, next pipeline.Input, remembered memory.Memory) error {
	next.Memory = remembered
	var result *review.Review
	var err error
	if len(remembered.Objects) > 0 {
		result, err = review.Regeneration(next)
	} else {
		result, err = r.compareWithPins(ctx, b, next)
	}
	if err != nil {
		_, err = fmt.Fprintf(r.Stderr, "%s: no review was possible: %v\n", b.Metadata.Name, err)
		return err
	}
	result.Bundle = b.Metadata.Name
	return result.Write(r.Stdout, r.ReviewFormat)
}

// compareWithPins is for an output that is not there to be read back.
func (r *runner) compareWithPins(ctx context.Context, b config.Bundle, next pipeline.Input) (*review.Review, error) {
	spec := b.Spec
	var anyPinned bool
	if spec.Sources, anyPinned = r.pinnedSources(b); !anyPinned {
		return nil, errors.New("there is no earlier output, and the lock has no earlier pin")
	}
	spec.With = nil
	pins, _ := lock.Pins(lock.Sources(r.Client, spec), r.ledger.record(b.Metadata.Name).Pins, r.ledger.spare)
	old, err := pipeline.Fetch(ctx, r.Client, spec, pins)
	if err != nil {
		return nil, fmt.Errorf("the pinned bytes can no longer be had: %w", err)
	}
	old.With, old.Learned, old.Memory = next.With, next.Learned, next.Memory
	return review.Upgrade(old, next)
}

// pinnedSources returns the bundle's sources as the lock has them. Those that the
// configuration has since replaced take the place of the first new one.
func (r *runner) pinnedSources(b config.Bundle) (addresses []string, anyPinned bool) {
	pins, _ := r.ledger.pins(b.Metadata.Name)
	newAt := -1
	var kept []string
	for _, address := range b.Spec.Sources {
		id, remote := r.Client.Identify(address)
		if !remote || pins[address].Digest != "" {
			addresses, kept, anyPinned = append(addresses, address), append(kept, id), anyPinned || remote || pins[address].Dependencies != ""
		} else if newAt < 0 {
			newAt = len(addresses)
		}
	}
	var replaced []string
	for _, entry := range r.ledger.record(b.Metadata.Name).Pins {
		if !entry.With && !slices.Contains(kept, entry.Source) {
			replaced = append(replaced, entry.Source)
		}
	}
	return slices.Insert(addresses, max(newAt, 0), replaced...), anyPinned || len(replaced) > 0
}
