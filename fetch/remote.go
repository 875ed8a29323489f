package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/vendorize/vendorize/fetch/internal/address"
)

// fetchRemote serves a pinned source from the cache if it can, and holds a
// download to its pin.
func (r *run) fetchRemote(ctx context.Context, a address.Address, pin Pin) (Source, error) {
	if err := pin.validate(); err != nil {
		return Source{}, err
	}
	store := cache(r.CacheDir)
	miss := errors.New("it is not pinned")
	var cached snapshot
	confirmed := store.confirmation(a, pin.Digest)
	if pin.Digest != "" {
		if cached, miss = store.load(pin.Digest, r.budget.Max); miss == nil && (r.Offline || !confirmed.needed()) {
			return r.replay(ctx, a, cached, pin)
		}
	}
	if r.Offline {
		return Source{}, fmt.Errorf("cannot be read offline: %w", miss)
	}
	source, content, err := r.download(ctx, a, pin)
	if err != nil && miss == nil && !confirmed.hasOthers() && !errors.Is(err, ErrChanged) && ctx.Err() == nil {
		// Nothing says that the address has changed, and its token may have expired since it was cached.
		return r.replay(ctx, a, cached, pin)
	} else if err != nil {
		return Source{}, err
	}
	source.Pin.Digest = content.digest()
	switch {
	case pin.Digest != "" && pin.Digest != source.Pin.Digest:
		return Source{}, fmt.Errorf("%w: pinned %s, found %s", ErrChanged, pin.Digest, source.Pin.Digest)
	case pin.Digest == "" && pin.Commit != "" && a.Kind == address.Git && pin.Commit != source.Pin.Commit:
		return Source{}, fmt.Errorf("%w: pinned commit %s, found %s", ErrChanged, pin.Commit, source.Pin.Commit)
	}
	_ = store.store(source.Pin.Digest, content) // Without the cache the next run is only slower.
	store.confirmation(a, source.Pin.Digest).record()
	return source, nil
}

func (r *run) replay(ctx context.Context, a address.Address, cached snapshot, pin Pin) (Source, error) {
	if cached.chart {
		return r.replayChart(a, cached, pin)
	}
	index, err := cached.index(r.budget)
	if err != nil {
		return Source{}, err
	}
	source, _, err := r.read(ctx, a, index, cached.start)
	source.Pin = pin
	return source, err
}

func (r *run) download(ctx context.Context, a address.Address, pin Pin) (Source, snapshot, error) {
	var work workspace
	defer work.close()
	opened, err := r.open(ctx, &work, a, pin)
	if err != nil {
		return Source{}, snapshot{}, err
	}
	source, content, err := r.readOpened(ctx, a, opened, pin)
	source.Pin = Pin{Commit: opened.commit, Version: cmp.Or(opened.version, source.Pin.Version), Manifest: opened.manifest}
	switch {
	case err == nil:
	case ctx.Err() != nil:
		err = context.Cause(ctx) // A killed git shows only as a broken pipe.
	case pin.Commit != "" && opened.commit != "" && pin.Commit != opened.commit:
		err = fmt.Errorf("%w: commit %s is gone, and at %s: %w", ErrChanged, pin.Commit, opened.commit, err)
	case pin.Digest != "" && pin.Commit == "" && errors.Is(err, errNoManifests):
		err = fmt.Errorf("%w: %w", ErrChanged, err)
	}
	return source, content, err
}

// validate matters because the digest becomes a file name, the manifest part of a URL, and the commit an argument of git.
func (p Pin) validate() error {
	if p.Digest != "" && !isDigest(p.Digest) {
		return fmt.Errorf("the pinned digest %q is not sha256: and 64 hexadecimal digits", p.Digest)
	}
	if p.Manifest != "" && !isDigest(p.Manifest) {
		return fmt.Errorf("the pinned manifest %q is not sha256: and 64 hexadecimal digits", p.Manifest)
	}
	if p.Commit != "" && !isHex(p.Commit, 40) && !isHex(p.Commit, 64) {
		return fmt.Errorf("the pinned commit %q is not 40 hexadecimal digits, or 64", p.Commit)
	}
	return nil
}

func isDigest(s string) bool {
	digits, ok := strings.CutPrefix(s, digestPrefix)
	return ok && isHex(digits, 64)
}

func isHex(s string, length int) bool {
	return len(s) == length && strings.Trim(s, "0123456789abcdef") == ""
}
