package review

import (
	"cmp"
	"fmt"

	"github.com/vendorize/vendorize/internal/pipeline"
	"github.com/vendorize/vendorize/internal/terraform/facts"
)

// Upgrade plans both inputs as a module, the second after the first, and reviews the difference. Selectors may leave one side empty.
func Upgrade(before, after pipeline.Input) (*Review, error) {
	before.Memory.Lasts = true
	old, _, err := pipeline.Run(before, facts.Module)
	if old == nil {
		return nil, fmt.Errorf("the old side: %w", err)
	}
	after.Memory = old.Memory
	next, _, err := pipeline.Run(after, facts.Module)
	if next == nil || len(old.Objects)+len(next.Objects) == 0 {
		return nil, cmp.Or(err, pipeline.ErrNothingLeft)
	}
	c := newComparison(after, next)
	c.objects()
	return c.finish(before.Sources), nil
}
