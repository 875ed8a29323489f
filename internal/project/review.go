package project

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/vendorize/vendorize/internal/pipeline"
	"github.com/vendorize/vendorize/internal/pipeline/config"
	"github.com/vendorize/vendorize/internal/project/lock"
	"github.com/vendorize/vendorize/internal/project/output"
	"github.com/vendorize/vendorize/internal/project/review"
)

// review prints what an update changes. Failing to compare is no reason not to move the pins, since the guards do not rely on it.
func (r *runner) review(ctx context.Context, b config.Bundle, next pipeline.Input, destination *output.Destination) error {
	next, err := destination.KeepApart(next)
	if err != nil {
		return err
	}
	var result *review.Review
	if next.Memory = destination.Memory(); len(next.Memory.Objects) > 0 {
		result, err = r.compareWithOutput(ctx, b, next, destination)
	} else {
		result, err = r.compareWithPins(ctx, b, next, destination)
	}
	if err != nil {
		r.comment.Unreviewed = append(r.comment.Unreviewed, b.Metadata.Name)
		_, err = fmt.Fprintf(r.Stderr, "%s: no review was possible: %v\n", b.Metadata.Name, err)
		return err
	}
	if result.Bundle = b.Metadata.Name; r.ReviewFormat == review.Markdown {
		r.comment.Add(result)
		return nil
	}
	return result.Write(r.Stdout, r.ReviewFormat)
}

// writeComment prints the reviews in Markdown, which wait for each other since they share the room of one comment.
func (r *runner) writeComment() error {
	if len(r.comment.Bundles) == 0 {
		return nil
	}
	return r.comment.Write(r.Stdout, review.Markdown)
}

func (r *runner) compareWithOutput(ctx context.Context, b config.Bundle, next pipeline.Input, destination *output.Destination) (*review.Review, error) {
	earlier := review.Earlier{Defaults: destination.Defaults()}
	var notes []string
	// The output lacks what the user's edits overwrote, so only the pinned release can show a change there.
	if _, anyPinned := r.pinnedSources(b); anyPinned && review.HasEdits(b.Spec) && !lock.Equal(r.ledger.record(b.Metadata.Name).Pins, r.entries(b, &next)) {
		old, err := r.fetchEarlier(ctx, b, destination)
		if earlier.Sources = old.Sources; err != nil {
			notes = append(notes, "The pinned release can no longer be fetched, so the review cannot show a vendor's change that your patches hide.")
		}
	}
	result, err := review.Regeneration(next, earlier)
	if err == nil {
		result.Notes = append(notes, result.Notes...)
	}
	return result, err
}

// compareWithPins is for an output that is not there to be read back.
func (r *runner) compareWithPins(ctx context.Context, b config.Bundle, next pipeline.Input, destination *output.Destination) (*review.Review, error) {
	old, err := r.fetchEarlier(ctx, b, destination)
	if err != nil {
		return nil, err
	}
	old.With, old.Learned, old.Memory = next.With, next.Learned, next.Memory
	return review.Upgrade(old, next)
}

// fetchEarlier reads the release that the lock pins.
func (r *runner) fetchEarlier(ctx context.Context, b config.Bundle, destination *output.Destination) (pipeline.Input, error) {
	spec := b.Spec
	var anyPinned bool
	if spec.Sources, anyPinned = r.pinnedSources(b); !anyPinned {
		return pipeline.Input{}, errors.New("there is no earlier output, and the lock has no earlier pin")
	}
	spec.With = nil
	pins, _ := lock.Pins(lock.Sources(r.Client, spec), r.ledger.record(b.Metadata.Name).Pins, r.ledger.spare)
	old, err := pipeline.Fetch(ctx, r.Client, spec, pins)
	if err != nil {
		return pipeline.Input{}, fmt.Errorf("the pinned release can no longer be fetched: %w", err)
	}
	return destination.KeepApart(old)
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
