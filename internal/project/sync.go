package project

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/vendorize/vendorize/fetch"
	"github.com/vendorize/vendorize/internal/pipeline"
	"github.com/vendorize/vendorize/internal/pipeline/config"
	"github.com/vendorize/vendorize/internal/pipeline/report"
	"github.com/vendorize/vendorize/internal/project/lock"
	"github.com/vendorize/vendorize/internal/project/output"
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
	r := runner{Run: run, project: p, pinned: lock.Lock{Bundles: maps.Clone(p.lock.Bundles)}}
	var errs []error
	for _, b := range bundles {
		if err := r.bundle(ctx, b); ctx.Err() != nil {
			return false, ctx.Err()
		} else if err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", b.Metadata.Name, err))
		}
	}
	// After a failure, the pins of a renamed bundle may be under its old name only.
	if len(run.Names) == 0 && len(errs) == 0 && !r.failed {
		errs = append(errs, r.editLock(func(l *lock.Lock) {
			maps.DeleteFunc(l.Bundles, func(name string, _ []lock.Entry) bool { return !slices.Contains(p.names(), name) })
		}))
	}
	if run.Mode == Check && p.lock.Stale() {
		r.stale(p.lock.Path, "")
	}
	return r.failed, errors.Join(errs...)
}

type runner struct {
	Run
	project *Project
	// pinned is the lock as it was when the run began.
	pinned lock.Lock
	failed bool
}

func (r *runner) bundle(ctx context.Context, b config.Bundle) error {
	name := b.Metadata.Name
	b.Spec.AllowRemoval = slices.Concat(b.Spec.AllowRemoval, r.AllowRemoval)
	b.Spec.Accept = slices.Concat(b.Spec.Accept, r.Accept)
	input, err := r.fetch(ctx, b)
	if input == nil {
		return err
	}
	destination, err := output.Open(b.Spec, r.project.dir())
	if err != nil {
		return err
	}
	if err := destination.RecallFile(); err != nil {
		return err
	}
	if r.Mode == Update {
		if err := r.review(ctx, b, *input, destination.Memory()); err != nil {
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
	case findings.Failed || ctx.Err() != nil:
		return nil
	case r.Mode == Check:
		for _, path := range pending.Stale() {
			r.stale(path, "")
		}
	default:
		if err := pending.Write(r.Stdout); err != nil {
			return err
		}
	}
	return r.editLock(func(l *lock.Lock) { l.Set(name, r.entries(b, input)) })
}

// editLock changes the file or, in Check, only the copy that is compared with it.
func (r *runner) editLock(edit func(*lock.Lock)) error {
	if r.Mode == Check {
		edit(r.project.lock)
		return nil
	}
	return lock.Edit(r.project.dir(), r.Client.CacheDir, edit)
}

// fetch returns no input and no error for a bundle that Check finds stale without it.
func (r *runner) fetch(ctx context.Context, b config.Bundle) (*pipeline.Input, error) {
	name := b.Metadata.Name
	pins := r.pinned.PinsFor(name)
	if r.Mode == Update {
		pins = nil
	}
	for _, address := range slices.Concat(b.Spec.Sources, b.Spec.With) {
		if id, remote := r.Client.Identify(address); r.Mode == Check && r.Client.Offline && remote && pins(id).Digest == "" {
			r.stale(r.project.lock.Path, "it does not pin "+id)
			return nil, nil
		}
	}
	input, err := pipeline.Fetch(ctx, r.Client, b.Spec, pins)
	if errors.Is(err, fetch.ErrChanged) {
		err = fmt.Errorf("%w; if you expect the change, run `vendorize update %s`", err, name)
		if r.Mode == Check { // an edited pin looks the same as changed bytes
			r.stale(r.project.lock.Path, err.Error())
			return nil, nil
		}
	}
	if err != nil {
		return nil, err
	}
	return &input, nil
}

func (r *runner) stale(path, why string) {
	r.failed = true
	why = cmp.Or(why, "it differs from what `vendorize sync` would write")
	if r.Report == "json" {
		_ = report.WriteJSON(r.Stderr, map[string]string{"stale": path, "message": why})
		return
	}
	fmt.Fprintf(r.Stderr, "stale: %s: %s\n", report.OneLine(path), why)
}

func (r *runner) entries(b config.Bundle, input *pipeline.Input) []lock.Entry {
	var entries []lock.Entry
	sources := slices.Concat(input.Sources, input.With)
	for i, address := range slices.Concat(b.Spec.Sources, b.Spec.With) {
		if id, remote := r.Client.Identify(address); remote {
			pin := sources[i].Pin
			entries = append(entries, lock.Entry{Source: id, With: i >= len(b.Spec.Sources), Digest: pin.Digest, Commit: pin.Commit})
		}
	}
	return entries
}
