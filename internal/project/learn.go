package project

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/vendorize/vendorize/fetch"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline"
	"github.com/vendorize/vendorize/internal/pipeline/config"
	"github.com/vendorize/vendorize/internal/project/output"
)

var errUnpinned = errors.New("the lock does not pin it")

// lesson is the CRDs that a bundle installs. It is worked out once in a run, when the
// first dependent asks, by which time the bundle has had its turn and its pins are final.
type lesson struct {
	crds []*tree.Node
	err  error
}

// learn returns the CRDs of all that a bundle depends on, directly or not, each after those of its own dependencies.
func (r *runner) learn(ctx context.Context, b config.Bundle) (crds []*tree.Node, err error) {
	seen := map[string]bool{}
	var visit func(names []string) error
	visit = func(names []string) error {
		for _, name := range names {
			if seen[name] {
				continue
			}
			seen[name] = true
			dependency := r.project.byName[name]
			if err := visit(dependency.Spec.DependsOn); err != nil {
				return err
			}
			l, known := r.lessons[name]
			if !known {
				l.crds, l.err = r.installedCRDs(ctx, dependency)
				r.lessons[name] = l
			}
			if l.err != nil {
				return fmt.Errorf("it depends on %s, whose CRDs cannot be read: %w", name, l.err)
			}
			crds = append(crds, l.crds...)
		}
		return nil
	}
	err = visit(b.Spec.DependsOn)
	return crds, err
}

// installedCRDs returns a bundle's CRDs as its output has them, since that is what the cluster gets.
// The bundle's findings are for its own run to report.
func (r *runner) installedCRDs(ctx context.Context, b config.Bundle) ([]*tree.Node, error) {
	in, err := r.fetchPinned(ctx, b)
	if err != nil {
		return nil, err
	}
	if in.Learned, err = r.learn(ctx, b); err != nil {
		return nil, err
	}
	destination, err := output.Open(b.Spec, r.project.dir())
	if err != nil {
		return nil, err
	}
	if in, err = destination.KeepApart(in); err != nil {
		return nil, err
	}
	in.Memory = destination.Memory()
	normalized, err := pipeline.Normalize(in, b.Spec.Target())
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(normalized.Objects, func(root *tree.Node) bool { return object.Identify(root).GroupKind() != object.CRD }), nil
}

// fetchPinned reads no remote source without a pin, since the lock could then not say what the dependent was made from.
func (r *runner) fetchPinned(ctx context.Context, b config.Bundle) (pipeline.Input, error) {
	name := b.Metadata.Name
	pins, err := r.ledger.pins(name)
	if err != nil {
		return pipeline.Input{}, err
	}
	for _, source := range r.ledger.sources[name] {
		if source.Remote && pins[source.Address].Digest == "" {
			return pipeline.Input{}, fmt.Errorf("%s: %w; run `vendorize sync %s` first", source.ID, errUnpinned, name)
		}
	}
	in, err := pipeline.Fetch(ctx, r.Client, b.Spec, pins)
	if errors.Is(err, fetch.ErrChanged) {
		err = fmt.Errorf("%w; if you expect the change, run `vendorize update %s`", err, name)
	}
	// Only reading a chart tells which dependencies it has.
	for i, fetched := range slices.Concat(in.Sources, in.With) {
		if source := r.ledger.sources[name][i]; fetched.Pin.Dependencies != "" && fetched.Pin.Dependencies != pins[source.Address].Dependencies {
			return pipeline.Input{}, fmt.Errorf("a dependency of %s: %w; run `vendorize sync %s` first", source.ID, errUnpinned, name)
		}
	}
	return in, err
}

// staleOrError lets Check count a dependency's missing or wrong pin as it does a bundle's own.
func (r *runner) staleOrError(err error) error {
	if r.Mode == Check && (errors.Is(err, errUnpinned) || errors.Is(err, fetch.ErrChanged)) {
		r.stale(r.ledger.Path, err.Error())
		return nil
	}
	return err
}
