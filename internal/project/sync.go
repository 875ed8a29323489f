package project

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/vendorize/vendorize/fetch"
	"github.com/vendorize/vendorize/internal/pipeline"
	"github.com/vendorize/vendorize/internal/pipeline/config"
	"github.com/vendorize/vendorize/internal/project/lock"
	"github.com/vendorize/vendorize/internal/project/output"
	"github.com/vendorize/vendorize/internal/project/review"
	"github.com/vendorize/vendorize/internal/project/turn"
	"github.com/vendorize/vendorize/internal/support/interrupt"
)

// Mode is what a run does with pins and files.
type Mode int

// The modes.
const (
	Sync   Mode = iota // pins what is new, and regenerates
	Check              // names the files that Sync would change
	Update             // moves the pins, reviews the upgrade, and regenerates
)

// Run holds the settings of one run.
type Run struct {
	Mode   Mode
	Names  []string
	Client fetch.Client
	// AllowRemoval and Accept add to each bundle's own.
	AllowRemoval, Accept []string
	// Report overrides each bundle's own form of findings. ReviewFormat is one of review.Formats.
	Report, ReviewFormat string
	Stdout, Stderr       io.Writer
}

// Run goes through the chosen bundles, so that one's failure stops no other.
// It reports whether any has findings that fail it or, in Check, is stale.
func (p *Project) Run(ctx context.Context, run Run) (failed bool, err error) {
	bundles, err := p.choose(run.Names)
	if err != nil {
		return false, err
	}
	run.Client.Dir = p.dir()
	folders := []string{p.dir()}
	for _, b := range bundles {
		if run.Mode != Check {
			folders = append(folders, output.Folders(b.Spec, p.dir())...)
		}
	}
	endTurn, err := turn.Take(ctx, folders...)
	if err != nil {
		return false, err
	}
	defer endTurn()
	r := runner{Run: run, project: p, lessons: map[string]lesson{}}
	if r.ledger, err = p.readLedger(run.Client); err != nil {
		return false, err
	}
	// The lock is stored once, also after a signal, so that it always tells what the outputs were made from.
	var lockErr error
	storeLock := interrupt.Finally(func() { lockErr = r.storeLock() })
	err = r.bundles(ctx, bundles)
	storeLock()
	return r.failed, errors.Join(err, lockErr)
}

type runner struct {
	Run
	project *Project
	ledger  *ledger
	lessons map[string]lesson
	comment review.Set
	failed  bool
	// wrote is set once an output is written, and lockWritable once the lock is.
	wrote, lockWritable bool
}

func (r *runner) bundles(ctx context.Context, bundles []config.Bundle) error {
	var errs []error
	for _, b := range bundles {
		if err := r.bundle(ctx, b); ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", b.Metadata.Name, err))
		}
	}
	errs = append(errs, r.writeComment(), interrupt.Shield(ctx, func() error {
		r.reportOrphans(len(errs) == 0 && !r.failed)
		return nil
	}))
	if r.Mode == Check && r.ledger.Stale() {
		r.stale(r.ledger.Path, "it differs from what `vendorize sync` would write")
	}
	return errors.Join(errs...)
}

func (r *runner) storeLock() error {
	if r.wrote {
		return r.ledger.Write()
	}
	return r.ledger.Restore()
}

func (r *runner) bundle(ctx context.Context, b config.Bundle) error {
	name := b.Metadata.Name
	b.Spec.AllowRemoval = slices.Concat(b.Spec.AllowRemoval, r.AllowRemoval)
	b.Spec.Accept = slices.Concat(b.Spec.Accept, r.Accept)
	input, err := r.fetch(ctx, b)
	if input == nil {
		return err
	}
	if input.Learned, err = r.learn(ctx, b); err != nil {
		return r.staleOrError(err)
	}
	destination, err := output.Open(b.Spec, r.project.dir())
	if err != nil {
		return err
	}
	if err := destination.RecallFile(); err != nil {
		return err
	}
	if r.Mode == Update {
		if err := r.review(ctx, b, *input, destination); err != nil {
			return err
		}
	}
	pending, findings, err := Generate(*input, destination)
	if err != nil {
		return err
	}
	findings.Bundle = name
	r.failed = r.failed || findings.Failed
	if r.Mode != Check || findings.Failed {
		if err := findings.Write(r.Stderr, cmp.Or(r.Report, b.Spec.Report)); err != nil {
			return err
		}
	}
	switch {
	case findings.Failed || r.reportStrays(b, pending):
		return nil
	case r.Mode == Check:
		for _, change := range pending.Stale() {
			r.staleOutput(change)
		}
		r.ledger.set(b, r.entries(b, input))
		return nil
	}
	return interrupt.Shield(ctx, func() error { return r.write(b, r.entries(b, input), pending) })
}

// write stores the lock ahead of the first output that changes it, so that a lock which cannot be written changes nothing.
func (r *runner) write(b config.Bundle, pins []lock.Entry, pending output.Pending) (err error) {
	undo := r.ledger.set(b, pins)
	if !r.lockWritable && r.ledger.changed {
		err = r.ledger.Write()
		r.lockWritable = err == nil
	}
	if err == nil {
		err = pending.Write(r.Stdout)
	}
	if err != nil {
		undo()
		return err
	}
	r.wrote = true
	return nil
}

// fetch returns no input and no error for a bundle that Check finds stale without it.
func (r *runner) fetch(ctx context.Context, b config.Bundle) (*pipeline.Input, error) {
	name := b.Metadata.Name
	pins, err := r.ledger.pins(name)
	if r.Mode == Update {
		pins = nil
	} else if err != nil {
		return nil, err
	}
	for _, source := range r.ledger.sources[name] {
		if r.Mode == Check && r.Client.Offline && source.Remote && pins[source.Address].Digest == "" {
			r.stale(r.ledger.Path, "it does not pin "+source.ID)
			return nil, nil
		}
	}
	input, err := pipeline.Fetch(ctx, r.Client, b.Spec, pins)
	if errors.Is(err, fetch.ErrChanged) {
		err = fmt.Errorf("%w; if you expect the change, run `vendorize update %s`", err, name)
		if r.Mode == Check { // an edited pin looks the same as changed bytes
			r.stale(r.ledger.Path, err.Error())
			return nil, nil
		}
	}
	if err != nil {
		return nil, err
	}
	return &input, nil
}

func (r *runner) entries(b config.Bundle, input *pipeline.Input) []lock.Entry {
	var entries []lock.Entry
	sources := slices.Concat(input.Sources, input.With)
	for i, address := range slices.Concat(b.Spec.Sources, b.Spec.With) {
		if id, remote := r.Client.Identify(address); remote || sources[i].Pin.Dependencies != "" {
			entries = append(entries, lock.NewEntry(id, i >= len(b.Spec.Sources), sources[i].Pin))
		}
	}
	return entries
}
