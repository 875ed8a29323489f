package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/vendorize/vendorize/fetch/internal/address"
	"github.com/vendorize/vendorize/fetch/internal/archive"
	"github.com/vendorize/vendorize/fetch/internal/filetree"
)

// opened is a downloaded source. It can be read until its workspace closes.
type opened struct {
	index *filetree.Index
	// start is the file or folder that the address names.
	start string
	// packaged is set if start is the top folder of a packaged chart.
	packaged bool
	// These say what was found, for the kinds of source that have them.
	commit, version, manifest string
}

// open downloads a source, as it was pinned if the server can still give that.
func (r *run) open(ctx context.Context, work *workspace, a address.Address, pin Pin) (opened, error) {
	switch a.Kind {
	case address.Git:
		return r.openGit(ctx, work, a, pin.Commit)
	case address.Helm:
		return r.openHelm(ctx, work, a, pin)
	case address.OCI:
		return r.openOCI(ctx, work, a, pin)
	}
	o := opened{index: filetree.NewIndex(r.budget), start: cmp.Or(a.Subdir, ".")}
	err := r.openDownload(ctx, work, a, &o)
	if err == nil {
		o.start, err = o.index.Match(o.start)
	}
	// Only the server can tell kustomize's spelling of a repository from a download.
	if errors.Is(err, statusError(http.StatusNotFound)) && a.MayBeRepository() {
		if repository, parseErr := a.AsRepository(); parseErr == nil {
			var gitErr error
			if o, gitErr = r.openGit(ctx, work, repository, pin.Commit); gitErr == nil {
				return o, nil
			}
			err = fmt.Errorf("%w; as the repository %s: %w", err, repository, gitErr)
		}
	}
	return o, err
}

func (r *run) openDownload(ctx context.Context, work *workspace, a address.Address, o *opened) error {
	folder, err := work.newFolder()
	if err != nil {
		return err
	}
	// go-getter corrupts a destination that exists, so it gets a new name.
	target := filepath.Join(folder, "download")
	if err := r.watch(ctx, a, folder, func(ctx context.Context) error { return r.get(ctx, a, target) }); err != nil {
		return err
	}
	info, err := os.Stat(target)
	if errors.Is(err, fs.ErrNotExist) {
		return errNoManifests // An empty bucket folder leaves nothing behind.
	}
	switch {
	case err != nil:
		return err
	case info.IsDir():
		return indexFolder(work, target, o.index)
	case a.Format.HoldsFolder():
	case a.Subdir != "":
		return fmt.Errorf("there is no //%s in a single file", a.Subdir)
	default:
		o.start = singleFileName(a)
	}
	if a.Format == "" {
		return o.index.Add(o.start, filetree.Entry{Size: info.Size(), Load: func() ([]byte, error) { return os.ReadFile(target) }})
	}
	return r.unpack(ctx, work, target, a.Format, o.index, o.start)
}

// unpack adds the archive in a workspace's file to index. A single compressed file is added under the name single.
func (r *run) unpack(ctx context.Context, work *workspace, name string, format archive.Format, index *filetree.Index, single string) error {
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	work.own(file)
	spool, err := os.Create(name + ".unpacked")
	if err != nil {
		return err
	}
	work.own(spool)
	unpacker := archive.Unpacker{Index: index, Spool: spool, Max: r.budget.Max}
	if err := unpacker.Unpack(ctx, file, format, single); err != nil {
		return fmt.Errorf("unpacking as %s: %w", format, err)
	}
	return nil
}

func singleFileName(a address.Address) string {
	name := strings.TrimSuffix(a.Base(), "."+string(a.Format))
	if name == "" || name == "." || filetree.Escapes(name) {
		return singleName
	}
	return name
}

// indexFolder indexes a folder that was copied from a bucket.
func indexFolder(work *workspace, folder string, index *filetree.Index) error {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	work.own(root)
	return fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		return index.Add(name, filetree.Entry{Size: info.Size(), Load: func() ([]byte, error) { return root.ReadFile(name) }})
	})
}
