package fetch

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/vendorize/vendorize/fetch/internal/address"
	"github.com/vendorize/vendorize/fetch/internal/limit"
	"github.com/vendorize/vendorize/fetch/internal/tree"
)

func (r *run) fetchLocal(ctx context.Context, a address.Address) (Source, error) {
	name := r.localPath(a.Path)
	info, err := os.Stat(name)
	if err != nil {
		return Source{}, tree.WithoutPath(err)
	}
	checksummed := a.Query.Get("checksum") != ""
	switch {
	case info.IsDir() && checksummed:
		return Source{}, errFolderChecksum
	case info.IsDir():
		return r.readLocalFolder(ctx, a, name)
	case a.Format != "" || checksummed:
		source, _, err := r.download(ctx, a, Pin{})
		return Source{Files: source.Files, Unpinned: source.Unpinned}, err
	}
	data, err := limit.Await(ctx, func() ([]byte, error) { return tree.ReadFile(name, r.budget) })
	return Source{Files: []File{{Name: a.String(), Data: data}}}, err
}

func (r *run) readLocalFolder(ctx context.Context, a address.Address, folder string) (Source, error) {
	folder, err := realPath(folder)
	if err != nil {
		return Source{}, err
	}
	disk := tree.Disk{Root: filepath.VolumeName(folder) + string(filepath.Separator), Budget: r.budget}
	start, _, err := disk.Locate(folder)
	if err != nil {
		return Source{}, err
	}
	var ignore string
	if r.Ignore != "" {
		// An output that does not exist yet needs no ignoring.
		if output, err := realPath(r.localPath(r.Ignore)); err == nil {
			ignore, _, _ = disk.Locate(output)
		}
	}
	found, err := manifests(ctx, disk, start, ignore)
	return Source{Files: files(found, true, func(relative string) string { return localName(a.Path, relative) })}, err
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
		return "", tree.WithoutPath(err)
	}
	return filepath.Abs(name)
}

var errFolderChecksum = errors.New("?checksum= applies to a file or an archive, not to a folder or a repository")
