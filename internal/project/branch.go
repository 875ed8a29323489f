package project

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/vendorize/vendorize/internal/pipeline"
	"github.com/vendorize/vendorize/internal/pipeline/config"
	"github.com/vendorize/vendorize/internal/project/lock"
	"github.com/vendorize/vendorize/internal/project/review"
	"github.com/vendorize/vendorize/internal/project/revision"
	"github.com/vendorize/vendorize/internal/support/interrupt"
)

// ReviewBranch reviews what the working tree changes against a git revision, in the run's
// bundles. If only some bundles cannot be reviewed, it returns the review of the others with the error.
func (p *Project) ReviewBranch(ctx context.Context, run Run, rev string) (*review.Set, error) {
	commit, err := revision.Find(ctx, p.dir(), rev)
	if err != nil {
		return nil, err
	}
	files, err := commit.NewCopy(ctx)
	if err != nil {
		return nil, err
	}
	defer interrupt.Finally(files.Close)()
	old, err := p.openBase(ctx, run, files)
	if err != nil {
		return nil, err
	}
	next, err := p.newReader(run)
	if err != nil {
		return nil, err
	}
	pairs, err := p.choosePairs(pairUp(old.bundles, p.bundles), run.Names)
	if err != nil {
		return nil, err
	}
	set := review.NewSet(commit.Commit, commit.Note, old.note)
	var errs []error
	for _, pair := range pairs {
		result, err := pair.review(ctx, old, next)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		} else if err != nil {
			errs = append(errs, fmt.Errorf("%s: %s", pair.name(), files.Describe(err)))
			set.Unreviewed = append(set.Unreviewed, pair.name())
			continue
		}
		result.Bundle, result.Notes = pair.name(), slices.Concat(pair.notes(), result.Notes)
		set.Add(result)
	}
	return set, errors.Join(errs...)
}

// pair is a bundle at the base and in the working tree. One side may be nil.
type pair struct{ old, next *config.Bundle }

func (p pair) name() string { return cmp.Or(p.next, p.old).Metadata.Name }

// pairUp goes by output before name, since the output is what Terraform applies.
func pairUp(old, next []config.Bundle) []pair {
	pairs, taken := make([]pair, len(next)), make([]bool, len(old))
	for _, key := range []func(config.Bundle) string{
		func(b config.Bundle) string { return lock.OutputOf(b.Spec) },
		func(b config.Bundle) string { return b.Metadata.Name },
	} {
		index := map[string]int{}
		for j, b := range old {
			index[key(b)] = j
		}
		for i := range next {
			pairs[i].next = &next[i]
			if j, found := index[key(next[i])]; found && !taken[j] && pairs[i].old == nil {
				pairs[i].old, taken[j] = &old[j], true
			}
		}
	}
	for j := range old {
		if !taken[j] {
			pairs = append(pairs, pair{old: &old[j]})
		}
	}
	return pairs
}

// choosePairs also takes a name that only the base has.
func (p *Project) choosePairs(pairs []pair, names []string) ([]pair, error) {
	if len(names) == 0 {
		return pairs, nil
	}
	had := func(pair pair, name string) bool { return pair.old != nil && pair.old.Metadata.Name == name }
	current := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return slices.ContainsFunc(pairs, func(pair pair) bool { return had(pair, name) })
	})
	_, err := p.choose(current)
	return slices.DeleteFunc(pairs, func(pair pair) bool {
		return !slices.ContainsFunc(names, func(name string) bool { return pair.name() == name || had(pair, name) })
	}), err
}

func (p pair) notes() (notes []string) {
	switch {
	case p.old == nil:
		return []string{"The branch adds this bundle."}
	case p.next == nil:
		return []string{"The branch removes this bundle. The review shows what happens once you delete its output, " + p.old.Spec.Output + "."}
	}
	if name := p.old.Metadata.Name; name != p.name() {
		notes = append(notes, "The branch renames this bundle from "+name+".")
	}
	place := func(spec config.Spec) string { return lock.OutputOf(spec) + " (" + spec.OutputFormat().Name() + ")" }
	if before, after := place(p.old.Spec), place(p.next.Spec); before != after {
		notes = append(notes, "The output moves from "+before+" to "+after+". The review assumes that you move the objects' state along with it.")
	}
	return notes
}

func (p pair) review(ctx context.Context, old *base, next *reader) (result *review.Review, err error) {
	var after pipeline.Input
	var notes []string
	if p.next == nil {
		after.Spec = config.Spec{Output: p.old.Spec.Output, Format: p.old.Spec.Format, Split: p.old.Spec.Split}
	} else if after, err = next.input(ctx, *p.next); err != nil {
		return nil, err
	} else if unpinned := next.unpinned[p.name()]; len(unpinned) > 0 {
		notes = append(notes, "The lock does not pin "+strings.Join(unpinned, ", ")+" yet, so the review uses what that source serves now. Run `vendorize update "+p.name()+"` to pin it.")
	}
	var unreadable error
	if p.old != nil {
		var before pipeline.Input
		if before, unreadable = old.input(ctx, *p.old); unreadable == nil {
			result, err = review.Upgrade(before, after)
			if errors.Is(err, review.ErrOldSide) {
				unreadable = err
			}
		}
	}
	if p.old == nil || unreadable != nil {
		// An added bundle may take over a folder that `fetch` wrote.
		destination, openErr := old.output(ctx, cmp.Or(p.old, p.next).Spec)
		if openErr != nil {
			return nil, errors.Join(unreadable, openErr)
		}
		if after.Memory = destination.Memory(); unreadable != nil && len(after.Memory.Objects) == 0 {
			return nil, fmt.Errorf("the base has no committed output, and cannot be built from its sources: %w", unreadable)
		} else if unreadable != nil {
			fmt.Fprintf(old.Stderr, "%s: the base cannot be built from its sources: %s\n", p.name(), old.files.Describe(unreadable))
			notes = append(notes, "The base cannot be built from its sources, so the review compares with the output that was committed there. It cannot show a vendor's change that your patches hide.")
		}
		result, err = review.Regeneration(after, review.Earlier{Defaults: destination.Defaults()})
	}
	if err != nil {
		return nil, err
	}
	result.Notes = append(notes, result.Notes...)
	return result, nil
}
