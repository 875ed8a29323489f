package chart

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/ignore"

	"github.com/vendorize/vendorize/fetch/internal/filetree"
	"github.com/vendorize/vendorize/fetch/internal/limit"
)

// maxNesting ends an archive that holds itself.
const maxNesting = 20

// ErrNotPackaged reports an archive that should be a packaged chart, and is not.
var ErrNotPackaged = errors.New("the archive is not a packaged chart, which has one top folder with a Chart.yaml")

// Reader reads one chart with its subcharts, and counts their files together.
type Reader struct {
	// Unpack indexes a .tgz. The tree can be read until done is called.
	Unpack func(ctx context.Context, archive []byte) (t filetree.Tree, done func(), err error)
	// Output is a resolved name that is left out of a folder, or "".
	Output string

	entries, nesting int
}

// Folder reads a chart as Helm reads a folder, which is without what .helmignore names.
func (r *Reader) Folder(ctx context.Context, t filetree.Tree, folder string) (Files, error) {
	rules, err := ignoreRules(t, folder)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", ignore.HelmIgnore, err)
	}
	w := walk{Reader: r, tree: t, rules: rules}
	if r.Output != folder && filetree.Within(r.Output, folder) {
		w.output = r.Output
	}
	return w.read(ctx, folder)
}

// Package reads a chart as Helm reads an archive, which is whole.
func (r *Reader) Package(ctx context.Context, t filetree.Tree, folder string) (Files, error) {
	w := walk{Reader: r, tree: t, rules: ignore.Empty()}
	return w.read(ctx, folder)
}

func ignoreRules(t filetree.Tree, folder string) (*ignore.Rules, error) {
	var data []byte
	resolved, kind, err := t.Resolve(path.Join(folder, ignore.HelmIgnore))
	if err == nil && kind == filetree.File {
		data, err = t.Read(resolved)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	rules, err := ignore.Parse(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	rules.AddDefaults()
	return rules, nil
}

type walk struct {
	*Reader
	tree   filetree.Tree
	rules  *ignore.Rules
	output string
	// above holds the folders on the way down. Two links may give one folder twice, but none may lead back to these.
	above           []string
	files, archives Files
}

func (w *walk) read(ctx context.Context, folder string) (Files, error) {
	if err := w.enter(ctx, folder, "."); err != nil {
		return nil, err
	}
	for _, archive := range w.archives {
		if err := w.unpack(ctx, archive); err != nil {
			return nil, fmt.Errorf("%s: %w", archive.Name, err)
		}
	}
	return w.files, nil
}

func (w *walk) enter(ctx context.Context, folder, relative string) error {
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
		if w.entries++; w.entries > limit.MaxFiles {
			return limit.ErrFiles
		}
		if err := w.visit(ctx, path.Join(folder, name), path.Join(relative, name)); err != nil {
			return err
		}
	}
	return nil
}

func (w *walk) visit(ctx context.Context, name, relative string) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	resolved, kind, err := w.tree.Resolve(name)
	switch {
	case w.rules.Ignore(relative, entryInfo{folder: kind == filetree.Folder || kind == filetree.Submodule}):
		return nil
	case err != nil:
	case w.output != "" && filetree.Within(resolved, w.output):
		return nil
	case kind == filetree.Folder:
		return w.enter(ctx, resolved, relative)
	case kind != filetree.File:
		err = filetree.Unreadable(kind)
	default:
		var data []byte
		if data, err = w.tree.Read(resolved); err == nil {
			w.add(relative, data)
			return nil
		}
	}
	return fmt.Errorf("%s: %w", relative, err)
}

func (w *walk) add(name string, data []byte) {
	if isSubchartArchive(name) {
		w.archives = append(w.archives, filetree.Content{Name: name, Data: data})
	} else {
		w.files = append(w.files, filetree.Content{Name: name, Data: withoutMark(data)})
	}
}

// isSubchartArchive tells an archive that Helm loads from one that is only a file of the chart.
func isSubchartArchive(name string) bool {
	parts := strings.Split(name, "/")
	for ; len(parts) >= 2 && parts[0] == "charts" && strings.IndexAny(parts[1], "._") != 0; parts = parts[2:] {
		if len(parts) == 2 {
			return path.Ext(name) == ".tgz"
		}
	}
	return false
}

func (w *walk) unpack(ctx context.Context, archive filetree.Content) error {
	if w.nesting++; w.nesting > maxNesting {
		return fmt.Errorf("packaged charts are nested deeper than the limit of %d", maxNesting)
	}
	defer func() { w.nesting-- }()
	t, done, err := w.Unpack(ctx, archive.Data)
	if err != nil {
		return err
	}
	defer done()
	top, ok := Packaged(t)
	if !ok {
		return ErrNotPackaged
	}
	subchart, err := w.Package(ctx, t, top)
	if err != nil {
		return err
	}
	metadata, err := subchart.Metadata()
	if err != nil {
		return err
	}
	w.files = w.files.with(path.Dir(archive.Name), metadata.Name, subchart)
	return nil
}

// entryInfo answers the one question that Helm's rules ask about an entry.
type entryInfo struct {
	fs.FileInfo
	folder bool
}

func (e entryInfo) IsDir() bool { return e.folder }
