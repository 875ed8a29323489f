package filetree

import (
	"context"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/vendorize/vendorize/fetch/internal/limit"
)

// Unreadable says why an entry that is neither file nor folder cannot be read.
func Unreadable(kind Kind) error {
	if kind == Submodule {
		return errors.New("git submodules are not fetched; name its repository as a source, or choose a //subfolder without it")
	}
	return errors.New("not a regular file")
}

// Manifests reads the YAML and JSON files below a resolved folder, depth first
// in name order, and names them relative to it. It leaves out hidden entries,
// and the resolved name ignore if that lies strictly inside the folder.
func Manifests(ctx context.Context, t Tree, folder, ignore string) ([]Content, error) {
	w := walker{tree: t, entered: map[string]bool{}}
	if ignore != folder && Within(ignore, folder) {
		w.ignore = ignore
	}
	err := w.enter(ctx, folder, ".")
	return w.found, err
}

type walker struct {
	tree   Tree
	ignore string
	// Entering each folder once ends link loops, and loses no file.
	entered map[string]bool
	found   []Content
}

func (w *walker) enter(ctx context.Context, folder, relative string) error {
	if w.entered[folder] {
		return nil
	}
	w.entered[folder] = true
	names, err := w.tree.List(folder)
	if err != nil {
		return fmt.Errorf("%s: %w", relative, err)
	}
	for _, name := range names {
		if strings.HasPrefix(name, ".") {
			continue
		}
		if err := w.visit(ctx, path.Join(folder, name), path.Join(relative, name)); err != nil {
			return err
		}
		if len(w.found)+len(w.entered) > limit.MaxFiles {
			return limit.ErrFiles
		}
	}
	return nil
}

func (w *walker) visit(ctx context.Context, name, relative string) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	resolved, kind, err := w.tree.Resolve(name)
	switch {
	case err != nil:
		// A broken link with no extension may have been meant as a folder.
		if !IsManifest(name) && path.Ext(name) != "" {
			return nil
		}
	case w.ignore != "" && Within(resolved, w.ignore):
		return nil
	case kind == Folder:
		return w.enter(ctx, resolved, relative)
	case kind != Submodule && !IsManifest(name):
		return nil
	case kind != File:
		err = Unreadable(kind)
	default:
		var data []byte
		if data, err = w.tree.Read(resolved); err == nil {
			w.found = append(w.found, Content{relative, data})
			return nil
		}
	}
	return fmt.Errorf("%s: %w", relative, err)
}
