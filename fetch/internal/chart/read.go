package chart

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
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
	return r.read(ctx, t, folder, r.Output, rules)
}

// Package reads a chart as Helm reads an archive, which is whole.
func (r *Reader) Package(ctx context.Context, t filetree.Tree, folder string) (Files, error) {
	return r.read(ctx, t, folder, "", ignore.Empty())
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

func (r *Reader) read(ctx context.Context, t filetree.Tree, folder, output string, rules *ignore.Rules) (Files, error) {
	found, err := filetree.Walk(ctx, t, folder, output, func(s filetree.Step) (bool, error) {
		if r.entries++; r.entries > limit.MaxFiles {
			return false, limit.ErrFiles
		}
		return !rules.Ignore(s.Name, entryInfo{folder: s.Kind == filetree.Folder || s.Kind == filetree.Submodule}), nil
	})
	if err != nil {
		return nil, err
	}
	var files, archives Files
	for _, file := range found {
		if isSubchartArchive(file.Name) {
			archives = append(archives, file)
		} else {
			files = append(files, filetree.Content{Name: file.Name, Data: withoutMark(file.Data)})
		}
	}
	for _, archive := range archives {
		if files, err = r.withUnpacked(ctx, files, archive); err != nil {
			return nil, fmt.Errorf("%s: %w", archive.Name, err)
		}
	}
	return files, nil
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

func (r *Reader) withUnpacked(ctx context.Context, files Files, archive filetree.Content) (Files, error) {
	if r.nesting++; r.nesting > maxNesting {
		return nil, fmt.Errorf("packaged charts are nested deeper than the limit of %d", maxNesting)
	}
	defer func() { r.nesting-- }()
	t, done, err := r.Unpack(ctx, archive.Data)
	if err != nil {
		return nil, err
	}
	defer done()
	top, ok := Packaged(t)
	if !ok {
		return nil, ErrNotPackaged
	}
	subchart, err := r.Package(ctx, t, top)
	if err != nil {
		return nil, err
	}
	metadata, err := subchart.Metadata()
	if err != nil {
		return nil, err
	}
	return files.with(path.Dir(archive.Name), metadata.Name, subchart), nil
}

// entryInfo answers the one question that Helm's rules ask about an entry.
type entryInfo struct {
	fs.FileInfo
	folder bool
}

func (e entryInfo) IsDir() bool { return e.folder }
