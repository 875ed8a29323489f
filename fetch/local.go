package fetch

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/vendorize/vendorize/fetch/internal/address"
	"github.com/vendorize/vendorize/fetch/internal/chart"
	"github.com/vendorize/vendorize/fetch/internal/filetree"
	"github.com/vendorize/vendorize/fetch/internal/kustomize"
	"github.com/vendorize/vendorize/fetch/internal/limit"
)

func (r *run) fetchLocal(ctx context.Context, a address.Address) (Source, error) {
	name := r.localPath(a.Path)
	info, err := os.Stat(name)
	if err != nil {
		return Source{}, filetree.WithoutPath(err)
	}
	checksummed := a.Query.Get("checksum") != ""
	switch {
	case info.IsDir() && checksummed:
		return Source{}, errFolderChecksum
	case info.IsDir():
		return r.readLocalFolder(ctx, a, a.Path)
	case kustomize.IsFileName(a.Base()) && !checksummed, a.Base() == chart.FileName && !checksummed && r.isLocalChart(filepath.Dir(name)):
		folder, _ := filepath.Split(a.Path)
		return r.readLocalFolder(ctx, a, folder)
	case a.Format != "" || checksummed:
		source, _, err := r.download(ctx, a, Pin{})
		return Source{Files: source.Files, Unpinned: source.Unpinned}, err
	}
	data, err := limit.Await(ctx, func() ([]byte, error) { return filetree.ReadFile(name, r.budget) })
	return Source{Files: []File{{Name: a.String(), Data: data}}}, err
}

func (r *run) readLocalFolder(ctx context.Context, a address.Address, spelt string) (Source, error) {
	inside := func(relative string) string { return localName(spelt, relative) }
	disk, start, err := r.locate(r.localPath(cmp.Or(spelt, ".")))
	if err != nil {
		return Source{}, err
	}
	var output, ignore string
	if r.Ignore != "" {
		output, _ = realPath(r.localPath(r.Ignore)) // one that does not exist yet needs no ignoring
	}
	if kustomize.Present(disk, start) && !namesChartFile(a) {
		folder := filepath.Join(disk.Root, filepath.FromSlash(start))
		disk.Root, disk.Output = repositoryRoot(folder), output
		if start, _, err = disk.Locate(folder); err != nil {
			return Source{}, err
		}
		return r.readKustomization(ctx, kustomize.Source{Tree: disk, Folder: start, LocalRoot: disk.Root}, a.String(), inside)
	}
	if output != "" {
		ignore, _, _ = disk.Locate(output)
	}
	if chart.Present(disk, start) {
		found, _, err := r.readChart(ctx, disk, start, false, ignore)
		return Source{Files: chartFiles(found, inside)}, err
	}
	found, err := manifests(ctx, disk, start, ignore)
	return Source{Files: files(found, true, inside)}, err
}

// locate returns the file system that holds a folder, and the folder's resolved name in it.
func (r *run) locate(folder string) (filetree.Disk, string, error) {
	folder, err := realPath(folder)
	if err != nil {
		return filetree.Disk{}, "", err
	}
	disk := filetree.Disk{Root: filepath.VolumeName(folder) + string(filepath.Separator), Budget: r.budget}
	start, _, err := disk.Locate(folder)
	return disk, start, err
}

func (r *run) isLocalChart(folder string) bool {
	disk, start, err := r.locate(folder)
	return err == nil && chart.Present(disk, start)
}

// repositoryRoot returns the top of the git working tree that holds folder, or
// failing that of the file system.
func repositoryRoot(folder string) string {
	for {
		parent := filepath.Dir(folder)
		if _, err := os.Lstat(filepath.Join(folder, ".git")); err == nil || parent == folder {
			return folder
		}
		folder = parent
	}
}

// localName keeps the user's spelling of folder, which filepath.Join would clean.
func localName(folder, relative string) string {
	if folder != "" && !strings.HasSuffix(filepath.ToSlash(folder), "/") {
		folder += string(filepath.Separator)
	}
	return folder + filepath.FromSlash(relative)
}

// realPath returns an absolute path that holds no links.
func realPath(name string) (string, error) {
	if !filepath.IsAbs(name) && filepath.Separator == '/' {
		// filepath.Abs would cancel a leading ".." against a link in $PWD.
		working, err := os.Getwd()
		if err != nil {
			return "", err
		}
		name = working + "/" + name
	}
	name, err := filepath.EvalSymlinks(name)
	if err != nil {
		return "", filetree.WithoutPath(err)
	}
	return filepath.Abs(name)
}
