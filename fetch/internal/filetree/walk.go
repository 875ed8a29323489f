package filetree

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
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

// Manifests reads the YAML and JSON files below a resolved folder, as [Walk] does. It leaves out hidden entries.
func Manifests(ctx context.Context, t Tree, folder, output string) ([]Content, error) {
	// Entering each folder once ends link loops, and loses no file.
	entered, files := map[string]bool{folder: true}, 0
	return Walk(ctx, t, folder, output, func(s Step) (bool, error) {
		switch {
		case strings.HasPrefix(path.Base(s.Name), "."):
			return false, nil
		case s.Err != nil:
			// A broken link with no extension may have been meant as a folder.
			return IsManifest(s.Name) || path.Ext(s.Name) == "", nil
		case s.Kind == Folder && !entered[s.Resolved]:
			entered[s.Resolved] = true
		case s.Kind == Submodule || s.Kind != Folder && IsManifest(s.Name):
			files++
		default:
			return false, nil
		}
		if files+len(entered) > limit.MaxFiles {
			return false, limit.ErrFiles
		}
		return true, nil
	})
}

// Step is an entry that a walk has come to, with what [Tree.Resolve] says of it.
type Step struct {
	// Name is relative to the folder at which the walk began.
	Name, Resolved string
	Kind           Kind
	Err            error
}

// Walk reads the entries that takes accepts below a resolved folder, depth first in name order, and
// names them relative to it. It leaves out the resolved name output if that lies strictly inside the folder.
func Walk(ctx context.Context, t Tree, folder, output string, takes func(Step) (bool, error)) ([]Content, error) {
	w := walker{tree: t, takes: takes}
	if output != folder && Within(output, folder) {
		w.output = output
	}
	err := w.enter(ctx, folder, ".")
	return w.found, err
}

type walker struct {
	tree   Tree
	output string
	takes  func(Step) (bool, error)
	// above holds the folders on the way down. Two links may give one folder twice, but none may lead back to these.
	above []string
	found []Content
}

func (w *walker) enter(ctx context.Context, folder, relative string) error {
	if slices.Contains(w.above, folder) {
		return fmt.Errorf("%s: the link leads to a folder that holds it", relative)
	}
	w.above = append(w.above, folder)
	defer func() { w.above = w.above[:len(w.above)-1] }()
	names, err := w.tree.List(folder)
	if err != nil {
		return fmt.Errorf("%s: %w", relative, err)
	}
	for _, name := range names {
		if err := w.visit(ctx, path.Join(folder, name), path.Join(relative, name)); err != nil {
			return err
		}
	}
	return nil
}

func (w *walker) visit(ctx context.Context, name, relative string) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	resolved, kind, err := w.tree.Resolve(name)
	if taken, err := w.takes(Step{relative, resolved, kind, err}); !taken {
		return err
	}
	switch {
	case err != nil:
	case w.output != "" && Within(resolved, w.output):
		return nil
	case kind == Folder:
		return w.enter(ctx, resolved, relative)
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
