// Package lock reads and writes vendorize.lock, which pins remote sources.
package lock

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/rogpeppe/go-internal/lockedfile"

	"github.com/vendorize/vendorize/fetch"
	"github.com/vendorize/vendorize/internal/manifest/decode"
	"github.com/vendorize/vendorize/internal/manifest/emit"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/project/output"
)

const (
	// FileName is the lock's name, beside the configuration that it pins.
	FileName      = "vendorize.lock"
	formatVersion = 1
)

// Lock holds each bundle's pins.
type Lock struct {
	Path    string
	Bundles map[string][]Entry
	stored  []byte
}

// Entry pins one remote source.
type Entry struct {
	// Source is the address without credentials.
	Source string `json:"source"`
	// With marks a source that is only learnt from.
	With   bool   `json:"with"`
	Digest string `json:"digest"`
	Commit string `json:"commit"`
}

// Pin returns what the source must match.
func (e Entry) Pin() fetch.Pin { return fetch.Pin{Digest: e.Digest, Commit: e.Commit} }

// Read returns the lock in a folder, which is empty if there is none.
func Read(dir string) (*Lock, error) {
	l := &Lock{Path: filepath.Join(dir, FileName), Bundles: map[string][]Entry{}}
	var err error
	if l.stored, err = os.ReadFile(l.Path); errors.Is(err, fs.ErrNotExist) {
		return l, nil
	} else if err != nil {
		return nil, err
	}
	var file struct {
		FormatVersion int                `json:"formatVersion"`
		Bundles       map[string][]Entry `json:"bundles"`
	}
	if err := decode.Versioned(l.Path, l.stored, formatVersion, &file); err != nil {
		return nil, err
	}
	maps.Copy(l.Bundles, file.Bundles)
	return l, nil
}

// PinsFor returns the look-up of a bundle's pins. It falls back on another
// bundle's pin of the same source, so that renaming a bundle moves no pin.
func (l *Lock) PinsFor(bundle string) func(source string) fetch.Pin {
	return func(source string) fetch.Pin {
		for _, name := range slices.Concat([]string{bundle}, slices.Sorted(maps.Keys(l.Bundles))) {
			if i := slices.IndexFunc(l.Bundles[name], func(e Entry) bool { return e.Source == source }); i >= 0 {
				return l.Bundles[name][i].Pin()
			}
		}
		return fetch.Pin{}
	}
}

// Set replaces a bundle's entries.
func (l *Lock) Set(bundle string, entries []Entry) {
	if l.Bundles[bundle] = entries; len(entries) == 0 {
		delete(l.Bundles, bundle)
	}
}

// Stale reports whether the file differs from what Edit would put there. A
// missing file is as good as one with no pins, and git may change line ends.
func (l *Lock) Stale() bool {
	return (l.stored != nil || len(l.Bundles) > 0) && !bytes.Equal(bytes.ReplaceAll(l.stored, []byte("\r\n"), []byte("\n")), l.encode())
}

// Edit changes the lock in a folder as it is now, since a run for another bundle may have
// written it meanwhile. Runs take turns through a file in cacheDir, if that can be written.
func Edit(dir, cacheDir string, edit func(*Lock)) error {
	if cacheDir != "" && os.MkdirAll(cacheDir, 0o700) == nil {
		if unlock, err := lockedfile.MutexAt(filepath.Join(cacheDir, "mutex")).Lock(); err == nil {
			defer unlock()
		}
	}
	l, err := Read(dir)
	if err != nil {
		return err
	}
	if edit(l); l.stored != nil && !l.Stale() {
		return nil
	}
	return output.WriteFile(l.Path, l.encode())
}

func (l *Lock) encode() []byte {
	bundles := tree.Map()
	for _, name := range slices.Sorted(maps.Keys(l.Bundles)) {
		entries := tree.List()
		for _, e := range l.Bundles[name] {
			entry := tree.MapOf("source", tree.String(e.Source))
			if e.With {
				tree.Append(entry, "with", tree.Bool(true))
			}
			tree.Append(entry, "digest", tree.String(e.Digest))
			if e.Commit != "" {
				tree.Append(entry, "commit", tree.String(e.Commit))
			}
			entries.Content = append(entries.Content, entry)
		}
		tree.Append(bundles, name, entries)
	}
	root := tree.MapOf("formatVersion", tree.Int(formatVersion))
	tree.Append(root, "bundles", bundles)
	root.HeadComment = "# Written by `vendorize sync` and `vendorize update`. Commit it, and do not edit it."
	return emit.YAML(root)
}
