package fetch

import (
	"context"
	"os"
	"path"
	"path/filepath"

	"github.com/vendorize/vendorize/fetch/internal/address"
	"github.com/vendorize/vendorize/fetch/internal/chart"
	"github.com/vendorize/vendorize/fetch/internal/filetree"
	"github.com/vendorize/vendorize/fetch/internal/kustomize"
)

// readOpened reads a download as a chart if it is one.
func (r *run) readOpened(ctx context.Context, a address.Address, o opened, pin Pin) (Source, snapshot, error) {
	folder, packaged, isChart := findChart(a, o)
	// A pin without a version was made from plain manifests, and must give those again.
	if !isChart || pin.Digest != "" && pin.Version == "" {
		return r.read(ctx, a, o.index, o.start)
	}
	found, metadata, err := r.readChart(ctx, o.index, folder, packaged, "")
	content := folderSnapshot(found)
	content.chart = true
	return Source{Files: chartFiles(found, insideOf(a, namesChartFile(a))), Pin: Pin{Version: metadata.Version}}, content, err
}

// readChart returns all of a chart that t holds. output is a resolved name to leave out, or "".
func (r *run) readChart(ctx context.Context, t filetree.Tree, folder string, packaged bool, output string) (chart.Files, chart.Metadata, error) {
	reader := &chart.Reader{Unpack: r.unpackSubchart, Output: output}
	read := reader.Folder
	if packaged {
		read = reader.Package
	}
	found, err := read(ctx, t, folder)
	if err != nil {
		return nil, chart.Metadata{}, err
	}
	metadata, err := found.Metadata()
	if err == nil {
		found, err = reader.AddNeighbours(ctx, t, folder, found)
	}
	return found, metadata, err
}

// openPackage opens a file that must be a packaged chart. The address's //PATH starts in the chart's top folder.
func (r *run) openPackage(ctx context.Context, work *workspace, a address.Address, file string) (opened, error) {
	o := opened{index: filetree.NewIndex(r.budget), packaged: a.Subdir == ""}
	if err := r.unpack(ctx, work, file, "tgz", o.index, ""); err != nil {
		return o, err
	}
	top, ok := chart.Packaged(o.index)
	if !ok {
		return o, chart.ErrNotPackaged
	}
	var err error
	o.start, err = o.index.Match(path.Join(top, a.Subdir))
	return o, err
}

func findChart(a address.Address, o opened) (folder string, packaged, found bool) {
	if o.packaged {
		return o.start, true, true
	}
	if (a.Format.HoldsFolder() || a.Kind == address.OCI) && o.start == "." {
		if top, ok := chart.Packaged(o.index); ok {
			return top, true, true
		}
	}
	start, named := o.start, namesChartFile(a)
	if named {
		start = path.Dir(start)
	}
	folder, kind, err := o.index.Resolve(start)
	return folder, false, err == nil && kind == filetree.Folder && (named || !kustomize.Present(o.index, folder)) && chart.Present(o.index, folder)
}

// namesChartFile is false for a single download, which has no files beside it.
func namesChartFile(a address.Address) bool {
	return path.Base(a.Subdir+a.RefAndPath) == chart.FileName || a.Kind == address.Local && a.Base() == chart.FileName
}

func (r *run) replayChart(a address.Address, cached snapshot, pin Pin) (Source, error) {
	found := make(chart.Files, len(cached.records))
	for i, record := range cached.records {
		if err := r.budget.Spend(int64(len(record.Data))); err != nil {
			return Source{}, err
		}
		found[i] = record.Content
	}
	return Source{Files: chartFiles(found, insideOf(a, namesChartFile(a))), Pin: pin}, nil
}

func (r *run) unpackSubchart(ctx context.Context, data []byte) (filetree.Tree, func(), error) {
	work, index := new(workspace), filetree.NewIndex(r.budget)
	folder, err := work.newFolder()
	name := filepath.Join(folder, "subchart")
	if err == nil {
		err = os.WriteFile(name, data, 0o600)
	}
	if err == nil {
		err = r.unpack(ctx, work, name, "tgz", index, "")
	}
	if err != nil {
		work.close()
		return nil, nil, err
	}
	return index, work.close, nil
}

func chartFiles(found chart.Files, name func(relative string) string) []File {
	named := make([]File, len(found))
	for i, content := range found {
		named[i] = File{Name: name(content.Name), Data: content.Data, ChartPath: content.Name}
	}
	return named
}

func (s Source) isChart() bool { return len(s.Files) > 0 && s.Files[0].ChartPath != "" }
